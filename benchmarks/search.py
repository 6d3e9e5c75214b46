"""A million passages indexed and searched, and the search for bloggers beside TF-IDF."""

import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer

import samehand
from benchmarks.inputs import passages
from benchmarks.timing import command, seconds
from benchmarks.verifier import header, row
from samehand.batches import parallel_map
from samehand.features.batch import TokenizedBatch
from samehand.files import read_collection, write_table
from samehand.files.parts import in_parts
from samehand.verifier.pairs import PairFeatures

PASSAGES, QUERIES, TOP = 1_000_000, 40, 10
_SHARDS, _RECHECKED = 10, 100


def million(data: Path) -> None:
    rng, everything = np.random.default_rng(1), list(passages(data, 60))
    chosen = np.sort(rng.choice(len(everything), PASSAGES + QUERIES, replace=False))
    authors, texts = zip(*(everything[at] for at in chosen), strict=True)
    asked = rng.choice(len(chosen), QUERIES, replace=False)
    queries = [texts[at] for at in asked]
    authors, texts = (np.delete(np.array(column, object), asked).tolist() for column in (authors, texts))
    header(f"{PASSAGES:,} passages of about 60 words", "Work", "Time", "Memory")

    def show(work: str, taken: float, memory: float) -> None:
        row(work, f"{taken:.1f} s", f"{memory:,.0f} MB")

    with tempfile.TemporaryDirectory() as name:
        folder, size = Path(name), PASSAGES // _SHARDS
        (folder / "shards").mkdir()
        for shard in range(_SHARDS):
            rows = slice(shard * size, (shard + 1) * size)
            write_table(folder / f"shards/{shard}.parquet", {"author": authors[rows], "text": texts[rows]})
        show(
            "`index`, a tenth of them", *command("index", folder / "shards/0.parquet", "-o", folder / "tenth")
        )
        show("`index`", *command("index", folder / "shards", "-o", folder / "index"))
        (folder / "query.txt").write_text(queries[0], "utf-8")
        show("`search`, one query", *command("search", folder / "index", folder / "query.txt"))
        show(
            "`search --by-author`, one query",
            *command("search", folder / "index", folder / "query.txt", "--by-author"),
        )
        show(
            "`index --add`, one text",
            *command("index", folder / "query.txt", "-o", folder / "index", "--add"),
        )
        show("`index --remove`, one text", *command("index", "-o", folder / "index", "--remove", "query.txt"))
        index = samehand.Index(folder / "index")
        hits = index.search(queries)
        waits = [1000 * seconds(partial(index.search, query), 1) for query in queries]
        stored = sum(file.stat().st_size for file in index.folder.rglob("*"))
    print(f"\nA warm query: median {median(waits):.0f} ms, longest {max(waits):.0f} ms.")
    print(f"On disk: {stored / 1e6:,.0f} MB.")
    tenths = exact_tenths(queries, texts)
    found = np.reshape([hit.log10_lr for hit in hits], (-1, TOP)) >= tenths[:, None] - 1e-4
    print(f"Of the exact top ten of {QUERIES} queries, {found.mean():.1%} were found.")


def exact_tenths(queries: list[str], texts: list[str]) -> np.ndarray:
    """Each query's tenth best ratio. Every text is weighed by its profile, and the best compared in full."""
    model = samehand.load_model()
    parts = parallel_map(partial(_ratios, queries), in_parts(texts, len, 1_000_000))
    tenths = []
    for query, ratios in zip(queries, np.hstack([ratios for _, ratios in parts]), strict=True):
        best = np.argpartition(-ratios, _RECHECKED)[:_RECHECKED]
        tenths.append(np.sort(model.log10_lr([([query], [texts[at]]) for at in best]))[-TOP])
    return np.array(tenths)


def _ratios(queries: list[str], texts: list[str]) -> np.ndarray:
    model = samehand.load_model()
    asked, known = (
        model.extractor.extract(
            TokenizedBatch.of([[text] for text in own], model.extractor.lexicon), topic=False
        )
        for own in (queries, texts)
    )
    pairs = (PairFeatures.between(asked[np.full(len(texts), at)], known) for at in range(len(queries)))
    return np.array([model.ratios(own).log10_lr for own in pairs], np.float32)


def blogs(data: Path, model: str | None = None) -> None:
    """A miss is a query with no post by its author in the top ten."""
    posts = read_collection(data / "benchmarks/blogs.parquet", authors=True)
    authors, texts = np.array(posts.authors), np.array(posts.texts, object)
    asked = np.unique(authors, return_index=True)[1]
    kept = np.setdiff1d(np.arange(len(posts)), asked)
    header(
        f"Blogs: each of {len(asked)} authors' first post against the other {len(kept):,}", "System", "Misses"
    )

    def show(system: str, rows: np.ndarray) -> None:
        row(system, int((authors[rows] != authors[asked, None]).all(1).sum()))

    with tempfile.TemporaryDirectory() as name:
        index = samehand.index({str(at): texts[at] for at in kept}, Path(name, "index"), model=model)
        show("samehand", np.reshape([int(hit.document) for hit in index.search(texts[asked])], (-1, TOP)))
    for system, sublinear in ("TF-IDF, raw counts", False), ("TF-IDF, logarithms of counts", True):
        kinds = [("char", (2, 5)), ("word", (1, 2))]
        makers = [
            TfidfVectorizer(analyzer=kind, ngram_range=sizes, min_df=2, sublinear_tf=sublinear)
            for kind, sizes in kinds
        ]
        known = hstack([maker.fit_transform(texts[kept]) for maker in makers]).tocsr()
        cosines = hstack([maker.transform(texts[asked]) for maker in makers]).tocsr() @ known.T
        show(system, kept[np.argsort(-cosines.toarray())[:, :TOP]])
