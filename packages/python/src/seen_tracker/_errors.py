from collections.abc import Sequence
from typing import Any


class SeenError(Exception):
    """Every failure. `code` is stable; the message says what to do.

    If `process` was stopped by its store, `done` has the items that were acted on and recorded, and `unrecorded`
    those that were acted on and will be offered again.
    """

    def __init__(self, code: str, message: str, done: Sequence[Any] = (), unrecorded: Sequence[Any] = ()) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.done = list(done)
        self.unrecorded = list(unrecorded)

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"
