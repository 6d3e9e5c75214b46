"""Words, marks and sentences as strings, for the recipes that count them."""

import re

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from samehand.text import normalise, tokenise

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]{1,2}\b)?")  # for finding a word again in the text as it was written
_CONTRACTION = re.compile("['’]")
_SENTENCE = re.compile(r"\S.*?(?:[.!?。]+[\"')\]]*(?= |$)|$)")
_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|St|Prof|Capt|Col)\. ")


def split_tokens(text: str, *, marks: bool = True) -> list[str]:
    """The tokens as written; without `marks`, only words and numbers."""
    tokens = tokenise([text])
    kept = slice(None) if marks else tokens.is_word
    places = zip(tokens.starts[kept].tolist(), tokens.ends[kept].tolist(), strict=True)
    return [tokens.text[start:end] for start, end in places]


def split_words(text: str) -> list[str]:
    """In lower case."""
    return split_tokens(text.lower(), marks=False)


def split_sentences(text: str) -> list[str]:
    guarded = _TITLE.sub("\\1.\n", normalise(text)).replace("\n", "\xa0")
    return [sentence.replace("\xa0", " ") for sentence in _SENTENCE.findall(guarded)] or [""]


def split_pieces(text: str, words: int) -> list[str]:
    """Consecutive pieces of equal length, about so many words each."""
    parts = text.split()
    count = max(round(len(parts) / words), 1)
    return [" ".join(parts[len(parts) * at // count : len(parts) * (at + 1) // count]) for at in range(count)]


def content_words(text: str) -> set[str]:
    """The distinct words in lower case, without English stop words or single letters."""
    words = set(map(str.lower, WORD.findall(text)))
    return {word for word in words if len(word) > 1 and not _CONTRACTION.search(word)} - ENGLISH_STOP_WORDS
