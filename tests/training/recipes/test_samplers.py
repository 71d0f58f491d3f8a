import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler
from scipy import sparse

from tirai.errors import TiraiError
from tirai_training.recipes.samplers import OVERSAMPLERS, oversample

FEATURES = np.random.default_rng(0).normal(size=(60, 4))
LABELS = np.array([1] * 12 + [0] * 48)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize(
    ("name", "sampler"), [("random", RandomOverSampler), ("smote", SMOTE), ("adasyn", ADASYN)]
)
def test_a_blend_is_what_imbalanced_learn_makes(name, sampler, form):
    features, labels = sampler(random_state=3).fit_resample(form(FEATURES), LABELS)
    blend = oversample(name, form(FEATURES), LABELS, seed=3)
    assert abs(blend.apply(form(FEATURES)) - features).max() < 1e-12
    assert LABELS[blend.first].tolist() == labels.tolist()


@given(st.sampled_from(OVERSAMPLERS), st.integers(6, 54), st.integers(0, 99))
def test_originals_come_first_and_classes_never_mix(name, hateful, seed):
    labels = np.random.default_rng(seed).permutation(np.arange(60) < hateful).astype(int)
    blend = oversample(name, FEATURES, labels, seed)
    assert blend.first[:60].tolist() == list(range(60))
    assert not blend.weight[:60].any()
    assert (labels[blend.first] == labels[blend.second]).all()
    if name in ("random", "smote"):
        assert labels[blend.first].mean() == 0.5


def test_adasyn_adds_nothing_to_classes_that_lie_apart():
    assert len(oversample("adasyn", FEATURES + 100 * LABELS[:, None], LABELS).first) == 60


def test_faults_are_named():
    with pytest.raises(TiraiError, match="one class has 3"):
        oversample("smote", FEATURES[9:], LABELS[9:])
    with pytest.raises(TiraiError, match="random, smote, adasyn"):
        oversample("mixup", FEATURES, LABELS)
