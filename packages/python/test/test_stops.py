import asyncio
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import is_running, server_of, until
from seen_tracker import AsyncTracker, RetryLater, Tracker


def test_a_stop_lets_the_handler_finish_its_steps_and_starts_no_other(seen):
    stop = threading.Event()

    def handle(item, context):
        stop.set()
        assert not context.cancelled.wait(0.2)
        context.fan_out(["x", "y"], lambda to: None)

    result = seen.process("c", ["a", "b"], handle, stop=stop)
    assert (result.done, result.deferred) == (["a"], ["b"])
    assert seen.process_pending("c", pytest.fail, stop=stop).done == []


def test_a_stop_ends_a_receivers_pause(seen):
    stop, start = threading.Event(), time.monotonic()

    def handle(item):
        threading.Timer(0.2, stop.set).start()
        raise RetryLater(29)

    assert seen.process("c", ["a", "b"], handle, stop=stop).deferred == ["a", "b"]
    assert time.monotonic() - start < 15


def test_closing_waits_for_the_handlers_of_other_threads():
    seen, started = Tracker(), threading.Barrier(3)
    server = server_of(seen)

    def act(context):
        started.wait()
        assert not context.cancelled.wait(0.5)
        return context.step("s", lambda: seen.once("inner", context.idempotency_key, lambda: 7).value)

    with ThreadPoolExecutor() as pool:
        many = pool.submit(seen.process, "c", ["a", "b"], lambda item, context: act(context))
        one = pool.submit(seen.once, "o", "k", act)
        started.wait(60)
        seen.close()
        assert server.returncode == 0
    assert (many.result().done, many.result().deferred, one.result().value) == (["a"], ["b"], 7)


@pytest.mark.parametrize("concurrency", [1, 2])
def test_a_signal_handler_may_close_the_tracker(seen, program, concurrency):
    child = program(f"""
        seen = Tracker()
        server = seen._link.connection().process
        signal.signal(signal.SIGTERM, lambda *_: seen.close())
        def post(item):
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(0.3)
            os.write(1, item.encode())
        seen.process("c", list("abcd"), post, concurrency={concurrency})
        print(server.returncode)
    """)
    output, errors = child.communicate(timeout=60)
    assert sorted(output.strip()) == list("0ab"[:concurrency + 1]), errors
    assert [one.key for one in seen.pending("c")] == list("abcd"[concurrency:])


def test_closing_waits_for_async_handlers():
    async def main():
        seen, started = AsyncTracker(), asyncio.Event()

        async def handle(item):
            started.set()
            await asyncio.sleep(0.3)

        call = asyncio.create_task(seen.process("c", ["a", "b"], handle))
        await started.wait()
        await seen.close()
        return await call

    result = asyncio.run(main())
    assert (result.done, result.deferred) == (["a"], ["b"])


@pytest.mark.parametrize("way", ['seen.process("c", ["a"], handle, queue=True)', 'seen.once("c", "a", act)'])
@pytest.mark.parametrize("second", ["time.sleep(600)", "busy()"])
def test_the_server_ends_promptly_when_python_dies_in_a_step(seen, program, way, second):
    child = program(f"""
        seen = Tracker(lease="1h")
        def busy():
            raise RetryLater(29)
        def send(to):
            if to == "second":
                print(seen._link.connection().process.pid)
                {second}
        def act(context):
            context.fan_out(["first", "second"], send)
        def handle(item, context):
            act(context)
        {way}
    """)
    server = int(child.stdout.readline())
    time.sleep(0.2)
    os.killpg(child.pid, signal.SIGKILL)
    start, sent = time.monotonic(), []
    until(lambda: not is_running(server))
    assert time.monotonic() - start < 10
    seen.retry("c")
    seen.once("c", "a", lambda context: context.fan_out(["first", "second"], sent.append), timeout="10s")
    assert sent == ["second"]
