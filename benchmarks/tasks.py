"""Measure attribute, cluster, segment and the language-independent path, beside their baselines.

    python -m benchmarks.tasks DATA_DIR [PART...]

Times are processor seconds. Parts: closed, open, newsroom, few, federalist, cluster, splices, inserts,
world, pan, languages.
"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import samehand
from benchmarks.tables import figure, header, parser_for, row
from samehand.files import read_collection, split_pair
from samehand.files.pan.style_change import Problem
from samehand.metrics import auc, cllr, macro_f1
from samehand.recipes.delta import DeltaClassifier, WordFrequencies
from samehand.recipes.systems.char_ngrams import CharNgrams
from samehand.tasks.attribution.result import NOBODY
from samehand.tasks.segmentation.change_points import ChangeDetector, solve
from samehand.training.trials import passage, splice, whole_works
from samehand.verifier.authors import labelled_texts

DELTA_WORDS = 2000  # where cosine Delta is at its best (Evert et al. 2017)
SPLICES, INSERTS = 50, 30  # of each kind


@dataclass(frozen=True)
class OpenSet:
    known: dict[str, list[str]]
    questioned: list[str]
    authors: list[str]  # of the questioned texts; about half are not among the known


def open_sets(works: dict[str, list[str]], words: int, rng: np.random.Generator) -> Iterator[OpenSet]:
    """Two trials. Each author with several works is a candidate in one, and is absent from the other."""
    authors = rng.permutation([author for author, texts in works.items() if len(texts) > 1]).tolist()
    unseen = {author: int(rng.integers(len(works[author]))) for author in authors}
    questioned = [
        " ".join("\n".join(passage(works[a][unseen[a]], words, rng)).split(" ")[:words]) for a in authors
    ]
    for present in authors[::2], authors[1::2]:
        known = {a: [work for at, work in enumerate(works[a]) if at != unseen[a]] for a in present}
        yield OpenSet(known, questioned, authors)


def insert(
    host: str, guest: str, words: int, inserted: int, rng: np.random.Generator
) -> tuple[list[str], list[int]]:
    """So many words of the host, with the guest's in their middle half; and where those start and stop."""
    outer, inner = passage(host, words, rng), passage(guest, inserted, rng)
    starts = np.cumsum([len(paragraph.split()) for paragraph in outer])
    place = int(np.searchsorted(starts, starts[-1] * rng.uniform(0.25, 0.75)).clip(1, len(outer) - 1))
    return outer[:place] + inner + outer[place:], [place, place + len(inner)]


def table(data: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet(data / "benchmarks" / f"{name}.parquet")


def by_author(rows: pl.DataFrame) -> dict[str, list[str]]:
    return {
        str(author): group["text"].to_list()
        for (author,), group in rows.group_by("author", maintain_order=True)
    }


def flat(known: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    return [text for texts in known.values() for text in texts], [
        a for a, texts in known.items() for _ in texts
    ]


def svm(known: dict[str, list[str]]) -> Any:
    shared = {"sublinear_tf": True, "min_df": 2}
    letters = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), lowercase=False, **shared)
    words = TfidfVectorizer(ngram_range=(1, 2), **shared)
    return make_pipeline(make_union(letters, words), LinearSVC(random_state=0)).fit(*flat(known))


def closed(data: Path) -> Iterator[str]:
    splits = {
        "reuters-c50": pl.col("part") == "test",
        "blogs": pl.int_range(pl.len()).over("author") % 4 == 3,
    }
    methods: dict[str, Callable[[list[str], dict[str, list[str]]], Any]] = {
        "samehand": lambda texts, known: samehand.attribute(texts, known, closed=True).authors,
        "SVM": lambda texts, known: svm(known).predict(texts),
        "cosine Delta": lambda texts, known: DeltaClassifier(DELTA_WORDS).fit(*flat(known)).predict(texts),
    }
    for name, asked in splits.items():
        rows = table(data, name)
        questioned, known = rows.filter(asked), by_author(rows.filter(~asked))
        for method, answer in methods.items():
            start = time.process_time()
            said = answer(questioned["text"].to_list(), known)
            errors = (np.array(said) != questioned["author"].cast(str).to_numpy()).sum()
            yield f"{name}, {method}: {errors} errors in {len(said)}, {time.process_time() - start:.1f} s"


