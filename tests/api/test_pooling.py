from concurrent.futures import ThreadPoolExecutor

import pytest

from tirai.model import load_model
from tirai_api.pooling import PooledModel

TEXTS = ["dasar goblok lu", "mantap bang videonya", "", "slot gacor hari ini", "halo " * 5000]


def test_each_caller_gets_its_own_verdicts_and_only_its_own_fault():
    model = load_model()
    pooled = PooledModel(model)
    calls = [TEXTS[number % 5 : number % 6] for number in range(60)]
    with ThreadPoolExecutor(16) as threads:
        answers, faults = [], []
        for texts in calls:
            answers.append(threads.submit(pooled.classify, texts))
            faults.append(threads.submit(pooled.score, [b"not text"]))
    assert [answer.result() for answer in answers] == [model.classify(texts) for texts in calls]
    for fault in faults:
        pytest.raises(TypeError, fault.result)
