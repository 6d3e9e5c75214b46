import numpy as np

from samehand import load_model
from samehand.features.batch import TokenizedBatch

RUN = "the bridge was closed for repairs until the spring"


def read(*sides, **options):
    return TokenizedBatch.of(sides, load_model().extractor.lexicon, paired=True, **options)


def test_a_run_is_found_on_both_sides_whatever_its_punctuation():
    reading = read(
        [f"Nobody told us that {RUN} had come."], [f"It said: {RUN.upper().replace(' UNTIL', ', UNTIL')}!"]
    )
    assert reading.words(reading.copied).tolist() == [9, 9]
    assert RUN in reading.runs(reading.copied)


def test_a_common_phrase_is_not_a_copy():
    assert not read(["At the end of the day we left."], ["We ate at the end of the day."]).copied.any()


def test_runs_are_not_matched_across_pairs():
    reading = read([RUN], ["Something else."], ["Another thing."], [RUN])
    assert not (reading.copied | reading.repeated).any()


def test_a_copy_with_every_fifth_word_changed_is_found(prose):
    words = prose.known.split()
    words[::5] = ["thing"] * len(words[::5])
    reading = read([prose.known], [" ".join(words)])
    assert np.mean(reading.copied) > 0.9


def test_a_repeated_run_counts_once():
    reading = read([f"{RUN}. Yes. {RUN}. No."], ["Something else."])
    assert reading.words(reading.repeated).tolist() == [9, 0]


def test_a_template_is_found_even_in_short_lines():
    form = "Set question\nDiscuss whether the bridge should have been closed."
    reading = read([f"{form} I think the bridge was safe."], ["Something else."], ignore=[form])
    assert reading.words(reading.ignored).tolist() == [10, 0]
