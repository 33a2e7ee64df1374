import dataclasses
import enum
import json
import sys
import uuid
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

import feedparser
import pytest
from conftest import FEED, cli

URL = "https://blog.example/a"
WHEN = datetime(2026, 1, 2, tzinfo=timezone.utc)


class Level(enum.Enum):
    HIGH = 1


class Link(NamedTuple):
    url: str
    day: date


@dataclasses.dataclass(frozen=True, slots=True)
class Post:
    url: str
    published: datetime
    links: tuple[Link, ...] = ()


@dataclasses.dataclass
class Priced:
    url: str
    cents: int

    def __post_init__(self):
        self.cents *= 100


ITEMS = {
    "datetimes": {"url": URL, "date": WHEN, "naive": datetime(2026, 1, 2, 3), "age": timedelta(1, 2, 3)},
    "the repeated hour": {"url": URL, "date": datetime(2026, 10, 25, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Paris"))},
    "values": {"id": uuid.UUID(int=7), "all": [Decimal("1.10"), float("nan"), Level.HIGH, {1, 2}, ("a", 1.0)]},
    "dataclass": Post(URL, WHEN, (Link(URL, WHEN.date()),)),
    "dataclass that converts": Priced(URL, 3),
    "named tuple": Link(URL, WHEN.date()),
    "feedparser entry": feedparser.parse(FEED.read_bytes()).entries[0],
}


def fail(item):
    raise OSError("The receiver is down.")


@pytest.mark.parametrize("item", ITEMS.values(), ids=ITEMS)
def test_an_item_that_failed_comes_back_as_it_was_after_its_source_has_dropped_it(seen, item):
    assert seen.process("c", [item], fail).failed[0].item is item
    got = [seen.pending("c")[0].item]
    seen.process("c", [], got.append)
    assert [(type(one), repr(one)) for one in got] == [(type(item), repr(item))] * 2
    assert seen.pending("c") == [] and not seen.is_new("c", item)


def test_a_claim_commits_a_rebuilt_item(seen):
    seen.enqueue("c", [Post(URL, WHEN)])
    with seen.claim("c", []) as claim:
        claim.commit(claim.new[0])
    assert seen.pending("c") == []


def test_the_command_reads_it_as_json(seen):
    seen.enqueue("c", [Post(URL, WHEN)])
    assert json.loads(cli("run", "c", "--pending", "--dry-run"))["published"] == WHEN.isoformat()


def test_a_field_that_was_added_since_gets_its_default(seen, monkeypatch):
    seen.enqueue("c", [Priced(URL, 3)])
    tags = ("tags", list, dataclasses.field(default_factory=list))
    later = dataclasses.make_dataclass("Priced", ["url", "cents", tags])
    monkeypatch.setitem(globals(), "Priced", later)
    assert seen.pending("c")[0].item == later(URL, 300)


def test_without_its_class_it_comes_as_a_dict_and_stays_owed(seen, monkeypatch, caplog):
    seen.enqueue("c", [Post(URL, WHEN)])
    monkeypatch.delitem(globals(), "Post")
    assert seen.process("c", [], lambda post: post.url).failed[0].item["url"] == URL
    assert "has no class" in caplog.text and len(seen.pending("c")) == 1


@pytest.mark.parametrize("name", ["this:s", "builtins:print", "pathlib:Path"])
def test_a_note_imports_and_calls_nothing(seen, name):
    item = {"url": URL, "_seen_python": {"type": name, "members": {}}}
    seen.enqueue("c", [item])
    assert seen.pending("c")[0].item == item and "this" not in sys.modules


@dataclasses.dataclass
class Connected:
    url: str

    def __post_init__(self):
        self._token = "hunter2"


class Slotted:
    __slots__ = ("score",)


@dataclasses.dataclass
class Scored(Slotted):
    url: str


@dataclasses.dataclass
class Problem(Exception):
    url: str


@pytest.mark.parametrize("kind", [Connected, Scored, Problem])
def test_what_is_private_or_could_not_come_back_is_pending_by_identity_only(seen, kind, caplog):
    seen.enqueue("c", [kind(URL)])
    assert [(one.key, one.item) for one in seen.pending("c")] == [(URL, None)]
    assert "identity_only" in [getattr(record, "code", None) for record in caplog.records]
