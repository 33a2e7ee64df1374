#!/usr/bin/env python3
"""Sends a mail for each event that is queued for the consumer `mail`. Several may run, and SIGTERM repeats nothing.

Usage: MAIL_API_URL=… mail_worker.py, with `seen enqueue mail events.jsonl` or `seen.enqueue("mail", events)` elsewhere.
"""

import os
import signal
import threading
import time

import requests
from seen_tracker import Context, Tracker


def mail(event: dict, context: Context) -> requests.Response:
    headers = {"Idempotency-Key": context.idempotency_key}
    return requests.post(os.environ["MAIL_API_URL"], json=event, headers=headers, timeout=30, allow_redirects=False)


def main() -> None:
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    with Tracker() as seen:
        while not stop.is_set():
            seen.process_pending("mail", mail, concurrency=4, stop=stop)
            time.sleep(1)


if __name__ == "__main__":
    main()
