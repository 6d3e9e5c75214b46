"""The verifier and the recipes behind one interface, as commands choose, train and run them."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.files import Collection, Pairs
from samehand.progress import Progress, silent, watching
from samehand.recipes.catalogue import DESCRIPTION, PARTS, VERIFIER, is_saved_recipe, split_spec
from samehand.verifier import storage
from samehand.verifier.calibration import CHANNELS
from samehand.verifier.model import Model, check_classes
from samehand.verifier.pairs import Pair, PairFeatures
from samehand.verifier.population.model import reference_use, use_notes, weighed_batches, with_reference
from samehand.verifier.population.storage import POPULATION, load_model, save_model

if TYPE_CHECKING:
    from samehand.recipes.recipe import Recipe

Integers = NDArray[np.int64]

_DRAWN_PAIRS, _DRAWN_WORDS = 1000, (50, 400)  # of each class, for a recipe trained on texts with authors


@dataclass(frozen=True)
class FoldScores:
    """A system's answers for some pairs."""

    log10_lr: Doubles
    probabilities: Doubles
    decisions: Integers
    importances: dict[str, float] = field(default_factory=dict)
    losses: dict[str, list[float]] = field(default_factory=dict)


# Given the rows to fit to, if any, and the rows to score.
Scoring = Callable[[Integers | None, Integers], FoldScores]


@dataclass(frozen=True)
class VerifierSystem:
    fitted: Model
    topic: bool = True
    ignore: Sequence[str] = ()
    is_trained = True
    marker = storage.DESCRIPTION

    @property
    def name(self) -> str:
        return self.fitted.name

    @property
    def prior_and_threshold(self) -> tuple[float, float]:
        return self.fitted.prior, self.fitted.threshold

    def trained(self, data: Pairs | Collection, progress: Progress = silent) -> VerifierSystem:
        from samehand.verifier.learning import learn

        return replace(
            self, fitted=learn(self.fitted, data, topic=self.topic, ignore=self.ignore, progress=progress)
        )

    def with_reference(self, texts: Collection, progress: Progress = silent) -> VerifierSystem:
        return replace(self, fitted=with_reference(self.fitted, texts, self.ignore))

    def log10_lr(self, pairs: Sequence[Pair], progress: Progress = silent) -> Doubles:
        return self.fitted.log10_lr(pairs, self.ignore, progress)

    def scoring(self, pairs: Sequence[Pair], labels: Integers, progress: Progress = silent) -> Scoring:
        from samehand.verifier.fitting import adapt_model  # SciPy's optimiser is slow to import

        parts = list(weighed_batches(self.fitted, pairs, self.ignore, progress, topic=True))
        measured = PairFeatures.join([part.pairs for part in parts])
        for note in use_notes(reference_use(parts)):
            warnings.warn(note, stacklevel=2)

        def score(train: Integers | None, test: Integers) -> FoldScores:
            model = self.fitted
            if train is not None:
                model = adapt_model(model, measured[train], labels[train], topic=self.topic)
            channels = np.concatenate([part.by(model).parts for part in parts])[test]
            ratios, sizes = channels.sum(1), channels.std(0) * np.log(10)
            importances = dict(zip(CHANNELS, sizes.tolist(), strict=True))
            return FoldScores(ratios, model.probability(ratios), model.decide(ratios), importances)

        return score

    def save(self, folder: Path, inputs: Sequence[Path] = ()) -> None:
        save_model(self.fitted, folder, inputs)


