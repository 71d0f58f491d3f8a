"""The scripts make .venv with the Python that the project names, whichever one runs them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
VERSION = "{}.{}".format(*sys.version_info)


@pytest.fixture
def prepare(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")

    def run(version):
        (tmp_path / ".python-version").write_text(f"{version}\n")
        command = [sys.executable, tmp_path / "scripts/environment.py"]
        return subprocess.run(command, capture_output=True, text=True)

    return run


@pytest.fixture
def old(tmp_path):
    """A file of an environment that an older Python made."""
    programs = tmp_path / ".venv/bin"
    programs.mkdir(parents=True)
    for name in ("python", "pip"):
        (programs / name).write_text("#!/bin/sh\necho Python 3.11.7\n")
        (programs / name).chmod(0o755)
    (programs / "tirai").touch()
    return programs / "tirai"


def test_an_older_environment_is_replaced_once(prepare, old):
    assert prepare(VERSION).returncode == 0
    assert not old.exists()
    answer = subprocess.check_output([old.with_name("python"), "--version"], text=True)
    assert answer.startswith(f"Python {VERSION}.")
    old.touch()
    assert prepare(VERSION).returncode == 0
    assert old.exists()


def test_a_missing_python_is_named_and_nothing_is_removed(prepare, old):
    result = prepare("3.99")
    assert (result.returncode, old.exists()) == (1, True)
    assert "Tirai needs Python 3.99" in result.stderr
