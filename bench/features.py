"""One run of the Python client for bench/src/features.ts. Usage: features.py FILE DESTINATIONS"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "packages/python/src"))
from seen_tracker import Tracker  # noqa: E402

items = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
names = [name for name in sys.argv[2].split(",") if name]


def handle(item, context):
    return context.fan_out(names, lambda name: 1) if names else None


with Tracker() as seen:
    print(len(seen.process("bench", items, handle).done))
