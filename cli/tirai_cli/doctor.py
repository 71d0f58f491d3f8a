"""`tirai doctor`: check the installation."""

import typer

_COLOURS = {"ok": "green", "off": "yellow", "failed": "red"}
_INDENT = 26

app = typer.Typer()


@app.command()
def doctor() -> None:
    """Check the model, database, Redis and credentials, and say how to mend each.

    The exit status is 1 if a check failed. A part that is optional and not set up is "off".
    """
    from tirai.logs import redact
    from tirai.settings import load_settings
    from tirai_api.checkup import examine

    failed = False
    for finding in examine(load_settings()):
        state = typer.style(f"{finding.state:<7}", fg=_COLOURS[finding.state], bold=True)
        detail = redact(finding.detail).replace("\n", "\n" + " " * _INDENT)
        typer.echo(f"{state}{finding.name:<{_INDENT - 8}} {detail}")
        failed |= finding.state == "failed"
    raise typer.Exit(int(failed))
