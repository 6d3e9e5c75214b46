"""A text as its content words' WordNet lemmas."""

import os
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from zipfile import Path as ZipPath

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from samehand.errors import SamehandError
from samehand.recipes.extras import require

_DEFAULT_FOLDERS = ("/usr/share/wordnet", "/usr/share/wordnet-3.0/dict", "/usr/local/WordNet-3.0/dict")
_PUNCTUATION = re.compile(r"[^\w\s]|_")


@lru_cache(50_000)
def lemmatise(text: str) -> str:
    """Lower-case, strip punctuation, split as the Treebank does, drop stop words, and take lemmas."""
    words = require("nltk.tokenize").TreebankWordTokenizer().tokenize(_PUNCTUATION.sub(" ", text.lower()))
    return " ".join(_lemma(word) for word in words if len(word) > 1 and word not in ENGLISH_STOP_WORDS)


def _lemma(word: str) -> str:
    """As NLTK's lemmatiser by default: the shortest noun that the word may be a form of."""
    nouns, irregular, endings = _wordnet()
    regular = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
    return min(
        (form for form in [word, *irregular.get(word, regular)] if form in nouns), key=len, default=word
    )


def wordnet_folder() -> Any:
    named = [os.environ["WNSEARCHDIR"]] if os.environ.get("WNSEARCHDIR") else []
    corpora = [Path(folder, "corpora") for folder in require("nltk.data").path]
    folders: list[Any] = [
        *map(Path, [*named, *_DEFAULT_FOLDERS]),
        *(folder / "wordnet" for folder in corpora),
    ]
    folders += [ZipPath(file, "wordnet/") for folder in corpora for file in folder.glob("wordnet.zip")]
    for folder in folders:
        if (folder / "index.noun").is_file() and (folder / "noun.exc").is_file():
            return folder
    raise SamehandError(
        "Lemmas need WordNet, which was not found.\nRun `python -m nltk.downloader wordnet` or "
        "`apt install wordnet-base`, or set WNSEARCHDIR to the folder that holds index.noun."
    )


@cache
def _wordnet() -> tuple[set[str], dict[str, list[str]], list[tuple[str, str]]]:
    # NLTK's own reader cannot open Debian's WordNet, which has no `lexnames`.
    index, exceptions = ((wordnet_folder() / name).read_text("utf-8") for name in ("index.noun", "noun.exc"))
    return (
        {line.partition(" ")[0] for line in index.splitlines()},
        {form: lemmas for form, *lemmas in map(str.split, exceptions.splitlines())},
        require("nltk.corpus.reader.wordnet").WordNetCorpusReader.MORPHOLOGICAL_SUBSTITUTIONS["n"],
    )
