"""What a handler or the block of a claim is given, and what both trackers keep of a call that has jobs."""

import inspect
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from . import _requests as requests
from ._connection import Message, line_of, logger
from ._errors import SeenError
from ._kept import keep, restore
from ._options import Duration
from ._requests import Items, Options, Request, build
from ._results import Attempt, Buckets, Failure, Held, Once, ProcessResult, Untouched
from ._values import view

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Job:
    cancelled: threading.Event = field(repr=False)
    """Set when the work should stop: at the timeout, when a lease is lost, or when the call is interrupted."""
    _job: str = field(repr=False)
    _ask: Callable[[Request[None]], Any] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Context(Attempt, Job):
    def record(self, metadata: Any) -> None:
        """Stores the outcome, such as a post's id, with the item's record."""
        self._ask(requests.plain("record", job=self._job, metadata=metadata))


@dataclass(frozen=True, kw_only=True)
class AsyncContext(Attempt, Job):
    async def record(self, metadata: Any) -> None:
        """Stores the outcome, such as a post's id, with the item's record."""
        await self._ask(requests.plain("record", job=self._job, metadata=metadata))


def describe(error: BaseException | str) -> str:
    if isinstance(error, str):
        return error
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        return type(error).__name__


@dataclass(frozen=True, kw_only=True)
class Holding(Buckets[T], Untouched[T], Job):
    held: list[Held[T]]
    idempotency_key: str
    _places: dict[object, list[int]] = field(repr=False)

    def _settle(self, method: str, items: Any, **options: Any) -> Any:
        held = None
        if items is not None:
            chosen = [items] if requests.is_one(items) else items
            held = [at for item in chosen for at in self._places.get(_mark_of(item), [-1])]
        return self._ask(requests.plain(method, job=self._job, held=held, options=options))


def _mark_of(item: object) -> object:
    return item if isinstance(item, str) else id(item)


class Claim(Holding[T]):
    """Each method takes all that is still held by default."""

    def commit(self, items: T | Iterable[T] | None = None, *, metadata: Any = None) -> None:
        """Records items as delivered."""
        self._settle("commit", items, metadata=metadata)

    def release(self, items: T | Iterable[T] | None = None, *, error: BaseException | str | None = None) -> None:
        """Leaves items pending, with one more failed attempt."""
        self._settle("release", items, error=None if error is None else describe(error))

    def extend(self, lease: Duration | None = None) -> None:
        """Renews now, and raises `lease_lost` if another run has taken any item over."""
        self._ask(requests.plain("extend", job=self._job, lease=lease))


class AsyncClaim(Holding[T]):
    """As `Claim`."""

    async def commit(self, items: T | Iterable[T] | None = None, *, metadata: Any = None) -> None:
        await self._settle("commit", items, metadata=metadata)

    async def release(self, items: T | Iterable[T] | None = None, *, error: BaseException | str | None = None) -> None:
        await self._settle("release", items, error=None if error is None else describe(error))

    async def extend(self, lease: Duration | None = None) -> None:
        await self._ask(requests.plain("extend", job=self._job, lease=lease))


def with_context(handler: Any, count: int) -> Callable[..., Any]:
    """The handler, taking `count` arguments and the context. It gets the context if it has a parameter for it."""
    if not callable(handler):
        raise SeenError("invalid_settings", "The handler must be a function.")
    if inspect.isgeneratorfunction(handler) or inspect.isasyncgenfunction(handler):
        raise SeenError("invalid_settings", "The handler is a generator, whose body would never run.")
    try:
        parameters = list(inspect.signature(handler).parameters.values())
    except (TypeError, ValueError):
        return lambda *given: handler(*given[:count])
    positional = [one for one in parameters if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)]
    required = sum(one.default is one.empty for one in positional)
    if required > count + 1:
        raise SeenError("invalid_settings", f"The handler needs {required} arguments, and gets at most {count + 1}.")
    # Never into a parameter with a default, as in `def post(item, retries=3)`, unless it is named for it.
    if required > count:
        return lambda *given: handler(*given)
    if any(one.name == "context" and one not in positional[:count] for one in parameters):
        return lambda *given: handler(*given[:count], context=given[count])
    has_room = len(positional) >= count or any(one.kind is one.VAR_POSITIONAL for one in parameters)
    return lambda *given: handler(*given[:count if has_room else 0])


