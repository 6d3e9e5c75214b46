"""The answer to an attribution, as data and in plain words."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

from samehand.tasks.printing import Printed, counted, percent
from samehand.tasks.zeta import Zeta

AttributionVerdict = Literal["named", "none", "inconclusive"]

NOBODY, CANNOT_TELL = "none of these", "cannot tell"
_IN_FULL = 20  # texts; of more, each gets one line


@dataclass(frozen=True)
class DecidingHabit:
    """A small word or a mark, and its uses in 1,000 words."""

    habit: str
    questioned: float
    leader: float
    runner_up: float


@dataclass(frozen=True)
class Answer(Printed):
    """Who wrote one questioned text."""

    document: str
    author: str | None  # None unless the verdict is "named"
    probability: float  # of that author; with none, of "none of these"
    ranking: tuple[tuple[str, float], ...]  # every candidate, likeliest first
    nobody: float  # the probability of "none of these"; with the ranking's, it sums to 1
    words: int
    habits: tuple[DecidingHabit, ...]  # for the first of the ranking against the second
    topic_words: tuple[str, ...]  # the names and rare words that decided, if style did not
    cautions: tuple[str, ...]
    verdict: AttributionVerdict
    likeliest: str | None  # the first of the ranking; None in a tie
    log10_lr: float | None  # for that first one against a stranger; None in a closed attribution

    @property
    def headline(self) -> str:
        if self.verdict == "inconclusive":
            leader = f" (likeliest: {self.likeliest}, {percent(self.ranking[0][1])})"
            return CANNOT_TELL + leader * bool(self.likeliest)
        return f"{self.author or NOBODY} ({percent(self.probability)})"

    def lines(self) -> Iterator[str]:
        yield f"{self.document}: {self.headline}"
        chances = [*self.ranking[:5], *[(NOBODY, self.nobody)] * (self.log10_lr is not None)]
        yield "  Ranking: " + ", ".join(f"{name} {percent(chance)}" for name, chance in chances)
        if self.habits and self.author:
            rates = (f"[{h.habit}] {h.questioned:g} / {h.leader:g} / {h.runner_up:g}" for h in self.habits)
            names = " / ".join(name for name, _ in self.ranking[:2])
            yield f"  Habits, per 1,000 words (this text / {names}): " + ";  ".join(rates)
        yield from (f"  Caution: {caution}" for caution in self.cautions)


@dataclass(frozen=True)
class Check:
    """How often the likeliest candidate is the right one for a known text, when its document is left out."""

    right: int
    tested: int
    by_author: dict[str, tuple[int, int]]  # right, and tested

    @property
    def accuracy(self) -> float | None:
        return self.right / self.tested if self.tested else None

    def __str__(self) -> str:
        if not self.tested:
            return (
                "It could not be checked on the known texts: that takes two candidates, and more documents."
            )
        return (
            f"On the known texts, leaving out whole documents, it ranks the true author first for "
            f"{self.right:,} of {self.tested:,} ({self.right / self.tested:.0%})."
        )


@dataclass(frozen=True)
class Attribution(Printed):
    """One `Answer` for each questioned text, in their order."""

    answers: tuple[Answer, ...]
    candidates: tuple[str, ...]
    closed: bool
    check: Check
    zeta: Zeta | None  # between two candidates
    cautions: tuple[str, ...]
    method: str
    path: str
    model: str
    population: str = ""  # the other writers against whom a name was weighed

    def __len__(self) -> int:
        return len(self.answers)

    def __getitem__(self, at: int) -> Answer:
        return self.answers[at]

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.answers)

    @property
    def authors(self) -> list[str | None]:
        return [answer.author for answer in self.answers]

    @property
    def assumption(self) -> str:
        if self.closed:
            return (
                "It is assumed that one of the candidates wrote each text, and that all were equally likely."
            )
        return 'Beforehand, "none of these" was taken to be as likely as all the candidates together.'

    def table(self) -> dict[str, list[Any]]:
        """The columns of `attribute -o`."""
        return {
            "document": [answer.document for answer in self.answers],
            "author": [answer.author or "" for answer in self.answers],
            "probability": [round(answer.probability, 6) for answer in self.answers],
            "verdict": [answer.verdict for answer in self.answers],
            "likeliest": [answer.likeliest or "" for answer in self.answers],
            "likeliest_probability": [round(answer.ranking[0][1], 6) for answer in self.answers],
            "cautions": [" ".join(answer.cautions) for answer in self.answers],
        }

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def lines(self) -> Iterator[str]:
        for answer in self.answers:
            if len(self) <= _IN_FULL:
                yield from (*answer.lines(), "")
            else:
                note = " - names and rare words decided" * bool(answer.topic_words)
                yield f"{answer.document}: {answer.headline}{note}"
        yield from [""] * (len(self) > _IN_FULL)
        yield from self.summary()

    def summary(self) -> Iterator[str]:
        yield f"{counted(len(self.candidates), 'candidate')}. Method: {self.method}. Path: {self.path}."
        yield from (self.assumption, str(self.check))
        yield from [f"Other writers: {self.population}."] * bool(self.population)
        if self.zeta:
            sides = zip(self.zeta.authors, (self.zeta.preferred, self.zeta.avoided), strict=True)
            for name, markers in sides:
                words = ", ".join(marker.word for marker in markers[:12])
                yield f"{name} prefers, and the other avoids (Zeta): {words}"
        yield from (f"Caution: {caution}" for caution in self.cautions)
