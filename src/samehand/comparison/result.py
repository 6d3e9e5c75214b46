"""The answer to one comparison, as data and in plain words."""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from samehand.comparison.notebook import notebook_html
from samehand.explanations.explanation import Case, Explanation
from samehand.explanations.findings import Caution, Evidence
from samehand.features.multilingual.identification import ENGLISH, language_name
from samehand.files import printable
from samehand.verifier.population.fitted import PopulationSummary

Verdict = Literal["same", "different", "inconclusive"]

# The verbal scale of the ENFSI Guideline for Evaluative Reporting (2015): each term's lowest ratio.
SCALE = {
    1e6: "extremely strong",
    1e4: "very strong",
    1e3: "strong",
    100: "moderately strong",
    10: "moderate",
    2: "weak",
}
DERIVED = {"likelihood_ratio": float, "leaning": str, "strength": str, "conclusion": str, "population": str}
_NO_CASE = Case((), (), (), None)
_LEVEL = 0.0414  # the log10 of 1.1, below which a ratio rounds down to 1
_WIDTH = 100
_LONG = 50_000  # words, past which explaining takes longer than printing should
_BRIEF = 2  # habits of each kind in a terminal


@dataclass(frozen=True)
class Omission:
    """Part of a text that was not compared."""

    text: str
    kind: str
    words: int


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    probability: float  # of one author, given `prior`
    log10_lr: float  # above 0 favours one author
    evidence: tuple[Evidence, ...]
    prior: float
    questioned_words: int
    known_words: int
    cautions: tuple[Caution, ...]
    left_out: tuple[Omission, ...]
    model: str
    case: Case = field(repr=False, compare=False)
    language: str = "en"  # or the code of another, or two joined by "+"; `model` then names the path
    reference: PopulationSummary | None = None  # the user's other writers, if any were given
    reference_weight: float = 0.0  # from 0 to 1: how far they stood in for the model's own
    prior_given: bool = False  # by the user
    interval: tuple[float, float] | None = None  # 95%, of `log10_lr`, if a reference gave most of it

    @cached_property
    def explanation(self) -> Explanation:
        """The marked texts, their habits, and how often such a ratio misleads."""
        return self.case.explain()

    @property
    def likelihood_ratio(self) -> float:
        return 10**self.log10_lr

    @property
    def leaning(self) -> str:
        """`same`, `different`, or `neither` for a ratio that rounds to 1."""
        return "neither" if abs(self.log10_lr) < _LEVEL else "same" if self.log10_lr > 0 else "different"

    @property
    def strength(self) -> str:
        """The ratio's term on the forensic verbal scale, or `none`."""
        return next((term for lowest, term in SCALE.items() if 10 ** abs(self.log10_lr) >= lowest), "none")

    @property
    def conclusion(self) -> str:
        side = "one author" if self.log10_lr > 0 else "different authors"
        if self.leaning == "neither":
            return "Inconclusive. The evidence favours neither answer."
        if self.strength == "none":
            return f"Inconclusive. The evidence leans towards {side}, too slightly to count as support."
        if self.verdict == "inconclusive":
            return f"Inconclusive. The evidence leans towards {side}, but gives only {self.strength} support."
        support = f"The evidence gives {self.strength} support for {side}; it is not proof"
        if self.verdict == "same":
            return f"Same author. {support}, and imitation was not tested."
        return f"Different authors. {support}."

    @property
    def ratio(self) -> str:
        """The likelihood ratio as it is said, such as `16` or `1/4.2`."""
        return _said(self.log10_lr)

    @property
    def ratio_range(self) -> str:
        """The `interval` as it is said, or nothing."""
        return " to ".join(map(_said, self.interval or ()))

    @property
    def meaning(self) -> str:
        """What the ratio says: something of the texts, and not of the chance that either answer is true."""
        if self.leaning == "neither":
            return "such texts are as likely from one author as from two"
        sides = "one author as from two" if self.log10_lr > 0 else "two authors as from one"
        return f"such texts are {_times(self.log10_lr)} times as likely from {sides}"

    @property
    def population(self) -> str:
        """The other writers to whom the ratio is relative."""
        is_other = self.language != ENGLISH and "+" not in self.language
        general = (
            "the model's own mix of writers" + f", for texts in {language_name(self.language)}" * is_other
        )
        if not self.reference or self.reference_weight < 0.005:
            return general
        mixed = f" at a weight of {self.reference_weight:.0%}, and otherwise {general}"
        return f"{self.reference}" + mixed * (self.reference_weight < 0.995)

    @property
    def chance(self) -> str:
        return f"{_percent(self.probability)} for one author, from a prior of {self.prior * 100:g}%"

    def to_dict(self, *, explain: bool = False) -> dict[str, Any]:
        """What `compare --json` prints."""
        plain = asdict(replace(self, case=_NO_CASE)) | {name: getattr(self, name) for name in DERIVED}
        del plain["case"]
        return plain | ({"explanation": asdict(self.explanation)} if explain else {})

    def __str__(self) -> str:
        logarithm = f" (log10 {self.log10_lr:+.2f})" * (self.leaning != "neither")
        lines = [
            _row("", self.conclusion, 0),
            "",
            _row("Likelihood ratio", f"{self.ratio}{logarithm}: {self.meaning}"),
            *[_row("95% interval", self.ratio_range)] * bool(self.interval),
            _row("Probability", self.chance),
            _row("Other writers", self.population),
            "",
            "Evidence, in log10 (above 0 favours one author)",
        ]
        for found in self.evidence:
            shown = ", ".join(f'"{textwrap.shorten(text, 70, placeholder="...")}"' for text in found.examples)
            head = f"  {found.title:<18}{round(found.log10_lr, 2) + 0:+.2f}"
            lines.append(_row(head, f"{found.summary} {shown}", 27))
        if self.questioned_words + self.known_words > _LONG:
            lines += [
                "",
                "For the marks and habits of texts this long, use --html or the result's explanation.",
            ]
        elif why := list(_brief(self.explanation)):
            lines += ["", "Why", *why]
        if self.cautions:
            lines += ["", "Cautions", *(_row("  -", caution.message, 4) for caution in self.cautions)]
        if self.reference and self.reference.notes:
            lines += ["", "Reference", *(_row("  -", note, 4) for note in self.reference.notes)]
        if self.left_out:
            lines += ["", "Left out"]
            lines += [
                _row("  -", f"{part.text}: {part.kind}" + f" ({part.words:,} words)" * bool(part.words), 4)
                for part in self.left_out
            ]
        return printable("\n".join(lines))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return notebook_html(str(self), self.explanation.texts)