class Run:
    """One `process`, `once` or `claim`. The server asks for each job, and this keeps what JSON cannot carry."""

    def __init__(self, method: str, params: Message, items: Items) -> None:
        self.method = method
        self.params = params
        self.items = items
        self._errors: dict[str, BaseException] = {}
        self._value: Any = None
        self._signals: dict[str, threading.Event] = {}

    @classmethod
    def of_batch(cls, method: str, consumer: str, given: Iterable[Any], options: Options) -> "Run":
        items, params = requests.batch(consumer, given, options, queues=True)
        return cls(method, params, items)

    @classmethod
    def of_pending(cls, method: str, consumer: str, options: Options) -> "Run":
        return cls(method, requests.about(consumer, options), Items())

    @classmethod
    def of_key(cls, consumer: str, key: str | int, options: Options) -> "Run":
        return cls("once", requests.about(consumer, options, key=view([key])[0]), Items())

    def notice(self, message: Message | None) -> None:
        """Called as messages are read, so that a handler that blocks is told too."""
        if message is None:
            for signal in list(self._signals.values()):
                signal.set()
        elif message["method"] == "handle":
            message["cancelled"] = self._signals[message["id"]] = threading.Event()
        elif message["method"] == "abort" and (aborted := self._signals.get(message["params"]["job"])):
            aborted.set()

    def arguments(self, job: Message, kind: type[Job], ask: Callable[..., Any]) -> list[Any]:
        params = job["params"]
        context = self._given(job, kind, ask, same_story=self.items.stories(params["same_story"]))
        return [self.items.at(params["item"]), context] if "item" in params else [context]

    def claim(self, job: Message, kind: type[T], ask: Callable[..., Any]) -> T:
        at, stories = self.items.at, self.items.stories
        held = [
            build(Held, one, item=at(one["item"]), same_story=stories(one["same_story"]))
            for one in job["params"]["held"]
        ]
        places: dict[object, list[int]] = {}
        for place, one in enumerate(held):
            places.setdefault(_mark_of(one.item), []).append(place)
        return self._given(job, kind, ask, **self.items.lists(job["params"]), held=held, _places=places)

    def success(self, job: Message, value: Any = None) -> bytes:
        self._signals.pop(job["id"], None)
        if self.method == "once":
            self._value = value
            try:
                return line_of({"id": job["id"], "result": keep(value, keeps_text=False)})
            except Exception as error:
                # The action has happened, so it is recorded all the same.
                extra = {"code": "upkeep_failed", "consumer": self.params["consumer"]}
                logger.warning("The result is not stored, so a repeat will not have it: %s", error, extra=extra)
        return line_of({"id": job["id"], "result": None})

    def failure(self, job: Message, error: BaseException) -> bytes:
        self._signals.pop(job["id"], None)
        self._errors[job["id"]] = error
        return line_of({"id": job["id"], "error": {"code": 1, "message": describe(error)}})

    def outcome(self, answer: Message) -> Any:
        if "error" in answer:
            raise self._error(answer["error"]["message"], answer["error"]["data"])
        result = answer["result"]
        if self.method == "once":
            return Once(restore(result.get("value")) if result["repeated"] else self._value, result["repeated"])
        if self.method in ("claim", "claim_pending"):
            return None
        failed = [
            Failure(self.items.at(one["item"]), self._error(one["error"]["message"], one["error"]))
            for one in result["failed"]
        ]
        return build(ProcessResult, self.items.lists(result), failed=failed)

    def _given(self, job: Message, kind: type[T], ask: Callable[..., Any], **more: Any) -> T:
        return build(kind, job["params"], **more, cancelled=job["cancelled"], _job=job["id"], _ask=ask)

    def _error(self, message: str, data: Message) -> BaseException:
        own = self._errors.get(data.get("job", ""))
        return self.items.error(message, data) if own is None else own


def cancel_line(call: int, abandon: bool) -> bytes:
    return line_of({"method": "cancel", "params": {"call": call, "abandon": abandon}})
