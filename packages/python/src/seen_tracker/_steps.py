"""A handler's `step` and `fan_out`. The server asks for each function that has yet to succeed, as a job."""

from collections.abc import Callable, Iterable
from typing import Any

from ._connection import Message
from ._errors import SeenError
from ._handling import Run
from ._kept import restore
from ._requests import Items, is_one
from ._results import StepContext
from ._values import step_name


class StepRun(Run):
    def __init__(self, handler: Run, job: str, method: str, given: Any) -> None:
        self._names: dict[str, Any] = {}
        if method == "step":
            params: Message = {"name": step_name(given)}
        else:
            self._names = _by_text(given)
            params = {"names": list(self._names)}
        super().__init__(method, {"job": job, **params}, Items())
        self.consumer = handler.consumer
        self._handler = handler

    def arguments(self, job: Message, *_: Callable[..., Any]) -> list[Any]:
        context = StepContext(job["params"]["idempotency_key"])
        return [context] if self.method == "step" else [self._names[job["params"]["name"]], context]

    def outcome(self, answer: Message) -> Any:
        """As it was stored, the first time too, so that a retry gets the same."""
        if self._signals:
            self._handler.cancel_at_end(self.params["job"])
        if "error" in answer:
            raise self._failure(answer)
        if self.method == "step":
            return restore(answer["result"])
        return dict(zip(self._names.values(), map(restore, answer["result"])))

    def _failure(self, answer: Message) -> BaseException:
        error = self._error(answer["error"]["message"], answer["error"]["data"])
        if not any(error is own for own in self._errors.values()):
            error.__cause__ = next(reversed(self._errors.values()), None)
            # If the handler lets it through, the server goes on with its own, which knows which destinations are busy.
            setattr(error, "_seen_step", answer.get("id"))
        return error


def _by_text(names: Iterable[Any]) -> dict[str, Any]:
    # A dict of destinations gives its keys.
    if is_one(names) and not isinstance(names, dict):
        raise SeenError("invalid_settings", "fan_out needs a list of names.")
    return {step_name(name): name for name in names}
