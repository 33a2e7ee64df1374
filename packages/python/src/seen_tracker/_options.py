"""The keyword arguments, for type checkers. It is the server that checks them."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Literal, Protocol, TypedDict

Duration = str | timedelta
Delivery = Literal["at-least-once", "at-most-once"]


class Event(Protocol):
    """Of threading, asyncio or multiprocessing."""

    def is_set(self) -> bool:
        ...


class Source(TypedDict, total=False):
    source: str | None


class Check(Source, total=False):
    dry_run: bool | None


class Poll(Source, total=False):
    snapshot: bool | None
    oldest_first: bool | None


class Filter(Poll, total=False):
    dry_run: bool | None


class Lease(TypedDict, total=False):
    lease: Duration | None
    delivery: Delivery | None


class Once(Lease, total=False):
    timeout: Duration | None
    payload: object


class Retries(TypedDict, total=False):
    max_attempts: int | None
    backoff: Duration | None
    expire_after: Duration | None


class Queue(Retries, total=False):
    queue: bool | None


class Pace(TypedDict, total=False):
    timeout: Duration | None
    delay: Duration | None
    stop_on_failure: bool | None


class Limit(TypedDict, total=False):
    limit: int | None


class Claim(Poll, Lease, Queue, Limit, total=False):
    pass


class Process(Claim, Pace, total=False):
    concurrency: int | None
    stop: Event | None


class ClaimPending(Lease, Retries, Limit, total=False):
    oldest_first: bool | None


class ProcessPending(ClaimPending, Pace, total=False):
    concurrency: int | None
    stop: Event | None


class Retention(TypedDict, total=False):
    keep: int | None
    max_age: Duration | None


class Prune(Retention, total=False):
    forget: bool | None
    dry_run: bool | None


class Settings(Lease, Queue, Pace, Retention, total=False):
    fields: Mapping[str, str | Sequence[str] | Literal[False]] | None
    updates: Literal["any", "latest", "ignore"] | None
    ignore_text: Sequence[str] | None
    ignore_params: Sequence[str] | None
    keep_params: Sequence[str] | None
    ignore_fragments: bool | None
    first_poll: int | None
    published_within: Duration | None
    snapshot: bool | None
    gone_after: Duration | None
    require_state: bool | None
    max_new: int | None
    resurface_after: Duration | None
    remember: int | None
    same_story: bool | Mapping[str, float | Duration] | None
