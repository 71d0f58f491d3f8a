"""What the commands about scans share: options, following a scan, and showing one."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tirai.errors import TiraiError
from tirai.verdict import Sensitivity

if TYPE_CHECKING:
    from tirai_worker.scans import Scan, ScanOptions
    from tirai_worker.store import Store

ScanId = Annotated[
    int, typer.Argument(metavar="ID", help="The scan's number: see `tirai scans list`.")
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write every comment to a .jsonl, .csv or .xlsx file."),
]
Name = Annotated[str | None, typer.Option(help="A name; by default the target's title.")]
SensitivityOption = Annotated[Sensitivity, typer.Option(help="How readily comments are flagged.")]
XBudget = Annotated[
    float | None,
    typer.Option(help="Most US dollars to spend on X; for a watch, each day (TIRAI_X_BUDGET)."),
]
TargetList = Annotated[
    Path | None, typer.Option("--from", help="A text file that lists targets, one a line.")
]
Detach = Annotated[
    bool, typer.Option("--detach", help="Return at once; the server or the workers do the work.")
]

_LONGEST_WAIT = timedelta(minutes=16)  # a rate limit is waited out, a day's quota is not
_INTERRUPTED = 130
_NO_WORKERS = (
    "No workers are running, so the scan is waiting. Start `tirai worker` with the same Redis and "
    "database, or unset TIRAI_REDIS_URL."
)


def open_swept_store() -> Store:
    """The store, less any text that expired while no server was running."""
    from tirai.logs import configure_logging
    from tirai.settings import load_settings
    from tirai_worker import retention
    from tirai_worker.store import StoreFull, open_store

    settings = load_settings()
    quiet = {"log_level": "warning", "log_format": "text"}
    configure_logging(settings.model_copy(update=quiet | settings.model_dump(exclude_unset=True)))
    store = open_store(settings)
    try:
        retention.sweep(store)
    except StoreFull as error:  # showing and exporting still work
        say(str(error))
    return store


def scan_options(**given: object) -> ScanOptions:
    from pydantic import ValidationError

    from tirai_worker.scans import ScanOptions

    try:
        return ScanOptions.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise TiraiError(f"--{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}") from None


def all_targets(targets: list[str] | None, listed: Path | None) -> list[str]:
    from tirai.files.source import Source
    from tirai_worker.collectors.targets import split_targets

    if listed is None:
        return targets or []
    with listed.open("rb") as file:
        return [*(targets or []), *split_targets(Source(file).text().read())]


def check_output(output: Path | None) -> None:
    """Refuse now what would otherwise fail after the whole scan."""
    from tirai.files import format_of

    if output is not None:
        format_of(output)
        if output.is_dir() or not output.expanduser().parent.is_dir():
            cause = "it is a folder" if output.is_dir() else "its folder does not exist"
            raise TiraiError(f"Cannot write {output}: {cause}.")


def say(message: str) -> None:
    typer.echo(message, err=True)


def run_to_end(store: Store, scan_id: int, output: Path | None, *, pauses: bool = True) -> None:
    """Follow the scan, write `output` however it ended, and exit with 1 unless all went well."""
    from tirai_cli._summary import summary
    from tirai_worker import exports, scans

    status = 0
    try:
        follow(store, scan_id)
    except KeyboardInterrupt:
        status = _INTERRUPTED
        if pauses:
            with suppress(scans.Conflict):
                scans.pause_scan(store, scan_id)
    if output is not None:
        say(f"Wrote {exports.export_scan(store, scan_id, output):,} comments to {output}.")
    scan = scans.get_scan(store, scan_id)
    typer.echo(summary(store, scan))
    raise typer.Exit(status or int(scan.state != "done" or scan.targets_failed > 0))


def follow(store: Store, scan_id: int) -> None:
    """Show progress until the scan ends or must wait for long. Without Redis, do its work too."""
    from tirai_cli._summary import trouble
    from tirai_worker import scans
    from tirai_worker.store import StoreError, StoreFull

    told: str | None = None
    with _progress_bar() as show, _workers(store, scan_id) as check:
        while True:
            try:
                scan = scans.get_scan(store, scan_id)
                if not _goes_on(scan):
                    return
                show(scan)
                news = check() or (trouble(scan) if scan.reason else None)
            except StoreFull:
                raise
            except StoreError as error:
                news = f"{error} Waiting for it."
            if news and news != told:
                say(news)
            told = news
            time.sleep(0.1)


def _goes_on(scan: Scan) -> bool:
    from tirai_worker.store import now

    if scan.state != "paused" or scan.reason is None:  # none: it has just woken up
        return scan.state in ("running", "paused")
    return scan.resume_at is not None and (scan.watch or scan.resume_at < now() + _LONGEST_WAIT)


@contextmanager
def _workers(store: Store, scan_id: int) -> Iterator[Callable[[], str | None]]:
    """Gives a function that says what, if anything, keeps the work from being done."""
    from tirai_worker import health
    from tirai_worker.store import StoreFull

    def workers_missing() -> str | None:
        try:
            count = health.worker_count(store)
        except TiraiError as error:
            return f"{error} Waiting for it."
        return None if count else _NO_WORKERS

    if store.settings.redis_url:
        yield workers_missing
        return

    from tirai_worker.actions import sending
    from tirai_worker.runner import Runner

    def disk_full() -> None:
        if isinstance(runner.context.fault, StoreFull):
            raise StoreFull(f"{runner.context.fault} Then run: tirai scans resume {scan_id}")

    with Runner(store, scan_id=scan_id) as runner:
        yield disk_full
    while sending.is_due(store):  # what automatic rules made of the last batches
        sending.send_due(store)


@contextmanager
def _progress_bar() -> Iterator[Callable[[Scan], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda scan: bar.update(
            task,
            total=None if scan.progress is None else 1,
            completed=scan.progress or 0,
            description=f"{scan.comments:,} judged, {scan.flagged:,} flagged",
        )