@dataclass(frozen=True)
class RecipeSystem:
    fitted: Recipe  # once `is_trained`
    name: str
    earlier: tuple[Sequence[Any], Sequence[int]] = ((), ())  # its training pairs, which every fold adds to
    marker = DESCRIPTION

    @property
    def is_trained(self) -> bool:
        return hasattr(self.fitted, "threshold_")

    @property
    def prior_and_threshold(self) -> tuple[float, float]:
        return self.fitted.prior_, self.fitted.threshold_

    def trained(self, data: Pairs | Collection, progress: Progress = silent) -> RecipeSystem:
        pairs, labels = _training_pairs(data)
        with watching(progress):
            return RecipeSystem(self.fitted.checked().fit(pairs, labels), self.name, (pairs, labels))

    def with_reference(self, texts: Collection, progress: Progress = silent) -> RecipeSystem:
        """A recipe's population is what it is trained on."""
        if self.is_trained or not texts.authors:
            raise SamehandError(
                f"{self.name} can take a reference only as its training texts, with their authors.\n"
                "Give every text an author, and leave out --train and --model."
            )
        return self.trained(texts, progress)

    def log10_lr(self, pairs: Sequence[Pair], progress: Progress = silent) -> Doubles:
        if not self.is_trained:
            raise SamehandError(
                f"{self.name} must be trained first.\nAdd --train with labelled pairs, or name a folder "
                "from `samehand train` with --model."
            )
        with watching(progress):
            return self.fitted.log10_lr(_samples(pairs))

    def scoring(self, pairs: Sequence[Pair], labels: Integers, progress: Progress = silent) -> Scoring:
        samples = _samples(pairs)

        def score(train: Integers | None, test: Integers) -> FoldScores:
            recipe = self.fitted
            with watching(progress):
                if train is not None:
                    own = [*self.earlier[0], *(samples[at] for at in train)]
                    recipe = recipe.checked().fit(own, [*self.earlier[1], *labels[train]])
                ratios = recipe.log10_lr([samples[at] for at in test])
            answers = ratios, recipe.probability(ratios), recipe.decide(ratios)
            return FoldScores(*answers, recipe.importances(), recipe.losses())

        return score

    def save(self, folder: Path, inputs: Sequence[Path] = ()) -> None:
        self.fitted.save(folder, inputs)


System = VerifierSystem | RecipeSystem


def choose_systems(
    model: Path | None = None,
    recipes: Sequence[str] = (),
    settings: Mapping[str, str] | None = None,
    *,
    topic: bool = True,
    ignore: Sequence[str] = (),
) -> list[System]:
    """The model in a folder and the recipes named; or else the shipped model.

    Each of `settings` goes to every recipe that has it.
    """
    settings, specs = dict(settings or {}), list(dict.fromkeys(recipes))
    unused, systems = set(settings), list[System]()
    if model is not None and is_saved_recipe(model):
        from samehand.recipes.storage import load_recipe

        saved = load_recipe(model, endpoint=settings.get("endpoint", ""), device=settings.get("device", ""))
        unused -= {"endpoint", "device"}
        systems.append(RecipeSystem(saved, f"{saved.name}, fitted to {saved.trained_on_:,} pairs"))
        model, specs = None, [] if specs == [saved.name] else specs  # its own name adds no second system
    if model is not None or VERIFIER in specs or not (specs or systems):
        systems.append(VerifierSystem(load_model(model), topic, ignore))
    for spec in (spec for spec in specs if spec != VERIFIER):
        from samehand.recipes import make_recipe, recipe_class

        known = recipe_class(split_spec(spec)[0])().get_params(deep=False)
        own = {name: value for name, value in settings.items() if name in known or len(specs) == 1}
        unused -= set(own)
        recipe = make_recipe(spec, **own)
        recipe.scorer()  # a fault in the last recipe's settings should not cost the first one's training
        systems.append(RecipeSystem(recipe, spec))

    if unused:
        raise SamehandError(
            f"No system chosen has the setting {min(unused)!r}.\n`samehand recipes NAME` lists a recipe's "
            "settings. The verifier has none, and a saved recipe takes only endpoint and device."
        )
    kinds = set(map(type, systems))
    if (ignore and RecipeSystem in kinds) or (not topic and VerifierSystem not in kinds):
        raise SamehandError(
            "--ignore and --style-only are for the verifier, not for recipes.\nLeave them out."
        )
    return systems


def system_files(model: Path | None) -> list[Path]:
    """The files that an output must not replace."""
    return (
        [model / DESCRIPTION, model / PARTS]
        if model and is_saved_recipe(model)
        else [*storage.model_files(model), storage.model_folder(model) / POPULATION]
    )


def usable_pairs(pairs: Pairs) -> tuple[list[Pair], Integers]:
    """The good rows and their labels, of which there must be both kinds."""
    rows, sides = pairs.good_rows, pairs.sides
    return [sides[row] for row in rows], check_classes(np.array(pairs.labels)[rows], pairs.name)


def _training_pairs(data: Pairs | Collection) -> tuple[Sequence[Any], Sequence[int]]:
    if isinstance(data, Pairs):
        pairs, labels = usable_pairs(data)
        return _samples(pairs), labels.tolist()
    from samehand.verifier.authors import draw_pairs, labelled_texts

    texts = labelled_texts(data)
    drawn = draw_pairs(texts, min(5 * len(texts), _DRAWN_PAIRS), _DRAWN_WORDS)
    return _samples(drawn.pairs), list(drawn.labels)


def _samples(pairs: Sequence[Pair]) -> Any:
    from samehand.recipes.base import ReadPair

    return [ReadPair(" ".join(questioned), " ".join(known)) for questioned, known in pairs]
