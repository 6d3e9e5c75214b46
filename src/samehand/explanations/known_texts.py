"""Do the known texts look like one author's?"""

from collections.abc import Sequence

import numpy as np

from samehand.text import normalise
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.model import Model

_SAMPLE = 8_000  # characters of each text
_OTHERS = 4  # that each is compared with
_LEAST = 400  # characters; a shorter text cannot stand out


def odd_texts(texts: Sequence[str], model: Model, ignore: Sequence[str] = ()) -> list[int]:
    """The text that least fits the others, if it stands out; or both of two that are unlike.

    Standing out is leaning towards another author, at a tenth or less of the usual text's ratio.
    """
    samples = {at: _middle(normalise(text)) for at, text in enumerate(texts) if len(text) >= _LEAST}
    order = sorted(samples, key=samples.__getitem__)
    if len(order) < 2:
        return []
    ring = [samples[at] for at in order] * 2
    others = min(_OTHERS, len(order) - 1)
    pairs = [([ring[at]], ring[at + 1 : at + 1 + others]) for at in range(len(order) if others > 1 else 1)]
    ratios = model.style_only.log10_lr(pairs, ignore)
    if len(order) == 2:
        return sorted(order) if ratios[0] <= -DECISIVE else []
    worst = int(ratios.argmin())
    usual = np.median(np.delete(ratios, worst))
    return [order[worst]] if ratios[worst] <= min(max(usual - DECISIVE, -DECISIVE), -DECISIVE / 2) else []


def _middle(text: str) -> str:
    start = max(len(text) - _SAMPLE, 0) // 2
    return text[start : start + _SAMPLE]
