import os
import pickle
from dataclasses import replace

import numpy as np
import pytest

import samehand
from samehand.features.batch import TokenizedBatch
from samehand.features.passages import Passages


@pytest.fixture(scope="module")
def encoders(prose):
    extractor = samehand.load_model().extractor
    texts = [[text] for text in vars(prose).values()]
    passages = TokenizedBatch.of(texts, extractor.lexicon).passages.seen_as(extractor.lexicon.styles)
    return replace(extractor.encoder, ranges=None), extractor.encoder.quantize(passages.symbols), passages


def test_integers_give_nearly_the_vectors_of_floats(encoders):
    floats, integers, passages = encoders
    exact, rounded = floats.encode(passages), integers.encode(passages)
    assert 0 < np.linalg.norm(rounded - exact) < 0.1 * np.linalg.norm(exact)


@pytest.mark.parametrize("seed", range(4))
def test_a_vector_does_not_depend_on_its_neighbours_or_its_place(encoders, seed):
    rng = np.random.default_rng(seed)
    texts = [rng.integers(0, 900, size) for size in rng.choice([0, 1, 5, 122, 128, 506, 4090, 9000], 12)]
    for encoder in encoders[:2]:
        alone = np.concatenate([encoder.encode(Passages.each([text])) for text in texts])
        assert encoder.encode(Passages.each(texts)) == pytest.approx(alone, abs=2e-3)


def test_an_encoder_that_has_run_can_be_pickled(encoders):
    _, encoder, passages = encoders
    assert (encoder.encode(passages) == pickle.loads(pickle.dumps(encoder)).encode(passages)).all()


def test_the_runtime_is_told_not_to_report_to_its_maker(encoders, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    replace(encoders[1]).encode(encoders[2])
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
