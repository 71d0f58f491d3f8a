"""Run the benchmarks, and print the tables of docs/benchmarks.md."""

import argparse
import os
import platform
import re
import sys
import tempfile
import time
from datetime import date
from importlib import import_module
from pathlib import Path

from benchmarks.common import Bench
from tirai.errors import TiraiError

PARTS = ("library", "startup", "files", "scan", "api", "review", "dashboard")
PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--quick", action="store_true", help="a tenth of each size")
    parser.add_argument("--write", action="store_true", help="update docs/benchmarks.md")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an install by pip has its bytecode

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.quick)
        for part in options.parts or PARTS:
            began = time.perf_counter()
            tables = import_module(f"benchmarks.{part}").run(bench)
            text = "\n".join(table.markdown() for table in tables) + f"\n{_machine()}\n"
            print(text, flush=True)
            print(f"[{part}: {time.perf_counter() - began:.0f} s]\n", file=sys.stderr)
            if options.write:
                _replace(part, text)


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = named[1] if named else platform.machine()
    return (
        f"*{date.today()}, {os.cpu_count()} cores of {processor}, {platform.system()}, "
        f"Python {platform.python_version()}.*"
    )


def _replace(part: str, text: str) -> None:
    before, start, rest = PAGE.read_text(encoding="utf-8").partition(f"<!-- {part} -->\n")
    _, end, after = rest.partition(f"<!-- /{part} -->\n")
    if not end:
        raise TiraiError(f"{PAGE} has no place marked for {part}.")
    PAGE.write_text(before + start + text + end + after, encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except TiraiError as error:
        sys.exit(f"Error: {error}")