def _said(log10_lr: float) -> str:
    return "1" if abs(log10_lr) < _LEVEL else "1/" * (log10_lr < 0) + _times(log10_lr)


def _times(log10_lr: float) -> str:
    # Rounded down, so that 9.97 never reads as a decisive 10.
    times = int(10 * 10 ** abs(log10_lr)) / 10
    return f"{times:.1f}" if times < 10 else f"{int(times):,}"


def _brief(explanation: Explanation) -> Iterator[str]:
    for head, marked in (
        ("  For one author", explanation.strongest("same")),
        ("  For two", explanation.strongest("different")),
    ):
        if phrases := list(dict.fromkeys(_clipped(words) for words, _ in marked))[:4]:
            yield _row(head, "  ".join(f"[{words}]" for words in phrases))
    for kind, head in ("shared", "  Both"), ("differs", "  They differ"):
        for at, habit in enumerate([habit for habit in explanation.habits if habit.kind == kind][:_BRIEF]):
            # Straight quote marks, which every console has.
            yield _row("" if at else head, str(habit).replace("“", '"').replace("”", '"'))
    if explanation.standing:
        yield _row("  Errors", explanation.standing.summary)


def _clipped(words: str) -> str:
    line = " ".join(words.split())
    return line if len(line) <= 36 else f"{line[:33]}..."


def _percent(probability: float) -> str:
    return (
        f"{probability:.0%}"
        if 0.01 <= probability <= 0.99
        else "over 99%"
        if probability > 0.5
        else "under 1%"
    )


def _row(head: str, text: str, indent: int = 18) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=head.ljust(indent), subsequent_indent=" " * indent)
