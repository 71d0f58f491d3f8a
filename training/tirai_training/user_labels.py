"""A user's own labelled file, as examples."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tirai.errors import TiraiError
from tirai.files import open_table
from tirai.verdict import LABELS
from tirai_training.examples import Example

_NAMES = {
    "hate": ("hate", "hs", "hate_speech", "hate speech", "kebencian", "ujaran kebencian"),
    "abusive": ("abusive", "abuse", "kasar"),
    "gambling": ("gambling", "judol", "judi"),
}
_LABEL_NAMED = {name: label for label, names in _NAMES.items() for name in names}
_LIST_COLUMNS = ("labels", "label", "class", "kelas")
_CLEAN = ("clean", "none", "neutral", "normal", "bersih", "netral", "aman")
_YES = ("1", "1.0", "1,0", "true", "yes", "y", "ya", "benar")
_NO = ("0", "0.0", "0,0", "false", "no", "n", "tidak", "salah")


def read(path: Path, column: str | None = None, label: str | None = None) -> list[Example]:
    """The labels are in a yes/no column each, where a blank is unknown, or named in one column.

    If that one column holds yes and no, `label` says of what.
    """
    if label not in (None, *LABELS):
        raise TiraiError(f"Unknown label {label!r}: choose {', '.join(LABELS)}.")
    examples = []
    with open_table(path, column=column) as table:
        for number, row in enumerate(table, 1):
            try:
                labels = _labels({name.strip().lower(): cell for name, cell in row.items()}, label)
            except ValueError as error:
                raise TiraiError(f"{path.name}, comment {number}: {error}") from None
            if labels and (text := table.text(row)).strip():
                examples.append(Example(text, "user", labels))
        if not examples:
            raise TiraiError(
                f"{path.name} has no labelled comment. Its columns are {', '.join(table.columns)}; "
                "it needs one called hate, abusive or gambling (1 or 0), or label (their names, "
                "or clean)."
            )
    return examples


def _labels(row: Mapping[str, Any], label: str | None) -> dict[str, float]:
    answers = {_LABEL_NAMED[name]: _plain(row[name]) for name in row if name in _LABEL_NAMED}
    if not answers:
        cell = next((row[name] for name in _LIST_COLUMNS if name in row), None)
        if label is None:
            if "flagged" in row and not _plain(cell):
                cell = "clean"  # Tirai's own spreadsheets leave a clean comment's labels blank
            return _named(cell)
        answers = {label: _plain(cell)}
    for name, answer in answers.items():
        if answer not in ("", *_YES, *_NO):
            raise ValueError(f"{name} is {answer!r}. Write 1 or 0, or leave it blank.")
    return {name: float(answer in _YES) for name, answer in answers.items() if answer}


def _named(cell: Any) -> dict[str, float]:
    listed = ",".join(map(str, cell)) or "clean" if isinstance(cell, list) else cell
    names = re.findall(r"hate speech|ujaran kebencian|[^,;\s]+", _plain(listed))
    for name in names:
        if name in _YES + _NO:
            raise ValueError(f"the label is {name}. Say what that marks, as in --label abusive.")
        if name not in (*_LABEL_NAMED, *_CLEAN):
            raise ValueError(f"the label is {name!r}. Write {', '.join(LABELS)} or clean.")
    given = {_LABEL_NAMED.get(name) for name in names}
    return {label: float(label in given) for label in LABELS} if names else {}


def _plain(cell: Any) -> str:
    return "" if cell is None else str(cell).strip().lower()
