"""`tirai watch`: follow a channel, a live chat or an X query."""

from typing import Annotated

import typer

from tirai_cli import _scanning as common

app = typer.Typer()


@app.command()
def watch(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="TARGET...", help="Links to YouTube or X, or @handles."),
    ] = None,
    output: common.Output = None,
    listed: common.TargetList = None,
    sensitivity: common.SensitivityOption = "balanced",
    name: common.Name = None,
    x_budget: common.XBudget = None,
    detach: common.Detach = False,
) -> None:
    """Keep reading what is new. Ctrl-C pauses the watch; `tirai scans` resumes or ends it."""
    from tirai_worker import scans

    options = common.scan_options(name=name, sensitivity=sensitivity, x_budget=x_budget, watch=True)
    common.check_output(output)
    store = common.open_swept_store()
    created = scans.create_scan(store, common.all_targets(targets, listed), options)
    if detach:
        typer.echo(created.id)
    else:
        common.say(f"Watch {created.id} has started. Ctrl-C pauses it.")
        common.run_to_end(store, created.id, output)
