"""Install Tirai into .venv, build the browser extension, and start the server.

Later runs install only after a change. Arguments go to `tirai serve`.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from environment import PROGRAMS, ROOT, VENV, prepare

EXTENSION = ROOT / "extension"


def is_stale(stamp: Path, *sources: Path) -> bool:
    if not stamp.exists():
        return True
    files = [file for source in sources for file in (source, *source.glob("**/*"))]
    return any(file.stat().st_mtime > stamp.stat().st_mtime for file in files)


def install() -> None:
    prepare()
    stamp = VENV / "tirai-installed"
    if not is_stale(stamp, ROOT / "pyproject.toml"):
        return
    print("Installing Tirai into .venv ...", flush=True)
    # Editable, so that `git pull` is a whole upgrade.
    subprocess.run([PROGRAMS / "python", "-m", "pip", "install", "-q", "-e", ROOT], check=True)
    stamp.touch()


def build_extension() -> None:
    """The server is of use without the extension, so a failure here does not stop it."""
    stamp = EXTENSION / "dist" / "built"
    sources = (EXTENSION / "src", EXTENSION / "package-lock.json", ROOT / "shared/tirai/weights")
    if is_stale(stamp, *sources):
        print("Building the browser extension ...", flush=True)
        npm = shutil.which("npm")
        steps = (["ci", "--no-audit", "--no-fund"], ["run", "build"])
        if not npm or any(
            subprocess.run([npm, *step, "--loglevel=error"], cwd=EXTENSION).returncode
            for step in steps
        ):
            print("The extension was not built. It needs Node.js 26: https://nodejs.org")
            return
        stamp.touch()
    print(f"Browser extension: load {stamp.parent / 'chrome'} at chrome://extensions", flush=True)


def main() -> None:
    try:
        install()
    except subprocess.CalledProcessError:
        sys.exit("Tirai could not be installed. The lines above say why.")
    build_extension()
    command = [str(PROGRAMS / "tirai"), "serve", *(sys.argv[1:] or ["--open"])]
    sys.stdout.flush()
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
