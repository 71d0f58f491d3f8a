"""Whole scans, from the command to the last stored verdict, and their exports."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from statistics import median
from typing import Any

from benchmarks.common import TIMED_COMMENTS, Bench, Table, against, tirai_command
from tests.fixtures import services
from tirai.settings import Settings
from tirai_worker import exports, health, scans
from tirai_worker.store import Store, open_store

MILLION = 1_000_000
EXPORTS = ("jsonl", "csv", "xlsx")


def run(bench: Bench) -> list[Table]:
    exported: list[list[str]] = []
    rows: list[list[str]] = []
    with _servers() as (redis, postgres):
        for name, size, workers, on_postgres in (
            ("Redis, 1 worker, PostgreSQL", 100_000, 1, True),
            ("Redis, 1 worker, SQLite", 100_000, 1, False),
            ("Redis, 2 workers, PostgreSQL", MILLION, 2, True),
            ("No Redis, SQLite", 100_000, 0, False),
        ):
            count, times, shares = bench.size(size), [], []
            for attempt in range(1 if size == MILLION else 3):
                settings = Settings(
                    home=bench.folder / f"scan-{len(rows)}-{attempt}",
                    redis_url=redis.url if workers else None,
                    database_url=postgres.new_database() if on_postgres else None,
                )
                library = bench.peer("tirai", bench.size(TIMED_COMMENTS))["rate"]
                with closing(open_store(settings)) as store:
                    times.append(_scan(bench, store, count, workers))
                    shares.append(count / times[-1] / library)
                    if not (workers or exported):
                        exported = [_export(bench, store, ending) for ending in EXPORTS]
            seconds, share = median(times), median(shares)
            rate, target = count / seconds, ""
            if workers == 1:
                target = against("30% of the library", share >= 0.3)
            elif count == MILLION:
                target = against("under 120 s", seconds < 120)
            figures = [f"{count:,}", f"{seconds:.1f}", f"{rate:,.0f}", f"{share:.0%}"]
            rows.append([name, *figures, target])
    return [
        Table(
            "Scans",
            ["Set-up", "Comments", "Seconds", "A second", "Of the library", "Target"],
            rows,
            "`tirai scan` on a CSV file of distinct comments with authors, timed from the start to "
            "the end of the command, with freshly started workers: the median of three runs, or "
            "one run of the million. The servers share the cores, and PostgreSQL has its default "
            "settings. The library is timed just before each run.",
        ),
        Table("Exports of a scan", ["Format", "Comments", "Seconds"], exported, "From SQLite."),
    ]


@contextmanager
def _servers() -> Iterator[tuple[Any, Any]]:
    with ExitStack() as stack:
        servers: Any = services.RedisServer(), services.PostgresServer(durable=True)
        for server, end in zip(servers, (servers[0].stop, servers[1].remove), strict=True):
            server.start()
            stack.callback(end)
        yield servers


def _scan(bench: Bench, store: Store, count: int, workers: int) -> float:
    file = bench.csv(count)
    environment = os.environ | {
        "TIRAI_HOME": str(store.settings.home),
        "TIRAI_REDIS_URL": store.settings.redis_url or "",
        "TIRAI_DATABASE_URL": store.settings.database_url or "",
        "TIRAI_LOG_LEVEL": "warning",
    }
    with ExitStack() as stack:
        if workers:
            command = tirai_command("worker", "--workers", workers)
            stack.callback(
                stack.enter_context(subprocess.Popen(command, env=environment)).terminate
            )
            services.wait_for(lambda: health.worker_count(store) == workers)
        began = time.perf_counter()
        subprocess.check_output(tirai_command("scan", file), env=environment)
        seconds = time.perf_counter() - began
    assert scans.get_scan(store, 1).comments == count
    return seconds


def _export(bench: Bench, store: Store, ending: str) -> list[str]:
    began = time.perf_counter()
    count = exports.export_scan(store, 1, bench.folder / f"export.{ending}")
    return [ending, f"{count:,}", f"{time.perf_counter() - began:.1f}"]
