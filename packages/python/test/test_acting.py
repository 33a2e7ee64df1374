import contextvars
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import ROOT, cli, configure, posts, titles, until
from seen_tracker import Once, SeenError, Tracker


def nothing(item):
    pass


def refuse(item):
    raise ValueError("refused")


def test_a_failed_or_deferred_item_returns_though_its_source_has_dropped_it(seen):
    items, error, attempts = posts("a", "b", "c"), ValueError("refused"), []

    def post(item, context):
        attempts.append((item["title"], context.status, context.attempt, context.idempotency_key))
        if len(attempts) == 2:
            raise error

    first = seen.process("c", items, post, limit=2)
    assert first.done[0] is items[0] and first.deferred[0] is items[2]
    assert first.failed[0].item is items[1] and first.failed[0].error is error
    assert [(one.title, one.reason, one.last_error) for one in seen.pending("c")] == [
        ("b", "failed", "ValueError: refused"),
        ("c", "waiting", None),
    ]
    assert seen.why("c", items[1]).pending.item == items[1]
    assert seen.process("c", [], post).done == items[1:]
    assert attempts[2] == ("b", "new", 2, attempts[1][3])
    assert len({key for *_, key in attempts}) == 3


def test_a_call_with_one_item_is_handed_no_other(seen):
    seen.enqueue("c", posts("a"))
    assert titles(seen.process("c", posts("b"), nothing).done) == ["b"]
    with seen.claim("c", posts("c")) as claim:
        assert titles(claim.new) == ["c"]
        claim.commit()
    assert titles(seen.process("c", posts("d"), nothing, queue=True).done) == ["d", "a"]


def test_the_context_has_previous_values_and_records_an_outcome(caplog):
    got = []

    def post(item, context):
        got.append((context.status, context.previous))
        context.record("x" * 70_000)
        context.record({"post": 2**60 + 1})

    with Tracker(fields={"key": "sku", "content": "price"}) as seen:
        for price in (100, 90):
            assert seen.process("c", [{"sku": "a", "price": price}], post).failed == []
        assert got == [("new", None), ("updated", {"price": 100})]
        assert "64 KiB" in caplog.text
        assert seen.why("c", "a").matches[-1]["record"]["metadata"] == {"post": 2**60 + 1}


def test_the_context_has_the_other_reports_of_its_story(project):
    (project / "node_modules/@seen").mkdir(parents=True)
    (project / "node_modules/@seen/stories").symlink_to(ROOT / "packages/stories")
    items = list(map(json.loads, (ROOT / "scripts/install-check/two-outlets.jsonl").read_text().splitlines()))
    others = []
    with Tracker(same_story=True) as seen:
        result = seen.process("c", items, lambda item, context: others.extend(context.same_story))
    assert result.done == items[:1]
    assert others[0].item is items[1] and result.same_story[0].item is items[1] and others[0].score > 0.5


def test_retry_and_skip(seen):
    items = posts("a", "b")
    seen.process("c", items, refuse, max_attempts=1)
    assert seen.process("c", items, nothing, max_attempts=1).given_up == items
    result = seen.skip("c", [items[0]["url"], "never"])
    assert (result.count, result.unknown) == (1, ["never"])
    assert seen.retry("c", []).count == 0
    assert seen.retry("c").count == 1
    assert titles(seen.process("c", items, nothing, max_attempts=1).done) == ["b"]


def test_a_handler_gets_the_context_only_if_it_asks(seen):
    got = []
    seen.process("c", ["a"], lambda item, retries=3: got.append(retries))
    seen.process("c", ["b"], lambda item, *, context: got.append(context.attempt))
    seen.process("c", ["c"], lambda item, context=None: got.append(context.status))
    seen.process("c", ["d"], got.append)
    seen.process("c", ["e"], lambda *given: got.append(given))
    assert got == [3, 1, "new", "d", ("e",)]


def test_a_handler_that_would_not_run_records_nothing(seen):
    async def later(item):
        pass

    def generator(item):
        yield

    for handler in [later, generator, None, lambda a, b, c: None]:
        with pytest.raises(SeenError) as caught:
            seen.process("c", ["a"], handler, delivery="at-most-once")
        assert caught.value.code == "invalid_settings"
    assert "AsyncTracker" in str(seen.process("c", ["a"], lambda item: later(item)).failed[0].error)
    assert seen.is_new("c", "a")


@pytest.mark.parametrize("way", ["process", "claim", "once"])
def test_leases_are_renewed_while_python_blocks(seen, way):
    def block(*_):
        time.sleep(3.5)
        with Tracker() as other:
            assert other.process("c", ["a"], nothing).busy == ["a"]

    if way == "process":
        assert seen.process("c", ["a"], block, lease="3s").done == ["a"]
    elif way == "once":
        seen.once("c", "a", block, lease="3s")
    else:
        with seen.claim("c", ["a"], lease="3s"):
            block()


def test_handlers_run_on_the_calling_thread_unless_they_may_overlap(seen):
    threads, together, variable = [], threading.Barrier(3, timeout=60), contextvars.ContextVar("variable")
    seen.process("c", ["a"], lambda item: threads.append(threading.current_thread()))
    assert threads == [threading.current_thread()]
    variable.set(1)
    result = seen.process("c", list("bcdefg"), lambda item: (together.wait(), variable.get()), concurrency=3)
    assert len(result.done) == 6


