"""Calibrate the language-independent path.

    python -m samehand.training.languages TEXTS... [-o FILE]

Each collection gives as many pairs as any other. Strangers are drawn within a language, genre or site.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save
from sklearn.linear_model import LogisticRegression

from samehand.batches import in_batches
from samehand.errors import SamehandError
from samehand.features.any_language import Outline, rates
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import NOVELTY_FEATURES, SCORES
from samehand.features.lexicon import Lexicon
from samehand.files import Collection, read_collection, replacing_file
from samehand.progress import Progress, silent
from samehand.text import tokenise
from samehand.verifier import languages
from samehand.verifier.arrays import to_arrays
from samehand.verifier.authors import Text, draw_pairs, labelled_texts, with_several_works
from samehand.verifier.calibration import Calibration, Doubles, Regression, by_length
from samehand.verifier.fitting import Labels, calibrate
from samehand.verifier.pairs import Pair, PairFeatures
from samehand.verifier.storage import load_model

_PAIRS = 3000  # of each kind, from each collection
_LENGTHS = (15, 4000)
_NEAREST = 0.2  # of the authors of a genre


@dataclass(frozen=True)
class Sample:
    """Measured pairs, from which a calibration with any language left out is quick to fit."""

    pairs: PairFeatures
    kinds: Labels
    genres: np.ndarray[tuple[int], np.dtype[np.str_]]
    authors: dict[str, int]  # in each genre, of those who have several works

    def calibration(self, without: str = "") -> Calibration:
        kept = self.genres != without
        genres = np.unique(self.genres[kept], return_inverse=True)[1]
        # Only authors who wrote in another language can bound a claim about one.
        authors = sum(count for genre, count in self.authors.items() if genre != without)
        pairs, kinds = self.pairs[kept], self.kinds[kept]
        # A few dozen authors cannot support separate weights at each length: one blend, and a scale for each.
        blend, first = _blend(pairs[kinds < 2], kinds[kinds < 2]), languages.SCORE_PLACES[0]
        blended = np.zeros_like(pairs.scores)
        blended[:, first] = pairs.scores @ blend
        fitted = calibrate(replace(pairs, scores=blended), kinds, genres, max(authors, 2))
        rows = by_length(pairs.length)
        centres = rows.T @ pairs.scores / (rows.sum(0)[:, None] + 1e-9)

        def unblended(own: Regression) -> Regression:
            moved = own.weights[:, first] * (centres @ blend - own.centres[:, first])
            return Regression(np.outer(own.weights[:, first], blend), centres, own.offsets + moved)

        return replace(fitted, ordinary=unblended(fitted.ordinary), close=unblended(fitted.close))


def _blend(pairs: PairFeatures, labels: Labels) -> Doubles:
    """A weight for each score, for all lengths. What a score is worth grows with the root of the length."""
    length = np.log(np.clip(pairs.length, 40, 1500) / 400)[:, None]
    scores = pairs.scores[:, languages.SCORE_PLACES] * np.exp(length / 2)
    spread = scores.std(0) + 1e-9
    design = np.hstack([scores / spread, length, length**2, length**3])
    fitted = LogisticRegression(max_iter=1000).fit(design, labels).coef_[0, : len(spread)]
    blend = np.zeros(len(SCORES))
    blend[languages.SCORE_PLACES] = np.maximum(fitted, 0) / spread
    return blend


def draw_sample(
    collections: Sequence[Collection], lexicon: Lexicon, count: int = _PAIRS, progress: Progress = silent
) -> Sample:
    """A collection's `language` column, where it is not English, is its texts' genre."""
    pairs: list[Pair] = []
    kinds, genres, authors = [], [], {}
    for collection in collections:
        spoken = collection.extra.get("language")
        texts = labelled_texts(
            replace(collection, extra=collection.extra | {"genre": spoken}) if spoken else collection
        )
        for language in set(spoken or []) - {"en"}:
            authors[language] = len(with_several_works(text for text in texts if text.genre == language))
        drawn = draw_pairs(texts, count, _LENGTHS, near=_nearest_authors(texts))
        pairs += drawn.pairs
        kinds += drawn.labels
        genres += drawn.genres

    parts, done = [], 0
    for part in in_batches(lambda batch: _measure(batch, lexicon), pairs, _characters):
        parts.append(part)
        progress("Comparing pairs", done := done + len(part), len(pairs))
    return Sample(PairFeatures.join(parts), np.array(kinds), np.array(genres), authors)


def _characters(pair: Pair) -> int:
    return sum(map(len, (*pair[0], *pair[1])))


def _measure(pairs: list[Pair], lexicon: Lexicon) -> PairFeatures:
    """No English channel is run, so the result holds for any encoder."""
    reading, size = (
        TokenizedBatch.of([side for pair in pairs for side in pair], lexicon, paired=True),
        len(pairs),
    )
    blank = PairFeatures(
        np.zeros((size, len(SCORES)), np.float32),
        np.zeros((size, 2), np.int64),
        np.zeros((size, 2, len(NOVELTY_FEATURES)), np.float32),
        np.zeros(size, np.float32),
        languages.measure_foreign(reading, np.ones(size, bool), english=True),
    )
    return languages.as_foreign(blank)


def _nearest_authors(texts: Sequence[Text]) -> dict[str, list[str]]:
    """The strangers whose punctuation and sentences are most like each author's."""
    genres: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for text in texts:
        genres[text.genre][text.author] += text.text[:10_000] + " "
    near: dict[str, list[str]] = defaultdict(list)
    for authors in genres.values():
        names, tokens = list(authors), tokenise(list(authors.values())).elided()
        places = rates(Outline(tokens, tokens.owners, np.ones(len(tokens.hashes), bool), len(names)))
        for name, place in zip(names, places, strict=True):
            order = np.argsort(((places - place) ** 2).sum(1))[1:]
            near[name] += [names[at] for at in order[: max(round(_NEAREST * len(names)), 2)]]
    return near


def main() -> None:
    from samehand.cli.terminal import showing_progress

    parser = argparse.ArgumentParser(description="Calibrate the language-independent path.")
    parser.add_argument("texts", nargs="+", type=Path, help="texts with authors: tables or folders")
    parser.add_argument("-o", "--output", type=Path, default=languages.SHIPPED)
    arguments = parser.parse_args()
    try:
        collections = [read_collection(source, authors=True) for source in arguments.texts]
        with showing_progress() as progress:
            sample = draw_sample(collections, load_model().extractor.lexicon, progress=progress)
        with replacing_file(arguments.output, inputs=arguments.texts) as stream:
            stream.write(save(to_arrays(sample.calibration())))
    except SamehandError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
