"""How alike the two passages of each pair are, in subject and in style."""

from dataclasses import dataclass, field

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize, scale

from samehand.analysis.report.sample import PairExample, ReportData, Variable
from samehand.array_types import Array
from samehand.metrics import auc
from samehand.recipes.base import passages
from samehand.recipes.blocks.block import absolute_differences, cosines
from samehand.recipes.neural.embeddings import Embedder
from samehand.recipes.nlp.splitting import content_words
from samehand.recipes.style_measures import MEASURES, style_measures

TFIDF = "tfidf"
_MAPPED_PAIRS, _LEAST_MAPPED = 500, 10  # t-SNE takes most of a report's time
_DIMENSIONS, _NEIGHBOURS, _EXAMPLES = 50, 15, 3


@dataclass(frozen=True)
class TsneMap:
    """t-SNE of one vector a pair."""

    rows: Array = field(repr=False)
    points: Array = field(repr=False)
    neighbour_auc: float | None  # how well a point's neighbours' labels tell its own


@dataclass(frozen=True)
class SimilaritySpace:
    cosine: Variable
    distance: Variable
    map: TsneMap | None


@dataclass(frozen=True)
class Similarity:
    encoder: str  # of the semantic vectors: a model's name, or `TFIDF`
    semantic: SimilaritySpace
    style: SimilaritySpace
    measures: dict[str, Array] = field(repr=False)  # each style measure, for each passage
    differences: list[Variable]  # in each style measure
    most_similar: list[PairExample]
    least_similar: list[PairExample]


def measure_similarity(sample: ReportData, encoder: str | None) -> Similarity:
    """`encoder` names a sentence model. Without one, the semantic vectors are TF-IDF."""
    texts = [" ".join(text.split()) for text in passages(sample.pairs)]
    encoder = encoder or TFIDF
    if encoder == TFIDF:
        vectors, dense = _tfidf(texts)
    else:
        vectors = dense = normalize(Embedder(encoder).fit().transform(texts))
    cosine, measures = cosines(vectors), style_measures(texts)
    distance = np.sqrt(np.maximum(2 - 2 * cosine, 0))
    style = scale(np.log1p(measures))
    order = np.argsort(cosine, kind="stable")
    shown = min(_EXAMPLES, (len(order) + 1) // 2)
    return Similarity(
        encoder,
        _space(sample, "Semantic", cosine, distance, dense[::2] * dense[1::2]),
        _space(
            sample,
            "Style",
            cosines(style),
            np.linalg.norm(absolute_differences(style), axis=1),
            absolute_differences(style),
        ),
        dict(zip(MEASURES, measures.T, strict=True)),
        [
            sample.variable(name, values)
            for name, values in zip(MEASURES, absolute_differences(measures).T, strict=True)
        ],
        *(
            [sample.example(row, {"cosine": cosine[row]}) for row in rows[:shown]]
            for rows in (order[::-1], order)
        ),
    )


def _tfidf(texts: list[str]) -> tuple[Array, Array]:
    """Sparse vectors of the content words, and their leading directions."""
    words = [sorted(content_words(text)) for text in texts]
    if len(set().union(*words)) < 2:
        return np.zeros((len(texts), 1)), np.zeros((len(texts), 1))
    vectors = TfidfVectorizer(analyzer=list).fit_transform(words)
    with np.errstate(all="ignore"):  # texts that are all alike have no variance to explain
        dense = TruncatedSVD(min(_DIMENSIONS, *vectors.shape), random_state=0).fit_transform(vectors)
    return vectors, normalize(dense)


def _space(sample: ReportData, name: str, cosine: Array, distance: Array, vectors: Array) -> SimilaritySpace:
    variables = sample.variable(f"{name} cosine", cosine), sample.variable(f"{name} L2 distance", distance)
    return SimilaritySpace(*variables, _map(vectors, sample.both_classes))


def _map(vectors: Array, labels: Array | None) -> TsneMap | None:
    rows = np.sort(np.random.default_rng(0).permutation(len(vectors))[:_MAPPED_PAIRS])
    if vectors.shape[1] < 2 or len(np.unique(vectors[rows].round(6), axis=0)) < _LEAST_MAPPED:
        return None
    points = TSNE(perplexity=min(30, (len(rows) - 1) / 3), max_iter=500, random_state=0).fit_transform(
        vectors[rows]
    )
    if labels is None or len(set(labels[rows])) < 2:
        return TsneMap(rows, points, None)
    near = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(rows) // 3)).fit(points).kneighbors()[1]
    return TsneMap(rows, points, auc(labels[rows], labels[rows][near].mean(1)))
