import numpy as np
import pytest

from samehand import load_model
from samehand.features.batch import TokenizedBatch
from samehand.features.variation import CHUNK, DISTANCE_SCORES, Chunks, Variation, distance_scores

WIDTH = 200


def chunks_of(sides, kept=None):
    """From the number of places in each text of each side."""
    text_bounds = np.cumsum([0, *(size for side in sides for size in side)])
    bounds = np.cumsum([0, *map(sum, sides)])
    return Chunks.of(np.ones(bounds[-1], bool) if kept is None else kept, bounds, text_bounds)


def counted(sides):
    """From each side's texts, as arrays of features."""
    columns = np.concatenate([text for side in sides for text in side])
    chunks = chunks_of([list(map(len, side)) for side in sides])
    return Variation.of_counts(np.arange(len(columns)), columns, WIDTH + 1, chunks)


def draw(writer, size, rng):
    tastes = np.random.default_rng(writer).lognormal(0, 0.7, WIDTH)
    return rng.choice(WIDTH, size, p=tastes / tastes.sum())


def compared(variation):
    """The distances and the spreads of each two sides in turn."""
    return variation[::2].compare(variation[1::2]).T


@pytest.mark.parametrize("seed", range(20))
def test_chunks_share_out_what_is_kept_of_each_side_evenly(seed):
    rng = np.random.default_rng(seed)
    sides = [rng.integers(1, rng.choice([4, 90, 900]), rng.integers(1, 4)).tolist() for _ in range(6)]
    owners = np.repeat(np.arange(6), list(map(sum, sides)))
    kept = (rng.random(len(owners)) < 0.7) & (owners != seed % 6)
    chunks = chunks_of(sides, kept)
    assert chunks.sides[chunks.ids].tolist() == owners.tolist()
    assert chunks.text_sides[chunks.texts].tolist() == chunks.sides.tolist()
    sizes = np.bincount(chunks.ids, kept, len(chunks))
    for side in range(6):
        own = sizes[chunks.sides == side]
        assert len(own) >= np.clip(own.sum(), 1, 2)
        assert np.ptp(own) <= 1 and own.max() <= 1.5 * CHUNK


def test_a_chunk_belongs_to_the_text_that_holds_its_middle():
    assert chunks_of([[CHUNK + 10, 2 * CHUNK - 10], [2 * CHUNK]]).texts.tolist() == [0, 1, 1, 2, 2]


def test_the_distance_and_the_spread_are_those_of_the_textbook_analysis_of_variance():
    rng = np.random.default_rng(0)
    texts = rng.normal(size=(6, 40, 8)) + rng.normal(size=(6, 1, 8))
    texts /= np.linalg.norm(texts, axis=2, keepdims=True)
    sides = texts.reshape(2, 3, 40, 8)
    within = sides.var(2, ddof=1).sum(-1).mean()
    distance = ((sides[0].mean((0, 1)) - sides[1].mean((0, 1))) ** 2).sum() - 2 * within / 120
    spread = sides.mean(2).var(1, ddof=1).sum(-1).mean() - within / 40
    found = Variation.of_vectors(texts.reshape(-1, 8).astype(np.float32), chunks_of([[40 * CHUNK] * 3] * 2))
    assert compared(found).ravel() == pytest.approx([distance / within, spread / within], rel=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_counts_give_what_their_roots_give_as_vectors(seed):
    rng = np.random.default_rng(seed)
    sides = [[draw(side, size, rng) for size in rng.integers(50, 500, seed + 1)] for side in range(4)]
    chunks = chunks_of([list(map(len, side)) for side in sides])
    counts = np.zeros((len(chunks), WIDTH), np.float32)
    np.add.at(counts, (chunks.ids, np.concatenate([text for side in sides for text in side])), 1)
    expected = compared(Variation.of_vectors(np.sqrt(counts), chunks))
    assert compared(counted(sides)) == pytest.approx(expected, abs=1e-4)


def test_length_changes_the_noise_of_a_distance_and_not_its_mean():
    rng = np.random.default_rng(0)

    def distances(other, size):
        return compared(counted([[draw(writer, size, rng)] for writer in [0, other] * 100]))[0]

    same, strangers = ([distances(other, size) for size in (2 * CHUNK, 40 * CHUNK)] for other in (0, 1))
    assert strangers[0].mean() == pytest.approx(strangers[1].mean(), rel=0.2)
    assert np.abs(np.mean(same, 1)).max() < strangers[1].mean() / 10
    assert strangers[1].std() < strangers[0].std() / 3


@pytest.mark.parametrize("strength", [1, 3, 10])
def test_what_both_sides_share_cancels_however_large_it_is(strength):
    rng, chunks = np.random.default_rng(0), chunks_of([[30 * CHUNK]] * 2)
    vectors = rng.normal(size=(60, 16)) + np.repeat(rng.normal(size=(2, 16)), 30, 0)
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    shared = np.column_stack([vectors, np.full(60, strength, np.float32)])
    before, after = (compared(Variation.of_vectors(rows, chunks))[0] for rows in (vectors, shared))
    assert after == pytest.approx(before, rel=0.01)


def test_the_spread_is_that_among_a_sides_own_texts():
    rng = np.random.default_rng(0)
    one, alike, unlike = (
        compared(counted([[draw(0, 2000, rng)], [draw(writer, 2000, rng) for writer in known]]))[1, 0]
        for known in ([1], [1, 1, 1], [1, 2, 3])
    )
    assert one == pytest.approx(0, abs=1e-5)
    assert abs(alike) < unlike / 10


def test_a_formula_on_one_side_is_exclusive_and_a_difference_of_taste_is_not():
    rng = np.random.default_rng(0)
    plain, stranger, marked, also_marked = (draw(writer, 3000, rng) for writer in (0, 1, 0, 1))
    marked[::20] = also_marked[::20] = WIDTH
    sides = counted([[text] for text in (plain, marked, plain, stranger, marked, also_marked)])
    one_sided, *others = sides[::2].exclusive(sides[1::2], CHUNK)
    assert one_sided > 0.02 > 5 * max(others)


def test_a_scrap_beside_a_long_text_hardly_counts_as_a_second_text():
    rng = np.random.default_rng(0)
    sizes = [[1280], [1280] * 4, [6400, 64]]
    assert counted([[draw(0, size, rng) for size in side] for side in sizes]).texts == pytest.approx(
        [1, 4, 1.02], abs=0.01
    )


def test_the_scores_are_symmetric_and_finite_even_for_a_side_with_nothing_in_it(voices):
    extractor = load_model().extractor
    sides = [voices["analyst"], voices["blogger"][:1], ["Yes"], [""], ["no " * 500]]
    found = extractor.extract(TokenizedBatch.of(sides, extractor.lexicon))
    first, second = (found[rows.ravel()].variations for rows in np.indices((5, 5)))
    scores = distance_scores(first, second)
    assert scores.shape == (25, len(DISTANCE_SCORES)) and np.isfinite(scores).all()
    assert scores == pytest.approx(distance_scores(second, first), abs=1e-4)
