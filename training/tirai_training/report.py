"""Figures as a table for the terminal, and as a file."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from rich.console import Console
from rich.table import Column, Table

from tirai_training.metrics import Figure


def show(title: str, columns: Mapping[str, Sequence[Figure]]) -> None:
    """Each column holds the same measures, in the same order."""
    numbers = (Column(name, justify="right", no_wrap=True) for name in (*columns, "Texts"))
    table = Table("Measure", *numbers, title=title, caption="Per cent, with 95% intervals")
    for row in zip(*columns.values(), strict=True):
        cells = (f"{each.value:.1f} ({each.low:.1f}-{each.high:.1f})" for each in row)
        table.add_row(row[0].measure, *cells, f"{row[0].count:,}")
    Console(markup=False).print(table)


def write(path: Path, model: str, sensitivity: str, figures: Sequence[Figure]) -> None:
    content = {"model": model, "sensitivity": sensitivity, "figures": list(map(asdict, figures))}
    path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
