"""Precision-recall and calibration plots."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.calibration import CalibrationDisplay
from sklearn.metrics import PrecisionRecallDisplay

from tirai_training.evaluation import Curve


def write_plots(curves: Mapping[str, Curve], folder: Path) -> None:
    """A line for each curve that has texts of both classes."""
    for file, display in (
        ("precision-recall.png", PrecisionRecallDisplay),
        ("calibration.png", CalibrationDisplay),
    ):
        figure = Figure(figsize=(8, 6), layout="constrained")
        axes = figure.subplots()
        for name, (truth, scores) in curves.items():
            if truth.any() and not truth.all():
                display.from_predictions(truth, scores, name=name, ax=axes)
        axes.grid(alpha=0.3)
        figure.savefig(folder / file, dpi=110)
