"""The `tirai` command: picks a subcommand, and imports that one alone."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

# Each is a module of this package with a Typer `app`. The summaries stand here so that
# `tirai --help` imports none of them.
COMMANDS = {
    "classify": "Judge one comment, standard input or a file",
    "scan": "Collect and judge the comments of links and files",
    "scans": "List, follow, cancel, resume and delete stored scans",
    "watch": "Follow a channel, a live chat or an X query",
    "export": "Write a stored scan to CSV, xlsx or JSON Lines",
    "serve": "Start the dashboard and the API",
    "worker": "Run queue workers (needs Redis)",
    "keys": "Create, list and revoke API keys",
    "doctor": "Check the installation and say how to mend it",
    "train": "Train a model",
    "evaluate": "Measure a model",
    "corpora": "Download the training corpora",
    "reproduce": "Rerun a paper's experiment",
}
TRAINING_COMMANDS = ("train", "evaluate", "corpora", "reproduce")


def load(name: str) -> Any:
    """The subcommand `name`, ready to parse arguments."""
    from typer.main import get_command

    app = import_module(f"tirai_cli.{name}").app
    app._add_completion = False  # Typer's completion would name "tirai NAME" as the program.
    command = get_command(app)
    command.context_settings["help_option_names"] = ["-h", "--help"]
    return command


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line; always ends in SystemExit."""
    name, *rest = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if name not in COMMANDS:
        _overview(name)

    from tirai.collector import relax_collector
    from tirai.errors import TiraiError

    relax_collector()
    atexit.register(gc.freeze)  # or Python would walk every object once more on its way out
    try:
        load(name).main(rest, prog_name=f"tirai {name}")
    except TiraiError as error:
        sys.exit(f"Error: {error}")
    except ModuleNotFoundError as error:
        if name not in TRAINING_COMMANDS or (error.name or "").startswith("tirai"):
            raise
        sys.exit(
            f"Error: `tirai {name}` needs the training tools, and {error.name} is not installed.\n"
            "In Tirai's folder and virtual environment, run: pip install '.[train]'"
        )
    except OSError as error:
        if error.filename is None and error.errno is None:
            raise
        place = f": {os.fsdecode(error.filename)}" if isinstance(error.filename, str) else ""
        sys.exit(f"Error: {error.strerror}{place}")


def _overview(argument: str) -> None:
    """Answer `--help`, `--version` or an unknown command, and exit."""
    parser = argparse.ArgumentParser(
        prog="tirai",
        description="Moderation for Indonesian comments: hate speech, abuse and gambling spam.",
        epilog="Run `tirai COMMAND --help` for a command's options.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args([argument])

    from importlib.metadata import version

    print(f"tirai {version('tirai')}")
    parser.exit()
