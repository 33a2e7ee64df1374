"""A clean stop: nothing more starts, and what runs may finish."""

import threading
from collections.abc import Callable
from typing import Any

from ._connection import line_of
from ._errors import SeenError

_POLL_SECONDS = 0.05


def cancel_line(call: int, abandon: bool) -> bytes:
    return line_of({"method": "cancel", "params": {"call": call, "abandon": abandon}})


class Stop:
    """Of one call. The caller's event is only looked at, so a signal handler may set it at any moment."""

    def __init__(self, event: Any = None) -> None:
        if event is not None and not callable(getattr(event, "is_set", None)):
            raise SeenError("invalid_settings", "Invalid options: stop must be an Event.")
        self.ended = threading.Event()
        self._event = event
        self._is_asked = False
        self._tell: Callable[[], None] = lambda: None

    def line(self, call: int) -> bytes:
        """To go along with a request or an answer, at which the server would start the next item."""
        return cancel_line(call, abandon=False) if self._is_due() else b""

    def watch(self, call: int, post: Callable[[bytes], None]) -> None:
        """Once the request is sent, so that a stop also ends a delay or a receiver's pause."""
        self._tell = lambda: post(cancel_line(call, abandon=False))
        if self._is_due():
            self._tell()
        elif self._event is not None:
            threading.Thread(target=self._poll, name="seen-stop", daemon=True).start()

    def ask(self) -> None:
        self._is_asked = True
        self._tell()

    def _is_due(self) -> bool:
        return self._is_asked or (self._event is not None and self._event.is_set())

    def _poll(self) -> None:
        while not self.ended.wait(_POLL_SECONDS):
            if self._is_due():
                return self.ask()
