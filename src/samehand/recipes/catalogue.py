"""The table of recipes, and how one is named on the command line. It needs no scikit-learn."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from samehand.errors import SamehandError
from samehand.files.escaping import quoted

DESCRIPTION, PARTS = "samehand-recipe.json", "recipe.skops"  # the files of a saved recipe


@dataclass(frozen=True)
class Entry:
    title: str  # of the class
    module: str
    extras: tuple[str, ...]  # needed at the default settings
    description: str


def _entry(name: str, title: str, extras: str, description: str) -> tuple[str, Entry]:
    return name, Entry(title, f"systems.{name.replace('-', '_')}", tuple(extras.split()), description)


# fmt: off
RECIPES = dict([
    _entry("hybrid-ensemble", "HybridEnsemble", "neural", "An MPNet channel and a style channel, stacked."),
    _entry("interpretable", "Interpretable", "neural", "Seven readable features into a logistic regression."),
    _entry("tfidf-boosting", "TfidfBoosting", "recipes", "TF-IDF of WordNet lemmas into gradient boosting."),
    _entry("embedding-contrast", "EmbeddingContrast", "neural", "Two MPNet vectors' difference and product."),
    _entry("tfidf-network", "TfidfNetwork", "", "TF-IDF distances into a small neural network."),
    _entry("bertaa", "BertAA", "neural", "Fine-tuned BERT, style measures and character n-grams, stacked."),
    _entry("fine-tuned", "FineTuned", "neural", "A transformer, or several, fine-tuned on both passages."),
    _entry("llm-judge", "LlmJudge", "llm", "A language model is asked, and gives its clues."),
    _entry("char-ngrams", "CharNgrams", "", "PAN's baseline: cosine of TF-IDF character 4-grams."),
    _entry("compression", "Compression", "recipes", "PAN's baseline: how well each text packs the other."),
    _entry("delta", "Delta", "", "Burrows's Delta or cosine Delta over the most frequent words."),
    _entry("impostors", "Impostors", "", "How often two texts choose each other over impostors."),
    _entry("lambdag", "LambdaG", "recipes", "The known author's grammar model against a population's."),
    _entry("mix", "Mix", "", "Your own choice of feature blocks and classifier."),
    _entry("stack", "Stack", "", "Any recipes and the verifier, combined on out-of-fold scores."),
])
# fmt: on
VERIFIER = "verifier"  # stands for samehand's own system wherever recipes are named


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    """A recipe's name and any settings after it, as in "delta words=300 distance=burrows"."""
    name, *assignments = re.split(r"\s+(?=[\w-]+=)", spec.strip())
    return name, read_assignments(assignments)


def read_assignments(assignments: Iterable[str]) -> dict[str, str]:
    settings = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise SamehandError(f"The setting {quoted(assignment)} has no value.\nWrite it as NAME=VALUE.")
        settings[name.strip().replace("-", "_")] = value
    return settings


def is_saved_recipe(folder: Path | None) -> bool:
    return folder is not None and (folder / DESCRIPTION).is_file()
