"""Make .venv with the Python that .python-version names. Any Python 3 can run this."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
VERSION = (ROOT / ".python-version").read_text(encoding="utf-8").strip()


def is_wanted(*python: str) -> bool:
    if not shutil.which(python[0]):
        return False
    answer = subprocess.run([*python, "--version"], capture_output=True, text=True, cwd=ROOT)
    return answer.stdout.startswith(f"Python {VERSION}.")


def prepare() -> None:
    """An environment that another Python made is replaced."""
    fits = is_wanted(str(PROGRAMS / "python"))
    if fits and shutil.which("pip", path=PROGRAMS):
        return
    make = ["-m", "venv", *([] if fits else ["--clear"]), str(VENV)]
    for python in ([sys.executable], [f"python{VERSION}"], ["py", f"-{VERSION}"]):
        if is_wanted(*python):
            subprocess.run([*python, *make], check=True, cwd=ROOT)
            return
    sys.exit(f"Tirai needs Python {VERSION}. Get it from https://www.python.org/downloads/")


if __name__ == "__main__":
    prepare()
