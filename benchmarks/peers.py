"""Tirai and the classifiers it is compared with. Each runs in a process of its own.

`python -m benchmarks.peers NAME --train` trains a slow peer in full, and keeps its accuracy.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from sys import stderr
from typing import Any

from benchmarks.common import corpus_texts
from tirai.settings import load_settings
from tirai_training import corpora, sources

# From raw comments to whether each is hate.
Classifier = Callable[[Sequence[str]], Sequence[bool]]

# Training these takes many minutes, and their speed does not depend on it.
SLOW = ("paper", "xlmr")
LEET = str.maketrans("aieo", "4130")


def fold(part: str) -> tuple[list[str], list[int]]:
    rows = corpora.rows(f"indobertweet-folds/{part}0.csv")
    return [sources.shown(row["Tweet"]) for row in rows], [int(row["HS"]) for row in rows]


def tirai(full: bool) -> Classifier:
    import tirai

    tirai.classify([])
    return lambda texts: ["hate" in verdict.labels for verdict in tirai.classify(texts)]


def paper(full: bool) -> Classifier:
    from tirai_training.recipes import preprocessing
    from tirai_training.recipes.papers.bilstm_oversampling import train_pipeline

    texts, labels = fold("train")
    size = None if full else 300
    pipeline = train_pipeline(texts[:size], labels[:size], quick=not full)
    preprocessing._stem_word.cache_clear()
    return lambda texts: (pipeline(texts) >= 0.5).tolist()


def fasttext(full: bool) -> Classifier:
    import re

    import fasttext

    word = re.compile(r"\w+")

    def line(text: str) -> str:
        return " ".join(word.findall(text.lower())) + "\n"

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "train.txt")
        lines = (f"__label__{y} {line(text)}" for text, y in zip(*fold("train"), strict=True))
        file.write_text("".join(lines), encoding="utf-8")
        model = fasttext.train_supervised(
            str(file), epoch=10, lr=0.5, wordNgrams=2, bucket=200_000, thread=1, verbose=0
        )
    # The package's own `predict` gives wrong probabilities under NumPy 2.
    predict = model.f.predict
    return lambda texts: [predict(line(t), 1, 0.0, "strict")[0][1] == "__label__1" for t in texts]


def tfidf(full: bool) -> Classifier:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline, make_union

    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True),
    )
    model = make_pipeline(features, LogisticRegression(C=10, solver="liblinear"))
    model.fit(*fold("train"))
    return lambda texts: (model.predict(texts) == 1).tolist()


def xlmr(full: bool) -> Classifier:
    from benchmarks.xlmr import Xlmr

    model = Xlmr()
    if full:
        model.fine_tune(*fold("train"))
    model.choose_precision()
    return model.classify


PEERS = {peer.__name__: peer for peer in (tirai, paper, fasttext, tfidf, xlmr)}


def accuracy(classify: Classifier) -> dict[str, float]:
    texts, labels = fold("test")
    farming = list(dict.fromkeys(corpus_texts("yt-agri/komentar_youtube.csv")))

    def f1(found: Sequence[bool]) -> float:
        right = sum(flag and label for flag, label in zip(found, labels, strict=True))
        return 200 * right / (sum(found) + sum(labels))

    return {
        "f1": f1(classify(texts)),
        "leet": f1(classify([text.translate(LEET) for text in texts])),
        "farming": 100 * sum(classify(farming)) / len(farming),
    }


def run(name: str, timed: Path | None, scored: bool, train: bool) -> dict[str, Any]:
    classify = PEERS[name](train)
    result: dict[str, Any] = {}
    if timed:
        texts = json.loads(timed.read_text())
        began = time.process_time()
        for start in range(0, len(texts), 8192):
            classify(texts[start : start + 8192])
        result["rate"] = len(texts) / (time.process_time() - began)
    kept = load_settings().home / "benchmarks" / f"{name}.json"
    if train:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(accuracy(classify)))
    if name in SLOW:
        return result | (json.loads(kept.read_text()) if kept.exists() else {})
    return result | (accuracy(classify) if scored else {})


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("name", choices=PEERS)
    parser.add_argument("--time", type=Path, help="a JSON list of comments to be timed on")
    parser.add_argument("--score", action="store_true", help="measure accuracy too")
    parser.add_argument("--train", action="store_true", help="train in full")
    options = parser.parse_args()
    with redirect_stdout(stderr):
        result = run(options.name, options.time, options.score, options.train)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
