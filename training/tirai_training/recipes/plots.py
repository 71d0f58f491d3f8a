"""Confusion matrices, ROC curves and learning curves, a panel for each row of results.json."""

from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Row = dict[str, Any]


def draw(results: dict[str, Any], folder: Path) -> None:
    rows = results["rows"]
    groups = [next(iter(row["setting"].values())) for row in rows]
    columns = groups.count(groups[0])
    lines = ceil(len(rows) / columns)
    for name, panel in (("confusion", _confusion), ("roc", _roc), ("learning", _learning)):
        height = 3.7 * lines + 0.3
        figure = Figure(figsize=(4.2 * columns, height))
        # Fixed margins: an automatic layout takes longer than a quick run's training.
        grid = figure.add_gridspec(
            lines, columns, left=0.08, right=0.98, bottom=0.6 / height, top=1 - 0.8 / height
        )
        grid.update(wspace=0.45, hspace=0.45)
        for place, row in enumerate(rows):
            scale = figure.axes[0] if place and name == "learning" else None
            axes = figure.add_subplot(grid[place], sharey=scale)
            axes.set_title(", ".join(map(str, row["setting"].values())), fontsize=10, y=1)
            axes.tick_params(labelsize=8)
            panel(axes, row)
        quick = " (quick run)" if results["quick"] else ""
        figure.suptitle(results["recipe"] + quick, y=1 - 0.15 / height)
        figure.savefig(folder / f"{name}.png", dpi=80)


def _confusion(axes: Axes, row: Row) -> None:
    counts = np.array(row["confusion"])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (y, x), count in np.ndenumerate(counts):
        colour = "white" if shares[y, x] > 0.55 else "black"
        axes.text(x, y, str(count), ha="center", va="center", color=colour, fontsize=9)
    across = ["TN", "FP", "FN", "TP"] if row["multilabel"] else row["classes"]
    axes.set_xticks(range(len(across)), across)
    axes.set_yticks(range(len(counts)), row["classes"])
    if not row["multilabel"]:
        axes.set(xlabel="predicted", ylabel="true")


def _roc(axes: Axes, row: Row) -> None:
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.plot([0, *np.linspace(0, 1, len(row["roc"]))], [0, *row["roc"]])
    axes.text(0.6, 0.05, f"AUC {row['ours']['auc']:.1f}")
    axes.set(xlabel="false positive rate", ylabel="true positive rate")


def _learning(axes: Axes, row: Row) -> None:
    """A pair of lines a fold."""
    by_epoch = "epoch" in row["curves"][0][0]
    for curve in row["curves"]:
        steps = [point["epoch" if by_epoch else "share"] for point in curve]
        for part, colour in (("training", "C0"), ("held_out", "C1")):
            axes.plot(steps, [point[part] for point in curve], ".-", color=colour, alpha=0.6)
    axes.legend(["training", "validation" if by_epoch else "test"], fontsize=8)
    if by_epoch:
        axes.set(xlabel="epoch", ylabel="loss")
        axes.locator_params(axis="x", integer=True)
    else:
        axes.set(xlabel="share of the training rows", ylabel="error rate")
