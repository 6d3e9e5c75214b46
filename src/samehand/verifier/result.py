"""The answer to one comparison, as data and in plain words."""

from __future__ import annotations

import textwrap
from dataclasses import asdict, dataclass
from typing import Any, Literal

from samehand.files import printable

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
_CHANNEL_NAMES = {
    "style": "Style encoder",
    "habits": "Small habits",
    "topic": "Names, rare words",
    "copied": "Copied runs",
    "lengths": "Lengths",
}
_WIDTH = 100


@dataclass(frozen=True)
class Evidence:
    """What one channel found. The channels' `log10_lr` add up to the comparison's."""

    channel: str
    log10_lr: float
    summary: str
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Caution:
    """A reason why the ratio is nearer 1 than the channels alone would put it."""

    cause: str
    message: str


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

    @property
    def likelihood_ratio(self) -> float:
        return 10**self.log10_lr

    @property
    def leaning(self) -> str:
        """`same`, `different`, or `neither` for a ratio that rounds to 1."""
        return "neither" if abs(self.log10_lr) < 0.02 else "same" if self.log10_lr > 0 else "different"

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
        opening = "Same author" if self.verdict == "same" else "Different authors"
        return f"{opening}. The evidence gives {self.strength} support for {side}; it is not proof."

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        derived = "likelihood_ratio", "leaning", "strength", "conclusion"
        return asdict(self) | {name: getattr(self, name) for name in derived}

    def __str__(self) -> str:
        lines = [
            self.conclusion,
            "",
            _row("Likelihood ratio", self._ratio_in_words()),
            _row(
                "Probability",
                f"{_percent(self.probability)} for one author, from a prior of {self.prior * 100:g}%",
            ),
            "",
            "Evidence, in log10 (above 0 favours one author)",
        ]
        for found in self.evidence:
            shown = ", ".join(f'"{textwrap.shorten(text, 70, placeholder="...")}"' for text in found.examples)
            head = f"  {_CHANNEL_NAMES[found.channel]:<18}{round(found.log10_lr, 2) + 0:+.2f}"
            lines.append(_row(head, f"{found.summary} {shown}", 27))
        if self.cautions:
            lines += ["", "Cautions", *(_row("  -", caution.message, 4) for caution in self.cautions)]
        if self.left_out:
            lines += ["", "Left out"]
            lines += [
                _row("  -", f"{part.text}: {part.kind}" + f" ({part.words:,} words)" * bool(part.words), 4)
                for part in self.left_out
            ]
        return printable("\n".join(lines))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _ratio_in_words(self) -> str:
        if self.leaning == "neither":
            return "1: such texts are as likely from one author as from two"
        # Rounded down, so that 9.97 never reads as a decisive 10.
        times = int(10 * 10 ** abs(self.log10_lr)) / 10
        shown = f"{times:.1f}" if times < 10 else f"{int(times):,}"
        ratio, sides = (
            (shown, "one author as from two")
            if self.log10_lr > 0
            else (f"1/{shown}", "two authors as from one")
        )
        return f"{ratio} (log10 {self.log10_lr:+.2f}): such texts are {shown} times as likely from {sides}"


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
