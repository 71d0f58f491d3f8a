"""The papers' preprocessing steps, each from text to text, and their pipelines by name.

No step learns from the texts it is given, so a pipeline may run before the folds are cut.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache, reduce
from typing import Any

from tirai.errors import TiraiError
from tirai_training import corpora

Step = Callable[[str], str]

# The tweet corpora spell emoji and line breaks as literal escapes, and mask names and links.
_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[nrt])")
_MARKUP = re.compile(r"https?:\S+|www\.\S+|@\w+|</?[a-z][^<>]{0,500}>|\b(?:RT|USER|URL)\b")
_HASHTAG = re.compile(r"#\w+")
_WORD = re.compile(r"[A-Za-z0-9]+")


def remove_markup(text: str) -> str:
    """Drop links, mentions, retweet marks, HTML and escaped emoji."""
    return _MARKUP.sub(" ", _ESCAPE.sub(" ", html.unescape(text)))


def remove_hashtags(text: str) -> str:
    return _HASHTAG.sub(" ", text)


def remove_punctuation(text: str) -> str:
    """Keep letters and digits. Accents and styled letters become plain, as Sastrawi needs."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in letters if not unicodedata.combining(c))
    return " ".join(_WORD.findall(text))


def fold_case(text: str) -> str:
    return text.lower()


def remove_stop_words(text: str) -> str:
    stop = stop_words()
    return " ".join(word for word in text.split() if word not in stop)


def replace_slang(text: str) -> str:
    formal = _slang()
    return " ".join(formal.get(word, word) for word in text.split())


def stem(text: str) -> str:
    return " ".join(filter(None, map(_stem_word, text.split())))


_CLEAN = (remove_markup, remove_punctuation, fold_case)

PIPELINES: dict[str, tuple[Step, ...]] = {
    "clean": _CLEAN,
    "slang": (*_CLEAN, replace_slang),
    "stem": (*_CLEAN, replace_slang, stem),
    "bilstm-oversampling": (*_CLEAN, remove_stop_words, replace_slang, stem),
    "smote-classics": (
        remove_markup,
        remove_hashtags,
        remove_punctuation,
        fold_case,
        replace_slang,
        remove_stop_words,
        stem,
    ),
    "semantic-expansion": (*_CLEAN, replace_slang, remove_stop_words),
    "lstm-youtube": (*_CLEAN, remove_stop_words),
    "svm-synonyms": (*_CLEAN, remove_stop_words, stem),
}


def preprocessor(name: str) -> Step:
    """The named pipeline as one function. Its result is lower-case words between single spaces."""
    if name not in PIPELINES:
        raise TiraiError(f"Unknown preprocessing {name!r}. Choose from: {', '.join(PIPELINES)}.")
    steps = PIPELINES[name]
    return lambda text: reduce(lambda done, step: step(done), steps, text)


@cache
def stop_words() -> frozenset[str]:
    """Tala's Indonesian list, as stopwords-iso publishes it."""
    listing = corpora.path("stopwords-iso/stopwords-id.txt").read_text(encoding="utf-8")
    return frozenset(listing.split())


@cache
def _slang() -> dict[str, str]:
    listing = corpora.path("ibrohim2019/new_kamusalay.csv").read_text(encoding="latin-1")
    pairs = (line.partition(",") for line in listing.splitlines())
    return {slang: words for slang, _, formal in pairs if (words := _plain(formal))}


def _plain(text: str) -> str:
    return fold_case(remove_punctuation(text))


@cache
def _stemmer() -> Any:
    from Sastrawi.Stemmer.StemmerFactory import StemmerFactory

    # Sastrawi's own cache has no bound.
    return StemmerFactory().create_stemmer().delegatedStemmer


@lru_cache(maxsize=500_000)
def _stem_word(word: str) -> str:
    return str(_stemmer().stem(word))
