"""A tracker's connection, over the life of its processes."""

import os
import threading
import weakref
from collections.abc import Mapping

from ._connection import Connection, line_of
from ._errors import SeenError
from ._values import view

StrPath = str | os.PathLike[str]

_CLOSED = ("tracker_closed", "The tracker is closed. Create another.")

_connections: "weakref.WeakSet[Connection]" = weakref.WeakSet()
# Held across a fork, so that the child inherits no pipe that is not listed yet.
_starting = threading.RLock()


def _after_fork() -> None:
    global _starting
    _starting = threading.RLock()
    for connection in list(_connections):
        connection.disown()
    _connections.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _starting.acquire(), after_in_parent=lambda: _starting.release(), after_in_child=_after_fork
    )


class Link:
    """Starts a server on first use, and another after a fork or once a call has found the last one gone."""

    def __init__(
        self, cwd: StrPath | None, state_dir: StrPath | None, backend: str | None, settings: Mapping[str, object]
    ) -> None:
        self._cwd = os.path.abspath(os.curdir if cwd is None else cwd)
        place = {"state_dir": state_dir and os.fspath(state_dir), "backend": backend}
        # Not as flags, which other users could read, and a backend's URL may hold a password.
        self._configure = line_of({"method": "configure", "params": {"options": view({**settings, **place})}})
        self._connection: Connection | None = None
        self._finalizer: "weakref.finalize | None" = None
        self._is_closed = False

    def connection(self) -> Connection:
        connection = self._connection
        if connection is not None and connection.failure is None:
            return connection
        with _starting:
            if self._is_closed:
                raise SeenError(*_CLOSED)
            if self._connection is None or self._connection.failure:
                if self._finalizer:
                    self._finalizer()
                connection = Connection(self._cwd)
                _connections.add(connection)
                self._finalizer = weakref.finalize(self, connection.end, *_CLOSED)
                connection.send(self._configure)
                self._connection = connection
            return self._connection

    def close(self) -> None:
        with _starting:
            self._is_closed = True
        if self._finalizer:
            self._finalizer.detach()
        if self._connection:
            self._connection.end(*_CLOSED)
