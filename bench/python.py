"""Measures the Python client on a JSONL store of 1,000 records, and prints JSON. Needs `npm run setup`.

The sides take turns, so that a busy machine slows them alike, and each figure is a median.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

BENCH = Path(__file__).resolve().parent
CLI = BENCH.parent / "apps/cli/dist/seen.cjs"
WARM_UP, ROUNDS = 10, 30


def timed(work):
    start = perf_counter()
    result = work()
    return (perf_counter() - start) * 1000, result


def one_round(seen, peer, number):
    print(number, file=peer.stdin, flush=True)
    theirs = json.loads(peer.stdout.readline())
    batch, buckets = timed(lambda: seen.bulk_filter("bench", theirs["items"]))
    urls = [item["url"] for item in theirs["items"]]
    single, answers = timed(lambda: [seen.is_new("bench", url) for url in urls])
    command, ran = timed(lambda: subprocess.run(["node", CLI, "is-new", "bench", urls[1]], capture_output=True))
    assert len(buckets.new) == theirs["new"] == sum(answers) and ran.returncode == 0
    return single / len(urls), command, batch, theirs["ms"]


def measure(folder):
    launcher = folder / "seen"
    launcher.write_text(f'#!/bin/sh\nexec node "{CLI}" "$@"\n')
    launcher.chmod(0o755)
    for name in [name for name in os.environ if name.startswith("SEEN_")]:
        del os.environ[name]
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
    (folder / ".state").mkdir()
    os.chdir(folder)
    sys.path.insert(0, str(BENCH.parent / "packages/python/src"))
    from seen_tracker import Tracker

    start = [BENCH / "node_modules/.bin/tsx", BENCH / "src/python-peer.ts"]
    with subprocess.Popen(start, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer, Tracker() as seen:
        rounds = [one_round(seen, peer, number) for number in range(WARM_UP + ROUNDS)]
    return map(median, zip(*rounds[WARM_UP:]))


def result(work, against, ours, theirs, target):
    figures = {"unit": "ms", "ours": round(ours, 4), "theirs": round(theirs, 4), "ratio": round(theirs / ours, 2)}
    return {"work": work, "against": against, **figures, "target": target, "met": theirs / ours >= target}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        single, command, batch, library = measure(Path(scratch))
    results = [
        result("Python `is_new`", "`seen is-new`", single, command, 500),
        result("Python `bulk_filter` of 1,000", "The TypeScript library", batch, library, 1 / 3),
    ]
    print(json.dumps({"python": platform.python_version(), "results": results}, indent=2))
