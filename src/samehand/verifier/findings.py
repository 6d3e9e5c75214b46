"""Put into words what each channel found in one pair, and what cast doubt on it."""

from collections.abc import Iterator

from samehand.features.batch import TokenizedBatch
from samehand.features.rare_words import shared_spellings
from samehand.verifier.calibration import CHANNELS, NOVELTY_FLAGS, Calibration, Doubles, Weighing
from samehand.verifier.model import DECISIVE
from samehand.verifier.pairs import PairFeatures
from samehand.verifier.result import Caution, Evidence

_DOUBTS = {
    "language": "{text} is not in the language that this model knows, or is mostly unknown words.",
    "symbols": "{text} has so many numbers and symbols that it looks like code or a table.",
    "verse": "{text} looks like verse, and this model was calibrated on prose.",
    "list": "{text} has too few function words for running prose: a list, an index or headings?",
    "unfamiliar": "{text} is unlike the kinds of writing that this model was calibrated on.",
    "registers": "The texts are different kinds of writing, and one author's style changes with the kind.",
}
_SIDES = ("the questioned text", "the known text")
_NOTICED = 0.9  # trust above this is not worth a caution
_FEW_WORDS = 300  # below this, hardly any pair reaches a verdict


def evidence(
    reading: TokenizedBatch, pair: PairFeatures, weighing: Weighing, calibration: Calibration
) -> tuple[Evidence, ...]:
    parts = dict(zip(CHANNELS, weighing.parts[0].tolist(), strict=True))
    second = reading.owners == 1
    shared = shared_spellings(reading.tokens, reading.rarities, second)
    topic = (
        "They count, by the labels this model was fitted to"
        if calibration.weighs_topic
        else "They show topic, and do not count"
    )
    runs, copied = reading.runs(reading.copied & ~second), reading.words(reading.copied)[0]
    found = {
        "style": (f"Wording and sentence shape {_alike(parts['style'])}.", []),
        "habits": (f"Function words, punctuation and word endings {_alike(parts['habits'])}.", []),
        "topic": (f"{len(shared):,} shared. {topic}:" if shared else "None shared.", shared[:8]),
        "copied": (
            f"{copied:,} words are in both texts, and were not read as style:" if runs else "None found.",
            runs[:3],
        ),
        "lengths": ("{:,} questioned and {:,} known words were compared.".format(*pair.words[0]), []),
    }
    return tuple(
        Evidence(name, parts[name], summary, tuple(shown)) for name, (summary, shown) in found.items()
    )


def cautions(pair: PairFeatures, weighing: Weighing) -> Iterator[Caution]:
    words, trust = pair.words[0], weighing.trust[0]
    too_short = trust[:, NOVELTY_FLAGS.index("short")].min() < _NOTICED
    if too_short and pair.copied[0] > 0.5:
        yield Caution(
            "copied", "The texts are the same, or one is copied from the other: too little else is left."
        )
    elif too_short or (words.min() < _FEW_WORDS and abs(weighing.log10_lr[0]) < DECISIVE):
        side = _SIDES[words.argmin()].capitalize()
        yield Caution(
            "short", f"{side} has only {words.min()} words to compare. A verdict takes several hundred."
        )
    # The doubts are in order of how much they explain: French is also unfamiliar, and needs saying once.
    explained = words < 1
    for cause, message in _DOUBTS.items():
        doubted = (trust[:, NOVELTY_FLAGS.index(cause)] < _NOTICED) & ~explained
        if doubted.all() or (doubted.any() and cause != "registers"):
            text = "each text" if doubted.all() else _SIDES[doubted.argmax()]
            yield Caution(cause, message.format(text=text.capitalize()))
            explained |= doubted & (trust[:, NOVELTY_FLAGS.index(cause)] < 0.5)
    if trust.min() < _NOTICED:
        return
    if abs(weighing.log10_lr[0]) < DECISIVE <= weighing.raw_llr[0] and not weighing.bounded[0]:
        yield Caution(
            "close", "The texts are alike, but two writers of one school or newsroom can be as alike."
        )
    if weighing.bounded[0]:
        yield Caution("bounded", "The ratio is held to the most that this model's validation can support.")


def doubts_of_one(trust: Doubles, words: int) -> list[str]:
    """The weightiest of the `NOVELTY_FLAGS` about a text by itself, if it has any."""
    if trust.min() >= _NOTICED:
        return []
    cause = NOVELTY_FLAGS[trust.argmin()]
    return [
        f"It is too short to compare well (words: {words})."
        if cause == "short"
        else _DOUBTS[cause].format(text="It")
    ]


def _alike(log10_lr: float) -> str:
    if abs(log10_lr) < 0.05:
        return "say little either way"
    return (
        "are closer than strangers' usually are"
        if log10_lr > 0
        else "differ more than one author's usually do"
    )
