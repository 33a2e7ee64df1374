#!/usr/bin/env python3
"""Writes a digest of the new and changed entries in a downloaded copy of CISA's list of exploited vulnerabilities.

Usage: cve_digest.py KEV_JSON OUTBOX_FOLDER, in a folder with examples/config/seen.config.json.
"""

import json
import sys
from datetime import datetime, timezone
from pathlib import Path

from seen_tracker import Tracker


def deliver(lines: list[str], outbox: Path) -> None:
    """Replace this with your own delivery. It must raise if it fails."""
    name = f"{datetime.now(timezone.utc):%Y-%m-%dT%H%M%S.%f}.md"
    with open(outbox / name, "x", encoding="utf-8") as digest:
        digest.writelines(lines)


def main(catalog: str, outbox: str) -> None:
    entries = json.loads(Path(catalog).read_bytes())["vulnerabilities"]
    with Tracker() as seen, seen.claim("daily-cve-digest", entries) as claim:
        lines = [f"- {one.status}: {one.item['cveID']} {one.item['vulnerabilityName']}\n" for one in claim.held]
        if lines:
            deliver(lines, Path(outbox))
        claim.commit()


if __name__ == "__main__":
    main(*sys.argv[1:])
