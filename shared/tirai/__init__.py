"""Tirai finds hate speech, abuse and gambling spam in Indonesian comments."""

from collections.abc import Iterable

from tirai.errors import TiraiError
from tirai.verdict import ExplainedVerdict, Sensitivity, Verdict

__all__ = ["ExplainedVerdict", "Sensitivity", "TiraiError", "Verdict", "classify"]


def classify(
    texts: Iterable[str], sensitivity: Sensitivity = "balanced", *, explain: bool = False
) -> list[Verdict]:
    """Judge each comment, in order. With `explain`, each verdict has `spans` too."""
    from tirai.model import load_model  # NumPy and ONNX Runtime load on first use

    return load_model().classify(texts, sensitivity, explain=explain)
