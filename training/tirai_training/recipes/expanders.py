"""Two ways to bring synonyms into a preprocessed text."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from sklearn.preprocessing import normalize

from tirai_training.recipes.checkpoints import progress
from tirai_training.recipes.experiment import Array
from tirai_training.recipes.sequences import vocabulary
from tirai_training.recipes.thesauri import Kateglo, Wordnet

ADDED_WORDS = 3


def look_up(texts: Iterable[str], thesaurus: Wordnet | Kateglo) -> dict[str, list[str]]:
    """The synonyms of every word of `texts`."""
    words = (word for word in vocabulary(texts) if word.isalpha())
    return {word: thesaurus.synonyms(word) for word in progress(list(words), "Synonyms")}


def replace_unknown(text: str, known: set[str], *, synonyms: Mapping[str, Sequence[str]]) -> str:
    """Each word outside `known` becomes its first synonym inside it, if there is one."""
    choices = ((word, *synonyms.get(word, ())) for word in text.split())
    return " ".join(next((w for w in words if w in known), words[0]) for words in choices)


def expand(
    texts: Sequence[str],
    wordnet: Wordnet,
    embed: Callable[[Sequence[str]], Array],
    more: Mapping[str, Sequence[str]],
) -> list[str]:
    """Append to each text the three best of the synonyms that Lesk and `more` offer.

    A synonym scores its cosine with the word it stands for plus its cosine with the text's mean
    word. Each distinct word is embedded once, which is what makes this quick.
    """
    offers = [_offers(text.split(), wordnet, more) for text in texts]
    words = vocabulary([*texts, *(synonym for pairs in offers for _, synonym in pairs)])
    table = normalize(embed(list(words)).astype(np.float32))

    def vectors(some: Iterable[str]) -> Array:
        return np.asarray(table[[words[word] - 1 for word in some]])

    expanded = []
    for text, pairs in zip(texts, offers, strict=True):
        best: list[str] = []
        if pairs:
            sources, synonyms = zip(*pairs, strict=True)
            mean = vectors(text.split()).mean(axis=0)
            anchors = vectors(sources) + mean / (np.linalg.norm(mean) or 1)
            order = np.argsort(-(vectors(synonyms) * anchors).sum(axis=1), kind="stable")
            best = list(dict.fromkeys(synonyms[n] for n in order))[:ADDED_WORDS]
        expanded.append(" ".join([*text.split(), *best]))
    return expanded


def _offers(
    words: list[str], wordnet: Wordnet, more: Mapping[str, Sequence[str]]
) -> list[tuple[str, str]]:
    present = dict.fromkeys(words)
    return [
        (word, synonym)
        for word in present
        for synonym in (*wordnet.synonyms_in_context(word, present), *more.get(word, ()))
        if synonym not in present
    ]
