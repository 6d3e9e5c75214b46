"""Whole-process time and memory, each beside its peer in the same run."""

import os
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.inputs import contest_pairs, write_pairs
from benchmarks.tables import header, row
from benchmarks.timing import command, process, seconds
from samehand.files import read_pairs
from samehand.recipes import make_recipe
from samehand.recipes.nlp.vectorizers import character_tfidf

_SAMPLE = 200  # pairs that a slow peer is timed on


def main(data: Path) -> None:
    header(
        f"Speed on {os.cpu_count()} cores", "Work", "Time", "Memory", "Peer", "Its time", "Its time / ours"
    )

    def show(work: str, ours: tuple[float, float], peer: str, theirs: float) -> None:
        row(
            work,
            f"{ours[0]:.2f} s",
            f"{ours[1]:.0f} MB",
            peer,
            f"{theirs:,.2f} s",
            f"{theirs / ours[0]:,.2f}",
        )

    long = read_pairs(data / "pairs/crosswork-1000-dev.parquet").questioned
    with tempfile.TemporaryDirectory() as name:
        folder, grams = Path(name), "4-gram `fit_transform`"
        predict = partial(command, "predict", folder / "pairs.csv", "-o", folder / "out.csv")
        for count, runs in (10_000, 3), (100_000, 1):
            write_pairs(folder / "pairs.csv", data, count)
            first, second, _ = contest_pairs(data, count)
            theirs, ours = (
                seconds(partial(character_tfidf(4, 4, 3000).fit_transform, first + second), runs),
                predict(runs=runs),
            )
            show(f"`predict`, {count:,} pairs", ours, grams, theirs)
        show("The same with `--train`", predict("--train", data / "pairs/contest-train.csv"), grams, theirs)
        write_pairs(folder / "pairs.csv", data, 1000)
        thorough = predict("--model", "thorough")
        if find_spec("transformers"):
            each, peer = _embedding_contrast(data, folder), f"`embedding-contrast`, from {_SAMPLE} pairs"
            show(f"`predict`, {count:,} pairs", ours, peer, each * count)
            show("`predict --model thorough`, 1,000 pairs", thorough, peer, each * 1000)

        importing = process("-c", "import sklearn.linear_model", runs=5)[0]
        for file, text in zip(("a.txt", "b.txt"), long, strict=False):
            (folder / file).write_text(text, "utf-8")
        for options in [], ["--model", "thorough"]:
            ours = command("compare", folder / "a.txt", folder / "b.txt", *options, runs=5)
            show(
                f"`{' '.join(['compare', *options])}`, two pages",
                ours,
                "`import sklearn.linear_model`",
                importing,
            )


def _embedding_contrast(data: Path, folder: Path) -> float:
    """Seconds for a pair, once it is loaded and trained, on passages that it has not cached."""
    os.environ["SAMEHAND_CACHE"] = str(folder / "cache")
    first, second, labels = contest_pairs(data, 40 + _SAMPLE)
    pairs = list(zip(first, second, strict=True))
    recipe = make_recipe("embedding-contrast").fit(pairs[:40], labels[:40])
    return seconds(partial(recipe.predict, pairs[40:]), 1) / _SAMPLE
