"""The memory of a scheduled job: have I already handled this?"""

from ._async_tracker import AsyncTracker
from ._errors import GiveUp, RetryLater, SeenError
from ._handling import AsyncClaim, AsyncContext, Claim, Context
from ._results import (
    Buckets,
    Chosen,
    Enqueued,
    Explanation,
    Failure,
    Feed,
    Forgotten,
    Gone,
    Held,
    LastDelivery,
    MarkCounts,
    Once,
    Pending,
    ProcessResult,
    Pruned,
    Stats,
    StepContext,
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
    "GiveUp",
    "Gone",
    "Held",
    "LastDelivery",
    "MarkCounts",
    "Once",
    "Pending",
    "ProcessResult",
    "Pruned",
    "RetryLater",
    "SeenError",
    "Stats",
    "StepContext",
    "StoryEntry",
    "Tracker",
]