def naming(said: Sequence[str | None], authors: Sequence[str], present: Sequence[bool]) -> str:
    """An answer is a name, `NOBODY`, or None for "cannot tell"."""
    answers, there = np.array(said, object), np.array(present)
    none, right = answers == NOBODY, answers == np.array(authors, object)
    named = np.not_equal(answers, None) & ~none
    return (
        f"of {there.sum()} present, {right[there].mean():.1%} named rightly, "
        f"{(named & ~right)[there].mean():.1%} wrongly, and {none[there].mean():.1%} given to none; "
        f"of {(~there).sum()} absent, {named[~there].mean():.1%} named "
        f"and {none[~there].mean():.1%} given to none"
    )


def answered(questioned: Sequence[str], known: dict[str, list[str]]) -> list[str | None]:
    return [
        NOBODY if answer.verdict == "none" else answer.author
        for answer in samehand.attribute(questioned, known)
    ]


def dev_works(data: Path, genres: Sequence[str]) -> dict[str, list[str]]:
    texts = labelled_texts(read_collection(data / "books" / "dev.parquet", authors=True))
    return whole_works([text for text in texts if text.genre in genres])


def open_set(data: Path) -> Iterator[str]:
    said, guesses, margins, authors, present = [], [], [], [], []
    for trial in open_sets(dev_works(data, ["sf", "fiction", "nonfiction"]), 2500, np.random.default_rng(0)):
        said += answered(trial.questioned, trial.known)
        # The SVM learns best from pieces of the questioned length.
        cut = {
            a: [w[at : at + 14_000] for w in works for at in range(0, min(len(w), 42_000), 14_000)]
            for a, works in trial.known.items()
        }
        fitted = svm(cut)
        scores = fitted.decision_function(trial.questioned)
        guesses += fitted.classes_[scores.argmax(1)].tolist()
        margins += scores.max(1).tolist()
        authors += trial.authors
        present += [author in trial.known for author in trial.authors]
    yield f"samehand: {naming(said, authors, present)}"
    threshold = np.quantile(np.array(margins)[~np.array(present)], 0.9, method="higher")
    passed = [guess if margin > threshold else None for guess, margin in zip(guesses, margins, strict=True)]
    yield f"SVM, with the best threshold in hindsight: {naming(passed, authors, present)}"


def newsroom(data: Path) -> Iterator[str]:
    """Open attribution where the strangers are the candidates' colleagues, and write on the same subjects."""
    rows = table(data, "reuters-c50")
    known = dict(sorted(by_author(rows.filter(pl.col("part") == "train")).items())[::2])
    asked = rows.filter(pl.col("part") == "test").gather_every(10)
    said = answered(asked["text"].to_list(), known)
    yield naming(said, asked["author"].to_list(), [author in known for author in asked["author"]])


