"""`tirai worker`: RQ workers."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def worker(
    workers: Annotated[
        int, typer.Option("--workers", "-n", min=1, help="Processes; one a core is plenty.")
    ] = 1,
) -> None:
    """Collect, judge and act for every scan in the database. Needs TIRAI_REDIS_URL."""
    from tirai.logs import configure_logging
    from tirai.settings import load_settings
    from tirai_worker.pool import run_workers

    settings = load_settings()
    configure_logging(settings)
    run_workers(settings, workers)
