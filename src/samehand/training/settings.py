"""What can be chosen when a model is built."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)
from pydantic.dataclasses import dataclass

from samehand.errors import SamehandError


def emphasis_on(genre: str, emphasis: str) -> float:
    """A family's emphasis, such as that of `arxiv`, holds for each of its sites, such as `arxiv/maths`."""
    given = dict(item.split(":") for item in emphasis.split(",") if item)
    return float(given.get(genre, given.get(genre.partition("/")[0], 1)))


def _check_emphasis(emphasis: str) -> str:
    if not re.fullmatch(r"([^:,]+:(?=[\d.]*[1-9])\d+(\.\d+)?(,|$))*", emphasis):
        raise ValueError("it must be like sf:4,fiction:2")
    return emphasis


Emphasis = Annotated[str, AfterValidator(_check_emphasis)]
Share = Annotated[float, Field(ge=0, le=0.5)]
Sizes = Annotated[
    tuple[PositiveInt, ...],
    BeforeValidator(lambda sizes: sizes.split(",") if isinstance(sizes, str) else sizes),
]


@dataclass(frozen=True, config=ConfigDict(extra="forbid"))
class Settings:
    seed: NonNegativeInt = 0
    calibration_share: Share = 0.1  # of the authors, kept from everything but the calibration
    calibration_pairs: PositiveInt = 80  # of each class, in each population and each shape of case

    emphasis: Emphasis = "sf:4,fiction:2,arxiv:0.3"  # genres to draw more or less often than by size
    calibration_emphasis: Emphasis = "sf:100,fiction:100"  # and their weight in the regression

    # Tuned on the dev pairs of books and modern text:
    vocabulary: Annotated[int, Field(gt=0, le=500_000)] = 20_000
    topic_limit: PositiveFloat = 0.1  # a word more topical than this is hidden from the style channels
    habit_topic_limit: float = 0.03  # and one more topical than this, from the habits channel
    width: PositiveInt = 128
    layers: Annotated[int, Field(ge=1, le=3)] = 2  # with more, a text would see past its gap
    features: PositiveInt = 512
    size: Annotated[int, Field(ge=20)] = 192
    subject_size: PositiveInt = 96
    passes: PositiveFloat = 2.0  # symbols seen by the encoder, as a multiple of those in the texts
    batch: PositiveInt = 18_432  # symbols
    crops: Sizes = (64, 96, 128)
    masking: Share = 0.2  # the mean share of content words that are hidden at random
    topic_masking: Share = 0.45  # and how often a word just under `topic_limit` is hidden besides
    nuisances: Share = 0.24  # the share of crops that lose their capitals or marks, or gain a stray one
    sharpness: PositiveFloat = 10.0  # of the softmax over writers
    dropout: Share = 0.25
    word_decay: NonNegativeFloat = 0.6
    subject_steps: PositiveInt = 2_500
    head_steps: Annotated[int, Field(ge=20)] = 6_000
    thread_weight: Share = 0.15  # in the head's loss, of strangers who wrote in one thread

    transformer: str = ""  # a pretrained RoBERTa to fine-tune, and to set beside the encoder
    transformer_layers: PositiveInt = 4
    transformer_passes: PositiveFloat = 0.15
    transformer_batch: PositiveInt = 3_200  # symbols; a GPU can take ten times as many
    transformer_masking: Share = 0.0
    transformer_dropout: Share = 0.0
    calibration_sample: PositiveInt = 500_000  # words that it reads for the calibration
    transformer_sample: PositiveInt = 4_000_000  # symbols that it encodes for its head

    cross_encoder: str = ""  # a pretrained uncased BERT to fine-tune on pairs of passages
    cross_encoder_pairs: PositiveInt = 1_000_000
    cross_encoder_batch: PositiveInt = 128  # pairs
    cross_encoder_rate: PositiveFloat = 1e-4
    cross_encoder_emphasis: Emphasis = "sf:12,fiction:3,arxiv:0.1"

    @classmethod
    def parse(cls, assignments: Iterable[str]) -> Self:
        """From strings such as `passes=2` and `crops=64,128`."""
        values: dict[str, Any] = dict(assignment.partition("=")[::2] for assignment in assignments)
        try:
            return cls(**values)
        except ValidationError as error:
            faults = "; ".join(f"{fault['loc'][0]} ({fault['msg']})" for fault in error.errors())
            usual = ", ".join(f"{name}={value}" for name, value in vars(cls()).items())
            raise SamehandError(f"Cannot set {faults}.\nThe settings and their defaults: {usual}.") from None
