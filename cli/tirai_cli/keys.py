"""`tirai keys`: API keys and the owner's login link."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tirai_cli.serve import DEFAULT_PORT

if TYPE_CHECKING:
    from tirai_worker.store import Store

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what will use the key.")] = "unnamed",
    scope: Annotated[
        Literal["classify", "submit", "owner"],
        typer.Option(
            help="classify gets verdicts; submit also sends pages and corrections; "
            "owner also reads stored comments and moderates."
        ),
    ] = "submit",
    rate_limit: Annotated[
        int | None,
        typer.Option(
            min=0, max=10**9, help="Requests a minute, instead of TIRAI_RATE_LIMIT; 0 for no limit."
        ),
    ] = None,
) -> None:
    """Make a key and print it."""
    from tirai_worker.keys import create_key

    typer.echo(create_key(_store(), name, scope, rate_limit))
    typer.echo(f"Copy this {scope} key now; it cannot be shown again.", err=True)


@app.command("list")
def list_() -> None:
    """Show every key, without its secret part."""
    from rich.console import Console
    from rich.table import Table

    from tirai_worker.keys import list_keys

    table = Table("Id", "Name", "Begins", "Scope", "Limit", "Created", "State", box=None)
    for key in list_keys(_store()):
        limit = {None: "default", 0: "none"}.get(key.rate_limit, f"{key.rate_limit}/min")
        created = f"{key.created_at.astimezone():%Y-%m-%d}"
        state = "revoked" if key.revoked_at else "active"
        table.add_row(str(key.id), key.name, key.prefix, key.scope, limit, created, state)
    Console(markup=False, emoji=False).print(table if table.rows else "There are no keys yet.")


@app.command()
def revoke(
    which: Annotated[
        str, typer.Argument(metavar="ID", help="Its id or name in `tirai keys list`, or the key.")
    ],
) -> None:
    """Refuse a key from now on, and end the sessions that it opened."""
    from tirai_worker.keys import id_of, revoke_key

    store = _store()
    key = revoke_key(store, id_of(store, which))
    typer.echo(f"Revoked key {key.id} ({key.name}).")


@app.command()
def login(
    url: Annotated[
        str, typer.Option(help="The server's address.")
    ] = f"http://127.0.0.1:{DEFAULT_PORT}",
) -> None:
    """Print the owner's login link."""
    from tirai_worker.keys import owner_token

    store = _store()
    token = owner_token(store, store.settings.get_secret_key())
    typer.echo(f"{url.rstrip('/')}/login?token={token}")


def _store() -> Store:
    from tirai_worker.store import open_store

    return open_store()
