"""Each corpus as examples: its text as a browser would show it, and its labels as our heads."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from tirai.verdict import CATEGORIES, LEVELS, TARGETS
from tirai_training import corpora
from tirai_training.examples import Example

Row = Mapping[str, str]

_BYTES = re.compile(r"(?:\\x[0-9a-f]{2})+")
_NOT_SHOWN = re.compile(
    r"\\n|\b(?:USER|URL|RT)\b:?|\[(?:USERNAME|URL|SENSITIVE-NO)\]|</?(?:a|b|i|br)\b[^<>]*>"
    r"|(?i:\[/?(?:quote|img|url|b|i|size|color|font|spoiler|center|youtube)\b[^\]]*\])"
)


def shown(text: str) -> str:
    """Decode `\\xNN` and entities, and remove `\\n`, markup, USER, URL and RT."""
    text = _BYTES.sub(
        lambda m: bytes.fromhex(m[0].replace("\\x", "")).decode(errors="ignore"), text
    )
    text = html.unescape(_NOT_SHOWN.sub(" ", text)).replace("\\'", "'")
    return " ".join(text.split()).removesuffix("'").strip()


def is_opinion(row: Row) -> bool:
    """Called hate by Ibrohim & Budi, but with no insult and no identity: often plain politics."""
    return (row["HS"], row["Abusive"], row["HS_Other"]) == ("1", "0", "1")


def ibrohim_labels(row: Row) -> dict[str, float]:
    """The corpus's own labels."""
    labels = {"hate": float(row["HS"]), "abusive": float(row["Abusive"]), "gambling": 0.0}
    if labels["hate"]:
        labels |= {head: float(row[f"HS_{head.title()}"]) for head in TARGETS + CATEGORIES + LEVELS}
    if labels["abusive"]:
        labels["aimed"] = labels["hate"]
    return labels


def _without_opinions(row: Row) -> dict[str, float]:
    return {"abusive": 0, "gambling": 0} if is_opinion(row) else ibrohim_labels(row)


def _ibrohim2018(row: Row) -> dict[str, float]:
    if row["Label"] == "1":
        return {"hate": 0, "abusive": 0, "gambling": 0}
    return {"abusive": 1, "aimed": row["Label"] == "3", "gambling": 0}


def _no_gambling(row: Row) -> dict[str, float]:
    return {"gambling": 0}


def _gambling(row: Row) -> dict[str, float]:
    return {"gambling": float(row["label"])}


@dataclass(frozen=True)
class Source:
    files: tuple[str, ...]
    column: str
    labels: Callable[[Row], Mapping[str, float]] = lambda row: {}


# Corpora of bullying, "SARA" and identity mean something else by their labels than our heads do,
# so only their text is used, with our own labels from `labelled/` or the teachers'.
TRAINING = {
    "ibrohim2019": Source(("indobertweet-folds/train0.csv",), "Tweet", _without_opinions),
    "ibrohim2018": Source(("ibrohim2018/re_dataset_three_labels.csv",), "Tweet", _ibrohim2018),
    "javanese-sundanese": Source(
        ("javanese-sundanese/Javanese.csv", "javanese-sundanese/Sundanese.csv"),
        "isi_tweet",
        _no_gambling,
    ),
    "judol-gbennnn": Source(
        ("judol-gbennnn/dataset_judol_labelled.csv",), "comment_text", _gambling
    ),
    "judol-ayudash": Source(("judol-ayudash/labeled_comments.csv",), "comment_text"),
    "netifier": Source(("netifier/train.csv", "netifier/test.csv"), "original_text", _no_gambling),
    "identity-tweets": Source(
        ("identity-tweets/multimodal_tweets_dataset.csv",), "tweet_text", _no_gambling
    ),
    "youtube-bullying": Source(
        ("youtube-bullying/Dataset_Training.csv", "youtube-bullying/Dataset_Testing.csv"),
        "comment",
        _no_gambling,
    ),
    "tiktok-cyberbullying": Source(
        ("tiktok-cyberbullying/Dataset-Research.csv",), "comment", _no_gambling
    ),
    "facebook-longtext": Source(("facebook-longtext/dataset.csv",), "text", _no_gambling),
    "yt-2black0": Source(("yt-2black0/youtube_comments_SzXMacu80o8.csv",), "text"),
    "yt-23okt": Source(("yt-23okt/youtube_comments.csv",), "comment"),
    "yt-education": Source(("yt-education/youtube_comments.csv",), "comment"),
    "yt-malaka": Source(("yt-malaka/komentar.csv",), "comment"),
    "yt-naufal": Source(("yt-naufal/youtube_comments.csv",), "Comment"),
    "yt-speed": Source(("yt-speed/filtered_youtube bersih.csv",), "Komentar"),
    "indonlu-emot": Source(
        ("indonlu/emot_emotion-twitter__train_preprocess.csv",), "tweet", _no_gambling
    ),
    "indonlu-smsa": Source(
        ("indonlu/smsa_doc-sentiment-prosa__train_preprocess.tsv",), "text", _no_gambling
    ),
    "idsa": Source(
        ("idsa/Indonesian Sentiment Twitter Dataset Labeled.csv",), "Tweet", _no_gambling
    ),
    "prdect-id": Source(("prdect-id/PRDECT-ID Dataset.csv",), "Customer Review", _no_gambling),
}

# Nothing is learnt from these, not even word vectors.
HELD_OUT = {
    "dev0": Source(("indobertweet-folds/dev0.csv",), "Tweet", _without_opinions),
    "test0": Source(("indobertweet-folds/test0.csv",), "Tweet", _without_opinions),
    "judol-diashitenas": Source(("judol-diashitenas/dataset.csv",), "comment", _gambling),
    "pratiwi2018-instagram": Source(
        ("pratiwi2018-instagram/572-hate-speech-dataset.csv",), "comment_text"
    ),
    "yt-agri": Source(("yt-agri/komentar_youtube.csv",), "comment"),
}


def read(name: str, own_labels: bool = False) -> Iterator[Example]:
    """An opinion row's `hate` is unknown, unless `own_labels`."""
    source = TRAINING.get(name) or HELD_OUT[name]
    labels = ibrohim_labels if own_labels and source.labels is _without_opinions else source.labels
    for file in source.files:
        for row in corpora.rows(file):
            yield Example(shown(row[source.column]), name, labels(row))


def friendly() -> Iterator[str]:
    """Training texts that their corpus calls positive, happy or neutral."""
    for name, column, values in (
        ("indonlu-smsa", "label", ("positive", "neutral")),
        ("indonlu-emot", "label", ("happy", "love")),
        ("idsa", "sentimen", ("0", "1")),
        ("facebook-longtext", "label", ("0",)),
    ):
        source = TRAINING[name]
        rows = corpora.rows(source.files[0])
        yield from (shown(row[source.column]) for row in rows if row[column] in values)
