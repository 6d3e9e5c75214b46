"""The recipes by name."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samehand.errors import SamehandError
from samehand.files.terminal import quoted

if TYPE_CHECKING:
    from samehand.recipes.recipe import Recipe

DESCRIPTION = "samehand-recipe.json"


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
    _entry("compression", "Compression", "recipes", "PAN's baseline: how well one text compresses the other."),
    _entry("delta", "Delta", "", "Burrows's Delta or cosine Delta over the most frequent words."),
    _entry("impostors", "Impostors", "", "How often two texts choose each other over impostors."),
    _entry("lambdag", "LambdaG", "recipes", "The known author's grammar model against a population's."),
    _entry("mix", "Mix", "", "Your own choice of feature blocks and classifier."),
    _entry("stack", "Stack", "", "Any recipes and the verifier, combined on out-of-fold scores."),
])
# fmt: on
VERIFIER = "verifier"  # stands for samehand's own system wherever recipes are named


def recipe_class(name: str) -> "type[Recipe]":
    if name not in RECIPES:
        raise SamehandError(f"There is no recipe {quoted(name)}.\nChoose from: {', '.join(RECIPES)}.")
    return getattr(import_module(f"samehand.recipes.{RECIPES[name].module}"), RECIPES[name].title)


def make_recipe(name: str, /, **settings: Any) -> "Recipe":
    """An unfitted recipe. A setting may be spelt as on the command line, such as "1,2" for (1, 2)."""
    from samehand.recipes.settings import parsed

    kind = recipe_class(name)
    return kind(**parsed(kind, name, settings))


def is_saved_recipe(folder: Path | None) -> bool:
    return folder is not None and (folder / DESCRIPTION).is_file()
