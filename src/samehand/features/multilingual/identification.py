"""Which language a text is in. Only texts that the English lexicon doubts come here."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.text import Tokens

ENGLISH = "en"
# Jargon and code are taken for Nigerian Pidgin or "no language": the English novelty flags cover them.
_AS_ENGLISH = ("pcm", "zxx")
_SLICES, _SLICE = 4, 16  # the sample of a text, in tokens
_MOST_TEXTS = 12  # of a side, whose language is checked
_PLAUSIBLE = 0.05  # of the likeliest language's probability: Spanish and Galician are close in a short text
_SPELT = """
    af:Afrikaans ar:Arabic bg:Bulgarian bn:Bengali bs:Bosnian ca:Catalan cs:Czech cy:Welsh da:Danish de:German
    el:Greek en:English es:Spanish et:Estonian fa:Persian fi:Finnish fr:French gl:Galician grc:Greek he:Hebrew
    hi:Hindi hr:Croatian hu:Hungarian id:Indonesian is:Icelandic it:Italian ja:Japanese ko:Korean la:Latin
    lt:Lithuanian lv:Latvian mk:Macedonian ms:Malay nl:Dutch nn:Nynorsk no:Norwegian pl:Polish pt:Portuguese
    ro:Romanian ru:Russian sk:Slovak sl:Slovene sr:Serbian sv:Swedish ta:Tamil th:Thai tl:Tagalog tr:Turkish
    uk:Ukrainian ur:Urdu vi:Vietnamese zh:Chinese
"""
_NAMES = dict(entry.split(":") for entry in _SPELT.split())


def language_name(code: str) -> str:
    return _NAMES.get(code, f'the language with code "{code}"')


def chances(tokens: Tokens, texts: Sequence[int]) -> NDArray[np.float64]:
    """One row for each of these texts, one column a language."""
    rows = [dict(_identifier().rank(_sample(tokens, text))) for text in texts]
    for row in rows:
        row[ENGLISH] += sum(row.pop(code) for code in _AS_ENGLISH)
    return np.array([[row[code] for code in _codes()] for row in rows]).reshape(-1, len(_codes()))


def identify(found: NDArray[np.float64], expected: str | None = None) -> list[str]:
    """Each row's language. Those that could be in the `expected` one, or that of most, are taken to be."""
    common = _codes().index(expected) if expected else found.sum(0).argmax()
    agrees = found[:, common] >= _PLAUSIBLE * found.max(1)
    return [_codes()[column] for column in np.where(agrees, common, found.argmax(1))]


def pair_languages(
    tokens: Tokens, sides: NDArray[np.intp], pairs: NDArray[np.intp]
) -> tuple[NDArray[np.str_], NDArray[np.float64]]:
    """For some pairs, each side's language and the chance that it is another. `sides` gives each token's.

    If any known text is in a second language, that is the known side's.
    """
    languages, uncertainty = np.full((len(pairs), 2), ENGLISH, "U3"), np.zeros((len(pairs), 2))
    texts = np.flatnonzero(np.diff(tokens.bounds))
    firsts = np.searchsorted(sides[tokens.bounds[texts]], 2 * pairs[:, None] + np.arange(3))
    for row, (start, middle, stop) in enumerate(firsts):
        if start < middle < stop:
            questioned = texts[start:middle][:_MOST_TEXTS].tolist()
            found = chances(tokens, questioned + texts[middle:stop][:_MOST_TEXTS].tolist())
            first, *others = identify(found)
            languages[row] = first, next((other for other in others if other != first), first)
            uncertainty[row] = [side.mean() for side in np.split(1 - found.max(1), [len(questioned)])]
    return languages, uncertainty


def _sample(tokens: Tokens, text: int) -> str:
    """Tokens and not the text itself, so that spacing leaves no trace."""
    first, stop = tokens.bounds[text : text + 2].tolist()
    starts = [first + max(stop - first - _SLICE, 0) * part // (_SLICES - 1) for part in range(_SLICES)]
    places = sorted({place for start in starts for place in range(start, min(start + _SLICE, stop))})
    spans = zip(tokens.starts[places].tolist(), tokens.ends[places].tolist(), strict=True)
    words = [tokens.text[start:end][:40] for start, end in spans]
    return ("" if sum(map(len, words)) < 1.5 * len(words) else " ").join(words).replace(" '", "'")


@cache
def _codes() -> list[str]:
    return [code for code in _identifier().labels if code not in _AS_ENGLISH]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
