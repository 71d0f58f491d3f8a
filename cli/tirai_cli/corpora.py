"""`tirai corpora`: the public corpora that training and evaluation read."""

import typer

app = typer.Typer(no_args_is_help=True)


@app.callback()
def corpora() -> None:
    """The public corpora that training and evaluation read."""


@app.command()
def download() -> None:
    """Get each missing corpus from its pinned source, and check its SHA-256."""
    from tirai_training import corpora

    folder = corpora.folder()
    for file, fetched in corpora.download(folder):
        typer.echo(f"{'Fetched' if fetched else 'Already here'}: {file}", err=True)
    typer.echo(f"The corpora are in {folder}. Each keeps its authors' terms: see docs/model.md.")
