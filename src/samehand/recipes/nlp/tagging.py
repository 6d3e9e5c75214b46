"""Parts of speech and morphology, from spaCy."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from samehand.errors import SamehandError
from samehand.recipes.extras import require
from samehand.recipes.nlp.splitting import split_pieces

TAGGER = "en_core_web_sm"
_PIECE_WORDS = 10_000  # spaCy refuses a novel in one piece


class Tagged(NamedTuple):
    word: str
    pos: str  # a universal part of speech
    morphology: str  # such as "Number=Sing|Person=3"
    ends_sentence: bool


@lru_cache(20_000)
def tag(text: str) -> tuple[Tagged, ...]:
    return tuple(
        Tagged(token.text, token.pos_, str(token.morph), bool(token.is_sent_end))
        for piece in split_pieces(text, _PIECE_WORDS)
        for token in tagger()(piece)
    )


@cache
def tagger() -> Any:
    # Not a setting: spaCy imports a pipeline by name, and a saved recipe must not choose what is imported.
    try:
        pipeline = require("spacy").load(TAGGER, exclude=["parser", "ner", "lemmatizer", "senter"])
    except OSError as error:
        raise SamehandError(
            f"Parts of speech need spaCy's {TAGGER}, which was not found.\nRun `python -m spacy download "
            f"{TAGGER}` or `conda install -c conda-forge spacy-model-{TAGGER}`."
        ) from error
    pipeline.add_pipe("sentencizer")
    return pipeline
