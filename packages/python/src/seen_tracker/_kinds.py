"""The types that a kept value's note can name."""

import base64
import sys
from collections import deque
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from time import struct_time
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo


class Fields(dict[Any, Any]):
    """The fields of an object whose class is not rebuilt. A handler can read them as keys or as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"This item was kept as its fields, and {name} is not among them.")
        return self[name]


def _write_datetime(value: datetime) -> str:
    zone = value.tzinfo.key if isinstance(value.tzinfo, ZoneInfo) else None
    return value.isoformat() + (f"[{zone}]" if zone else "")


def _read_datetime(text: str) -> datetime | None:
    # pandas's missing value is a datetime too.
    if text == "NaT":
        return None
    instant, _, zone = text.removesuffix("]").partition("[")
    value = datetime.fromisoformat(instant)
    return value.astimezone(ZoneInfo(zone)) if zone else value


def _write_bytes(value: bytes) -> str:
    return base64.b64encode(value).decode()


# How to write each, and how to read it. A subclass is kept as the first of these that it is.
VALUES: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    datetime: (_write_datetime, _read_datetime),
    date: (date.isoformat, date.fromisoformat),
    time: (time.isoformat, time.fromisoformat),
    timedelta: (lambda value: [value.days, value.seconds, value.microseconds], lambda parts: timedelta(*parts)),
    struct_time: (list, struct_time),
    float: (float.__repr__, float),
    complex: (str, complex),
    Decimal: (str, Decimal),
    Fraction: (str, Fraction),
    UUID: (str, UUID),
    bytes: (_write_bytes, base64.b64decode),
    bytearray: (_write_bytes, lambda text: bytearray(base64.b64decode(text))),
    Path: (str, Path),
    PurePosixPath: (str, PurePosixPath),
    PureWindowsPath: (str, PureWindowsPath),
}
LISTS: tuple[type, ...] = (list, tuple, set, frozenset, deque)
_BUILT_IN = {kind.__name__: kind for kind in (*VALUES, *LISTS, dict, Fields)}


def type_named(name: str) -> Any:
    """Only among the modules that are loaded: unlike a pickle, state must not be able to import or call anything."""
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    module, _, path = name.partition(":")
    found: Any = sys.modules.get(module)
    for step in path.split("."):
        found = getattr(found, "__dict__", {}).get(step)
    if not isinstance(found, type):
        raise TypeError(f"this program has no class {name}")
    return found


def name_of(kind: type) -> str | None:
    """None for a class that `type_named` would not find, such as a function's own."""
    if _BUILT_IN.get(kind.__name__) is kind:
        return kind.__name__
    name = f"{kind.__module__}:{kind.__qualname__}"
    try:
        return name if type_named(name) is kind else None
    except TypeError:
        return None


def is_dict(kind: type) -> bool:
    return kind in (dict, Fields) or (issubclass(kind, dict) and kind.__name__ == "FeedParserDict")


def is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")
