"""The labelled texts that the papers use, or a user's own, and unlabelled text beside them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tirai.errors import TiraiError
from tirai.verdict import CATEGORIES, LEVELS, TARGETS
from tirai_training import corpora, sources, user_labels
from tirai_training.examples import fingerprint
from tirai_training.recipes.experiment import Array, Options, StandIn, hold_out

ALFINA = "alfina2017/IDHSD_RIO_unbalanced_713_2017.txt"
IBROHIM = "ibrohim2019/re_dataset.csv"
PRATIWI = "pratiwi2018-instagram/572-hate-speech-dataset.csv"
DETAILS = (*TARGETS, *CATEGORIES, *LEVELS)

FEWEST_OF_A_CLASS = 20
_QUICK_ROWS = 450
_QUICK_UNLABELLED = 3000


@dataclass(frozen=True)
class Dataset:
    """Raw texts, and a 0/1 array for `hate` and for each other label that they have."""

    texts: Array
    labels: dict[str, Array]
    stand_ins: tuple[StandIn, ...] = ()

    @property
    def hate(self) -> Array:
        return self.labels["hate"]

    def __getitem__(self, rows: Array) -> Dataset:
        labels = {name: values[rows] for name, values in self.labels.items()}
        return replace(self, texts=self.texts[rows], labels=labels)

    def prepared(self, step: Callable[[str], str]) -> Array:
        return as_array(map(step, self.texts))

    def standing_in(self, wanted: str, used: str) -> Dataset:
        return replace(self, stand_ins=(*self.stand_ins, StandIn(wanted, used)))


def as_array(texts: Iterable[str]) -> Array:
    return np.array(list(texts), dtype=object)


def load(
    options: Options, default: Callable[[], Dataset], keep: Callable[[str], object] | None = None
) -> Dataset:
    """The user's file or else the paper's data; a stratified sample of it in a quick run.

    With `keep`, texts that it turns to nothing are left out.
    """
    data = from_file(options.data, options.column, options.label) if options.data else default()
    if keep:
        data = data[np.flatnonzero([bool(keep(text)) for text in data.texts])]
    hateful = int(data.hate.sum())
    if (fewest := min(hateful, len(data.hate) - hateful)) < FEWEST_OF_A_CLASS:
        raise TiraiError(
            f"A recipe needs at least {FEWEST_OF_A_CLASS} rows with hate and as many without, "
            f"each with Indonesian words. The file has {hateful} and {len(data.hate) - hateful}."
        )
    share = max(_QUICK_ROWS / len(data.hate), FEWEST_OF_A_CLASS / fewest)
    if options.quick and share < 0.9:
        data = data[hold_out(data.hate, share, options.seed)[1]]
        return data.standing_in("all the rows", f"A sample of {len(data.hate)} rows")
    return data


def draw(hate: Array, hateful: int, others: int, seed: int) -> Array:
    """The numbers of that many rows with and without hate, in their order."""
    random = np.random.default_rng(seed)
    counts = ((1, hateful), (0, others))
    drawn = [random.permutation(np.flatnonzero(hate == label))[:count] for label, count in counts]
    return np.sort(np.concatenate(drawn))


def ibrohim() -> Dataset:
    """Ibrohim and Budi's 13,169 tweets, with all twelve labels."""
    rows = corpora.rows(IBROHIM)
    columns = {"hate": "HS", "abusive": "Abusive"} | {n: f"HS_{n.title()}" for n in DETAILS}
    labels = {name: np.array([int(row[c]) for row in rows]) for name, c in columns.items()}
    return Dataset(as_array(row["Tweet"] for row in rows), labels)


def alfina() -> Dataset:
    """Alfina et al.'s 713 tweets. Few corpus folders have them, since they may not be re-shared."""
    if (corpora.folder() / ALFINA).is_file():
        return _binary(_pairs(ALFINA, "Tweet", "Label"))
    tweets = ibrohim()
    return tweets[draw(tweets.hate, 260, 453, seed=0)].standing_in(
        "Alfina's 713 tweets, which `tirai corpora download` gets",
        "A seeded sample of ibrohim2019 of the same size and balance",
    )


def superset() -> Dataset:
    """The three corpora behind the Indonesian Hate Speech Superset, each without its repeats."""
    parts = [_pairs(IBROHIM, "Tweet", "HS"), _pairs(PRATIWI, "comment_text", "class")]
    used = "ibrohim2019 and Pratiwi's comments, without Alfina's tweets"
    if (corpora.folder() / ALFINA).is_file():
        parts.append(_pairs(ALFINA, "Tweet", "Label"))
        used = "ibrohim2019, Pratiwi's comments and Alfina's tweets"
    pairs = [pair for part in parts for pair in dict(reversed(part)).items()]
    return _binary(pairs).standing_in("the Indonesian Hate Speech Superset", used)


def _pairs(file: str, text: str, label: str) -> list[tuple[str, int]]:
    return [(row[text], int(row[label] in ("1", "HS"))) for row in corpora.rows(file)]


def _binary(pairs: Sequence[tuple[str, int]]) -> Dataset:
    texts, hate = zip(*pairs, strict=True)
    return Dataset(as_array(texts), {"hate": np.array(hate)})


def from_file(file: Path, column: str | None, label: str | None) -> Dataset:
    """The rows labelled for hate in a file as `tirai train` reads it; abuse too, if all have it."""
    known = [each for each in user_labels.read(file, column, label) if "hate" in each.labels]
    names = [n for n in ("hate", "abusive") if all(n in each.labels for each in known)]
    labels = {name: np.array([each.labels[name] for each in known], dtype=int) for name in names}
    return Dataset(as_array(each.text for each in known), labels)


def youtube_comments(quick: bool) -> list[str]:
    """The distinct comments of the unlabelled YouTube corpora."""
    if quick:
        return _distinct(["yt-2black0"])[:_QUICK_ROWS]
    return _distinct(name for name in sources.TRAINING if name.startswith("yt-"))


def outside_texts(data: Dataset, quick: bool) -> list[str]:
    """Text to learn vectors from: no evaluation corpus, and no near copy of a text of `data`."""
    if quick:
        texts = _distinct(["indonlu-emot"])[:_QUICK_UNLABELLED]
    else:
        texts = _distinct(name for name in sources.TRAINING if not name.startswith("ibrohim"))
    barred = {fingerprint(sources.shown(text)) for text in data.texts}
    return [text for text in texts if fingerprint(text) not in barred]


def _distinct(names: Iterable[str]) -> list[str]:
    texts = (example.text for name in names for example in sources.read(name))
    return list(dict.fromkeys(filter(None, texts)))
