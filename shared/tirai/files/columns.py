"""Which column holds the comments."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tirai.files.errors import FileError

_COMMENT = (
    "comments?|komentar|komen|te(?:xt|ks)s?|tweets?|t[uw]it|cuitan|kicauan|content|konten|isi"
    "|messages?|msg|pesan|body|kalimat|sentences?"
)
_NEARLY = "reviews?|ulasan|posts?|postingan|caption|reply|balasan|chat|tanggapan|feedback|opini"
_WHERE = "youtube|yt|twitter|tiktok|instagram|ig|facebook|fb"
_BEFORE = f"{_COMMENT}|{_NEARLY}|{_WHERE}|full|raw|original|user|customer|main|the"
_AFTER = f"{_WHERE}|asli|lengkap|mentah|full|raw|original|netizen|warganet|pengguna|penonton"
_DERIVED = "display|html|clean|cleaned|bersih|processed|preprocessed|normalized|normalised"

# Best first: the comment as written, a copy that a program made of it, something like a comment.
_NAMES = [
    re.compile(f"(?:{_BEFORE}){{0,2}}(?:{_COMMENT})(?:{_AFTER})?"),
    re.compile(f"(?:{_DERIVED})(?:{_COMMENT})|(?:{_COMMENT}){{1,2}}(?:{_DERIVED})"),
    re.compile(f"(?:{_BEFORE})?(?:{_NEARLY})(?:{_AFTER})?"),
]
_NOT_LETTERS = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")


def simplify(name: str) -> str:
    """`Comment Text`, `comment_text` and `commentText` are one name."""
    return _NOT_LETTERS.sub("", name).casefold()


def rank(name: str) -> int | None:
    """How surely `name` is the name of a text column, 0 being surest."""
    # `snippet.textOriginal` and `Komentar (asli)` go by their main part.
    main = simplify(name[:200].rpartition(".")[2].partition("(")[0])
    return next((place for place, names in enumerate(_NAMES) if names.fullmatch(main)), None)


def is_number(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(_NUMBER.fullmatch(cell.strip()))


def unique(names: Iterable[Any]) -> list[str]:
    """`names`, with blanks named after their place and repeats numbered."""
    taken: dict[str, int] = {}
    for place, cell in enumerate(names, 1):
        name = base = str(cell).strip() or f"column_{place}"
        while name in taken:
            taken[base] += 1
            name = f"{base}_{taken[base]}"
        taken[name] = 1
    return list(taken)


def find_text_column(
    columns: Sequence[str], sample: Sequence[Mapping[str, Any]], wanted: str | None, named: bool
) -> str:
    """The column to judge. `named` is false where the file has no header."""
    if wanted is not None:
        if wanted in columns:
            return wanted
        matches = [name for name in columns if simplify(name) == simplify(wanted)]
        if len(matches) == 1:
            return matches[0]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(columns):
            return columns[int(wanted) - 1]
        raise FileError(f"there is no column {wanted!r}. The columns are: {_listed(columns)}")

    if len(columns) == 1 and all(not isinstance(row.get(columns[0]), list) for row in sample):
        return columns[0]
    if named:
        ranks = {name: place for name in columns if (place := rank(name)) is not None}
        # A column `comments` may be a count of them.
        worded = [name for name in ranks if any(_is_words(row.get(name)) for row in sample)]
        ranks = {name: ranks[name] for name in worded or ranks}
        best = [name for name, place in ranks.items() if place == min(ranks.values())]
        best += [f"{name}_2" for name in best if f"{name}_2" in columns]
        # A scan's export has the comment twice: as `text`, and in the user's own column.
        if len({tuple(str(row.get(name)) for row in sample) for name in best}) == 1:
            best = best[:1]
    else:
        best = [name for name in columns if _is_prose([row.get(name) for row in sample])]
    if len(best) == 1:
        return best[0]
    problem = (
        f"{_listed(best)} could each hold the comments" if best else "no column is named for text"
    )
    raise FileError(
        f"{problem}. Choose one with --column, or keep one named 'text' or 'komentar'. "
        f"The columns are: {_listed(columns)}"
    )


def _is_words(cell: Any) -> bool:
    return not is_number(cell) and bool(cell.strip())


def _is_prose(cells: Sequence[Any]) -> bool:
    words = sum(len(cell.split()) for cell in cells if _is_words(cell))
    return words > 2.5 * len(cells)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:60]) + (", ..." if names[60:] else "")
