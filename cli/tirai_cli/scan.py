"""`tirai scan`: collect and judge the comments of links and files."""

from pathlib import Path
from typing import Annotated

import typer

from tirai.errors import TiraiError
from tirai_cli import _scanning as common

app = typer.Typer()


@app.command()
def scan(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="TARGET...", help="Links to YouTube or X, @handles, or files."),
    ] = None,
    output: common.Output = None,
    listed: common.TargetList = None,
    column: Annotated[str | None, typer.Option(help="The column of a file with the text.")] = None,
    sensitivity: common.SensitivityOption = "balanced",
    name: common.Name = None,
    max_comments: Annotated[int | None, typer.Option(help="Stop after this many.")] = None,
    x_budget: common.XBudget = None,
    detach: common.Detach = False,
) -> None:
    """Scan links and files to the end, store the scan, and print a summary.

    Exits with 1 if a target failed or the scan had to pause; --output is written all the same.
    """
    from tirai_worker import scans, uploads
    from tirai_worker.collectors.targets import parse_target
    from tirai_worker.store import StoreError

    options = common.scan_options(
        name=name, sensitivity=sensitivity, max_comments=max_comments, x_budget=x_budget
    )
    common.check_output(output)
    if detach and output:
        raise TiraiError("--detach does not wait for --output. Use `tirai export` later.")
    store = common.open_swept_store()
    links, files, refused = [], [], {}
    for text in dict.fromkeys(common.all_targets(targets, listed)):
        try:
            if parse_target(text, allow_files=True).platform != "file":
                links.append(text)
            elif output and output.exists() and output.samefile(text):
                raise typer.BadParameter(f"--output would replace {text}, which is being scanned.")
            else:
                files.append(uploads.save_file(store, Path(text), column=column))
        except StoreError:
            raise
        except TiraiError as error:
            refused[text] = str(error)
        except OSError as error:
            refused[text] = f"Cannot read {text}: {error.strerror}."

    created = scans.create_scan(store, links, options, files=files, refused=refused)
    if detach:
        typer.echo(created.id)
    else:
        common.run_to_end(store, created.id, output)
