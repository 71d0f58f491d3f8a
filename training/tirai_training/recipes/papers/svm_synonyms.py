"""Wikandiputra, Afiahayati and Sutanto: an SVM on TF-IDF, with a lexicon, synonyms or both.

As in the paper, the ten folds' models are scored on 100 tweets set aside. So few say little, so
they are scored on their held-out folds too.
"""

from functools import partial

import numpy as np
from sklearn.svm import SVC

from tirai.settings import load_settings
from tirai_training import corpora
from tirai_training.recipes import datasets
from tirai_training.recipes.classic import fit_texts
from tirai_training.recipes.expanders import look_up, replace_unknown
from tirai_training.recipes.experiment import (
    Options,
    Plan,
    StandIn,
    Trial,
    hold_out,
    stratified_folds,
)
from tirai_training.recipes.preprocessing import preprocessor, stem
from tirai_training.recipes.thesauri import WORDNET, Kateglo, Wordnet

# Variant -> accuracy, precision, recall and F1.
PUBLISHED = {
    "SVM": (68.84, 89.23, 42.86, 57.90),
    "SVM + lexicon": (59.11, 73.42, 28.57, 41.14),
    "SVM + synonyms": (70.03, 89.74, 45.24, 60.15),
    "SVM + lexicon + synonyms": (59.44, 71.95, 30.95, 43.28),
}
METRICS = ("accuracy", "precision", "recall", "f1")


def plan(options: Options) -> Plan:
    data = datasets.load(options, _sample)
    texts = data.prepared(preprocessor("svm-synonyms"))
    if options.data or options.quick:
        rest, test = hold_out(data.hate, 100 / 1111, options.seed)
    else:
        test = datasets.draw(data.hate, 58, 42, options.seed)
        rest = np.setdiff1d(np.arange(len(texts)), test)
    folds = [(rest[a], rest[b]) for a, b in stratified_folds(data.hate[rest], 10, options)]

    lexicon = _lexicon()
    lexicon_stand_in = StandIn("the paper's lexicon", "ibrohim2019's abusive words and HurtLex")
    thesaurus: Wordnet | Kateglo
    if options.kateglo:
        thesaurus, thesaurus_stand_ins = Kateglo(load_settings().make_home() / "kateglo"), []
    else:
        thesaurus = Wordnet(corpora.path(WORDNET))
        thesaurus_stand_ins = [StandIn("Kateglo", "Wordnet Bahasa")]
    synonyms = {word: list(map(stem, found)) for word, found in look_up(texts, thesaurus).items()}

    trials = []
    for scored_on, splits in (("test set", [(a, test) for a, _ in folds]), ("folds", folds)):
        for variant, figures in PUBLISHED.items():
            learner = partial(fit_texts, classifier=partial(SVC, kernel="linear"))
            stand_ins = list(data.stand_ins)
            if "lexicon" in variant:
                learner = partial(learner, lexicon=lexicon)
                stand_ins.append(lexicon_stand_in)
            if "synonyms" in variant:
                learner = partial(learner, rewrite=partial(replace_unknown, synonyms=synonyms))
                stand_ins += thesaurus_stand_ins
            setting = {"scored on": scored_on, "variant": variant}
            published = dict(zip(METRICS, figures, strict=True)) if scored_on == "test set" else {}
            trials.append(Trial(setting, learner, texts, data.hate, splits, published, stand_ins))
    facts = {"rows": len(texts), "test_rows": len(test), "lexicon_words": len(lexicon)}
    return Plan(trials, (*METRICS, "f1_not_hate"), facts)


def _sample() -> datasets.Dataset:
    tweets = datasets.ibrohim()
    return tweets[datasets.draw(tweets.hate, 791, 320, seed=0)].standing_in(
        "the paper's 1,111 tweets, which are not public",
        "A seeded sample of ibrohim2019 of the same size and balance",
    )


def _lexicon() -> list[str]:
    entries = [row["ABUSIVE"] for row in corpora.rows("ibrohim2019/abusive.csv")]
    hurtlex = corpora.rows("hurtlex-id/hurtlex_ID.tsv")
    entries += [row["lemma"] for row in hurtlex if row["level"] == "conservative"]
    stems = map(preprocessor("svm-synonyms"), entries)
    return sorted({word for word in stems if word.isalpha()})
