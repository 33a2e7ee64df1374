#!/usr/bin/env python3
"""Writes a digest of the new entries in a downloaded copy of CISA's list of exploited vulnerabilities.

Usage: cve_digest.py KEV_JSON OUTBOX_FOLDER, in a folder with examples/config/seen.config.json.
"""

import json
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

CONSUMER = "daily-cve-digest"
PARTIAL = 3


def seen(*args: str, stdin: bytes = b"") -> subprocess.CompletedProcess:
    # Warnings and errors go straight to our own standard error.
    return subprocess.run(["seen", *args], input=stdin, stdout=subprocess.PIPE)


def deliver(items: list, outbox: Path) -> None:
    """Replace this with your own delivery. It must raise if it fails."""
    lines = [f"- {item['_seen']['status']}: {item['cveID']} {item.get('vulnerabilityName', '')}\n" for item in items]
    name = f"{datetime.now(timezone.utc):%Y-%m-%dT%H%M%S.%f}.md"
    with open(outbox / name, "x", encoding="utf-8") as digest:
        digest.writelines(lines)


def main(catalog: str, outbox: str) -> int:
    fresh = seen("filter", CONSUMER, catalog, "--items", "vulnerabilities", "--key", "cveID")
    # A failure is not "nothing new". With PARTIAL, seen has named the invalid entries and printed the others.
    if fresh.returncode not in (0, PARTIAL) or not fresh.stdout:
        return fresh.returncode

    deliver([json.loads(line) for line in fresh.stdout.splitlines()], Path(outbox))

    # The lines go back as they came: their _seen field records exactly what was checked.
    if seen("mark", CONSUMER, stdin=fresh.stdout).returncode != 0:
        print("Partial success: the digest was delivered but not recorded, so it may repeat.", file=sys.stderr)
        return PARTIAL
    return fresh.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