def few(data: Path) -> Iterator[str]:
    """Three candidates of one collection, with eight texts each, and three of their colleagues."""
    for name in "reuters-c50", "imdb62", "blogs":
        writers = [texts for _, texts in sorted(by_author(table(data, name)).items()) if len(texts) >= 10][
            :24
        ]
        said, authors, present = [], [], []
        for first in range(0, len(writers), 6):
            known = {str(at): writers[first + at][:8] for at in range(3)}
            said += answered([text for texts in writers[first : first + 6] for text in texts[-2:]], known)
            authors += [str(at // 2) for at in range(12)]
            present += [at < 6 for at in range(12)]
        yield f"{name}: {naming(said, authors, present)}"


def federalist(data: Path) -> Iterator[str]:
    papers = by_author(table(data, "federalist"))
    known = {author: papers[author] for author in ("HAMILTON", "MADISON", "JAY")}
    for is_closed in True, False:
        result = samehand.attribute(papers["HAMILTON OR MADISON"], known, closed=is_closed)
        first = sum(answer.ranking[0][0] == "MADISON" for answer in result)
        yield (
            f"closed={is_closed}: of {len(result)} disputed papers, Madison leads for {first} "
            f"and is named for {result.authors.count('MADISON')}; "
            f"{sum(answer.verdict == 'none' for answer in result)} go to none; "
            f"left out in turn, {result.check.right} of {result.check.tested}"
        )
    for absent, written in known.items():
        said = samehand.attribute(
            written[:15], {a: texts for a, texts in known.items() if a != absent}
        ).authors
        yield f"{absent} absent: {len(said) - said.count(None)} of his {len(said)} papers are given a name"


def cluster(data: Path) -> Iterator[str]:
    indices, groups = [], []
    for (language,), rows in (
        table(data, "novels-multilingual")
        .sort("language", maintain_order=True)
        .group_by("language", maintain_order=True)
    ):
        texts, authors = rows["text"].to_list(), rows["author"].to_list()
        result = samehand.cluster(texts)
        found = result.clusters
        groups += [
            (chance, len({a for a, label in zip(authors, found, strict=True) if label == number}) == 1)
            for number, chance in enumerate(result.group_confidence, 1)
            if chance is not None
        ]
        tree = linkage(pdist(WordFrequencies(DELTA_WORDS).fit_transform(texts), "cosine"), "ward")
        indices.append(
            [
                adjusted_rand_score(authors, labels)
                for labels in (found, fcluster(tree, len(set(authors)), "maxclust"))
            ]
        )
        yield (
            f"{language}: ARI {indices[-1][0]:.3f} with {max(found)} groups; "
            f"cosine Delta, told that there are {len(set(authors))}, {indices[-1][1]:.3f}"
        )
    yield "mean: ARI {:.3f}; cosine Delta {:.3f}".format(*np.mean(indices, 0))
    for low, high in (0, 0.7), (0.7, 0.9), (0.9, 1):
        pure = [is_pure for chance, is_pure in groups if low <= chance < high]
        yield f"confidence from {low:.0%} to {high:.0%}: {sum(pure)} of {len(pure)} groups have one author"


def splices(data: Path) -> Iterator[str]:
    yield from spliced([dev_works(data, [genre]) for genre in ("sf", "fiction")])


def spliced(genres: Sequence[dict[str, list[str]]]) -> Iterator[str]:
    """Documents of 1,600 words. Both works of a splice are of one genre."""
    rng, outcomes = np.random.default_rng(0), defaultdict(list)
    for number in range(SPLICES):
        works = genres[number % len(genres)]
        first, second = (
            rng.permutation(np.array(works[a], object)) for a in rng.permutation(list(works))[:2]
        )
        trial = splice(first[0], second[0], 1600, rng)
        found = samehand.segment(trial.paragraphs).changes
        outcomes["two authors: one change, within two paragraphs"].append(
            len(found) == 1 and abs(found[0] - (trial.change or 0)) <= 2
        )
        outcomes["one work: left whole"].append(
            not samehand.segment(splice(first[0], None, 1600, rng).paragraphs).changes
        )
        if len(first) > 1:
            found = samehand.segment(splice(first[0], first[1], 1600, rng).paragraphs).changes
            outcomes["two works by one author: left whole"].append(not found)
    yield from (f"{kind}: {sum(results)} of {len(results)}" for kind, results in outcomes.items())


def world(data: Path) -> Iterator[str]:
    """Open attribution, search and segmentation in other languages: genres of eight authors or more."""
    grouped = defaultdict(list)
    for text in labelled_texts(read_collection(data / "world" / "dev.parquet", authors=True)):
        grouped[text.language, text.genre].append(text)
    genres = {key: whole_works(texts) for key, texts in grouped.items() if key[0] != "en"}
    genres = {key: works for key, works in genres.items() if sum(len(w) > 1 for w in works.values()) >= 8}
    for (language, genre), works in genres.items():
        said, authors, present = [], [], []
        for trial in open_sets(works, 2500, np.random.default_rng(0)):
            said += answered(trial.questioned, trial.known)
            authors += trial.authors
            present += [author in trial.known for author in trial.authors]
        yield f"attribute, {language} {genre}: {naming(said, authors, present)}"
    everyone = {author: w for works in genres.values() for author, w in works.items() if len(w) > 1}
    with tempfile.TemporaryDirectory() as folder:
        index = samehand.index(
            {author: works[1:] for author, works in everyone.items()}, Path(folder, "index")
        )
        hits = index.search([works[0] for works in everyone.values()], top=1)
        right = sum(hit.author == author for hit, author in zip(hits, everyone, strict=True))
        yield f"search, {len(index)} works: the best hit has the author for {right} of {len(everyone)}"
    prose = [works for (_, genre), works in genres.items() if genre in ("fiction", "speech")]
    yield from (f"segment, {line}" for line in spliced(prose))


def inserts(data: Path) -> Iterator[str]:
    """All the stories of a document are of one genre. A change is right within two paragraphs."""
    rng, outcomes = np.random.default_rng(0), defaultdict(list)
    genres = [
        [works[0] for works in dev_works(data, [genre]).values() if len(works[0].split()) > 4000]
        for genre in ("sf", "fiction")
    ]
    for number in range(INSERTS):
        stories = rng.permutation(np.array(genres[number % 2], object))
        paragraphs, ends = insert(stories[0], stories[1], 4000, 1000, rng)
        result = samehand.segment(paragraphs)
        found = len(result.changes) == 2 and np.abs(np.subtract(result.changes, ends)).max() <= 2
        outcomes["1,000 words inserted in 4,000: both ends, and no other change"].append(found)
        outcomes["of those, the last section has the hand of the first"] += (
            [result.segments[-1].same_as == 1] if found else []
        )
        whole = samehand.segment(passage(stories[0], 4000, rng))
        outcomes["those 4,000 words alone: left whole"].append(not whole.changes)
        if number < 4:
            parts = [passage(story, 1500, rng) for story in stories[:6]]
            said = np.array(samehand.segment([paragraph for part in parts for paragraph in part]).changes)
            gaps = np.abs(said[:, None] - np.cumsum([len(part) for part in parts[:-1]])) <= 2
            outcomes["six stories joined: changes found"] += gaps.any(0).tolist()
            outcomes["six stories joined: found changes that are right"] += gaps.any(1).tolist()
    yield from (f"{kind}: {sum(results)} of {len(results)}" for kind, results in outcomes.items())


def pan(data: Path) -> Iterator[str]:
    """PAN24's style changes: trained on 150 documents of each level, and tested on 100 others."""
    model = samehand.load_model()
    for (level,), rows in table(data, "pan24-style-change-train").group_by("level", maintain_order=True):
        problems = [
            Problem(str(at), row["paragraphs"], row["changes"])
            for at, row in enumerate(rows.head(250).to_dicts())
        ]
        said = solve(problems[150:], model, ChangeDetector.fit(problems[:150]))
        truth = np.array([change for problem in problems[150:] for change in problem.changes or ()])
        constant = max(macro_f1(truth, np.full(len(truth), guess)) for guess in (0, 1))
        score = macro_f1(truth, np.concatenate([*said.values()]))
        yield f"{level}: macro F1 {score:.3f}; a constant answer {constant:.3f}"


def quality(labels: Any, log10_lr: Any) -> str:
    return f"AUC {auc(labels, log10_lr):.3f}, Cllr {cllr(labels, log10_lr):.3f}"


def languages(data: Path) -> Iterator[str]:
    pan = "nl-essays", "nl-reviews", "el-articles", "es-articles"
    sets = "pairs-french", "pairs-german", *(f"pan14-{name}-train" for name in pan)
    for name in sets:
        rows = table(data, name)
        if "TEXT" in rows.columns:
            sides, labels = [([a], [b]) for a, b in map(split_pair, rows["TEXT"])], rows["LABEL"].to_numpy()
        else:
            sides, labels = (
                [([a], b) for a, b in rows.select("unknown", "known").rows()],
                rows["same"].to_numpy(),
            )
        joined = [(a[0], " ".join(b)) for a, b in sides]
        found = samehand.load_model().log10_lr(sides)
        baseline = CharNgrams().scorer().fit(joined, labels).decision_function(joined)
        yield f"{name}: {quality(labels, found)}; character 4-grams, AUC {auc(labels, baseline):.3f}"


PARTS = {"closed": closed, "open": open_set} | {
    part.__name__: part
    for part in (newsroom, few, federalist, cluster, splices, inserts, world, pan, languages)
}


def main() -> None:
    parser = parser_for("benchmarks.tasks", __doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part called {', '.join(sorted(unknown))}")
    if arguments.write and arguments.parts:
        parser.error("--write replaces the figures of every part, so name none")
    with figure("tasks", "python -m benchmarks.tasks DATA", arguments.write):
        header("The tasks", "Part", "Result")
        for name in arguments.parts or PARTS:
            for line in PARTS[name](arguments.data):
                row(f"`{name}`", line)


if __name__ == "__main__":
    main()
