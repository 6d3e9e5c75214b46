"""What can be chosen when a model is built."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from samehand.errors import SamehandError


def emphasis_on(genre: str, emphasis: str) -> float:
    """A family's emphasis, such as that of `arxiv`, holds for each of its sites, such as `arxiv/maths`."""
    given = dict(item.split(":") for item in emphasis.split(",") if item)
    return float(given.get(genre, given.get(genre.partition("/")[0], 1)))


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    calibration_share: float = 0.1  # of the authors, kept from everything but the calibration
    calibration_pairs: int = 80  # of each class, in each population and each shape of case

    emphasis: str = "sf:4,fiction:2,arxiv:0.3"  # genres to draw more or less often than their size gives
    calibration_emphasis: str = "sf:100,fiction:100"  # and their weight in the regression, which ranks pairs

    # Tuned on the dev pairs of books and modern text:
    vocabulary: int = 20_000
    topic_limit: float = 0.1  # a word more topical than this is hidden from the style channels
    habit_topic_limit: float = 0.03  # and one more topical than this, from the habits channel
    width: int = 128
    layers: int = 2
    features: int = 512
    size: int = 192
    subject_size: int = 96
    passes: float = 2.0  # symbols seen by the encoder, as a multiple of those in the texts
    batch: int = 18_432  # symbols
    crops: tuple[int, ...] = (64, 96, 128)
    masking: float = 0.2  # the mean share of content words that are hidden at random
    topic_masking: float = 0.45  # and how often a word just under `topic_limit` is hidden besides
    nuisances: float = 0.24  # the share of crops that lose their capitals or marks, or gain a stray one
    sharpness: float = 10.0  # of the softmax over writers
    dropout: float = 0.25
    word_decay: float = 0.6
    subject_steps: int = 2_500
    head_steps: int = 6_000
    thread_weight: float = 0.15  # in the head's loss, of strangers who wrote in one thread

    transformer: str = ""  # a pretrained RoBERTa to fine-tune, and to set beside the encoder
    transformer_layers: int = 4
    transformer_passes: float = 0.15
    transformer_batch: int = 3_200  # symbols; a GPU can take ten times as many
    transformer_masking: float = 0.0
    transformer_dropout: float = 0.0
    calibration_sample: int = 500_000  # words that it reads for the calibration
    transformer_sample: int = 4_000_000  # symbols that it encodes for its head

    cross_encoder: str = ""  # a pretrained uncased BERT to fine-tune on pairs of passages
    cross_encoder_pairs: int = 1_000_000
    cross_encoder_batch: int = 128  # pairs
    cross_encoder_rate: float = 1e-4
    cross_encoder_emphasis: str = "sf:12,fiction:3,arxiv:0.1"

    def __post_init__(self) -> None:
        shares = (
            self.calibration_share,
            self.masking,
            self.topic_masking,
            self.dropout,
            self.thread_weight,
            self.nuisances,
            self.transformer_masking,
            self.transformer_dropout,
        )
        counts = (
            self.calibration_pairs,
            self.vocabulary,
            self.width,
            self.features,
            self.subject_size,
            self.batch,
            self.transformer_layers,
            self.transformer_passes,
            self.transformer_sample,
            self.calibration_sample,
            self.transformer_batch,
            self.cross_encoder_pairs,
            self.cross_encoder_batch,
            self.cross_encoder_rate,
        )
        rules = {
            "emphasis must be like sf:4,fiction:2": all(
                re.fullmatch(r"([^:,]+:(?=[\d.]*[1-9])\d+(\.\d+)?(,|$))*", emphasis)
                for emphasis in (self.emphasis, self.calibration_emphasis, self.cross_encoder_emphasis)
            ),
            "layers must be 1, 2 or 3": 1 <= self.layers <= 3,  # further, and a text would see past its gap
            "shares must be from 0 to 0.5": all(0 <= share <= 0.5 for share in shares),
            "sizes and counts must be above 0": min(
                *counts, *self.crops, self.passes, self.sharpness, self.subject_steps, self.topic_limit
            )
            > 0,
            "size and head_steps must be 20 or more": min(self.size, self.head_steps) >= 20,
            "vocabulary must be 500,000 at most": self.vocabulary <= 500_000,
            "seed and word_decay must not be negative": min(self.seed, self.word_decay) >= 0,
        }
        if broken := [rule for rule, holds in rules.items() if not holds]:
            raise SamehandError(f"A setting is out of range: {'; '.join(broken)}.\nCorrect it.")

    @classmethod
    def parse(cls, assignments: Iterable[str]) -> Self:
        """From strings such as `passes=2` and `crops=64,128`."""
        values: dict[str, Any] = vars(cls())
        for assignment in assignments:
            name, _, value = assignment.partition("=")
            try:
                kind = type(values[name])
                values[name] = tuple(map(int, value.split(","))) if kind is tuple else kind(value)
            except KeyError, ValueError:
                usual = ", ".join(f"{name}={value}" for name, value in vars(cls()).items())
                raise SamehandError(
                    f"Cannot set {assignment}.\nThe settings and their defaults: {usual}."
                ) from None
        return cls(**values)
