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
from benchmarks.tables import header, remark, row
from benchmarks.timing import command, seconds
from samehand.files import read_collection, write_table

PASSAGES, QUERIES, TOP = 1_000_000, 40, 10
_SHARDS = 10


def million(data: Path) -> None:
    rng, everything = np.random.default_rng(1), list(passages(data, 60))
    chosen = np.sort(rng.choice(len(everything), PASSAGES + QUERIES, replace=False))
    authors, texts = zip(*(everything[at] for at in chosen), strict=True)
    asked = rng.choice(len(chosen), QUERIES, replace=False)
    queries, writers = [texts[at] for at in asked], [authors[at] for at in asked]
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
    remark(f"A warm query: median {median(waits):.0f} ms, longest {max(waits):.0f} ms.")
    remark(f"On disk: {stored / 1e6:,.0f} MB.")
    found = np.reshape([hit.author for hit in hits], (-1, TOP)) == np.array(writers)[:, None]
    remark(f"For {found.any(1).sum()} of {QUERIES} queries, the top ten had a passage by the author.")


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
