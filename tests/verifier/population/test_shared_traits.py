import itertools
import re

import numpy as np
import polars as pl

import samehand


def test_a_house_style_that_the_reference_lacks_does_not_make_strangers_the_same(shared_data):
    books = pl.read_parquet(shared_data / "books/dev.parquet").filter(
        pl.col("text").str.len_chars() > 12_000, genre="fiction"
    )
    works = [own["text"].to_list() for own in books.partition_by("author") if len(own) > 1]
    population = samehand.Population(
        {str(at): [t[:12_000] for t in own] for at, own in enumerate(works[::2])}
    )

    def restyled(text, start):
        part = text[start : start + 5600]
        return re.sub(r"\b(and|upon)\b", lambda found: {"and": "&", "upon": "on"}[found[0]], part)

    others = works[1::2]
    verdicts = [
        samehand.compare(
            restyled(stranger[0], 0),
            [restyled(text, start) for text in known[:2] for start in (0, 6000)],
            reference=population,
        ).verdict
        for step in (1, 2)
        for known, stranger in zip(others, others[step:] + others[:step], strict=True)
    ]
    assert len(verdicts) >= 30
    assert np.mean(np.array(verdicts) == "same") <= 0.05


def test_a_reference_of_another_genre_does_not_make_strangers_the_same_outside_english(shared_data):
    czech = pl.read_parquet(shared_data / "world/*.parquet").filter(language="cs")
    poets = czech.filter(genre="verse").partition_by("author")[:16]
    population = samehand.Population({str(at): works["text"].to_list() for at, works in enumerate(poets)})
    novelists = [works["text"].to_list() for works in czech.filter(genre="fiction").partition_by("author")]
    verdicts = [
        samehand.compare(stranger[0][:6000], known, reference=population).verdict
        for known, stranger in itertools.pairwise(novelists)
    ]
    assert len(verdicts) >= 20
    assert verdicts.count("same") <= 1
