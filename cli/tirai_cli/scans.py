"""`tirai scans`: stored scans and watches."""

from typing import Annotated

import typer

from tirai_cli import _scanning as common

app = typer.Typer(help="List, follow, cancel, resume and delete scans.", no_args_is_help=True)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, an object a line.")]


@app.command("list")
def list_(
    watches: Annotated[bool, typer.Option("--watches", help="Only watches.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most scans to show.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List scans and watches, newest first."""
    from tirai_cli._summary import table
    from tirai_worker import scans

    listed = scans.list_scans(common.open_swept_store(), watch=watches or None, limit=limit)
    if as_json:
        for scan in listed:
            typer.echo(scan.model_dump_json())
    else:
        typer.echo(table(listed) if listed else "No scans yet. Start one with `tirai scan`.")


@app.command()
def show(scan_id: common.ScanId, as_json: AsJson = False) -> None:
    """Show a scan's state, totals, cost and failures."""
    from tirai_cli._summary import summary
    from tirai_worker import scans

    store = common.open_swept_store()
    scan = scans.get_scan(store, scan_id)
    typer.echo(scan.model_dump_json() if as_json else summary(store, scan))


@app.command()
def follow(scan_id: common.ScanId, output: common.Output = None) -> None:
    """Wait for a scan to end. Without Redis this also does its work."""
    common.check_output(output)
    common.run_to_end(common.open_swept_store(), scan_id, output, pauses=False)


@app.command()
def pause(scan_id: common.ScanId) -> None:
    """Stop reading until the scan is resumed."""
    from tirai_worker import scans

    scans.pause_scan(common.open_swept_store(), scan_id)
    typer.echo(f"Paused scan {scan_id}.")


@app.command()
def cancel(scan_id: common.ScanId) -> None:
    """End a scan or a watch, and keep what it has collected."""
    from tirai_worker import scans

    scans.cancel_scan(common.open_swept_store(), scan_id)
    typer.echo(f"Cancelled scan {scan_id}.")


@app.command()
def resume(
    scan_id: common.ScanId,
    output: common.Output = None,
    x_budget: common.XBudget = None,
    detach: common.Detach = False,
) -> None:
    """Go on from where a scan stopped, and try its failed targets again."""
    from tirai_worker import scans

    common.check_output(output)
    store = common.open_swept_store()
    scans.resume_scan(store, scan_id, x_budget=x_budget)
    if not detach:
        common.run_to_end(store, scan_id, output)


@app.command()
def delete(
    scan_id: common.ScanId,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete a scan with its comments and decisions."""
    from tirai_worker import scans

    store = common.open_swept_store()
    scan = scans.get_scan(store, scan_id)
    if not yes:
        question = f"Delete scan {scan_id} and its {scan.comments:,} comments for good?"
        typer.confirm(question, abort=True, err=True)
    scans.delete_scan(store, scan_id)
    typer.echo(f"Deleted scan {scan_id}.")
