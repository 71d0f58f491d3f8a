"""`tirai serve`: the dashboard and the API."""

from typing import Annotated

import typer

DEFAULT_PORT = 8765

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Off loopback, every call needs a key.")
    ] = "127.0.0.1",
    processes: Annotated[int, typer.Option(min=1, help="How many processes answer HTTP.")] = 1,
    browser: Annotated[bool, typer.Option("--open", help="Log in, in the browser.")] = False,
) -> None:
    """Start the dashboard and the API, and print the owner's login link."""
    from tirai.settings import load_settings
    from tirai_api import server

    def announce(url: str, token: str) -> None:
        link = f"{url}/login?token={token}"
        typer.echo(f"Tirai is ready. Log in with this link, and keep it to yourself:\n{link}")
        if browser:
            typer.launch(link)

    server.serve(load_settings(), host, port, processes, announce)
