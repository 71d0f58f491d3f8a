"""Builds the tables of text preparation, from Unicode, anyascii and word counts."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from anyascii import anyascii

from tirai.text import ISLAND, Folder
from tirai.words import NUMBER, STYLED, TAG, Lexicon, TextTables
from tirai_training.disguises import DISGUISES

# Each pattern means the same in Python and in JavaScript with the `u` flag.
PATTERNS = {
    "reversed": "\u202e([^\u202c\n]*)",
    "spaced": (
        r" (?<=[^a-zA-Z0-9*'][a-zA-Z0-9] )[a-zA-Z0-9]"
        r"(?:(?: [a-zA-Z]){2,9} [0-9]{2,3}|(?: [a-zA-Z0-9])*)(?![a-zA-Z0-9*])"
    ),
    "island": (
        r"^(?=[\s\S]*[\t-\r ][a-z]{2})[^A-Z]*[\t-\r ](?=[^A-Z\t-\r ]*(?:[A-Z][^A-Z]*){3,24}$"
        r"|[^a-zA-Z0-9\t-\r ]{0,4}(?:[a-z0-9]\.){5,15}[a-z0-9](?!\.?[a-zA-Z0-9]))"
    ),
    "mention": r"^['(.]?@+[a-zA-Z0-9_.-]{1,40}",
    "ignored": (
        r"https?://(?:(?:www\.)?(?:t\.co|youtu\.be|youtube\.com)/[!-~]*|www\.)?"
        r"|</?(?:br|b|i|a)>|<a$|href=|&(?:amp;)*(?:amp|quot|lt|gt|#39);"
    ),
    "stretch": r"(([a-zA-Z])\2\2)\2+",
    "token": (
        r"([a-zA-Z0-9](?:(?:[._/|~+,-][a-zA-Z]){2,10}[._/|~+,-][0-9]{2,3}"
        r"|(?:[._/|~+,-][a-zA-Z0-9])+)(?![a-zA-Z0-9*]))"
        r"|((?:[a-zA-Z0-9*@$]|!(?=[a-z])){1,32})"
        r"|([?!]|[^ -~])"
    ),
    "figure": (
        r"^[0-9]+(?:d|k|rb|jt|m|x|gb|mb|kg|km|cm|an|th|p|w|cc|\*)$|(?:[25-9][0-9]|[0-9][25-9])$"
    ),
    "number": r"([0-9]*[25-9][0-9]*|^[0-9]{2,}|^[0-9](?=(?:rb|jt|k|x)$)|[0-9]{2,}$|4d(?=[0-9]?$))",
    "piece": r"[a-z0134]+",
    "repeat": r"([a-z])(?=\1)",
}
# These are words of their own, for a gambling brand whose number is typed apart.
BRAND_NUMBERS = ("4d", "69", "77", "88", "99", "138", "168", "303", "777", "888", "999")
DRESS_MARKS = (STYLED, ISLAND)  # tokens that say how a word was typed
FEWEST_MISREAD = 40  # uses of a form's rarer readings
_WITHOUT_VOWELS = DISGUISES["asterisks"], DISGUISES["no vowels"]
_VOWELS = {"4": "a", "3": "e", "1": "i", "0": "o", "@": "a", "$": "s", "!": "i"}
_CONSONANTS = {"5": "s", "6": "g", "7": "t", "8": "b", "9": "g"}
LEET = [_VOWELS | _CONSONANTS, _VOWELS | _CONSONANTS | {"1": "l"}]

# Letters of other scripts, by the Latin letter that they look like, not the one they sound like.
_LOOK_ALIKES = {
    "A": "АаΑαΛДдᎪᗩꓮ卂ᥲ",
    "B": "ВвЬьБΒβᏴᗷꓐ฿乃ᑲ",
    "C": "СсϹϲᏟᑕꓚ匚ᥴ",
    "D": "ԁԀᎠᗪꓓძ",
    "E": "ЕеЁёЄєΕεΣᎬꓰ€乇ᥱ",
    "F": "Ϝғᖴꓝ",
    "G": "ԌԍᏀꓖ",
    "H": "НнҺһΗᎻᕼꓧ卄",
    "I": "ІіЇїӀΙιᎥꓲ",
    "J": "ЈјϳᎫᒍꓙ",
    "K": "КкΚκᏦꓗ",
    "L": "ӏᏞᒪꓡℓᥣ",
    "M": "МмΜᎷᗰꓟ爪",
    "N": "ИиПпΝηոᑎꓠᥒ",
    "O": "ОоΟοσΘθФօՕꓳ᥆",
    "P": "РрΡρᏢᑭꓑ卩⍴",
    "Q": "ԚԛᑫԳ",
    "R": "ЯягᎡᏒᖇꓣ尺",
    "S": "ЅѕᏚᔕꓢ丂",
    "T": "ТтΤτᎢꓔ",
    "U": "υμսՍᑌꓴᥙ",
    "V": "Ѵѵνᐯꓦ᥎",
    "W": "ԜԝШшωᎳᗯꓪᥕ",
    "X": "ХхΧχ᙭ꓫ𐊗𐊴᥊",
    "Y": "УуҮүΥγᎩꓬᥡ",
    "Z": "ΖᏃᘔꓜ",
}
_DROPPED = "\u115f\u1160\u2800\u3164\uffa0【】〖〗『』「」"  # blanks, and frames put round letters
_STYLES = re.compile(
    "MATHEMATICAL|FULLWIDTH|CIRCLED|SQUARED|PARENTHESIZED|SMALL CAPITAL|MODIFIER LETTER"
    "|SUPERSCRIPT|SUBSCRIPT|DOUBLE-STRUCK|SCRIPT |BLACK-LETTER|REGIONAL INDICATOR|PLANCK"
)


def _folded(character: str) -> str | None:
    """What stands for `character`, or None to leave it."""
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character.isspace():
        return " "
    if category in ("Mn", "Me", "Cf", "Cc") or character in _DROPPED or "FITZPATRICK" in name:
        return ""
    if name.startswith("REGIONAL INDICATOR"):
        return None  # a flag, far more often than a letter
    plain = anyascii(unicodedata.normalize("NFKC", character))
    bare = plain.strip("():.[]")
    if _STYLES.search(name) and len(bare) <= 2 and bare.isalnum():
        is_latin = "LATIN" in name or "DIGIT" in name or "NUMBER" in name
        if is_latin or unicodedata.normalize("NFKC", character).isascii():
            return bare.upper()
    if name.startswith("LATIN ") or (category[0] == "P" and len(plain) <= 3):
        return plain.lower()
    return None


@cache
def fold_table() -> dict[str, str]:
    """Character -> its plain form: upper case if it is styled or a look-alike."""
    looks = {each: letter for letter, alikes in _LOOK_ALIKES.items() for each in alikes}
    table = {}
    for character in map(chr, range(128, sys.maxunicode + 1)):
        if unicodedata.category(character) in ("Cn", "Co", "Cs"):
            continue
        folded = looks.get(character) or _folded(character)
        if folded is None:  # a styled or accented look-alike
            folded = looks.get(unicodedata.normalize("NFKD", character)[0])
        if folded is not None:
            table[character] = folded
    for offset, letter in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZ"):
        for first in (
            0x1F130,
            0x1F150,
            0x1F170,
        ):  # squared and negative letters, some of them emoji
            table[chr(first + offset)] = letter
    return table


def build_tables(texts: Iterable[str], keep: Iterable[str], size: int) -> TextTables:
    """Tables whose vocabulary is the `size` commonest words of `texts`, with those of `keep`."""
    counts, kept = _count(texts), _count(keep)
    squeeze = re.compile(PATTERNS["repeat"]).sub

    def is_stretched(word: str) -> bool:
        doubled = word not in kept and counts[squeeze("", word)] > counts[word]
        return (word.isalpha() and doubled) or _is_tripled(word)

    ranked = [word for word, count in counts.most_common() if count > 1 and not is_stretched(word)]
    chosen = {*ranked[:size], *(word for word in kept if not is_stretched(word))}
    vocabulary = [NUMBER, TAG, *DRESS_MARKS, *sorted(chosen, key=lambda w: (-counts[w], w))]
    aliases: dict[str, str] = {}
    words = [word for word in vocabulary if word.isascii() and word.isalpha()]
    for word in words:
        aliases.setdefault(squeeze("", word), word)
    for word in words[: len(words) * 3 // 4]:
        for skeleton in (re.sub("[aeiou]", "", word), re.sub(r"\B[aeiou]", "", word)):
            if len(skeleton) >= 3:
                aliases.setdefault(skeleton, word)
    ambiguous = [form for form in _ambiguous(words, counts) if not _is_tripled(form)]
    return TextTables(
        fold=fold_table(),
        patterns=PATTERNS,
        leet=LEET,
        vocabulary=vocabulary + ambiguous,
        aliases={alias: word for alias, word in aliases.items() if alias != word},
    )


def _is_tripled(word: str) -> bool:
    return word.isalpha() and bool(re.search(r"(.)\1\1", word))


def _ambiguous(words: list[str], counts: Counter[str]) -> list[str]:
    """`b*g*` may be `bagi` or `bego`, and `kcng` `kucing` or `kacung`.

    Such a form gets a vector of its own, and the context decides.
    """
    readings: dict[str, list[int]] = {}
    for disguise in _WITHOUT_VOWELS:
        for word in words:
            readings.setdefault(disguise(word), []).append(counts[word])
    known = set(words)
    return [
        form
        for form, (_, *others) in readings.items()
        if sum(others) >= FEWEST_MISREAD and form not in known
    ]


def unmasked(vocabulary: list[str]) -> list[str]:
    """The vocabulary, with the commonest reading in place of each ambiguous form at its end."""
    first = next((at for at, word in enumerate(vocabulary) if "*" in word), len(vocabulary))
    words = vocabulary[:first]
    commonest = {each(word): word for each in _WITHOUT_VOWELS for word in reversed(words)}
    return words + [commonest[form] for form in vocabulary[first:]]


Tokeniser = Callable[[str], list[str]]


def tokeniser(tables: TextTables) -> Tokeniser:
    """Text to tokens as in serving, before there is a model."""
    chunks = Folder(tables["fold"], tables["patterns"]).chunks
    tokens = cache(Lexicon(tables).tokens)
    return lambda text: [token for chunk in chunks(text, True) for token in tokens(chunk)]


def rewrites(tables: TextTables, preprocess: Callable[[str], str]) -> dict[str, list[str]]:
    """What `preprocess` does to each word of the vocabulary, so that serving can do without it."""
    words = (word for word in tables["vocabulary"] if word.isascii() and word.isalpha())
    changed = {word: re.findall("[a-z]+", preprocess(word)) for word in words}
    return {word: new for word, new in changed.items() if new != [word]}


def _count(texts: Iterable[str]) -> Counter[str]:
    """Plain words, symbols, and the numbers that are glued to words."""
    folder = Folder(fold_table(), PATTERNS)
    chunks = Counter(chunk for text in texts for chunk in folder.chunks(text))
    ignored = re.compile(f"{PATTERNS['mention']}|{PATTERNS['ignored']}")
    counts: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for _, word, symbol in re.findall(PATTERNS["token"], ignored.sub(" ", chunk)):
            if word.isalpha() and word.islower() and len(word) <= 20:
                counts[word] += count
            elif word.lower() in BRAND_NUMBERS:
                counts[word.lower()] += count
            elif tag := re.search(r"(?<=[a-z])([0-9]{2,4}|4d)$", word.lower()):
                counts[TAG + tag[1]] += count
            elif symbol in ("?", "!") or (symbol and unicodedata.category(symbol) == "So"):
                counts[symbol] += count
    return counts
