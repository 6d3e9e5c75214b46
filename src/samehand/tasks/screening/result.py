"""The answer to a screening, as data and in words that suit a conversation."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from samehand.comparison.result import Verdict
from samehand.metrics import Interval, proportion
from samehand.tasks.printing import Printed, counted

MACHINE = "the machine's answers"
ADVICE = (
    "A flag is a reason to talk with the writer, and shows no misconduct. A new subject or kind of task, "
    "help with editing, haste, or plain progress can each change someone's style."
)
_FINDINGS = {
    "different": "unlike their earlier work",
    "inconclusive": "cannot tell",
    "same": "like their earlier work",
}
_SHOWN = 10  # copied passages in a terminal


@dataclass(frozen=True)
class Screened:
    """One new text against its claimed author's earlier ones."""

    document: str
    author: str
    verdict: Verdict
    log10_lr: float  # 0 if there is no earlier text
    words: int
    earlier_texts: int
    earlier_words: int
    fits_better: str | None = None  # another of the authors, or `MACHINE`
    fits_better_log10_lr: float | None = None
    cautions: tuple[str, ...] = ()

    @property
    def finding(self) -> str:
        return _FINDINGS[self.verdict] if self.earlier_texts else "no earlier work to compare"


@dataclass(frozen=True)
class SharedPassages:
    """What a new text has word for word in common with another author's."""

    document: str
    author: str
    other_document: str
    other_author: str
    other_is_new: bool
    words: int
    passages: tuple[str, ...]  # longest first


@dataclass(frozen=True)
class Rate:
    """How many of some trials ended one way."""

    count: int
    trials: int

    @property
    def share(self) -> float | None:
        return self.count / self.trials if self.trials else None

    @property
    def interval(self) -> Interval:
        return proportion(np.arange(self.trials) < self.count)

    def __str__(self) -> str:
        span = f"95% interval {self.interval.low:.0%} to {self.interval.high:.0%}"
        return f"{self.count:,} of {self.trials:,} ({self.count / self.trials:.0%}; {span})"


@dataclass(frozen=True)
class Screening(Printed):
    """One `Screened` for each new text, worst fit first."""

    texts: tuple[Screened, ...]
    shared: tuple[SharedPassages, ...]
    false_flags: Rate  # earlier texts that are flagged against their own author's other ones
    misses: Rate  # new texts that are not flagged when handed in under another author's name
    population: str
    cautions: tuple[str, ...]
    path: str
    model: str

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, at: int) -> Screened:
        return self.texts[at]

    def __iter__(self) -> Iterator[Screened]:
        return iter(self.texts)

    @property
    def flagged(self) -> list[Screened]:
        return [text for text in self.texts if text.verdict == "different"]

    @property
    def expected_false_flags(self) -> float | None:
        """How many of these texts would be flagged by chance, if all were their authors' own."""
        share = self.false_flags.share
        return None if share is None else share * sum(text.earlier_texts > 0 for text in self.texts)

    @property
    def headline(self) -> str:
        count = len(self.flagged)
        return (
            f"{count:,} of {counted(len(self), 'new text')} {'reads' if count == 1 else 'read'} unlike the "
            "writer's earlier work."
        )

    def reliability(self) -> Iterator[str]:
        """How far to trust the flags, as measured on these writers."""
        if self.expected_false_flags is None:
            yield (
                "How often honest work is flagged could not be measured here: that takes two earlier texts "
                "from some of the writers."
            )
        else:
            most = self.false_flags.interval.high * sum(text.earlier_texts > 0 for text in self.texts)
            yield (
                f"If everyone wrote their own, expect about {self.expected_false_flags:.1f} flags by chance, "
                f"and perhaps as many as {most:.1f}. Of earlier texts set against their own writer's other "
                f"work, {self.false_flags} were flagged."
            )
        if self.misses.trials:
            yield (
                "A text without a flag is not cleared. Of new texts put under another writer's name, "
                f"{self.misses} were missed."
            )

    def table(self) -> dict[str, list[Any]]:
        """The columns of `screen -o`."""
        partners: dict[str, list[str]] = {text.document: [] for text in self.texts}
        for found in self.shared:
            partners[found.document].append(f"{found.other_document} ({found.words} words)")
            if found.other_is_new:
                partners[found.other_document].append(f"{found.document} ({found.words} words)")
        rows = [
            {
                "document": text.document,
                "author": text.author,
                "verdict": text.verdict,
                "log10_lr": round(text.log10_lr, 6) + 0,
                "finding": text.finding,
                "words": text.words,
                "earlier_texts": text.earlier_texts,
                "fits_better": text.fits_better or "",
                "shares_passages_with": "; ".join(partners[text.document]),
                "cautions": " ".join(text.cautions),
            }
            for text in self.texts
        ]
        return {column: [row[column] for row in rows] for column in rows[0]}

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = asdict(self) | {"expected_false_flags": self.expected_false_flags}
        for row, text in zip(plain["texts"], self.texts, strict=True):
            row["finding"] = text.finding
        return plain

    def lines(self) -> Iterator[str]:
        yield from (self.headline, *self.reliability(), "")
        for text in self.texts:
            ratio = f" (log10 {text.log10_lr:+.2f})" * bool(text.earlier_texts)
            yield f"{text.document}, {text.author}: {text.finding}{ratio}"
            if text.fits_better:
                yield f"  It reads more like {text.fits_better} (log10 {text.fits_better_log10_lr:+.2f})."
            yield from (f"  Caution: {caution}" for caution in text.cautions)
        if self.shared:
            yield from ("", "Shared word for word")
        for found in self.shared[:_SHOWN]:
            start = " ".join(found.passages[0].split()[:12])
            yield f'  {found.document} and {found.other_document}: {found.words:,} words, as in "{start}..."'
        if len(self.shared) > _SHOWN:
            yield f"  The page and the table list {len(self.shared) - _SHOWN:,} more pairs."
        yield from ("", ADVICE, f"Other writers: {self.population}.")
        yield from (f"Caution: {caution}" for caution in self.cautions)
