"""The `seen` command in the wheel. It is apart from seen_tracker, whose imports would slow every start."""

import os
import sys

BUNDLE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "dist", "seen.cjs")
NO_NODE = "seen needs Node.js 20.19 or later, and there is no `node` on the PATH. Install it, or add its folder."


def main() -> int:
    command = ["node", BUNDLE, *sys.argv[1:]]
    try:
        if sys.platform != "win32":
            os.execvp("node", command)
        # There, exec would let the shell go on before the command has ended.
        import signal
        import subprocess

        # The console tells Node too, which has things to record. At a KeyboardInterrupt, call() would kill it.
        for name in ("SIGINT", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: None)
        return subprocess.call(command)
    except OSError as error:
        print(f"seen: error (missing_dependency): {NO_NODE} ({error.strerror})", file=sys.stderr)
        return 2