def test_a_handler_past_the_configs_timeout_is_told_and_holds_up_no_other():
    configure(timeout="1s")
    told, may_end = threading.Event(), threading.Event()

    def post(item, context):
        if item == "slow":
            context.cancelled.wait()
            told.set()
            may_end.wait()

    with Tracker() as seen:
        result = seen.process("c", ["slow", "quick"], post)
        assert told.wait(60)
        may_end.set()
        assert result.done == ["quick"] and isinstance(result.failed[0].error, TimeoutError)
        assert seen.is_new("c", "slow")


def test_a_handler_that_has_timed_out_keeps_its_lease_until_it_ends(seen):
    may_end, got = threading.Event(), []
    assert seen.process("c", ["slow"], lambda item: may_end.wait(60), timeout="100ms", lease="2s").failed
    time.sleep(3)
    assert seen.process("c", ["slow"], got.append).busy == ["slow"]
    may_end.set()
    until(lambda: seen.process_pending("c", got.append).done)
    assert got == ["slow"]


def test_a_poll_gets_its_own_sources_items_and_the_pending_calls_get_all(seen):
    for source in "abc":
        seen.process("c", posts(source), lambda item: 1 / 0, source=source)
    assert [(one.source_id, one.status) for one in seen.pending("c")] == [(source, "new") for source in "abc"]
    assert seen.process("c", [], print).done == []
    assert titles(seen.process("c", [], lambda item: None, source="b").done) == ["b"]
    with seen.claim_pending("c") as claim:
        assert titles(claim.new) == ["a", "c"]
        claim.commit(claim.new[0])
    attempts = []
    assert titles(seen.process_pending("c", lambda item, context: attempts.append(context.attempt)).done) == ["c"]
    assert (attempts, seen.pending("c")) == ([3], [])


@pytest.mark.parametrize("concurrency", [1, 3])
def test_a_handler_may_call_the_tracker(seen, concurrency):
    def post(item):
        assert seen.why("c", item).claim["attempts"] == 1
        assert seen.process("inner", [item], lambda one: seen.mark_surfaced("third", one)).done == [item]

    assert seen.process("c", list("abcde"), post, concurrency=concurrency).failed == []
    assert seen.bulk_filter("third", list("abcde")).new == []


def test_threads_share_one_tracker(seen):
    shared, handled = [f"shared-{n}" for n in range(40)], []

    def work(number):
        own = [{"id": f"{number}-{n}", "content": "x" * 3000} for n in range(100)]
        for item in own[:30]:
            assert seen.is_new("own", item)
            seen.mark_surfaced("own", item)
            assert not seen.is_new("own", item)
        seen.enqueue(f"queue-{number}", own)
        assert [one.item for one in seen.pending(f"queue-{number}")] == own
        assert seen.process("c", shared, handled.append).failed == []

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert sorted(handled) == sorted(shared)


def test_a_claim_records_only_what_is_committed(seen):
    seen.enqueue("c", posts("queued"))
    items = posts("a", "b", "c")
    with seen.claim("c", items) as claim:
        assert titles(claim.new) == titles(one.item for one in claim.held) == ["a", "b", "c", "queued"]
        assert cli("run", "c", "--pending", "--", "false") == ""
        claim.extend("2m")
        claim.commit([items[0], claim.new[3]], metadata={"digest": 1})
        claim.commit([])
        claim.release(items[1], error=ValueError("too long"))
        with pytest.raises(SeenError, match="not held"):
            claim.commit(posts("c"))
    with pytest.raises(SeenError, match="has ended"):
        claim.commit()
    assert [(one.title, one.attempts) for one in seen.pending("c")] == [("b", 1), ("c", 1)]
    assert seen.pending("c")[0].last_error == "ValueError: too long"
    assert seen.why("c", items[0]).matches[0]["record"]["metadata"] == {"digest": 1}


def test_an_exception_in_a_claim_releases_it_and_the_key_stays(seen):
    with pytest.raises(KeyError), seen.claim("c", posts("a", "b")) as first:
        raise KeyError("smtp")
    assert seen.pending("c")[0].last_error == "KeyError: 'smtp'"
    with seen.claim("c", []) as second:
        assert (second.idempotency_key, second.held[0].attempt) == (first.idempotency_key, 2)
    with pytest.raises(SeenError, match="concurrency is not an option"), seen.claim("c", [], concurrency=2):
        pass


def test_once(seen):
    with pytest.raises(ZeroDivisionError):
        seen.once("c", 2**60, lambda: 1 / 0)
    value = {"n": 2**60 + 1, "to": ("a",)}
    assert seen.once("c", 2**60, lambda context: value).value is value
    assert seen.once("c", str(2**60), lambda: 1 / 0) == Once({"n": 2**60 + 1, "to": ("a",)}, True)
    assert [seen.once("c", "none", lambda: None) for _ in "12"] == [Once(None, False), Once(None, True)]
    assert [seen.once("c", "huge", lambda: 10**5000).repeated for _ in "12"] == [False, True]
    assert seen.pending("c") == []


def test_a_store_that_fails_says_what_was_done(seen):
    items = posts("a", "b", "c")

    def post(item):
        if item is items[1]:
            Path(".state").rename("moved")
            Path(".state").touch()

    with pytest.raises(SeenError) as caught:
        seen.process("c", items, post)
    assert caught.value.code == "record_failed"
    assert caught.value.done[0] is items[0] and caught.value.unrecorded[0] is items[1]
