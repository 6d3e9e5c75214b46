"""Put into words what each channel found in one pair, and what cast doubt on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.array_types import Doubles
from samehand.features.batch import TokenizedBatch
from samehand.features.multilingual.identification import language_name
from samehand.features.rare_words import shared_words
from samehand.text import Shape
from samehand.verifier.calibration import CHANNELS, DECISIVE, NOVELTY_FLAGS, Calibration, Ratios
from samehand.verifier.pairs import PairFeatures, score_columns

LANGUAGE_INDEPENDENT = "language-independent"

_CHANNEL_NAMES = {
    "style": "Style encoder",
    "shape": "Marks, sentences",
    "habits": "Small habits",
    "distance": "Distance",
    "topic": "Names, rare words",
    "copied": "Copied runs",
    "lengths": "Lengths",
}
_NOVELTIES = {
    "language": "{text} is not in the language that this model knows, or is mostly unknown words.",
    "symbols": "{text} has so many numbers and symbols that it looks like code or a table.",
    "verse": "{text} has more capitals after commas than even verse does.",
    "list": "{text} has too few function words for running prose: a list, an index or headings?",
    "unfamiliar": "{text} is unlike the kinds of writing that this model was calibrated on.",
    "registers": "The texts are different kinds of writing, and one author's style changes with the kind.",
}
_FOREIGN_NOVELTIES = _NOVELTIES | {
    "language": "The language is not clear: these may not be words of any one language.",
    "list": "So few words recur that this may be a list, or not a language at all.",
}
_LISTS = {
    "general_list": "The model has no writers of such texts in {language}, so their words were weighed "
    "against general usage, which says less. Reference texts of their kind would help.",
    "no_word_list": "The model has no word list for such texts in {language}, so only marks and short words "
    "were compared. Reference texts of their kind would help.",
}
_SIDES = ("the questioned text", "the known text")
_NOTICED = 0.9  # trust above this is not worth a caution
_FEW_WORDS = 300  # below this, hardly any pair reaches a verdict
_MOSTLY = 0.5


@dataclass(frozen=True)
class Evidence:
    """What one channel found. The channels' `log10_lr` add up to the comparison's."""

    channel: str
    log10_lr: float
    summary: str
    examples: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return _CHANNEL_NAMES[self.channel]


@dataclass(frozen=True)
class Caution:
    """Something that held the ratio back, or that a reader should know before relying on it."""

    cause: str
    message: str


def evidence(
    batch: TokenizedBatch, pair: PairFeatures, ratios: Ratios, calibration: Calibration
) -> tuple[Evidence, ...]:
    parts, listed = dict(zip(CHANNELS, ratios.parts[0].tolist(), strict=True)), bool(pair.uses_lists[0])
    shared = shared_words(
        batch.tokens, batch.rarities, batch.owners == 1, names_only=bool(pair.is_foreign[0])
    )
    topic = (
        "They count, by the labels this model was fitted to"
        if calibration.weighs_topic
        else "They show topic, and do not count"
    )
    runs, copied = batch.runs(batch.copied & (batch.owners == 0)), batch.words(batch.copied)[0]
    habits = "Frequent and small words" if listed else "Function words, punctuation and word endings"
    within = "among the known texts" if pair.has_several_texts[0] else "within each text"
    found = {
        "style": (
            f"{'Punctuation' if listed else 'Wording'} and sentence shape {_alike(parts['style'])}.",
            [],
        ),
        "habits": (f"{habits} {_alike(parts['habits'])}.", []),
        "distance": (
            f"Measured against the variation {within}, the two sides {_alike(parts['distance'])}.",
            [],
        ),
        "topic": (f"{len(shared):,} shared. {topic}:" if shared else "None shared.", shared[:8]),
        "copied": (
            f"{copied:,} words are in both texts, and were not read as style:" if runs else "None found.",
            runs[:3],
        ),
        "lengths": ("{:,} questioned and {:,} known words were compared.".format(*pair.words[0]), []),
    }
    return tuple(
        Evidence("shape" if listed and name == "style" else name, parts[name], summary, tuple(shown))
        for name, (summary, shown) in found.items()
    )


def cautions(batch: TokenizedBatch, pair: PairFeatures, ratios: Ratios) -> Iterator[Caution]:
    first, second = map(language_name, pair.languages[0].tolist())
    if pair.is_mixed[0]:
        cause = f"The texts are in different languages, {first} and {second}."
        yield Caution("language", f"{cause} Style cannot be compared across languages.")
        return
    trust, log10_lr, raw_llr = ratios.trust[0], float(ratios.log10_lr[0]), float(ratios.raw_llr[0])
    if pair.is_foreign[0] and trust[:, NOVELTY_FLAGS.index("language")].min() > 0:
        for score, note in _LISTS.items():
            if pair.scores[0, score_columns(score)].all():
                yield Caution("path", note.format(language=first))
    yield from _length(pair, trust, log10_lr)
    yield from _preparation(batch)
    yield from _novelty(pair, trust)
    if trust.min() < _NOTICED:
        return
    if ratios.bounded[0]:
        yield Caution("bounded", "The ratio is held to the most that this model's validation can support.")
    elif abs(log10_lr) < DECISIVE <= raw_llr:
        yield Caution(
            "close",
            "The texts are alike, but no more so than two writers of one school, period or edition can be.",
        )
    elif abs(log10_lr) < DECISIVE <= -raw_llr:
        yield Caution(
            "variable",
            "The texts are unlike, but no more so than a new subject or an editor can make one author's.",
        )


def odd_text_cautions(names: Sequence[str]) -> Iterator[Caution]:
    if len(names) == 1:
        yield Caution(
            "known",
            f"{names[0]} is the odd one among the known texts. Check who wrote it, or leave it out.",
        )
    elif names:
        yield Caution("known", f"{' and '.join(names)} do not look like one author's. Check who wrote each.")


def novelty_of_one(trust: Doubles, words: int) -> list[str]:
    """The weightiest of the `NOVELTY_FLAGS` of a text by itself, if it has any."""
    if trust.min() >= _NOTICED:
        return []
    cause = NOVELTY_FLAGS[trust.argmin()]
    return [
        f"It is too short to compare well (words: {words})."
        if cause == "short"
        else _NOVELTIES[cause].format(text="It")
    ]


def _length(pair: PairFeatures, trust: Doubles, log10_lr: float) -> Iterator[Caution]:
    words, too_short = pair.words[0], trust[:, NOVELTY_FLAGS.index("short")].min() < _NOTICED
    if pair.copied[0] > _MOSTLY:
        rest = "too little else is left" if too_short else "only the rest was compared"
        yield Caution(
            "copied",
            f"{pair.copied[0]:.0%} of one text is copied from the other, or both from a third: {rest}.",
        )
    elif too_short or (words.min() < _FEW_WORDS and abs(log10_lr) < DECISIVE):
        side = _SIDES[words.argmin()].capitalize()
        yield Caution(
            "short", f"{side} has only {words.min()} words to compare. A verdict takes several hundred."
        )


def _preparation(batch: TokenizedBatch) -> Iterator[Caution]:
    if batch.old_spelling.any():
        side = "Each text" if batch.old_spelling.all() else _SIDES[batch.old_spelling.argmax()].capitalize()
        yield Caution("spelling", f"{side} is in old spelling, and was read as if it were in today's.")
    tokens, places = batch.tokens, np.flatnonzero(batch.one_sided)
    is_number = tokens.shapes[places] == Shape.NUMBER
    marks = " ".join(map(chr, np.unique(tokens.folded[tokens.starts[places[~is_number]]])[:12].tolist()))
    kinds = {
        "letter case": batch.caseless.any(),
        "figures": is_number.any(),
        f"marks ( {marks} )": bool(marks),
    }
    if found := [kind for kind, differs in kinds.items() if differs]:
        yield Caution(
            "prepared",
            "An edition, a tool or the kind of passage may account for what one side lacks, so neither "
            f"side's was compared: {', '.join(found)}.",
        )


def _novelty(pair: PairFeatures, trust: Doubles) -> Iterator[Caution]:
    # The flags are in order of how much they explain: a table is also unfamiliar, and needs saying once.
    explained = pair.words[0] < 1
    for cause, message in (_FOREIGN_NOVELTIES if pair.uses_lists[0] else _NOVELTIES).items():
        doubted = (trust[:, NOVELTY_FLAGS.index(cause)] < _NOTICED) & ~explained
        if doubted.all() or (doubted.any() and cause != "registers"):
            text = "each text" if doubted.all() else _SIDES[doubted.argmax()]
            yield Caution(cause, message.format(text=text.capitalize()))
            explained |= doubted & (trust[:, NOVELTY_FLAGS.index(cause)] < 0.5)


def _alike(log10_lr: float) -> str:
    if abs(log10_lr) < 0.05:
        return "say little either way"
    return (
        "are closer than strangers' usually are"
        if log10_lr > 0
        else "differ more than one author's usually do"
    )
