import asyncio
import functools
import inspect
import os
import signal

import pytest
from conftest import FEED, posts, server_of
from seen_tracker import AsyncTracker, Once, SeenError, Tracker


def with_tracker(test):
    async def run():
        async with AsyncTracker(lease="1h") as seen:
            await asyncio.wait_for(test(seen), 100)

    return lambda: asyncio.run(run())


async def reasons(seen):
    return {one.key: one.reason for one in await seen.pending("c")}


def test_it_has_every_method_of_tracker_with_the_same_arguments():
    def methods(kind):
        public = {name: one for name, one in vars(kind).items() if not name.startswith("_")}
        return {name: list(inspect.signature(one).parameters) for name, one in public.items()}

    assert methods(AsyncTracker) == methods(Tracker)


@with_tracker
async def test_the_calls_without_handlers(seen):
    a, b, c = await seen.read_feed(FEED)
    await seen.mark_surfaced("c", a)
    assert await asyncio.gather(*(seen.is_new("c", item) for item in [a, b] * 50)) == [False, True] * 50
    assert (await seen.bulk_filter("c", [a, b])).new[0] is b
    assert (await seen.enqueue("c", [b, c])).queued == 2
    assert (await seen.skip("c", b)).count == 1
    assert (await seen.retry("c")).count == 0
    assert [one.item for one in await seen.pending("c")] == [c]
    assert (await seen.forget("c", a)).forgotten == [a]
    assert (await seen.why("c", a)).status == "new"
    assert (await seen.prune("c", keep=0)).dropped == 1
    with pytest.raises(SeenError, match="limt is not an option"):
        await seen.process("c", [], print, limt=1)


@with_tracker
async def test_handlers_run_side_by_side_and_may_call_the_tracker(seen):
    items, started, error = posts("a", "b"), [asyncio.Event(), asyncio.Event()], ValueError()

    async def post(item, context):
        started[items.index(item)].set()
        await asyncio.gather(*(one.wait() for one in started))
        await context.record({"was_new": await seen.is_new("c", item)})
        if item is items[1]:
            raise error

    result = await seen.process("c", items, post, concurrency=2)
    assert result.done[0] is items[0] and result.failed[0].error is error
    assert (await seen.why("c", items[0])).matches[0]["record"]["metadata"] == {"was_new": True}


@with_tracker
async def test_cancelling_a_call_cancels_its_handlers_and_frees_their_items(seen):
    started = asyncio.Queue()

    async def post(item):
        started.put_nowait(item)
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            if item != "finishes":
                raise

    call = asyncio.create_task(seen.process("c", ["stops", "finishes", "later"], post, concurrency=2))
    await started.get(), await started.get()
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    assert await reasons(seen) == {"stops": "interrupted", "later": "waiting"}
    assert sorted((await seen.process("c", [], lambda item: None)).done) == ["later", "stops"]


@with_tracker
async def test_cancelling_at_any_point_leaves_nothing_held(seen):
    async def digest(items):
        async with seen.claim("c", items, backoff="0s"):
            await asyncio.Event().wait()

    process = functools.partial(seen.process, "c", backoff="0s", handler=lambda item: asyncio.sleep(0.001))
    for turn in range(40):
        call = asyncio.create_task([digest, process][turn % 2]([f"{turn}-a", f"{turn}-b"]))
        await asyncio.sleep(turn / 5000)
        call.cancel()
        await asyncio.wait([call])
        assert call.cancelled() or call.result()
    await seen.process("c", [], lambda item: None)
    assert await seen.pending("c") == []


@with_tracker
async def test_a_timeout_cancels_the_handler(seen):
    cancelled = asyncio.Event()

    async def hang():
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.2)
            cancelled.set()

    with pytest.raises(TimeoutError, match="timed out after 1s"):
        await seen.once("c", "a", hang, timeout="1s")
    await cancelled.wait()


@with_tracker
async def test_a_handler_that_cleans_up_after_its_timeout_keeps_its_lease_until_then(seen):
    may_end = asyncio.Event()

    async def hang(item):
        try:
            await asyncio.Event().wait()
        finally:
            await may_end.wait()

    assert (await seen.process("c", ["a"], hang, timeout="100ms", lease="1h")).failed
    assert (await seen.process("c", ["a"], print)).busy == ["a"]
    may_end.set()
    for _ in range(500):
        if (await seen.process_pending("c", lambda item: None)).done:
            break
        await asyncio.sleep(0.02)
    assert await seen.pending("c") == []


@with_tracker
async def test_the_pending_calls_take_every_source(seen):
    for source in "ab":
        await seen.process("c", [source], lambda item: 1 / 0, source=source)
    async with seen.claim_pending("c", limit=1) as claim:
        assert claim.new == ["a"]
        await claim.commit()
    assert (await seen.process_pending("c", lambda item: asyncio.sleep(0))).done == ["b"]


@with_tracker
async def test_once_waits_for_the_holder_and_a_claim_commits(seen):
    calls = [seen.once("c", "a", functools.partial(asyncio.sleep, 0.05, "sent")) for _ in range(3)]
    assert sorted(await asyncio.gather(*calls), key=repr) == [Once("sent", False), *[Once("sent", True)] * 2]
    async with seen.claim("c", ["a", "b", "c", "d"]) as claim:
        await claim.extend()
        await claim.commit("b")
        await claim.release("c", error="full")
    assert await reasons(seen) == {"c": "failed", "d": "failed"}


@with_tracker
async def test_when_the_server_dies_the_handler_is_cancelled_and_the_call_raises(seen):
    cancelled = asyncio.Event()

    async def post(item):
        server_of(seen).kill()
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    with pytest.raises(SeenError, match="server_stopped"):
        await seen.process("c", ["a"], post)
    await cancelled.wait()


def test_ctrl_c_frees_the_items(seen, program):
    child = program("""
        async def post(item):
            print("started")
            await asyncio.sleep(600)
        async def main():
            async with AsyncTracker(lease="1h") as seen:
                await seen.process("c", ["a"], post)
        asyncio.run(main())
    """)
    child.stdout.readline()
    os.killpg(child.pid, signal.SIGINT)
    assert "KeyboardInterrupt" in child.communicate()[1]
    assert seen.process("c", ["a"], print).done == ["a"]


@pytest.mark.parametrize("main_ends", ["before the tracker opens", "in the handler"])
def test_it_works_in_a_thread_that_outlives_the_main_one(seen, program, main_ends):
    child = program(f"""
        may_end = threading.Event()
        def outlive_main():
            may_end.set()
            threading.main_thread().join()
        async def post(item):
            outlive_main()
        async def work():
            if {main_ends!r} == "before the tracker opens":
                outlive_main()
            async with AsyncTracker() as seen:
                print((await seen.process("c", ["a", "b"], post)).done)
            print("closed")
        threading.Thread(target=lambda: asyncio.run(work())).start()
        may_end.wait()
    """)
    output, errors = child.communicate(timeout=30)
    assert output == "['a', 'b']\nclosed\n", errors
    assert seen.bulk_filter("c", ["a", "b"]).new == []


def test_it_finishes_a_call_and_closes_once_no_thread_can_start(seen, program):
    child = program("""
        def refuse(_):
            raise RuntimeError("can't create new thread at interpreter shutdown")
        async def post(item):
            threading.Thread.start = refuse
        async def main():
            async with AsyncTracker() as seen:
                print((await seen.process("c", ["a", "b"], post)).done)
        asyncio.run(main())
    """)
    output, errors = child.communicate(timeout=30)
    assert (output, child.returncode) == ("['a', 'b']\n", 0), errors
