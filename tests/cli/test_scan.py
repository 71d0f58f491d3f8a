import csv
import json
import signal
import subprocess

import redis

import tirai
from tests.fixtures.jobs import KIND, RUDE, csv_bytes, scan_when, tirai_process
from tests.standins.youtube import KEY
from tirai.files import open_table
from tirai_worker import scans

VIDEO = "abcdefghijk"


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_real_comments_go_through_redis_and_get_one_verdict_each(
    youtube, redis_url, corpora, tmp_path, monkeypatch
):
    with (corpora / "yt-naufal/youtube_comments.csv").open(encoding="utf-8", newline="") as file:
        comments = [row["Comment"] for row in csv.DictReader(file)]
    assert len(comments) == 12_484
    ids = youtube.add_video(VIDEO, comments[:12_000])
    ids += youtube.add_replies(ids[7], comments[12_000:])
    monkeypatch.setenv("TIRAI_REDIS_URL", redis_url)
    output, pipes = tmp_path / "out.jsonl", {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

    with tirai_process("scan", f"https://youtu.be/{VIDEO}?si=x", "-o", output, **pipes) as scan:
        assert "No workers are running" in scan.stderr.readline()
        assert youtube.requests == []
        with tirai_process("worker", **pipes) as worker:
            summary = scan.communicate(timeout=120)[0]
            with redis.from_url(redis_url) as server:
                done = [
                    server.hget(key, "successful_job_count")
                    for key in server.keys("rq:worker:*")
                    if server.type(key) == b"hash"
                ]
            worker.terminate()
            log = worker.communicate(timeout=30)[1]

    rows = read_jsonl(output)
    assert (scan.returncode, worker.returncode, len(rows)) == (0, 0, 12_484)
    assert {row["id"]: row["text"] for row in rows} == dict(zip(ids, comments, strict=True))
    for row, verdict in zip(rows, tirai.classify(row["text"] for row in rows), strict=True):
        assert row.items() >= verdict.to_dict().items()
    assert "12,484 comments" in summary and f"{youtube.used} units" in summary
    assert sum(int(count or 0) for count in done) >= 2
    assert "scan done" in [json.loads(line)["event"] for line in log.splitlines()]
    assert KEY not in log


def test_output_is_written_though_some_targets_fail(youtube, run_tirai, tmp_path):
    youtube.add_video(VIDEO, [RUDE], title="Judul\x1b[2J")
    (file := tmp_path / "a.csv").write_bytes(csv_bytes([KIND, KIND]))
    (listed := tmp_path / "list.txt").write_text(
        f"youtu.be/{VIDEO}\nyoutu.be/deleted0000", "utf-16"
    )
    result = run_tirai("scan", file, "missing.csv", "--from", listed, "-o", tmp_path / "out.xlsx")
    assert result.returncode == 1
    assert (
        "Failed: missing.csv" in result.stdout and "Failed: youtu.be/deleted0000" in result.stdout
    )
    assert "Judul" in result.stdout and "\x1b" not in result.stdout
    with open_table(tmp_path / "out.xlsx") as table:
        assert sorted(row["text"] for row in table) == [RUDE, KIND, KIND]


def test_a_missing_key_says_how_to_get_one(run_tirai):
    result = run_tirai("scan", f"youtu.be/{VIDEO}")
    assert result.returncode == 1
    assert "TIRAI_YOUTUBE_API_KEY" in result.stdout + result.stderr


def test_ctrl_c_pauses_a_watch_and_writes_its_output(youtube, store, tmp_path):
    youtube.add_video(VIDEO, [RUDE])
    output = tmp_path / "out.jsonl"
    with tirai_process("watch", "@kanal", "-o", output, stderr=subprocess.PIPE) as watch:
        assert "Watch 1 has started" in watch.stderr.readline()
        scan_when(store, 1, lambda scan: scan.comments)
        watch.send_signal(signal.SIGINT)
        assert watch.wait(30) == 130
    assert scans.get_scan(store, 1).state == "paused"
    assert [row["text"] for row in read_jsonl(output)] == [RUDE]
