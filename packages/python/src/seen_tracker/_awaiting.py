"""Runs calls and their jobs for `AsyncTracker`."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from ._connection import Connection, Message
from ._errors import SeenError
from ._handling import AsyncClaim, AsyncContext, Run
from ._requests import Request
from ._steps import StepRun
from ._stopping import cancel_line

R = TypeVar("R")


class AwaitedCall:
    """A request that has been posted, with its messages brought to the event loop."""

    def __init__(self, connection: Connection, request: Request[Any] | Run) -> None:
        loop = asyncio.get_running_loop()
        self.inbox: asyncio.Queue[Message | None] = asyncio.Queue()

        def listen(message: Message | None) -> None:
            if isinstance(request, Run):
                request.notice(message)
            # The loop may have closed since its call was cancelled.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self.inbox.put_nowait, message)

        self._connection = connection
        self.call, line = connection.prepare(request.method, request.params, listen)
        connection.watch(self.call)
        if isinstance(request, Run):
            connection.post(line + request.stop.line(self.call.id))
            request.stop.watch(self.call.id, connection.post)
        else:
            connection.post(line)

    async def answer(self) -> Message:
        while self.call.answer is None:
            await self.inbox.get()
        self._connection.log_warnings()
        return self.call.answer


async def ask(connection: Connection, request: Request[R]) -> R:
    return request.outcome(await AwaitedCall(connection, request).answer())


async def in_thread(work: Callable[[], None]) -> None:
    """The work goes on if this is cancelled. Not in an executor, which refuses work once the main thread has ended."""
    outcome: Future[None] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=contextvars.copy_context().run, args=[run], name="seen-closer").start()
    except RuntimeError:
        # Python 3.12 and later start no thread while they exit.
        run()
    await asyncio.wrap_future(outcome)


class AwaitedRun:
    def __init__(self, connection: Connection, run: Run) -> None:
        self._connection = connection
        self._run = run
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._cancelled: set[str] = set()
        self._awaited = AwaitedCall(connection, run)

    async def handle_with(self, handler: Callable[..., Any]) -> Any:
        async with self._running():
            while job := await self._next_job():
                self._start_task(job, handler)
        # Those that timed out, or all if the server has gone.
        self._cancel(*self._tasks)
        return self._run.outcome(await self._awaited.answer())

    async def handle_here(self, handler: Callable[..., Any]) -> Any:
        """On the task that awaits this, one job at a time, unless they may overlap."""
        async with self._running():
            while job := await self._next_job():
                if job["params"]["may_overlap"]:
                    self._start_task(job, handler)
                    continue
                try:
                    answer = self._run.success(job, await self._work(job, handler))
                except Exception as error:
                    answer = self._run.failure(job, error)
                self._connection.post(answer)
        self._cancel(*self._tasks)
        return self._run.outcome(await self._awaited.answer())

    @asynccontextmanager
    async def claim(self) -> AsyncIterator[AsyncClaim[Any]]:
        async with self._running():
            job = await self._next_job()
            if job is None:
                self._run.outcome(await self._awaited.answer())
                raise SeenError("server_stopped", "The claim ended before it began.")
            try:
                yield self._run.claim(job, AsyncClaim, self._ask)
            except BaseException as error:
                self._connection.post(self._run.failure(job, error))
                raise
            self._connection.post(self._run.success(job))
        self._run.outcome(await self._awaited.answer())

    @asynccontextmanager
    async def _running(self) -> AsyncIterator[None]:
        """However the block ends, the server has given back its claims by then, unless it is cancelled twice."""
        post, number = self._connection.post, self._awaited.call.id
        try:
            yield
        except BaseException as error:
            # A coroutine that is being closed cannot wait.
            may_wait = not isinstance(error, GeneratorExit)
            try:
                post(cancel_line(number, abandon=False))
                self._run.interrupt()
                self._cancel(*self._tasks)
                if self._tasks and may_wait:
                    await asyncio.wait(self._tasks.values())
            finally:
                post(cancel_line(number, abandon=True))
            if may_wait:
                await self._awaited.answer()
            raise

    async def _next_job(self) -> Message | None:
        call = self._awaited.call
        while call.answer is None:
            message = await self._awaited.inbox.get()
            self._connection.log_warnings()
            if message and message["method"] == "handle" and call.answer is None:
                return self._run.begin(message)
            if message and message["method"] == "abort":
                self._cancel(message["params"]["job"])
        for line in self._run.refusals():
            self._connection.post(line)
        return None

    def _cancel(self, *jobs: str) -> None:
        """Each only once, as a second time would cut its cleaning up short."""
        for job in jobs:
            if job in self._tasks and job not in self._cancelled:
                self._cancelled.add(job)
                self._tasks[job].cancel()

    async def _ask(self, request: Request[R]) -> R:
        return await ask(self._connection, request)

    async def _perform(self, job: str, method: str, given: Any, act: Callable[..., Any]) -> Any:
        return await AwaitedRun(self._connection, StepRun(self._run, job, method, given)).handle_here(act)

    async def _work(self, job: Message, handler: Callable[..., Any]) -> Any:
        value = handler(*self._run.arguments(job, AsyncContext, self._ask, self._perform))
        return await value if inspect.isawaitable(value) else value

    def _start_task(self, job: Message, handler: Callable[..., Any]) -> None:
        # Not within the task, whose body never runs if it is cancelled early.
        def answer(task: "asyncio.Task[Any]") -> None:
            del self._tasks[job["id"]]
            error = SeenError("cancelled", "The handler was cancelled.") if task.cancelled() else task.exception()
            line = self._run.success(job, task.result()) if error is None else self._run.failure(job, error)
            self._connection.post(self._run.stop.line(self._awaited.call.id) + line)

        self._tasks[job["id"]] = asyncio.create_task(self._work(job, handler))
        self._tasks[job["id"]].add_done_callback(answer)
