"""The process of `seen serve`."""

import os
import shutil
import subprocess
import sys

from _seen_command import BUNDLE, NO_NODE

from ._errors import SeenError

# Longer than the server gives itself.
_LONGEST_ENDING = 30


def _command() -> list[str]:
    if os.path.exists(BUNDLE):
        node = shutil.which("node")
        if node is None:
            raise SeenError("missing_dependency", NO_NODE)
        return [os.path.abspath(node), BUNDLE]
    seen = shutil.which("seen")
    if seen is None:
        raise SeenError("missing_dependency", "There is no `seen` on the PATH. Install the wheel, which has its own.")
    return [os.path.abspath(seen)]


def start(cwd: str) -> "subprocess.Popen[bytes]":
    """Ctrl-C and systemd's SIGTERM are for the program, which may still have something to record."""
    try:
        return subprocess.Popen(
            [*_command(), "serve", "--ignore-signals"],
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=sys.platform != "win32",
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        code = "invalid_settings" if error.filename == cwd else "missing_dependency"
        raise SeenError(code, f"Cannot start `seen serve`: {error}") from error


def await_exit(process: "subprocess.Popen[bytes]") -> None:
    try:
        process.wait(_LONGEST_ENDING)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
