"""A tracker's connection, over the life of its processes."""

import os
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from ._connection import Connection, line_of
from ._errors import SeenError
from ._stopping import Stop
from ._values import options_view

StrPath = str | os.PathLike[str]

_CLOSED = ("tracker_closed", "The tracker is closed. Create another.")

_all: "weakref.WeakSet[Connection]" = weakref.WeakSet()
# Held across a fork, so that the child inherits no pipe that is not listed yet.
_starting = threading.RLock()
# The calls that this code runs within, as their handler or as a signal handler that has cut in.
_within: ContextVar[tuple[Stop, ...]] = ContextVar("seen_within", default=())


def _after_fork() -> None:
    global _starting
    _starting = threading.RLock()
    for connection in list(_all):
        connection.disown()
    _all.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _starting.acquire(), after_in_parent=lambda: _starting.release(), after_in_child=_after_fork
    )


class Link:
    """Starts a server on first use, and another whenever that one cannot serve: it has gone, or is a parent's."""

    def __init__(
        self, cwd: StrPath | None, state_dir: StrPath | None, backend: str | None, settings: Mapping[str, object]
    ) -> None:
        self._cwd = os.path.abspath(os.curdir if cwd is None else cwd)
        options = options_view({**settings, "state_dir": state_dir and os.fspath(state_dir), "backend": backend})
        # Not as flags, which other users could read, and a backend's URL may hold a password.
        self._configure = line_of({"method": "configure", "params": {"options": options}})
        self._connections: list[Connection] = []
        self._running: set[Stop] = set()
        self._is_closing = False
        self._is_closed = False
        weakref.finalize(self, _end, self._connections)

    def connection(self) -> Connection:
        return self._usable() or self._start()

    @contextmanager
    def handling(self, stop: Stop) -> Iterator[Connection]:
        """For a call with handlers. One that a handler makes is a part of that handler's work."""
        if self._is_within():
            yield self.connection()
            return
        before = _within.get()
        try:
            self._running.add(stop)
            _within.set((*before, stop))
            if self._is_closing:
                raise SeenError(*_CLOSED)
            yield self.connection()
        finally:
            self._running.discard(stop)
            stop.ended.set()
            _within.set(before)
            if self._is_closing and not self._running:
                self._end()

    def close(self) -> None:
        """A call cannot be waited for from within, so it is then the last call to end that ends the server."""
        self._is_closing = True
        running = list(self._running)
        for stop in running:
            stop.ask()
        if self._is_within():
            return
        try:
            for stop in running:
                stop.ended.wait()
        finally:
            self._end()

    def _is_within(self) -> bool:
        return any(stop in self._running and not stop.ended.is_set() for stop in _within.get())

    def _end(self) -> None:
        with _starting:
            self._is_closed = True
        _end(self._connections)

    def _usable(self) -> Connection | None:
        for connection in self._connections[:]:
            if connection.failure is None and connection.is_usable():
                return connection
        return None

    def _start(self) -> Connection:
        with _starting:
            if self._is_closed:
                raise SeenError(*_CLOSED)
            for failed in [one for one in self._connections if one.failure]:
                # First, so that the new server does not find its items still claimed.
                failed.end(*_CLOSED)
                self._connections.remove(failed)
            connection = self._usable()
            if connection is None:
                connection = Connection(self._cwd)
                _all.add(connection)
                connection.send(self._configure)
                self._connections.append(connection)
            return connection


def _end(connections: list[Connection]) -> None:
    for connection in connections[:]:
        connection.end(*_CLOSED)
