"""How long the command takes to answer at all."""

from statistics import median

from benchmarks.common import Bench, Table, against, measure, tirai_command

COMMANDS = ((["--help"], 0.2), (["classify", "--text", "halo"], 0.7))


def run(bench: Bench) -> list[Table]:
    rows = []
    for arguments, limit in COMMANDS:
        seconds = median(measure(tirai_command(*arguments)).wall for _ in range(5))
        goal = against(f"under {limit} s", seconds < limit)
        rows.append([f"`tirai {' '.join(arguments)}`", f"{seconds:.2f}", goal])
    note = "From process start to exit, by the clock; the median of five runs."
    return [Table("Start-up", ["Command", "Seconds", "Target"], rows, note)]
