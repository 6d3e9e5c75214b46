"""Say of a comparison that it took the language-independent path, and why."""

from dataclasses import replace

from samehand.features.batch import TokenizedBatch
from samehand.features.languages import language_name
from samehand.verifier import findings, languages
from samehand.verifier.calibration import NOVELTY_FLAGS, Weighing
from samehand.verifier.model import Model
from samehand.verifier.pairs import PairFeatures
from samehand.verifier.result import Caution, Comparison, Evidence

PATH = "language-independent"

_ADAPT = '"samehand train" on a collection of such texts adapts the model to them.'
_DOUBTS = {
    "language": "The language is not clear: these may not be words of any one language.",
    "list": "So few words recur that this may be a list, or not a language at all.",
    "unfamiliar": f"This path was calibrated on scripts that have spaces between words. {_ADAPT}",
}


def in_other_language(
    result: Comparison, reading: TokenizedBatch, pair: PairFeatures, weighing: Weighing, model: Model
) -> Comparison:
    """`result` has the right ratio already, and the English path's words for it."""
    assert pair.foreign is not None
    first, second = pair.foreign["languages"][0].tolist()
    if first != second:
        cause = f"The texts are in different languages, {language_name(first)} and {language_name(second)}."
        cautions = [Caution("language", f"{cause} Style cannot be compared across languages.")]
    else:
        cautions = [replace(old, message=_DOUBTS.get(old.cause, old.message)) for old in result.cautions]
        if weighing.trust[0, :, NOVELTY_FLAGS.index("language")].min() > 0:
            note = f"The texts are in {language_name(first)}, so the {PATH} path was used."
            cautions.insert(0, Caution("path", f"{note} It says less than the English one."))
    pair = languages.as_foreign(pair)
    evidence = findings.evidence(reading, pair, weighing, model.languages or languages.shipped_calibration())
    return replace(
        result,
        evidence=tuple(_reworded(found, reading) for found in evidence),
        questioned_words=int(pair.words[0, 0]),
        known_words=int(pair.words[0, 1]),
        cautions=tuple(cautions),
        model=f"{result.model}, {PATH} path",
        language=first if first == second else f"{first}+{second}",
    )


def _reworded(found: Evidence, reading: TokenizedBatch) -> Evidence:
    if found.channel == "style":
        return replace(found, channel="shape", summary=found.summary.replace("Wording", "Punctuation"))
    if found.channel == "habits":
        words = "Function words, punctuation and word endings", "Small words and runs of letters"
        return replace(found, summary=found.summary.replace(*words))
    if found.channel == "topic":
        # An English word list finds every word of another language rare, so only names are shown.
        names = shared_names(reading)
        rule = found.summary.partition(". ")[2]
        summary = f"{len(names):,} capitalised words shared. {rule}" if names else "No names shared."
        return replace(found, summary=summary, examples=tuple(names[:8]))
    return found


def shared_names(reading: TokenizedBatch) -> list[str]:
    tokens = reading.tokens
    sides: tuple[set[str], set[str]] = set(), set()
    for place in range(1, len(reading.owners)):
        if tokens.is_word[place] and tokens.is_word[place - 1] and not reading.copied[place]:
            sides[reading.owners[place]].add(tokens.spelling(place))
    words = sides[0] | sides[1]
    names = [word for word in sides[0] & sides[1] if word[0].isupper() and word.lower() not in words]
    return sorted(names, key=lambda name: (-len(name), name))
