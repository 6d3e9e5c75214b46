"""Read Early Modern English, such as `haue` and `selfe`, in today's spelling: the old one is a printer's."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from samehand.features.lexicon import Lexicon
from samehand.features.lookup import HashTable
from samehand.text import Shape, Tokens, tokenise

# Common then. Some are words of today or of other languages, so a text must have several.
_SIGNS = """haue hauing giue giuen loue liue leaue euer euery neuer ouer euen vp vpon vnto vnder vse selfe
onely againe owne downe beene shee wee mee hee bee doe goe soe noe speake thinke looke keepe feare heare"""
_LEAST_SHARE, _LEAST_SIGNS = 0.008, 4  # of a text's tokens, and different ones
_COMMON = 2000  # words that are read as they stand, such as `thee`, which is not `the`
_LETTERS = str.maketrans("vjy", "uii")


def modernised(tokens: Tokens, lexicon: Lexicon) -> tuple[Tokens, NDArray[np.bool_]]:
    """The tokens, with today's words standing for those of texts in old spelling; and which those are."""
    places, signs = _signs().find(tokens.hashes)
    owners = tokens.owners[places]
    kinds = np.bincount(np.unique(np.column_stack([owners, signs]), axis=0)[:, 0], minlength=len(tokens))
    is_old = (kinds >= _LEAST_SIGNS) & (
        np.bincount(owners, minlength=len(tokens)) >= _LEAST_SHARE * np.diff(tokens.bounds)
    )
    if not is_old.any():
        return tokens, is_old
    places = np.flatnonzero(is_old[tokens.owners] & tokens.is_word & (tokens.shapes != Shape.NUMBER))
    _, firsts, forms = np.unique(tokens.hashes[places], return_index=True, return_inverse=True)
    words = [tokens.folded_text[tokens.starts[at] : tokens.ends[at]] for at in places[firsts]]
    common, by_key = _todays_words(lexicon.spellings.tobytes())
    modern = tokenise(
        [
            word if word in common else next((by_key[key] for key in _keys(word) if key in by_key), word)
            for word in words
        ]
    )
    hashes, endings = tokens.hashes.copy(), tokens.endings.copy()
    hashes[places], endings[places] = (
        column[modern.bounds[:-1]][forms] for column in (modern.hashes, modern.endings)
    )
    return replace(tokens, hashes=hashes, endings=endings), is_old


def _keys(word: str) -> tuple[str, str]:
    """What the spellings of one word have in common: strictly, which parts `vs` from `vse`, and loosely."""
    letters = word.replace("vv", "w").translate(_LETTERS)
    return letters, "~" + re.sub(r"(?<=..)e(?=s?$)", "", re.sub(r"(.)\1", r"\1", letters)).replace("ck", "c")


@cache
def _signs() -> HashTable:
    return HashTable(np.sort(tokenise([_SIGNS]).hashes))


@cache
def _todays_words(spellings: bytes) -> tuple[set[str], dict[str, str]]:
    """The commonest words of a lexicon, and the commonest word for each key."""
    words = [word for word in spellings.decode().split("\n") if word.isalpha() and word.islower()]
    signs = set(_SIGNS.split())
    words = [word for word in words if word not in signs]
    return set(words[:_COMMON]), {key: word for word in reversed(words) for key in _keys(word)}
