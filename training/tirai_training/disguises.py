"""The ways in which people hide words from a filter. Each takes a text and returns it disguised."""

import re
import string
from collections.abc import Callable

_LETTERS = string.ascii_lowercase


def _swap(plain: str, other: str) -> Callable[[str], str]:
    table = str.maketrans(plain, other)
    return lambda text: text.lower().translate(table)


def _in_words(change: Callable[[str], str], shortest: int = 2) -> Callable[[str], str]:
    word = re.compile(f"[A-Za-z]{{{shortest},}}")
    return lambda text: word.sub(lambda match: change(match[0].lower()), text)


def _run(first: int, count: int) -> str:
    return "".join(map(chr, range(first, first + count)))


DISGUISES: dict[str, Callable[[str], str]] = {
    "digits": _swap("aieo", "4130"),
    "small capitals": _swap(_LETTERS, "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘqʀꜱᴛᴜᴠᴡxʏᴢ"),
    "bold": _swap(_LETTERS + string.digits, _run(0x1D41A, 26) + _run(0x1D7CE, 10)),
    "look-alikes": _swap("aeopc", "аеорс"),
    "spaced": _in_words(" ".join),
    "dotted": _in_words(".".join),
    "invisible": _in_words(lambda word: "\u200b".join(re.findall("..?", word))),
    "stretched": _in_words(lambda word: re.sub("([aiueo]|.$)", r"\1\1\1", word)),
    "no vowels": _in_words(lambda word: word[0] + re.sub("[aiueo]", "", word[1:]), 5),
    "asterisks": _in_words(lambda word: word[0] + re.sub("[aiueo]", "*", word[1:]), 4),
    "reversed": lambda text: "\u202e" + text[::-1],
}
