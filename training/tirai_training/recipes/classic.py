"""Trains a scikit-learn classifier on one fold: TF-IDF, oversampling, then the classifier."""

from collections.abc import Callable, Sequence
from typing import Any

from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer

from tirai.errors import TiraiError
from tirai_training.recipes.experiment import Array, Fitted
from tirai_training.recipes.samplers import oversample


def tfidf(texts: Sequence[str] | Array, only: Sequence[str] | None = None) -> TfidfVectorizer:
    """TF-IDF fitted on preprocessed `texts`, over all their words or `only` some."""
    if not any(texts):
        raise TiraiError("No word is left in the training texts after preprocessing.")
    return TfidfVectorizer(analyzer=str.split, vocabulary=only).fit(texts)


def fit_features(
    features: Any, labels: Array, seed: int, *, classifier: Callable[..., Any], oversampler: str
) -> Fitted:
    """`classifier` with scikit-learn's defaults, on rows that are already vectors."""
    blend = oversample(oversampler, features, labels, seed)
    model = classifier(random_state=seed).fit(blend.apply(features), labels[blend.first])
    if hasattr(model, "decision_function"):
        return Fitted(lambda rows: expit(model.decision_function(rows)))
    return Fitted(lambda rows: model.predict_proba(rows)[:, 1])


def fit_texts(
    texts: Array,
    labels: Array,
    seed: int,
    *,
    classifier: Callable[..., Any],
    oversampler: str = "none",
    lexicon: Sequence[str] | None = None,
    rewrite: Callable[[str, set[str]], str] = lambda text, known: text,
) -> Fitted:
    """`rewrite(text, known words)` is applied to a text just before it is classified."""
    weights = tfidf(texts, lexicon)
    features = weights.transform(texts)
    known = set(weights.get_feature_names_out()[features.getnnz(axis=0) > 0])
    fitted = fit_features(features, labels, seed, classifier=classifier, oversampler=oversampler)
    return Fitted(lambda rows: fitted.predict(weights.transform(rewrite(t, known) for t in rows)))
