"""An item as the queue keeps it: JSON that any client can read, and a note of the types that JSON lacks."""

import dataclasses
import json
import sys
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from time import struct_time
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from ._connection import logger
from ._values import is_plain

_NOTE = "_seen_python"

# `type`, and under `members` the shape of each member that is not plain.
Shape = dict[str, Any]


def _write_datetime(value: datetime) -> str:
    zone = value.tzinfo.key if isinstance(value.tzinfo, ZoneInfo) else None
    return value.isoformat() + (f"[{zone}]" if zone else "")


def _read_datetime(text: str) -> datetime:
    instant, _, zone = text.removesuffix("]").partition("[")
    value = datetime.fromisoformat(instant)
    return value.astimezone(ZoneInfo(zone)) if zone else value


# How to write each, and how to read it.
_VALUES: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    datetime: (_write_datetime, _read_datetime),
    date: (date.isoformat, date.fromisoformat),
    timedelta: (lambda value: [value.days, value.seconds, value.microseconds], lambda parts: timedelta(*parts)),
    struct_time: (list, struct_time),
    float: (str, float),
    Decimal: (str, Decimal),
    UUID: (str, UUID),
}
_LISTS = (list, tuple, set, frozenset)
_BUILT_IN = {kind.__name__: kind for kind in (*_VALUES, *_LISTS, dict)}


def _type_named(name: str) -> Any:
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


def _is_dict(kind: type) -> bool:
    return kind is dict or (issubclass(kind, dict) and kind.__name__ == "FeedParserDict")


def _is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def _members_of(value: Any) -> dict[str, Any]:
    kind = type(value)
    if kind in _LISTS:
        # A set's order differs between processes, and would rewrite the state on every run.
        return {str(at): one for at, one in enumerate(value if kind in (list, tuple) else sorted(value, key=repr))}
    if _is_dict(kind) and all(type(name) is str for name in value):
        return dict(dict.items(value))
    attributes = getattr(value, "__dict__", {})
    if _is_named_tuple(kind) and not attributes:
        return dict(zip(kind._fields, value))
    if dataclasses.is_dataclass(kind) and not isinstance(value, (dict, list)):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ()) if not name.startswith("__")]
        # An undeclared private attribute may be a secret, and state is often committed.
        hidden = [name for name in attributes if name.startswith("_")]
        if all(name in fields for name in slots + hidden):
            return fields | attributes
    raise TypeError(f"a {kind.__name__} cannot be rebuilt")


def _write(value: Any) -> tuple[Any, Shape | None]:
    if is_plain(value):
        return value, None
    kind = type(value)
    name = kind.__name__ if kind in _BUILT_IN.values() else f"{kind.__module__}:{kind.__qualname__}"
    if _type_named(name) is not kind:
        raise TypeError(f"{name} is another class")
    if kind in _VALUES:
        return _VALUES[kind][0](value), {"type": name}
    if isinstance(value, Enum) and value.name in kind.__members__:
        return value.name, {"type": name}
    written = {key: _write(member) for key, member in _members_of(value).items()}
    data = {key: member for key, (member, _) in written.items()}
    members = {key: shape for key, (_, shape) in written.items() if shape}
    return list(data.values()) if kind in _LISTS else data, {"type": name, "members": members}


def _dataclass_of(kind: Any, members: dict[str, Any]) -> Any:
    """Without `__init__`, which has already had its way with these values. A field added since gets its default."""
    for field in dataclasses.fields(kind):
        if field.name in members:
            continue
        if field.default_factory is not dataclasses.MISSING:
            members[field.name] = field.default_factory()
        elif field.default is not dataclasses.MISSING:
            members[field.name] = field.default
        else:
            raise TypeError(f"{kind.__name__}.{field.name} is new, and has no default")
    value = object.__new__(kind)
    for name, member in members.items():
        object.__setattr__(value, name, member)
    return value


def _read(data: Any, shape: Shape | None) -> Any:
    if shape is None:
        return data
    kind = _type_named(shape["type"])
    if kind in _VALUES:
        return _VALUES[kind][1](data)
    if issubclass(kind, Enum):
        return kind[data]
    if kind in _LISTS:
        return kind(_read(member, shape["members"].get(str(at))) for at, member in enumerate(data))
    members = {name: _read(member, shape["members"].get(name)) for name, member in data.items()}
    if _is_dict(kind):
        return kind(members)
    if _is_named_tuple(kind):
        return kind._make((kind._field_defaults | members)[name] for name in kind._fields)
    return _dataclass_of(kind, members)


def keep(item: Any) -> Any:
    """For an item that is not plain. None if it could not come back as it is, and so is pending by identity only."""
    try:
        data, shape = _write(item)
        _read(data, shape)
    except (TypeError, AttributeError, ValueError, OverflowError, RecursionError):
        return None
    return {**data, _NOTE: shape} if isinstance(data, dict) and _NOTE not in data else None


def revive(text: str) -> Any:
    data = json.loads(text)
    if not isinstance(data, dict) or _NOTE not in data:
        return data
    try:
        return _read({name: member for name, member in data.items() if name != _NOTE}, data[_NOTE])
    except Exception as error:
        # It is still owed. A handler that cannot use the dict fails, and leaves it pending.
        extra = {"code": "item_not_rebuilt", "consumer": None}
        logger.warning("A pending item comes as a plain dict, as it cannot be rebuilt: %s", error, extra=extra)
        return data
