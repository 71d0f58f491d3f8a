"""Semantic expansion: back-translation, then synonyms chosen by Lesk and ranked by BERT.

CNN, BiGRU and BiLSTM with five output heads read frozen BERT vectors of the plain and the expanded
texts. The paper trains on plain texts at far lower rates, so those run at both.
"""

import time
from functools import partial
from typing import Any

import numpy as np
from torch import nn

from tirai.errors import TiraiError
from tirai.settings import load_settings
from tirai.verdict import CATEGORIES, LEVELS, TARGETS
from tirai_training import corpora
from tirai_training.recipes import datasets, pretrained
from tirai_training.recipes.checkpoints import remember, stamp
from tirai_training.recipes.expanders import expand, look_up
from tirai_training.recipes.experiment import Options, Plan, StandIn, Trial, hold_out
from tirai_training.recipes.fitting import Schedule, fit
from tirai_training.recipes.networks import Classifier, Convolution, Heads, Recurrent
from tirai_training.recipes.preprocessing import preprocessor, remove_markup
from tirai_training.recipes.pretrained import Bert, Translator, back_translate
from tirai_training.recipes.thesauri import WORDNET, Kateglo, Wordnet
from tirai_training.recipes.word_vectors import FastText

INDOBERT = "indobenchmark/indobert-base-p2"
INDOBERTWEET = "indolem/indobertweet-base-uncased"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
TRANSLATORS = "Helsinki-NLP/opus-mt-id-en,Helsinki-NLP/opus-mt-en-id"

NETWORKS = ("CNN", "BiGRU", "BiLSTM")
# Arm -> for each network, the learning rate and the most epochs.
ARMS = {
    "expanded": [(1e-3, 20)] * 3,
    "plain, the paper's rate": [(1e-4, 20), (3e-5, 30), (5e-5, 30)],
    "plain, the same rate": [(1e-3, 20)] * 3,
}
# Arm -> for each network. Accuracy is given for the best encoder only; F1 for each encoder.
ACCURACY = {"expanded": (88.0, 88.3, 87.3), "plain, the paper's rate": (83.6, 83.3, 83.1)}
F1 = {
    INDOBERT: ((73, 73, 71), (63, 62, 62)),
    INDOBERTWEET: ((71, 74, 70), (62, 60, 62)),
    MULTILINGUAL: ((71, 72, 69), (57, 54, 53)),
}


def plan(options: Options) -> Plan:
    data = datasets.load(options, datasets.ibrohim)
    prepare = preprocessor("semantic-expansion")
    encoder = _encoder(data, options)
    stand_ins = data.stand_ins
    if encoder.name not in (INDOBERT, INDOBERTWEET):
        stand_ins += (StandIn(INDOBERT, encoder.name),)

    translated, absent = _back_translated(list(map(remove_markup, data.texts)), options)
    if not options.kateglo:
        absent += (StandIn("Wordnet Bahasa and Kateglo", "Wordnet Bahasa alone"),)
    texts = list(map(prepare, translated))
    file = options.checkpoints / stamp("expanded", texts, encoder.name, options.kateglo)
    expanded, facts = remember(file, partial(_expanded, texts, encoder, options))

    plain = encoder.sequences(list(data.prepared(prepare)))
    inputs = dict.fromkeys(ARMS, plain) | {"expanded": encoder.sequences(expanded)}
    names = list(data.labels)
    labels = np.column_stack(list(data.labels.values()))
    f1 = dict(zip(ACCURACY, F1.get(encoder.name, F1[INDOBERT]), strict=True))
    trials = []
    for n, network in enumerate(NETWORKS):
        for arm, settings in ARMS.items():
            rate, epochs = settings[n]
            schedule = Schedule(epochs, batch=16, rate=rate, patience=3)
            learner = partial(
                fit,
                build=partial(_network, network, len(names)),
                output=_heads(names),
                schedule=schedule.hurried(2) if options.quick else schedule,
            )
            trials.append(
                Trial(
                    {"network": network, "texts": arm},
                    learner,
                    inputs[arm],
                    labels,
                    [hold_out(labels, 0.2, options.seed)],
                    {"accuracy": ACCURACY[arm][n], "f1": f1[arm][n]} if arm in f1 else {},
                    stand_ins + absent if arm == "expanded" else stand_ins,
                    names,
                )
            )
    facts |= {"rows": len(labels), "accuracy_of_always_no": round(100 - 100 * labels.mean(), 1)}
    return Plan(trials, ("accuracy", "f1", "f1_hate", "exact_match"), facts)


def _encoder(data: datasets.Dataset, options: Options) -> Bert | FastText:
    if options.quick and not options.encoder:
        return FastText.learn(data, preprocessor("semantic-expansion"), quick=True)
    loader = partial(Bert, checkpoints=options.checkpoints)
    encoder = pretrained.load(loader, options.encoder, INDOBERT, MULTILINGUAL)
    if encoder is None:
        raise TiraiError("No BERT model could be loaded. Name one, or its folder, with --encoder.")
    return encoder


def _back_translated(texts: list[str], options: Options) -> tuple[list[str], tuple[StandIn, ...]]:
    def pair(names: str) -> list[Translator]:
        if names.count(",") != 1:
            raise ValueError("--translators takes two models with a comma between them, or none.")
        return [Translator(name.strip(), options.checkpoints) for name in names.split(",")]

    found = None
    if options.translators != "none":
        found = pretrained.load(
            pair, options.translators, *([] if options.quick else [TRANSLATORS])
        )
    wanted = "back-translation through English"
    if found is None:
        return texts, (StandIn(wanted, "No back-translation"),)
    chosen = options.translators or TRANSLATORS
    return back_translate(texts, *found), () if chosen == TRANSLATORS else (
        StandIn(wanted, chosen),
    )


def _expanded(
    texts: list[str], encoder: Bert | FastText, options: Options
) -> tuple[list[str], dict[str, Any]]:
    more = {}
    if options.kateglo:
        more = look_up(texts, Kateglo(load_settings().make_home() / "kateglo"))
    start = time.process_time()
    expanded = expand(texts, Wordnet(corpora.path(WORDNET)), encoder.words, more)
    milliseconds = 1000 * (time.process_time() - start) / len(texts)
    added = [len(new.split()) - len(old.split()) for old, new in zip(texts, expanded, strict=True)]
    return expanded, {
        "processor_ms_to_expand_a_text": round(milliseconds, 2),
        "words_added_to_a_text": round(float(np.mean(added)), 2),
    }


def _network(name: str, outputs: int, size: int) -> nn.Module:
    if name == "CNN":
        return Classifier(Convolution(size, 128), (256, 13), outputs, dropout=0.2)
    reader = Recurrent(nn.GRU if name == "BiGRU" else nn.LSTM, size, 64, directions=2, pool=True)
    return Classifier(reader, (256, 13), outputs, dropout=0.2)


def _heads(names: list[str]) -> Heads:
    """The paper's five heads, over as many of their labels as the data has."""
    sigmoid, softmax = [], []
    for head in (("hate",), ("abusive",), TARGETS, CATEGORIES, LEVELS):
        columns = [names.index(name) for name in head if name in names]
        if head in (TARGETS, LEVELS) and len(columns) == len(head):
            softmax.append(columns)
        elif columns:
            sigmoid.append(columns)
    return Heads(sigmoid, softmax)
