import dataclasses
import enum
import json
import subprocess
import sys
import uuid
from collections import deque
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from zoneinfo import ZoneInfo

import feedparser
import pydantic
import pytest
from conftest import FEED, ROOT, cli
from seen_tracker import Once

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
    "more values": {"id": 2**70, "all": [b"\xff", bytearray(b"a"), time(1, 2), Fraction(1, 3), Path("a"), deque([1j])]},
    "keys that are no text": {"url": URL, "votes": {(1, 2): "a", WHEN: "b", None: "c", "null": "d"}, 1.5: 2},
    "a field with the note's name": {"url": URL, "_seen_python": {"type": "date"}},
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
    cli("enqueue", "c", stdin=json.dumps(item))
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
def test_a_class_that_could_not_come_back_is_kept_as_its_public_fields(seen, kind):
    seen.enqueue("c", [kind(URL)])
    [item] = seen.process_pending("c", lambda one: one.url).done
    assert item["url"] == URL and "hunter2" not in repr(item)


def test_a_pydantic_model_is_kept_as_its_fields(seen):
    class Author(pydantic.BaseModel):
        name: str

    class Article(pydantic.BaseModel):
        url: pydantic.HttpUrl
        published: datetime
        author: Author

    seen.enqueue("c", [Article(url=URL, published=WHEN, author=Author(name="Editors"))])
    item = seen.pending("c")[0].item
    assert item == {"url": URL, "published": WHEN, "author": {"name": "Editors"}} and item.author.name == "Editors"


def test_an_object_that_refers_to_itself_still_does(seen):
    item = SimpleNamespace(url=URL, replies=[])
    item.replies.append({"to": item, "among": item.replies})
    seen.enqueue("c", [item])
    kept = seen.pending("c")[0].item
    assert kept.replies[0]["to"] is kept and kept.replies[0]["among"] is kept.replies


RESULTS = [*ITEMS.values(), WHEN, (1, 2), b"", 1.0, 1e20, [2.0, 2.5], {2**70}, False, ""]


def test_the_results_of_once_are_kept_as_items_are(seen):
    for key, value in enumerate(RESULTS):
        assert seen.once("c", key, lambda: value).value is value
        again = seen.once("c", key, lambda: 1 / 0).value
        assert (type(again), repr(again)) == (type(value), repr(value))


def test_a_result_that_cannot_be_kept_is_left_out_and_its_key_is_recorded(seen, caplog):
    assert not seen.once("c", "a", object).repeated
    assert seen.once("c", "a", object) == Once(None, True) and "has no fields" in caplog.text


def test_the_notes_of_earlier_releases_are_read(seen):
    day = {"type": "date"}
    links = {"type": "tuple", "members": {"0": {"type": "test_kept:Link", "members": {"day": day}}}}
    note = {"type": "test_kept:Post", "members": {"published": {"type": "datetime"}, "links": links}}
    data = {"url": URL, "published": WHEN.isoformat(), "links": [{"url": URL, "day": "2026-01-02"}]}
    cli("enqueue", "c", stdin=json.dumps({**data, "_seen_python": note}))
    assert seen.process_pending("c", lambda item: None).done == [ITEMS["dataclass"]]


def test_what_typescript_kept_comes_as_plain_values(seen):
    core, files = ((ROOT / f"packages/{name}/dist/index.js").as_uri() for name in ("core", "jsonl"))
    script = f"""
        const [{{ createTracker }}, {{ jsonl }}] = [await import("{core}"), await import("{files}")];
        const seen = createTracker({{ backend: jsonl({{ dir: ".state" }}) }});
        const values = {{
          at: new Date(0), votes: new Map([["a", 2n ** 70n]]), pairs: new Map([[1, new Set(["b"])]]),
          bytes: Buffer.from("hi"), link: new URL("{URL}"),
        }};
        await seen.enqueue("c", [{{ id: 1, ...values }}]);
        await seen.once("orders", "a", () => values);
        await seen.close();
    """
    subprocess.run(["node", "--input-type=module", "-e", script], check=True)
    values = {"at": "1970-01-01T00:00:00.000Z", "votes": {"a": 2**70}, "pairs": [[1, ["b"]]], "bytes": "aGk="}
    assert seen.process_pending("c", lambda item: None).done == [{"id": 1, **values, "link": URL}]
    assert seen.once("orders", "a", print) == Once({**values, "link": URL}, True)
