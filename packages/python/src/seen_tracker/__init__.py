"""The memory of a scheduled job: have I already handled this?"""

from ._async_tracker import AsyncTracker
from ._errors import SeenError
from ._handling import AsyncClaim, AsyncContext, Claim, Context
from ._results import (
    Buckets,
    Chosen,
    Enqueued,
    Explanation,
    Failure,
    Feed,
    Forgotten,
    Held,
    MarkCounts,
    Once,
    Pending,
    ProcessResult,
    Pruned,
    StoryEntry,
)
from ._tracker import Tracker

__all__ = [
    "AsyncClaim",
    "AsyncContext",
    "AsyncTracker",
    "Buckets",
    "Chosen",
    "Claim",
    "Context",
    "Enqueued",
    "Explanation",
    "Failure",
    "Feed",
    "Forgotten",
    "Held",
    "MarkCounts",
    "Once",
    "Pending",
    "ProcessResult",
    "Pruned",
    "SeenError",
    "StoryEntry",
    "Tracker",
]
