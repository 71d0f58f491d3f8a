"""Random oversampling, SMOTE and ADASYN, as a list of which rows to blend.

SMOTE between token ids would invent unrelated words. So imbalanced-learn chooses the pairs and
weights, and the caller blends whatever its model reads: TF-IDF rows or sequences of word vectors.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler
from numpy.typing import NDArray
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from tirai.errors import TiraiError

OVERSAMPLERS = ("none", "random", "smote", "adasyn")
_NEIGHBOURS = 5


@dataclass(frozen=True)
class Blend:
    """Row `i` is `(1 - weight[i]) * row first[i] + weight[i] * row second[i]`, both of one class.

    The original rows come first, in order, with weight 0.
    """

    first: NDArray[np.intp]
    second: NDArray[np.intp]
    weight: NDArray[np.float64]

    def apply(self, features: Any) -> Any:
        """The oversampled rows of a dense or sparse matrix."""
        keep, add = sparse.diags(1 - self.weight), sparse.diags(self.weight)
        return keep @ features[self.first] + add @ features[self.second]


def oversample(name: str, features: Any, labels: NDArray[Any], seed: int = 0) -> Blend:
    """Grow every class to the size of the largest. Give it training rows only.

    `features` has a vector a row, by which SMOTE and ADASYN find neighbours.
    """
    if name not in OVERSAMPLERS:
        raise TiraiError(f"Unknown oversampler {name!r}. Choose from: {', '.join(OVERSAMPLERS)}.")
    rows = np.arange(len(labels))
    if name == "none":
        return Blend(rows, rows, np.zeros(len(rows)))

    smallest = np.unique(labels, return_counts=True)[1].min()
    if name != "random" and smallest <= _NEIGHBOURS:
        raise TiraiError(
            f"{name.upper()} needs more than {_NEIGHBOURS} training rows of each class, "
            f"and one class has {smallest}."
        )
    neighbours = _RowNeighbours(features)
    sampler = {
        "random": RandomOverSampler(random_state=seed),
        "smote": SMOTE(random_state=seed, k_neighbors=neighbours),
        "adasyn": ADASYN(random_state=seed, n_neighbors=neighbours),
    }[name]
    # Resampling the identity matrix leaves each new row holding its parents' weights.
    identity = sparse.identity(len(rows), format="csr")
    try:
        weights = sampler.fit_resample(identity, labels)[0].tocsr()
    except RuntimeError, ValueError:
        if name != "adasyn":
            raise
        # ADASYN raises when its share for every row is zero: balanced or well-separated classes.
        weights = identity
    start, last = weights.indptr[:-1], weights.indptr[1:] - 1
    return Blend(
        weights.indices[start].astype(np.intp),
        weights.indices[last].astype(np.intp),
        np.where(start == last, 0.0, weights.data[last]),
    )


class _RowNeighbours(NearestNeighbors):
    """Takes rows of the identity matrix, and measures between the features that they select."""

    def __init__(self, features: Any) -> None:
        super().__init__(n_neighbors=_NEIGHBOURS + 1)
        self.features = features

    def fit(self, rows: Any, y: None = None) -> Any:
        return super().fit(self.features[rows.indices])

    def kneighbors(self, rows: Any, return_distance: bool = False) -> Any:
        return super().kneighbors(self.features[rows.indices], return_distance=return_distance)
