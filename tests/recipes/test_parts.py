"""The shared parts: held-out scores, calibration, added pairs, embeddings and the attribution classifiers."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from samehand import SamehandError
from samehand.files import write_table
from samehand.recipes.augmentation import OutsidePairs
from samehand.recipes.bertaa import BertAAClassifier
from samehand.recipes.calibration import ScoreCalibration
from samehand.recipes.cross_validation import fit_held_out
from samehand.recipes.delta import DeltaClassifier, WordFrequencies, deltas
from samehand.recipes.impostors import ImpostorsClassifier
from samehand.recipes.neural import embeddings
from samehand.recipes.nlp.lemmas import lemmatise
from samehand.recipes.nlp.splitting import split_sentences


@pytest.mark.parametrize("split", [5, 0.4])
def test_held_out_scores_come_from_models_that_never_saw_their_rows(split):
    rng = np.random.default_rng(0)
    points, labels = list(rng.random((400, 2))), rng.integers(2, size=400)
    _, rows, scores = fit_held_out(KNeighborsClassifier(1), points, labels, split, 0)
    assert 0.35 < np.mean((scores > 0) == labels[rows]) < 0.65


@pytest.mark.parametrize("seed", range(3))
def test_calibration_finds_the_true_ratio_whatever_the_scale_and_the_prior(seed):
    rng = np.random.default_rng(seed)
    labels, scale = (rng.random(20_000) < 0.2).astype(int), 10 ** rng.uniform(-3, 3)
    calibration = ScoreCalibration().fit(scale * rng.normal(labels - 0.5), labels)
    assert calibration.log10_lr(scale * np.array([-1, 0, 1, np.nan])) == pytest.approx(
        [-0.434, 0, 0.434, 0], abs=0.04
    )
    assert calibration.log10_lr(np.array([1e9 * scale])) < np.log10(20_000)


def test_scores_that_point_the_wrong_way_are_not_turned_round():
    labels = np.arange(40) % 2
    assert not ScoreCalibration().fit(-1.0 * labels, labels).log10_lr(np.array([-1.0, 0])).any()


def test_outside_pairs_balance_the_classes_at_the_real_lengths(easy, voice, tmp_path):
    write_table(
        tmp_path / "novels.csv", {"text": [voice(0, 1, 900), voice(1, 1, 900)], "author": ["Ann", "Bo"]}
    )
    added, labels = OutsidePairs(str(tmp_path / "novels.csv")).added(easy.X, np.array(easy.y))
    real = [pair for pair, same in zip(easy.X, easy.y, strict=True) if same]
    assert labels.tolist() == [1] * 16
    assert all(("river" in " ".join(pair)) + ("Brisket" in " ".join(pair)) < 2 for pair in added)
    shortfalls = np.char.str_len(real) - np.char.str_len(added)
    assert shortfalls.min() >= 0 and shortfalls.max() < 32


def test_cached_embeddings_need_no_network(tiny, easy, monkeypatch):
    first = embeddings.Embedder(tiny("bert")).fit().transform(easy.X[0])
    monkeypatch.setattr(embeddings, "_loaded", None)
    assert (embeddings.Embedder(tiny("bert")).fit().transform(easy.X[0][::-1]) == first[::-1]).all()
    with pytest.raises(TypeError, match="not callable"):  # another model's vectors are not in the cache
        embeddings.Embedder(tiny("roberta")).fit().transform(easy.X[0])


def test_a_folder_with_no_model_is_explained(need, tmp_path):
    need("neural")
    with pytest.raises(SamehandError, match="cannot be loaded"):
        embeddings.Embedder(str(tmp_path)).fit().transform(["a text"])


def test_lemmas_are_wordnets(need):
    need("recipes", "wordnet")
    assert lemmatise("The geese, and their churches!") == "goose church"


def test_a_title_ends_no_sentence():
    assert split_sentences('Mr. Pim left. "Why?" Who knows') == ["Mr. Pim left.", '"Why?"', "Who knows"]


def test_the_frequency_table_is_culled_and_in_percent():
    texts = ["a a b rare", "a b b b"]
    table = WordFrequencies(words=5, culling=100).fit(texts)
    assert table.words_ == ["b", "a"]
    assert table.frequencies(texts).tolist() == [[25, 50], [75, 25]]
    distances = deltas(table.transform(texts), table.transform(texts), "burrows")
    assert distances == pytest.approx(np.array([[0, 2**0.5], [2**0.5, 0]]))


@pytest.mark.parametrize("method", ["delta", "impostors", "bertaa"])
def test_texts_go_to_their_authors(method, write_as, tiny):
    classifier = (
        BertAAClassifier(tiny("bert"), tokens=64, epochs=1)
        if method == "bertaa"
        else {"delta": DeltaClassifier(), "impostors": ImpostorsClassifier()}[method]
    )
    names = ["Ann", "Bo", "Cy"]
    classifier.fit([write_as(writer, 500, seed) for seed in (0, 1) for writer in range(3)], names * 2)
    questioned = [write_as(writer, 500, 2) for writer in range(3)]
    assert classifier.predict(questioned).tolist() == names
    assert classifier.predict_proba(questioned).sum(1) == pytest.approx(1)
