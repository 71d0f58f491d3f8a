"""An owner's own rules, laid over the model's verdicts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

from tirai.authors import promotes_gambling
from tirai.model import Model
from tirai.text import Folder
from tirai.verdict import ExplainedVerdict, Sensitivity, Verdict

Names = Sequence[str | None] | None

_LOOKALIKES = {"a": "[a4@]", "e": "[e3]", "i": "[i1]", "o": "[o0]", "s": "[s5$]"}
_LONGEST_STRETCH = 30  # keeps matching linear
_HANDLE = re.compile(r"\(@(\w+)\)\Z")


@dataclass(frozen=True)
class Rules:
    """A trusted author is never flagged. Allowed words are hidden from the model and from blocked
    words, so the rest of a comment is still judged. A blocked word flags whatever the model says.
    """

    blocked_words: tuple[str, ...] = ()
    allowed_words: tuple[str, ...] = ()
    trusted_authors: tuple[str, ...] = ()

    def judge(
        self,
        model: Model,
        texts: Sequence[str],
        sensitivity: Sensitivity = "balanced",
        *,
        authors: Names = None,
        author_ids: Names = None,
        explain: bool = False,
    ) -> tuple[list[Verdict], list[str | None]]:
        """The verdicts, and for each the rule that bore on it, if any did."""
        verdicts = model.classify(texts, sensitivity, explain=explain)
        reasons: list[str | None] = [None] * len(verdicts)
        if self.allowed_words:
            flagged = [row for row, verdict in enumerate(verdicts) if verdict.flagged]
            masked = {r: text for r in flagged if (text := self._mask(texts[r])) != texts[r]}
            again = model.classify(masked.values(), sensitivity, explain=explain)
            for row, verdict in zip(masked, again, strict=True):
                if set(verdict.labels) < set(verdicts[row].labels):
                    verdicts[row], reasons[row] = verdict, "allowed_word"
        if authors:
            brands = _gambling_names(authors)
            for row, name in enumerate(authors):
                if name in brands and "gambling" not in verdicts[row].labels:
                    verdicts[row].labels.append("gambling")
                    verdicts[row].flagged, reasons[row] = True, "author_name"
        if self.blocked_words:
            for row, text in enumerate(texts):
                if self._is_blocked(model.encoder.folder, text):
                    verdicts[row].flagged, reasons[row] = True, "blocked_word"
                    self._mark_blocked(text, verdicts[row])
        if self.trusted_authors:
            for row, verdict in enumerate(verdicts):
                name, key = (
                    authors[row] if authors else None,
                    author_ids[row] if author_ids else None,
                )
                if verdict.flagged and self.trusts(name, key):
                    verdict.flagged, verdict.labels, verdict.detail = False, [], None
                    reasons[row] = "trusted_author"
                    if isinstance(verdict, ExplainedVerdict):
                        verdict.spans = []
        return verdicts, reasons

    def trusts(self, name: str | None, author_id: str | None = None) -> bool:
        """By id, by name, or by the handle in `Name (@handle)`, which nobody else can take."""
        if not self.trusted_authors:
            return False
        return author_id in self.trusted_authors or bool(name and handle(name) in self._trusted)

    def touches(self, model: Model, text: str, name: str | None, author_id: str | None) -> bool:
        """Whether any of the rules could bear on this comment."""
        return (
            self.trusts(name, author_id)
            or self._mask(text) != text
            or bool(self.blocked_words and self._is_blocked(model.encoder.folder, text))
        )

    @cached_property
    def _trusted(self) -> frozenset[str]:
        return frozenset(map(handle, self.trusted_authors))

    def _mask(self, text: str) -> str:
        """Blanks of the same length, so that spans still fit the original."""
        if not self.allowed_words:
            return text
        return _pattern(self.allowed_words).sub(lambda match: " " * len(match[0]), text)

    def _is_blocked(self, folder: Folder, text: str) -> bool:
        pattern, text = _pattern(self.blocked_words, folder), self._mask(text)
        if pattern.search(text):
            return True
        return not text.isascii() and bool(pattern.search(" ".join(folder.chunks(text))))

    def _mark_blocked(self, text: str, verdict: Verdict) -> None:
        if isinstance(verdict, ExplainedVerdict):
            for match in _pattern(self.blocked_words).finditer(self._mask(text)):
                start, end = match.span()
                verdict.spans.append(
                    {"start": start, "end": end, "label": "blocked_word", "weight": 1.0}
                )
            verdict.spans.sort(key=lambda span: span["start"])


def handle(name: str) -> str:
    """An author's name in the form in which names are compared."""
    match = _HANDLE.search(name)
    return (match[1] if match else name).strip().removeprefix("@").casefold()


def _gambling_names(authors: Iterable[str | None]) -> set[str]:
    """The display name and the handle of `Name (@handle)` are judged apart."""
    pairs = [
        (name, part)
        for name in set(filter(None, authors))
        for part in (_HANDLE.split(name)[:2] if name.endswith(")") else (name,))
    ]
    found = promotes_gambling([part for _, part in pairs])
    return {name for (name, _), promotes in zip(pairs, found, strict=True) if promotes}


@lru_cache(maxsize=16)
def _pattern(phrases: tuple[str, ...], folder: Folder | None = None) -> re.Pattern[str]:
    """Matches each phrase as whole words: stretched, with digits for vowels, or spelled out."""
    forms = {" ".join(phrase.lower().split()) for phrase in phrases}
    if folder:
        forms |= {" ".join(folder.chunks(phrase)).lower() for phrase in phrases}
    spellings = [spelling for form in forms if form for spelling in _spellings(form)]
    return re.compile(_any_of(spellings) if spellings else "(?!)", re.IGNORECASE)


def _any_of(spellings: list[list[str]]) -> str:
    """Alternatives that share their beginnings, so that a long list is hardly slower.

    The longest phrase wins, because a pattern's end is tried last.
    """
    branches: dict[str, list[list[str]]] = {}
    for first, *rest in sorted(spellings, key=lambda parts: (-len(parts), parts)):
        branches.setdefault(first, []).append(rest)
    choices = [first + _any_of(rests) if rests[0] else first for first, rests in branches.items()]
    return choices[0] if len(choices) == 1 else f"(?:{'|'.join(choices)})"


def _spellings(form: str) -> Iterable[list[str]]:
    """Each as pieces of a pattern. Only a spelling's last piece is empty."""
    start = [r"(?<![^\W_])"] if form[0].isalnum() else []
    end = [r"(?![^\W_])"] if form[-1].isalnum() else []
    yield [*start, *_stretched(form), *end, ""]
    if form.isalnum() and len(form) > 3:
        yield [*start, form[0], *(f"[ ._*-]{letter}" for letter in form[1:]), *end, ""]


def _stretched(form: str) -> list[str]:
    runs = [(character, len(list(run))) for character, run in groupby(form)]
    disguisable = sum(character.isalpha() for character in form) > 3
    parts = []
    for place, (character, count) in enumerate(runs, 1):
        one = re.escape(character)
        if character == " ":
            parts.append(r"\s++")
        elif not character.isalpha():
            parts.append(one * count)
        else:
            one = _LOOKALIKES.get(character, one) if disguisable else one
            # Inside a word a doubled letter makes another word: `masa` is not `massa`.
            least = 1 if place == len(runs) else 2
            parts.append(one * count + f"(?:{one}{{{least},{_LONGEST_STRETCH}}})?")
    return parts
