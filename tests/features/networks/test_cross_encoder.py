"""Without torch, so that these also run on the `tokenizers` of a base install."""

import pickle

import numpy as np
import pytest

from samehand import load_model
from samehand.features.networks.cross_encoder import CrossEncoder
from samehand.verifier.pairs import tokenize_pairs


@pytest.fixture(scope="module")
def cross_encoder():
    """The thorough model's layers over a few word pieces, with a random head."""
    layers, rng = load_model("thorough").extractor.second.encoder, np.random.default_rng(0)
    vocabulary = np.frombuffer("\n".join(["[UNK]", "the", "cafe", "mill", "##s", "."]).encode(), np.uint8)
    segments = rng.normal(0, 0.1, (2, layers.embeddings.shape[1])).astype(np.float32)
    output = rng.normal(size=len(layers.offset)).astype(np.float32)
    return CrossEncoder(vocabulary, layers, segments, output)


def scores(cross_encoder, *texts):
    pairs = [([text], ["the mill"]) for text in texts]
    return cross_encoder.scores(tokenize_pairs(pairs, load_model().extractor)[0]).tolist()


def test_it_reads_word_pieces_without_case_or_accents(cross_encoder):
    plain, accented, shorter, unknown = scores(cross_encoder, "cafes.", "Cafés.", "cafe.", "barns.")
    assert accented == plain
    assert len({plain, shorter, unknown}) == 3


def test_one_that_has_been_used_can_be_sent_to_another_process(cross_encoder):
    before = scores(cross_encoder, "the cafes.")
    assert scores(pickle.loads(pickle.dumps(cross_encoder)), "the cafes.") == before
