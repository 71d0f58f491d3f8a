"""The second half of text preparation: from a chunk to the tokens that the network reads."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NotRequired, TypedDict

NUMBER = "0"  # a number that stands alone and is not in the vocabulary
TAG = "#"  # prefix of a number glued to a word, as in `mawar88`
STYLED = "^"  # precedes a dressed-up word that the vocabulary lacks
_MARKS = (TAG, STYLED)  # typed by a person, as in `^ ^`, they mean nothing

LONGEST_PIECE = 16
UNKNOWN_LETTER_COST = 14.0
SHORTEST_SEGMENTED = 5


class TextTables(TypedDict):
    """Everything that text preparation looks up."""

    fold: dict[str, str]
    patterns: dict[str, str]
    leet: list[dict[str, str]]
    vocabulary: list[str]  # most frequent first
    aliases: dict[str, str]  # a word without repeats, or without vowels -> the word
    rewrites: NotRequired[dict[str, list[str]]]  # from `tirai train --preprocessing`


class Lexicon:
    """Undoes disguises that work on words. A token is in `index`, or else is made of a-z."""

    def __init__(self, tables: TextTables) -> None:
        self.index = {word: row for row, word in enumerate(tables["vocabulary"])}
        self._aliases = tables["aliases"]
        self._rewrites = tables.get("rewrites")
        self._leet = [str.maketrans(table) for table in tables["leet"]]
        self._patterns: Mapping[str, re.Pattern[str]] = {
            name: re.compile(source) for name, source in tables["patterns"].items()
        }

    def tokens(self, chunk: str) -> Sequence[str]:
        """The tokens of one chunk from `Folder.chunks`."""
        tokens = (chunk,) if chunk in self.index and chunk[0] not in _MARKS else self._split(chunk)
        if self._rewrites:
            return [new for old in tokens for new in self._rewrites.get(old, (old,))]
        return tokens

    def _split(self, chunk: str) -> list[str]:
        patterns, index = self._patterns, self.index
        if (bare := chunk.rstrip(".,")).isalpha():  # the usual case, with nothing to take out
            if bare in index:
                return [bare]
            if len(bare) <= LONGEST_PIECE and bare.isascii() and bare.islower():
                return [self._plain(patterns["stretch"].sub(_first_group, bare))]
        else:
            if mention := patterns["mention"].match(chunk):
                chunk = (self._known(mention[0].lower()) or "") + chunk[mention.end() :]
            chunk = patterns["ignored"].sub(" ", chunk)
        chunk = patterns["stretch"].sub(_first_group, chunk)
        tokens: list[str] = []
        for spelled, word, symbol in patterns["token"].findall(chunk):
            if word in index:
                tokens.append(word)
            elif spelled:
                tokens += self._spelled("".join(filter(str.isalnum, spelled)).lower())
            elif word:
                tokens += self._word(word.lower(), styled=word != word.lower())
            elif symbol in index and symbol not in tokens[-2:]:
                tokens.append(symbol)
        return tokens

    def _word(self, word: str, *, styled: bool) -> list[str]:
        if word.isalpha():
            token = self._plain(word)
            return [STYLED, token] if styled and token not in self.index else [token]
        if word.isdigit():
            return [word if word in self.index else NUMBER]
        if known := self._known(word):
            return [known]
        tokens = [STYLED] if styled else []
        for position, part in enumerate(self._patterns["number"].split(word.replace("*", ""))):
            if position % 2 == 0:
                for piece in self._patterns["piece"].findall(part):
                    known = self._known(piece)
                    tokens.append(known or self._squeeze(piece.translate(self._leet[0])))
            elif word.startswith(part):
                tokens.append(NUMBER)
            elif part != "2":  # `anak2` is `anak-anak`
                tokens.append(TAG + part if TAG + part in self.index else TAG)
        return tokens

    def _known(self, word: str) -> str | None:
        """The vocabulary's word behind digits, repeats, dropped vowels or asterisks."""
        if word in self.index:
            return word
        if word.isalpha():
            return plain if (plain := self._plain(word)) in self.index else None
        if self._patterns["figure"].search(word):
            return None
        if "*" in word:
            return self._unmasked(word.translate(self._leet[0]))
        for table in self._leet:
            if (plain := self._plain(word.translate(table))) in self.index:
                return plain
        return None

    def _plain(self, word: str) -> str:
        """The vocabulary's word behind repeats or dropped vowels, else `word` without repeats."""
        if word in self.index:
            return word
        return self._aliases.get(word) or self._aliases.get(bare := self._squeeze(word), bare)

    def _squeeze(self, word: str) -> str:
        return self._patterns["repeat"].sub("", word)

    def _unmasked(self, word: str) -> str | None:
        bare = word.replace("*", "")
        if not bare.isalpha():
            return None
        bold = word.strip("*") == bare and len(bare) > 3
        if not (bold and bare in self.index):
            candidates = self._words_by_length.get(len(word), "")
            for hidden in ("[aeiou]", "[a-z]"):
                if match := re.search(" " + word.replace("*", hidden), candidates):
                    return match[0][1:]
        return bare if bare in self.index else None

    @cached_property
    def _words_by_length(self) -> dict[int, str]:
        groups = groupby(sorted(self.index, key=len), len)
        return {length: " " + " ".join(words) for length, words in groups}

    def _spelled(self, letters: str) -> list[str]:
        """Letters typed apart may be one word, a brand, or a sentence without its spaces."""
        if len(letters) < SHORTEST_SEGMENTED or letters.isdigit():
            return self._word(letters, styled=False)
        if len(letters) <= LONGEST_PIECE and (not letters.isalpha() or self._known(letters)):
            return self._word(letters, styled=True)
        return self._segmented(letters)

    def _segmented(self, letters: str) -> list[str]:
        """The likeliest split into words, by Zipf's law on their ranks."""
        best = [(0.0, 0)]
        for end in range(1, len(letters) + 1):
            choice = (best[-1][0] + UNKNOWN_LETTER_COST, end - 1)
            for start in range(max(0, end - LONGEST_PIECE), end):
                rank = self.index.get(letters[start:end])
                if rank is not None:
                    cost = best[start][0] + math.log(10 * rank + 100)
                    if cost < choice[0]:
                        choice = (cost, start)
            best.append(choice)
        words = []
        end = len(letters)
        while end:
            start = best[end][1]
            words.append(NUMBER if letters[start].isdigit() else letters[start:end])
            end = start
        return words[::-1]


def _first_group(match: re.Match[str]) -> str:
    return match[1]
