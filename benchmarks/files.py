"""`tirai classify` on files: its share of the library's rate, and its memory."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.common import Bench, Table, Usage, against, measure, tirai_command
from tirai.files import open_table, open_writer

# Input format, output format, options.
PATHS = (
    ("csv", "jsonl"),
    ("csv", "csv"),
    ("jsonl", "jsonl"),
    ("xlsx", "jsonl"),
    ("csv", "xlsx"),
    ("csv", "jsonl", "--explain"),
)


def run(bench: Bench) -> list[Table]:
    usual, large, million = bench.size(5_000), bench.size(50_000), bench.size(1_000_000)
    rows = []
    for source, target, *options in PATHS:
        small, big = (_classify(bench, n, source, target, *options) for n in (usual, large))
        title = " ".join([f"{source} to {target}", *(f"`{option}`" for option in options)])
        rows.append([title, f"{small.wall:.1f} s", f"{big.wall:.1f} s", f"{big.megabytes:.0f} MB"])

    bench.csv(million)
    with ThreadPoolExecutor(1) as other_core:
        peer = other_core.submit(bench.peer, "tirai", million)
        whole = _classify(bench, million, "csv", "jsonl")
    library = peer.result()["rate"]
    share = million / whole.cpu / library
    return [
        Table(
            f"A file of {million:,} comments",
            ["Measure", "Result", "Target"],
            [
                ["CPU time", f"{whole.cpu:.1f} s", ""],
                ["Comments/s", f"{million / whole.cpu:,.0f}", ""],
                ["`tirai.classify` on the same comments", f"{library:,.0f}", ""],
                ["Share of the library's rate", f"{share:.0%}", against("70%", share >= 0.7)],
                [
                    "Peak memory",
                    f"{whole.megabytes:.0f} MB",
                    against("under 400 MB", whole.megabytes < 400),
                ],
            ],
            "`tirai classify FILE.csv --output FILE.jsonl`, start-up included, by CPU time, while "
            "the library runs on the other core. "
            f"The comments are distinct, but only {len(bench.comments):,} are real: the rest "
            "join the halves of two real ones, so the word cache is warmer than on a real million.",
        ),
        Table(
            "Other formats",
            ["Path", f"{usual:,} comments", f"{large:,} comments", f"Peak memory at {large:,}"],
            rows,
            "The whole command, by the clock. Each row has an id, an author and a comment.",
        ),
    ]


def _classify(bench: Bench, count: int, source: str, target: str, *options: str) -> Usage:
    output = bench.folder / f"out.{target}"
    usage = measure(tirai_command("classify", _file(bench, count, source), "-o", output, *options))
    output.unlink()
    return usage


def _file(bench: Bench, count: int, format: str) -> Path:
    path = bench.csv(count).with_suffix(f".{format}")
    if not path.exists():
        with open_table(bench.csv(count)) as table, open_writer(path, None, table.columns) as file:
            file.write(table)
    return path
