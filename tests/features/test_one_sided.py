import re

import pytest

from samehand import compare, load_model
from samehand.features.batch import TokenizedBatch

CHANGES = {
    "letter case": str.lower,
    "marks ( , . ; )": lambda text: re.sub("[,.;]", " ", text),
    "marks ( * )": lambda text: text.replace(" the ", " * the "),
    "figures": lambda text: text.replace(" the ", " the 17 "),
}


@pytest.fixture(scope="module")
def pair(prose):
    """Two texts in one voice, with no marks but commas, stops and semicolons."""
    return [re.sub(r"[^\w\s,.;']", " ", text) for text in (prose.questioned, prose.known)]


def read(*texts, paired=True):
    return TokenizedBatch.of([[text] for text in texts], load_model().extractor.lexicon, paired=paired)


def one_sided(batch):
    return {batch.tokens.spelling(place) for place in batch.one_sided.nonzero()[0]}


def said(result):
    return [caution.message for caution in result.cautions if caution.cause == "prepared"]


def test_texts_that_were_prepared_alike_lose_nothing(pair):
    assert not read(*pair).caseless.any()
    for change in str, *CHANGES.values():
        assert not read(*map(change, pair)).one_sided.any()
        assert not said(compare(*map(change, pair)))


@pytest.mark.parametrize("kind", CHANGES)
def test_what_only_one_side_has_is_named_whichever_side_it_is(pair, kind):
    changed = CHANGES[kind](pair[0])
    for result in compare(changed, pair[1]), compare(pair[1], changed):
        (message,) = said(result)
        assert message.endswith(f": {kind}.")


@pytest.mark.parametrize("kind", ["letter case", "marks ( , . ; )"])
def test_what_one_side_has_lost_is_taken_from_both(pair, kind):
    change = CHANGES[kind]
    expected = compare(*map(change, pair)).log10_lr
    assert compare(change(pair[0]), pair[1]).log10_lr == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("kind", ["marks ( * )", "figures"])
def test_what_one_side_has_gained_throughout_changes_nothing(pair, kind):
    expected = compare(*pair).log10_lr
    assert compare(CHANGES[kind](pair[0]), pair[1]).log10_lr == pytest.approx(expected, abs=0.01)


def test_a_text_in_capitals_is_read_in_small_letters_even_by_itself(pair):
    assert read(pair[0].upper(), pair[1], paired=False).caseless.tolist() == [True, False]
    assert compare(pair[0].upper(), pair[1]).log10_lr == pytest.approx(
        compare(pair[0].lower(), pair[1]).log10_lr, abs=0.01
    )


def test_a_mark_that_one_writer_uses_now_and_then_stays_a_habit(pair):
    assert not one_sided(read(pair[0], pair[1].replace(";", ",")))


def test_a_few_words_are_too_few_to_lack_anything(pair):
    batch = read("so we went home and had our tea", pair[1])
    assert not batch.caseless.any() and not one_sided(batch)


def test_a_table_is_not_stripped_until_it_passes_for_prose(pair):
    table = "\n".join(f"sold in {1900 + n} | {n * 37}.{n % 10} | {n * 13}%" for n in range(80))
    assert not one_sided(read(table, pair[1]))


def test_one_pairs_preparation_does_not_reach_the_next(pair):
    batch = read(CHANGES["marks ( * )"](pair[0].lower()), pair[1], *map(CHANGES["marks ( * )"], pair))
    assert batch.caseless.tolist() == [True, True, False, False]
    assert (one_sided(batch), set(batch.owners[batch.one_sided])) == ({"*"}, {0})
