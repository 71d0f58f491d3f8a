"""What the benchmarks share: the comments, the library's rate, and tables."""

import csv
import json
import random
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tirai.files import open_table
from tirai_training import corpora, sources

YOUTUBE = (
    "yt-23okt/youtube_comments.csv",
    "yt-2black0/youtube_comments_SzXMacu80o8.csv",
    "yt-education/youtube_comments.csv",
    "yt-malaka/komentar.csv",
    "yt-naufal/youtube_comments.csv",
    "yt-speed/filtered_youtube bersih.csv",
)
TIMED_COMMENTS = 40_000

# A child's peak memory starts at its parent's size, so a small process has to be the parent.
_MEASURE = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
wall = time.perf_counter() - began
if done.returncode:
    sys.exit(done.stderr)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
print(json.dumps([wall, used.ru_utime + used.ru_stime, peak]))
"""


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        table = "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
        return f"## {self.title}\n\n{table}" + (f"\n{self.note}\n" if self.note else "")


@dataclass
class Usage:
    """What one process took: seconds by the clock, seconds of CPU, and peak megabytes."""

    wall: float
    cpu: float
    megabytes: float


class Bench:
    def __init__(self, folder: Path, quick: bool = False) -> None:
        self.folder = folder
        self.quick = quick
        self._longest: list[str] = []

    def size(self, count: int) -> int:
        return max(count // 10, 1) if self.quick else count

    @property
    def comments(self) -> list[str]:
        return real_comments()

    def many(self, count: int) -> list[str]:
        """Distinct comments: the real ones, and then halves of two of them joined."""
        if count <= len(self._longest):
            return self._longest[:count]
        texts = dict.fromkeys(self.comments[:count])
        if len(texts) < count:
            words = [text.split(" ") for text in self.comments]
            heads = [" ".join(each[: (len(each) + 1) // 2]) for each in words]
            tails = [" ".join(each[(len(each) + 1) // 2 :]) for each in words]
            choose = random.Random(0).choice
            while len(texts) < count:
                texts[f"{choose(heads)} {choose(tails)}"] = None
        self._longest = list(texts)
        return self._longest[:]

    def csv(self, count: int) -> Path:
        path = self.folder / f"{count}.csv"
        if not path.exists():
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(["id", "author", "comment"])
                texts = enumerate(self.many(count))
                writer.writerows((f"c{n}", f"@penonton{n % 50_000}", text) for n, text in texts)
        return path

    def peer(self, name: str, count: int, *options: str) -> dict[str, Any]:
        """Time a classifier on `count` comments, in a process of its own."""
        path = self.folder / f"{count}.json"
        if not path.exists():
            path.write_text(json.dumps(self.many(count)))
        command = [sys.executable, "-m", "benchmarks.peers", name, "--time", str(path), *options]
        return json.loads(subprocess.check_output(command, cwd=Path(__file__).parent.parent))


@cache
def real_comments() -> list[str]:
    """Every distinct comment of the YouTube corpora, in one shuffled order."""
    texts: dict[str, None] = {}
    for file in YOUTUBE:
        texts |= dict.fromkeys(corpus_texts(file))
    comments = list(filter(None, texts))
    random.Random(0).shuffle(comments)
    return comments


def corpus_texts(file: str) -> list[str]:
    with open_table(corpora.path(file)) as table:
        return [sources.shown(table.text(row)) for row in table]


def tirai_command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "tirai_cli", *map(str, arguments)]


def measure(command: list[str]) -> Usage:
    return Usage(*json.loads(subprocess.check_output([sys.executable, "-c", _MEASURE, *command])))


def against(figure: str, met: bool) -> str:
    """A target's cell in a table."""
    return f"{figure}: {'met' if met else '**missed**'}"
