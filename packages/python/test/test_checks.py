import json
import logging
import pickle
import random
import re
from datetime import timedelta
from pathlib import Path

import pytest
from conftest import FEED, cli, configure, posts, titles
from seen_tracker import MarkCounts, SeenError, Tracker, _options

NO_FEEDS = [b"", FEED.read_bytes()[:-30], "<html/>", "<a/>", '{"title": "Not found"}', "a.xml", Path("none"), None]


def refusal(call, *args, **options):
    with pytest.raises(SeenError) as caught:
        call(*args, **options)
    return caught.value


def test_checks_record_nothing_and_results_hold_the_callers_objects(seen):
    items = posts("a", "b")
    assert seen.is_new("c", items[0])
    assert list(map(id, seen.bulk_filter("c", iter(items)).new)) == list(map(id, items))
    assert seen.mark_surfaced("c", items[0]) == MarkCounts(new=1, updated=0, already_seen=0)
    assert not seen.is_new("c", "https://blog.example/a?utm_source=x")
    buckets = seen.bulk_filter("c", [*items, "k", "k"])
    assert (buckets.new, buckets.updated, buckets.already_seen) == ([items[1], "k"], [], [items[0], "k"])


def test_it_shares_config_and_state_with_the_command(project):
    configure(consumers={"c": {"backend": "sqlite", "fields": {"key": "sku"}}})
    cli("mark", "c", stdin='{"sku": "one"}')
    (project / "deeper").mkdir()
    with Tracker(cwd=project / "deeper") as seen:
        assert seen.bulk_filter("c", [{"sku": "one"}, {"sku": "two"}]).new == [{"sku": "two"}]
        seen.mark_surfaced("c", {"sku": "two"})
    assert cli("filter", "c", stdin='{"sku": "two"}') == ""
    assert Path(".state/seen.db").exists()
    with Tracker(state_dir=Path("other"), backend="jsonl", fields={"key": "code"}) as seen:
        assert seen.mark_surfaced("c", {"code": "two"}).new == 1
    assert list(Path("other").rglob("*.jsonl"))


@pytest.mark.parametrize("seed", range(3))
def test_a_batch_has_the_commands_answer(seen, seed):
    rng = random.Random(seed)
    choices = {"id": "1234", "title": ["Cats win", "Dogs lose"], "content": "xy", "source_id": "st"}
    for _ in range(4):
        items = [
            {"url": f"https://a.example/{rng.randrange(5)}", "n": n}
            | {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.7}
            for n in range(12)
        ]
        buckets = seen.bulk_filter("python", items)
        seen.mark_surfaced("python", sorted(buckets.new + buckets.updated, key=lambda item: item["n"]))
        printed = map(json.loads, cli("filter", "shell", "--mark", stdin=json.dumps(items)).splitlines())
        ours = {item["n"]: status for status in ("new", "updated") for item in getattr(buckets, status)}
        assert ours == {item["n"]: item["_seen"]["status"] for item in printed}


def test_marking_cleaned_up_copies_repeats_nothing_and_hides_no_edit():
    def run(body):
        with Tracker() as seen:
            buckets = seen.bulk_filter("c", [{**posts("a")[0], "content": body}])
            seen.mark_surfaced("c", [{**item, "content": "Summary"} for item in buckets.new + buckets.updated])
            return len(buckets.new), len(buckets.updated)

    assert [run("One"), run("One"), run("Two"), run("Two")] == [(1, 0), (0, 0), (0, 1), (0, 0)]


def test_large_integers_stay_exact(seen):
    seen.mark_surfaced("c", {"id": 2**63, "metadata": {"n": 2**70 + 1}})
    assert seen.is_new("c", {"id": 2**63 + 1})
    assert not seen.is_new("c", {"id": str(2**63)})
    assert seen.why("c", str(2**63)).matches[0]["record"]["metadata"] == {"n": 2**70 + 1}


def test_why_forget_and_prune(seen):
    items = posts("a", "b", "c")
    seen.mark_surfaced("c", items)
    assert seen.prune("c", keep=1, dry_run=True).dropped == 2
    assert seen.prune("c", keep=1).kept == 1
    assert seen.bulk_filter("c", items).new == []
    result = seen.forget("c", [items[0], "never"])
    assert result.forgotten[0] is items[0] and result.unknown == ["never"]
    explanation = seen.why("c", items[0])
    assert (explanation.status, explanation.pending) == ("new", None) and explanation.forgotten_at


