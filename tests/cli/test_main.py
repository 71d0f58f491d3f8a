"""The `tirai` command itself."""

import subprocess
import sys

import pytest

from tirai_cli.main import COMMANDS, main


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@pytest.mark.parametrize("arguments", [[], ["--help"]])
def test_help_lists_every_command(arguments, capsys):
    with pytest.raises(SystemExit) as exit:
        main(arguments)
    assert exit.value.code == 0
    assert set(COMMANDS) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], {"typer", "numpy", "tirai"}),
        (
            ["classify", "--text", "halo"],
            {"sqlalchemy", "redis", "flask", "torch", "pydantic_settings"},
        ),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, absent):
    result = python(
        "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
        f"from tirai_cli.main import main; main({arguments})"
    )
    assert result.returncode == 0
    assert absent.isdisjoint(result.stdout.splitlines()[-1].split())


def test_an_unknown_command_gets_the_list(capsys):
    with pytest.raises(SystemExit) as exit:
        main(["clasify"])
    assert exit.value.code == 2
    assert "classify" in capsys.readouterr().err


def test_an_error_is_one_line_without_a_traceback(run_tirai):
    result = run_tirai("classify", "hilang.csv")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "Error: Cannot read hilang.csv: No such file or directory.\n"
