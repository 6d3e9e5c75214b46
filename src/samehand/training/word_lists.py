"""Choose and weigh the frequent words of each language that has enough authors."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from samehand.features.any_language import Keys, Outline
from samehand.features.batch import TokenizedBatch
from samehand.features.encoder import Floats
from samehand.features.frequent_words import SIZE, WordLists, mean_with_root, word_counts, words
from samehand.features.lexicon import Lexicon
from samehand.verifier.authors import Text, with_several_works

_LEAST_AUTHORS = 4  # with several works
_LEAST_TEXTS = 8  # in a genre, for rates of its own
_WITHIN_FLOOR, _WEIGHT_FLOOR = (
    0.2,
    0.3,
)  # shares of the mean over words; they damp few authors' noise


def fit_word_lists(texts: Sequence[Text], lexicon: Lexicon) -> WordLists | None:
    by_language = defaultdict(list)
    for text in texts:
        by_language[text.language].append(text)
    fitted = {
        code: found
        for code, members in sorted(by_language.items())
        if len(with_several_works(members)) >= _LEAST_AUTHORS and (found := _fit(members, code, lexicon))
    }
    if not fitted:
        return None
    hashes, spreads, weights, rates = zip(*fitted.values(), strict=True)
    return WordLists(
        np.frombuffer("\n".join(fitted).encode(), np.uint8),
        np.stack(hashes),
        np.stack(spreads),
        np.stack(weights),
        rates=np.concatenate(rates),
        languages=np.repeat(np.arange(len(rates)), list(map(len, rates))),
    )


def _fit(texts: Sequence[Text], code: str, lexicon: Lexicon) -> tuple[Keys, Floats, Floats, Floats] | None:
    uses = [words(Outline.of(TokenizedBatch.of([[text.text]], lexicon)), code) for text in texts]
    found, counted = zip(*(np.unique(keys, return_counts=True) for keys, _ in uses), strict=True)
    hashes, columns = np.unique(np.concatenate(found), return_inverse=True)
    if len(hashes) < SIZE:
        return None
    # A root of each text's uses prefers the words that many texts have to those that one repeats.
    spread = np.bincount(columns, np.concatenate(counted) ** 0.25).round(3)
    hashes = np.sort(hashes[np.argsort(-spread, kind="stable")[:SIZE]])
    counts = np.concatenate([word_counts(*use, hashes, 1) for use in uses])
    totals = np.maximum(counts.sum(1), 1)
    roots = np.sqrt(counts / totals[:, None])

    genres, authors = (
        np.unique([getattr(text, name) for text in texts], return_inverse=True)[1]
        for name in ("genre", "author")
    )
    centres = np.array([roots[genres == genre].mean(0) for genre in range(genres.max() + 1)])
    deviations = roots - centres[genres]
    means = np.array([deviations[authors == author].mean(0) for author in range(authors.max() + 1)])
    within = ((deviations - means[authors]) ** 2).sum(0) / (len(texts) - len(means))
    between = (deviations.var(0) - within).clip(0)
    within += _WITHIN_FLOOR * within.mean() + 1e-12
    ratios = between / within
    sizes, usual = np.bincount(genres), np.float32(np.median(totals))
    rates = mean_with_root(centres[sizes >= min(_LEAST_TEXTS, int(sizes.max()))] * np.sqrt(usual)) / usual
    return hashes, np.sqrt(within + between), np.sqrt(ratios + _WEIGHT_FLOOR * ratios.mean()), rates
