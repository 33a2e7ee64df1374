import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from conftest import ROOT, until


def start(recipe, *args, **env):
    return subprocess.Popen([sys.executable, ROOT / "examples/python" / recipe, *args], env=os.environ | env)


def test_two_channels_wait_give_up_and_edit(receiver):
    def poll(**texts):
        entries = "".join(
            f"<item><title>{name}</title><link>https://news.example/{name}</link>"
            f"<description>{text}</description></item>"
            for name, text in texts.items()
        )
        receiver.page = f'<rss version="2.0"><channel><link>https://news.example/</link>{entries}</channel></rss>'
        before, url = len(receiver.requests), receiver.url
        status = start("two_channels.py", FEED_URL=url, CHAT_URL=f"{url}/chat", BOARD_URL=f"{url}/board").wait()
        sent = receiver.requests[before:]
        return status, [f"{one.method} {one.path} {one.body['text']} {one.status}" for one in sent]

    replies = [(429, "1"), 200, 200, 400, 200, 200, 500]
    receiver.reply = lambda request: replies.pop(0) if replies else 200
    assert poll(a="One") == (0, ["POST /chat One 429", "POST /board One 200", "POST /chat One 200"])
    assert receiver.requests[2].at - receiver.requests[0].at >= 0.99
    assert poll(a="One", b="Bad") == (1, ["POST /chat Bad 400", "POST /board Bad 200"])
    assert poll(a="Two", b="Bad") == (1, ["PATCH /chat/m3 Two 200", "PATCH /board/m2 Two 500"])
    assert poll(a="Two", b="Bad") == (0, ["PATCH /board/m2 Two 200"])
    assert poll(a="Three", b="Bad") == (0, ["PATCH /chat/m3 Three 200", "PATCH /board/m2 Three 200"])


def test_the_digest_recovers_from_a_backlog_that_is_too_large_for_one_message(receiver):
    def digest(count):
        entries = [{"cveID": f"CVE-{at}", "vulnerabilityName": "Overflow"} for at in range(count)]
        Path("kev.json").write_text(json.dumps({"vulnerabilities": entries}))
        return start("cve_digest.py", "kev.json", WEBHOOK_URL=receiver.url).wait()

    shutil.copy(ROOT / "examples/config/seen.config.json", ".")
    receiver.reply = lambda request: 503
    assert [digest(15), digest(70)] == [1, 1]
    receiver.reply = lambda request: 413 if len(request.body["text"]) > 600 else 200
    assert [digest(75), digest(75)] == [0, 0]
    lines = "".join(one.body["text"] for one in receiver.requests if one.status == 200).splitlines()
    assert sorted(lines) == sorted(f"- new: CVE-{at} Overflow" for at in range(75))


def test_the_worker_sends_100_mails_for_100_events_across_stops(seen, receiver):
    seen.enqueue("mail", [{"id": at} for at in range(100)])
    receiver.reply = lambda request: time.sleep(0.05) or 200
    for count in (10, 50, 100):
        worker = start("mail_worker.py", MAIL_API_URL=receiver.url)
        try:
            until(lambda: len(receiver.requests) >= count)
            worker.send_signal(signal.SIGTERM)
            assert worker.wait(60) == 0
        finally:
            worker.kill()
        assert len(receiver.requests) + len(seen.pending("mail")) == 100
        assert count == 100 or len(receiver.requests) < 100
    assert sorted(one.body["id"] for one in receiver.requests) == list(range(100))
