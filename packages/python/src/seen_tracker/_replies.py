"""Tells the server what a handler has returned or raised. What that means is for the server to say."""

import re
from typing import Any

from ._connection import Message
from ._errors import GiveUp, RetryLater
from ._values import is_record

_HTTP_PACKAGES = {"requests", "urllib3", "httpx", "httpcore", "aiohttp", "urllib", "http"}
# A webhook's path is its password. The server removes whole URLs, but some errors give only a part.
_PATH = re.compile(r"(?<![:/])/(?!/)\S*")
_AFTER_URL = re.compile(r"\burl(?: type)?[:= ]+\S+", re.IGNORECASE)


def _attribute(value: object, name: str) -> Any:
    try:
        return getattr(value, name)
    except Exception:
        return None


def _status_in(value: object) -> Message | None:
    codes = (_attribute(value, name) for name in ("status_code", "status"))
    status = next((code for code in codes if isinstance(code, int)), None)
    if status is None:
        return None
    header = _attribute(_attribute(value, "headers"), "get")
    wait = (header("Retry-After") or header("retry-after")) if callable(header) else None
    return {"status": int(status), "retry_after": None if wait is None else str(wait)}


def response_in(value: object) -> Message | None:
    """Known by its shape. A dict or a dataclass with a status is data, such as a link checker's result."""
    if value is None or _attribute(value, "headers") is None or is_record(value):
        return None
    return _status_in(value)


def describe(error: BaseException) -> str:
    try:
        text = f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        return type(error).__name__
    if any(kind.__module__.partition(".")[0] in _HTTP_PACKAGES for kind in type(error).__mro__):
        return _PATH.sub("", text)
    return _AFTER_URL.sub(lambda found: _PATH.sub("", found[0]), text)


def _is_cancellation(error: BaseException) -> bool:
    # By name, so that a program without asyncio does not have to load it.
    return not isinstance(error, Exception) and type(error).__name__ in ("KeyboardInterrupt", "CancelledError")


def fault_of(error: BaseException) -> Message:
    data: Message = {"step": _attribute(error, "_seen_step")}
    if isinstance(error, RetryLater):
        data |= {"code": "retry_later", "after": error.after}
    elif isinstance(error, GiveUp):
        data |= {"code": "give_up"}
    elif _is_cancellation(error):
        data |= {"code": "cancelled"}
    else:
        data |= {"response": _status_in(_attribute(error, "response")) or _status_in(error)}
    return {"code": 1, "message": describe(error), "data": data}