def test_bad_arguments_are_refused_in_pythons_words_before_anything_is_done(seen):
    seen.mark_surfaced("c", "a")
    assert "dry_rum is not an option" in str(refusal(seen.forget, "c", "a", dry_rum=True))
    assert "dry_run" in str(refusal(seen.forget, "c", "a", dryRun=True))
    assert "max_age must be a duration" in str(refusal(seen.prune, "c", max_age=30))
    assert "keep must be" in str(refusal(seen.prune, "c", keep=float("nan"), forget=True))
    assert not seen.is_new("c", "a")
    assert "max_nwe is not a setting" in str(refusal(Tracker, max_nwe=1))
    assert '`fields={"key": "sku"}`' in str(refusal(seen.bulk_filter, "c", [{"sku": "1"}]))
    assert refusal(seen.is_new, "no spaces", "a").code == "invalid_consumer"
    for items in ["abc", {"url": "https://a.example"}, None, [None], [7], [{"id": 10**5000}]]:
        assert refusal(seen.bulk_filter, "c", items).code == "invalid_item"
    with Tracker(max_new=1) as strict:
        error = pickle.loads(pickle.dumps(refusal(strict.bulk_filter, "c", posts("a", "b"))))
    assert error.code == "too_many_new" and "max_new" in error.message and "maxNew" not in error.message


def test_the_typed_settings_are_the_commands():
    flags = re.findall(r"^  --([\w-]+)", cli("--help").split("\nSETTINGS")[1], re.MULTILINE)
    roles = {"key", "url", "id", "title", "content", "date", "media", "no_id", "no_date"}
    names = {flag.replace("-", "_") for flag in flags}
    names = {name for name in names if not name.startswith(("same_story_", "story_"))} - roles
    assert names - {"state_dir", "backend", "gone"} == set(_options.Settings.__annotations__) - {"fields"}


def test_a_duration_may_be_a_timedelta():
    with Tracker(published_within=timedelta(days=7), resurface_after=None) as seen:
        assert titles(seen.bulk_filter("c", [{**posts("old")[0], "date": "2001-01-01"}]).skipped) == ["old"]


def test_a_broken_store_is_an_error_and_no_answer():
    Path("seen.config.json").write_text("{")
    assert refusal(Tracker).code == "invalid_settings"
    configure(backend="sqlite")
    Path(".state/seen.db").write_text("no database, " * 100)
    with Tracker() as seen:
        assert refusal(seen.is_new, "c", "a").code == "store_damaged"


def test_warnings_go_to_logging_whose_handlers_may_use_the_tracker(seen, caplog):
    class Once(logging.Handler):
        def emit(self, record):
            seen.mark_surfaced("c", record.code)

    logger, handler = logging.getLogger("seen_tracker"), Once()
    logger.addHandler(handler)
    try:
        seen.mark_surfaced("c", "a")
    finally:
        logger.removeHandler(handler)
    assert [(one.levelname, one.code, one.consumer) for one in caplog.records] == [
        ("WARNING", "state_initialized", "c")
    ]
    assert not seen.is_new("c", "state_initialized")


def test_a_feed_is_read_as_the_command_reads_it(seen):
    entries = seen.read_feed(FEED)
    assert len(entries) == 3 and entries == seen.read_feed(FEED.read_bytes()) == seen.read_feed(FEED.read_text())
    seen.mark_surfaced("python", entries)
    cli("mark", "shell", FEED)
    for entry in entries:
        ours, theirs = (seen.why(name, entry).matches[0]["record"] for name in ("python", "shell"))
        for name in ["key", "item_id", "source_id", "content_hash", "published"]:
            assert ours[name] == theirs[name]


@pytest.mark.parametrize("document", NO_FEEDS)
def test_what_is_no_feed_is_never_an_empty_list(seen, document):
    error = refusal(seen.read_feed, document)
    assert error.code == "invalid_input" and "`format" not in error.message


def test_a_feed_with_a_broken_entry_is_no_snapshot(caplog):
    def feed(*entries):
        return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "T", "items": entries})

    a, b = posts("a", "b")
    with Tracker(gone=True) as seen:
        seen.process("c", seen.read_feed(feed(a, b)), lambda item: None)
        assert seen.bulk_filter("c", seen.read_feed(feed(a, None))).gone == []
        assert "Skipped entry 2" in caplog.text
        gone = seen.bulk_filter("c", seen.read_feed(feed(a))).gone
        assert titles(gone) == ["b"]
        seen.mark_surfaced("c", gone)
        assert seen.bulk_filter("c", [a]).gone == []
