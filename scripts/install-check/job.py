"""Usage: job.py CONSUMER BACKEND FEED. Prints how many entries it has handled."""

import sys
from pathlib import Path

from seen_tracker import Tracker

consumer, backend, feed = sys.argv[1:]
with Tracker(backend=backend) as seen:
    print(len(seen.process(consumer, seen.read_feed(Path(feed)), lambda entry: None).done))
