import gc
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT, is_running, server_of, until
from seen_tracker import SeenError, Tracker

SERVER_PID = "seen._link.connection().process.pid"


def reasons(seen):
    return {one.key: one.reason for one in seen.pending("c")}


def is_free(seen, *items):
    """Within the lease of an hour that these tests take."""
    return seen.process("c", items, lambda item: None).busy == []


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("way", ['seen.process("c", ["a", "b"], block)', 'with seen.claim("c", ["a", "b"]): block()'])
def test_when_python_dies_the_server_releases_its_claims_and_exits(seen, program, ending, way):
    child = program(f"""
        seen = Tracker(lease="1h")
        def block():
            print({SERVER_PID})
            time.sleep(600)
        {way}
    """)
    server = int(child.stdout.readline())
    os.killpg(child.pid, ending)
    until(lambda: not is_running(server))
    assert set(reasons(seen)) == {"a", "b"} and is_free(seen, "a", "b")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_to_every_process_of_a_service_leaves_the_stop_to_the_program(seen, program, ending):
    child = program(f"""
        stopping = threading.Event()
        signal.signal({ending:d}, lambda *_: stopping.set())
        def post(item, context):
            print({SERVER_PID})
            stopping.wait()
            print(context.cancelled.wait(0.5))
        with Tracker() as seen:
            print(seen.process("c", ["a"], post).done, seen.mark_surfaced("c", "b").new)
    """)
    server = int(child.stdout.readline())
    for pid in (server, child.pid):
        os.kill(pid, ending)
    output, errors = child.communicate(timeout=60)
    assert output == "False\n['a'] 1\n", errors
    assert seen.bulk_filter("c", ["a", "b"]).new == [] and not is_running(server)


def test_ctrl_c_on_windows_lets_the_wheels_command_finish(project, program):
    """Simulated: the launcher takes its branch for Windows, and the group is signalled as a console would."""
    child = program(f"""
        import subprocess, _seen_command
        _seen_command.BUNDLE = {str(ROOT / "apps/cli/dist/seen.cjs")!r}
        post = "trap '' INT TERM; echo started; sleep 1"
        sys.platform, sys.argv = "win32", ["seen", "run", "c", "items", "--lease", "1h", "--", "sh", "-c", post]
        open("items", "w").write("a")
        sys.exit(_seen_command.main())
    """)
    assert child.stdout.readline() == "started\n"
    os.killpg(child.pid, signal.SIGINT)
    assert "KeyboardInterrupt" not in child.communicate(timeout=60)[1]
    with Tracker() as seen:
        assert child.returncode == 130 and is_free(seen, "a")


def test_when_the_server_dies_the_call_raises_and_the_next_starts_another(seen):
    def post(item, context):
        server_of(seen).kill()
        assert context.cancelled.wait(60)

    with pytest.raises(SeenError):
        seen.process("c", ["a", "b"], post)
    with Tracker() as other:
        assert set(reasons(other)) == {"a", "b"}
    assert seen.is_new("c", "a")


def test_a_server_that_died_between_calls_is_noticed(seen):
    server = server_of(seen)
    server.kill()
    server.wait()
    with pytest.raises(SeenError) as caught:
        seen.is_new("c", "a")
    assert caught.value.code == "server_stopped"
    assert seen.is_new("c", "a")


def test_every_waiting_thread_notices(seen):
    with pytest.raises(SeenError, match="server_stopped"), ThreadPoolExecutor(3) as pool, seen.claim("c", ["a"]):
        connection = seen._link.connection()
        waiting = [pool.submit(seen.once, "c", "a", lambda: None) for _ in range(3)]
        until(lambda: len(connection._calls) == 4)
        connection.process.kill()
    assert [one.exception().code for one in waiting] == ["server_stopped"] * 3


def test_ctrl_c_in_a_handler_keeps_what_was_done_and_the_tracker(seen, program):
    child = program("""
        def post(item):
            if item == "b":
                print("blocked")
                time.sleep(600)
        with Tracker(lease="1h") as seen:
            try:
                seen.process("c", ["a", "b", "c"], post)
            except KeyboardInterrupt:
                print([(one.key, one.reason) for one in seen.pending("c")])
    """)
    child.stdout.readline()
    os.killpg(child.pid, signal.SIGINT)
    assert child.communicate()[0] == "[('b', 'interrupted'), ('c', 'waiting')]\n"
    assert is_free(seen, "b", "c")


def test_ctrl_c_lets_threads_finish_and_a_second_one_does_not(seen, program):
    child = program("""
        def post(item, context):
            os.write(1, b"started\\n")
            context.cancelled.wait()
            if item == "stuck":
                time.sleep(600)
        Tracker(lease="1h").process("c", ["ends", "stuck", "later"], post, concurrency=2)
    """)
    assert [child.stdout.readline() for _ in "12"] == ["started\n"] * 2
    os.killpg(child.pid, signal.SIGINT)
    until(lambda: not seen.is_new("c", "ends"))
    os.killpg(child.pid, signal.SIGINT)
    assert "KeyboardInterrupt" in child.communicate()[1]
    assert reasons(seen) == {"stuck": "interrupted", "later": "waiting"} and is_free(seen, "stuck")


