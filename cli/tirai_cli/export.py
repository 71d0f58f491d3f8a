"""`tirai export`: write a stored scan to a file."""

import sys
from typing import Annotated, Literal

import typer

from tirai_cli import _scanning as common

app = typer.Typer()


@app.command()
def export(
    scan_id: common.ScanId,
    output: common.Output = None,
    format: Annotated[
        Literal["jsonl", "json", "csv", "tsv", "xlsx"] | None,
        typer.Option(help="By default from --output's name; jsonl for standard output."),
    ] = None,
    flagged: Annotated[bool, typer.Option("--flagged", help="Only flagged comments.")] = False,
) -> None:
    """Write a scan's comments with their verdicts, to --output or standard output."""
    from tirai_worker import exports

    store = common.open_swept_store()
    if output is None:
        out = sys.stdout.buffer
        exports.export_scan(store, scan_id, out, format or "jsonl", flagged_only=flagged)
    else:
        written = exports.export_scan(store, scan_id, output, format, flagged_only=flagged)
        common.say(f"Wrote {written:,} comments to {output}.")
