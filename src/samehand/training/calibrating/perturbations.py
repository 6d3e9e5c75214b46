"""What editions and tools do to a text. Fitting sees these kinds; the benchmark adds others."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from samehand.verifier.trials import Trial

Perturbation = Callable[[str, np.random.Generator], str]

_SENTENCE_END = re.compile(r"(?<=[a-z])\.(?=\s|$)")
_EXPANDED = {"can't": "cannot", "won't": "will not", "n't": " not", "'re": " are", "'ll": " will"}
_EXPANDED |= {"'ve": " have", "'m": " am", "t's": "t is"}


def sometimes(pattern: str | re.Pattern[str], share: float, change: Callable[[str], str]) -> Perturbation:
    """Change about this share of a pattern's matches."""

    def perturb(text: str, rng: np.random.Generator) -> str:
        return re.sub(pattern, lambda found: change(found[0]) if rng.random() < share else found[0], text)

    return perturb


def _expanded(text: str, _: np.random.Generator) -> str:
    return re.sub(rf"(?:{'|'.join(_EXPANDED)})\b", lambda found: _EXPANDED[found[0]], text.replace("’", "'"))


def _stray_tokens(text: str, rng: np.random.Generator) -> str:
    """One short string of marks, figures and a word, all through the text."""
    stray = " ".join(rng.choice([*",.;:-/|#~7", "ref", "Note", "NB"], rng.integers(1, 4)))
    return sometimes(" ", rng.uniform(0.01, 0.04), lambda _: f" {stray} ")(text, rng)


PERTURBATIONS: dict[str, Perturbation] = {
    "lower case": lambda text, _: text.lower(),
    "no punctuation": lambda text, _: re.sub(r"[^\w\s]+", " ", re.sub("['’]", "", text)),
    "single quotes": lambda text, _: re.sub('["“”]', "'", text),
    "citations": sometimes(_SENTENCE_END, 0.4, lambda _: " (ibid., 12)."),
    "contractions expanded": _expanded,
    "typing errors": sometimes(r"[a-z]{3,}", 0.04, lambda word: word[0] + word[2] + word[1] + word[3:]),
    "stray tokens": _stray_tokens,
}


def perturbed(
    trials: Iterable[Trial], change: Perturbation, rng: np.random.Generator, *, both: bool
) -> Iterator[Trial]:
    """The trials with both sides changed, or with either one."""
    changed = cache(lambda text: change(text, rng))
    for trial in trials:
        side = rng.integers(2)
        questioned, known = (
            list(map(changed, texts)) if both or at == side else texts for at, texts in enumerate(trial.pair)
        )
        yield replace(trial, pair=(questioned, known))
