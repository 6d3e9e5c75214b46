"""A system's wrong answers, sorted by rule into their likely causes."""

from dataclasses import dataclass

from scipy.stats import percentileofscore

from samehand.analysis.evaluation import HeldOutScores
from samehand.analysis.report.leaks import Leaks
from samehand.analysis.report.sample import PairExample, ReportData
from samehand.analysis.report.similarity import Similarity
from samehand.array_types import Array

SHORT_WORDS, LEAST_LETTERS, CONFIDENT, UNUSUAL = 25, 0.85, 2.0, 70
# Tried in this order. Each has its rule for a false "same", and for a false "different".
CAUSES = {
    "label noise": (
        "The passages overlap word for word, a duplicate has the other label, or the ratio is over 100.",
        "A duplicate has the other label, or the ratio is under 1/100.",
    ),
    "text quality": (f"A passage has under {SHORT_WORDS} words, or under {LEAST_LETTERS:.0%} letters.",) * 2,
    "topic similarity": (
        f"Closer in subject than {UNUSUAL}% of strangers' pairs.",
        f"Further apart in subject than {UNUSUAL}% of one author's pairs.",
    ),
    "style similarity": (
        f"Closer in the style measures than {UNUSUAL}% of strangers' pairs.",
        f"Further apart in the style measures than {UNUSUAL}% of one author's pairs.",
    ),
    "no clear cause": ("None of the other rules fits.",) * 2,
}
_MOST_EXAMPLES = 150  # in a group


@dataclass(frozen=True)
class ErrorGroup:
    label: int  # the truth
    cause: str
    rule: str
    ids: list[str]
    examples: list[PairExample]  # the most confident first


def group_errors(
    sample: ReportData, answers: HeldOutScores, signal: Similarity, leaks: Leaks
) -> list[ErrorGroup]:
    """The answers must be one for each pair, in order."""
    labels, ratios = answers.labels, answers.log10_lr
    topic, style = signal.semantic.cosine.values, signal.style.distance.values
    noisy = {*leaks.conflicts.rows, *(row for row in leaks.overlapping.rows if not labels[row])}

    def overlap_percentile(similarity: Array, row: int) -> float:
        """The percentage of its class that looks less like the other class than this pair does."""
        below = float(percentileofscore(similarity[labels == labels[row]], similarity[row], "mean"))
        return 100 - below if labels[row] else below

    def cause(row: int) -> str:
        if row in noisy or ratios[row] * (1 - 2 * labels[row]) > CONFIDENT:
            return "label noise"
        if any(map(_is_poor, sample.pairs[row])):
            return "text quality"
        by_topic, by_style = overlap_percentile(topic, row), overlap_percentile(-style, row)
        if max(by_topic, by_style) < UNUSUAL:
            return "no clear cause"
        return "topic similarity" if by_topic >= by_style else "style similarity"

    def example(row: int) -> PairExample:
        numbers = {
            "probability": answers.probabilities[row],
            "cosine": topic[row],
            "style distance": style[row],
        }
        return sample.example(row, numbers)

    wrong = sorted(
        (labels != answers.decisions).nonzero()[0].tolist(),
        key=lambda row: ratios[row] * (2 * labels[row] - 1),
    )
    causes = {row: cause(row) for row in wrong}
    return [
        ErrorGroup(
            label,
            name,
            rules[label],
            [sample.ids[row] for row in rows],
            list(map(example, rows[:_MOST_EXAMPLES])),
        )
        for label in (0, 1)
        for name, rules in CAUSES.items()
        if (rows := [row for row in wrong if labels[row] == label and causes[row] == name])
    ]


def _is_poor(text: str) -> bool:
    words = text.split()
    return len(words) < SHORT_WORDS or sum(map(str.isalpha, text)) < LEAST_LETTERS * sum(map(len, words))