def test_an_interruption_at_any_point_gives_no_wrong_answer(program):
    child = program("""
        import random
        class Interrupt(BaseException): pass
        def interrupt(*_): raise Interrupt
        signal.signal(signal.SIGALRM, interrupt)
        rng, handled = random.Random(1), set()
        with Tracker(lease="1h") as seen:
            seen.mark_surfaced("c", "old")
            for turn in range(30):
                seen.is_new("c", "old")
                try:
                    signal.setitimer(signal.ITIMER_REAL, rng.uniform(0.0001, 0.02))
                    for n in range(10**9):
                        assert seen.is_new("c", "new") and not seen.is_new("c", "old")
                        if turn % 2:
                            seen.process("c", [f"{turn}-{n}", "old"], handled.add)
                except Interrupt:
                    pass
            result = seen.process("c", [], handled.add)
            print(seen.pending("c"), seen.bulk_filter("c", handled).new)
    """)
    output, errors = child.communicate(timeout=100)
    assert output == "[] []\n", errors


def test_a_signal_handler_may_call_the_tracker_in_the_middle_of_a_call(program):
    child = program("""
        marks = []
        signal.signal(signal.SIGALRM, lambda *_: marks.append(seen.mark_surfaced("c", f"key-{len(marks)}").new))
        with Tracker() as seen:
            for count in range(20):
                signal.setitimer(signal.ITIMER_REAL, 0.003)
                while len(marks) == count:
                    assert seen.is_new("c", "other")
        print(sum(marks))
    """)
    output, errors = child.communicate(timeout=100)
    assert output == "20\n", errors


@pytest.mark.parametrize("concurrency", [1, 2])
def test_exit_in_a_handler_ends_the_call(seen, concurrency):
    def leave(item):
        raise SystemExit(5)

    with pytest.raises(SystemExit):
        seen.process("c", ["a"], leave, concurrency=concurrency, lease="1h")
    assert reasons(seen) == {"a": "interrupted"} and is_free(seen, "a")


def test_a_forked_child_has_its_own_server_and_leaves_the_parents_claim_alone(program):
    child = program(f"""
        seen = Tracker()
        parents = {SERVER_PID}
        with seen.claim("c", ["a"]) as claim:
            if os.fork() == 0:
                print(seen.process("c", ["a", "b"], print).busy, {SERVER_PID} != parents)
                sys.exit()
            print(os.wait()[1])
            claim.commit()
        print(seen.bulk_filter("c", ["a", "b"]).new, {SERVER_PID} == parents)
    """)
    output, errors = child.communicate()
    assert output == "b\n['a'] True\n0\n[] True\n", errors


def test_a_forked_child_does_not_keep_the_dead_parents_server_alive(seen, program):
    child = program(f"""
        seen = Tracker(lease="1h")
        with seen.claim("c", ["a"]):
            if os.fork() != 0:
                print({SERVER_PID})
            time.sleep(600)
    """)
    server = int(child.stdout.readline())
    child.kill()
    until(lambda: not is_running(server))
    assert is_free(seen, "a")


def test_a_pool_of_forked_workers_acts_once_on_each_item(program):
    child = program("""
        import multiprocessing
        seen = Tracker()
        def work(_):
            return seen.process("c", map(str, range(50)), lambda item: None).done
        with multiprocessing.get_context("fork").Pool(3) as pool:
            print(sorted(map(int, sum(pool.map(work, range(3)), []))) == list(range(50)))
    """)
    assert child.communicate()[0] == "True\n"


def test_closing_ends_the_server_and_releases_an_open_claim():
    seen = Tracker(lease="1h")
    server = server_of(seen)
    with pytest.raises(SeenError, match="tracker_closed"), seen.claim("c", ["a"]) as claim:
        seen.close()
        assert claim.cancelled.is_set()
    assert server.returncode == 0
    seen.close()
    with pytest.raises(SeenError, match="tracker_closed"):
        seen.is_new("c", "a")
    with Tracker() as other:
        assert is_free(other, "a")


def test_a_tracker_that_is_dropped_leaves_no_server():
    server = server_of(Tracker())
    gc.collect()
    assert server.returncode == 0


def test_a_missing_or_broken_command_says_so(project, monkeypatch):
    (project / "bin/seen").write_text("#!/bin/sh\nexit 1\n")
    with pytest.raises(SeenError, match="Node.js 20.19"):
        Tracker()
    (project / "bin/seen").write_text("#!/bin/sh\nread first; read second; echo Welcome; cat >/dev/null\n")
    with pytest.raises(SeenError, match="Welcome"):
        Tracker()
    monkeypatch.setenv("PATH", str(project))
    with pytest.raises(SeenError, match="missing_dependency"):
        Tracker()
