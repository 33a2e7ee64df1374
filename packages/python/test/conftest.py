import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
from seen_tracker import Tracker

ROOT = Path(__file__).resolve().parents[3]
FEED = ROOT / "examples/feed.xml"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty project as the working folder, with the built `seen` on the PATH."""
    launcher = tmp_path / "bin/seen"
    launcher.parent.mkdir()
    command = shlex.join([shutil.which("node"), str(ROOT / "apps/cli/dist/seen.cjs")])
    launcher.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    launcher.chmod(0o755)
    (tmp_path / ".state").mkdir()
    for name in [name for name in os.environ if name.startswith("SEEN_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(launcher.parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "packages/python/src"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def seen(project):
    with Tracker() as tracker:
        yield tracker


@pytest.fixture
def program(project):
    """Starts Python code as a shell would, in a process group of its own."""
    started = []

    def start(code):
        imports = "import asyncio, os, signal, sys, threading, time\nfrom seen_tracker import *\n"
        # A shell without job control has its background jobs ignore Ctrl-C.
        code = imports + "signal.signal(signal.SIGINT, signal.default_int_handler)\n" + textwrap.dedent(code)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen([sys.executable, "-uc", code], text=True, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for child in started:
        try:
            os.killpg(child.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        child.__exit__(None, None, None)


def cli(*args, stdin=""):
    return subprocess.run(["seen", *map(str, args)], input=stdin, capture_output=True, text=True, check=True).stdout


def configure(**config):
    Path("seen.config.json").write_text(json.dumps(config))


def posts(*names):
    return [{"url": f"https://blog.example/{name}", "title": name} for name in names]


def titles(items):
    return [item["title"] for item in items]


def server_of(tracker):
    return tracker._link.connection().process


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")


def until(check):
    deadline = time.monotonic() + 60
    while not check():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
