"""Every command, Python function and HTTP route on a small input, and on one 10 and 100 times as large."""

import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from pathlib import Path

import httpx2

import samehand
from benchmarks.inputs import contest_pairs, passages, write_pairs
from benchmarks.tables import header, row
from benchmarks.timing import command, seconds
from benchmarks.web import serving
from samehand.files import read_collection, write_table

SCALES = (1, 10, 100)


class Inputs:
    """Files in one folder, each made once."""

    def __init__(self, data: Path, folder: Path) -> None:
        self.data, self.folder = data, folder
        self._books = read_collection(data / "books/dev.parquet").texts

    def pairs(self, count: int) -> Path:
        path = self.folder / f"pairs-{count}.csv"
        return path if path.exists() else write_pairs(path, self.data, count)

    def texts(self, count: int, words: int, part: str = "train-0") -> Path:
        path = self.folder / f"texts-{count}-{words}-{part}.csv"
        if not path.exists():
            authors, texts = zip(
                *islice(passages(self.data, words, max(count // 300, 2), part), count), strict=True
            )
            write_table(path, {"author": authors, "text": texts})
        return path

    def text(self, words: int, side: int = 0) -> Path:
        paragraphs = "\n".join(self._books[side::2][:40]).replace("\n", " \n\n")
        path = self.folder / f"text-{words}-{side}.txt"
        path.write_text(" ".join(paragraphs.split(" ")[:words]), "utf-8")
        return path


def show(work: str, unit: str, base: int, time_of: Callable[[int], float]) -> None:
    times = [time_of(base * scale) for scale in SCALES]
    worst = max(times[1] / times[0], times[2] / times[1])
    row(
        work,
        f"{base:,} {unit}",
        *(f"{taken:.3f}" if taken < 0.1 else f"{taken:.2f}" for taken in times),
        f"{worst:.1f}",
    )


def commands(inputs: Inputs) -> None:
    def run(name: str, unit: str, base: int, arguments: Callable[[int], list[object]]) -> None:
        show(f"`{name}`", unit, base, lambda size: command(*name.split(), *arguments(size))[0])

    out, index = inputs.folder / "out", inputs.folder / "index"
    run("compare", "words a side", 1000, lambda n: [inputs.text(n), inputs.text(n, 1)])
    run("predict", "pairs", 300, lambda n: [inputs.pairs(n), "-o", f"{out}.csv"])
    run("train", "pairs", 200, lambda n: [inputs.pairs(n), "-o", out])
    run("evaluate", "pairs", 200, lambda n: [inputs.pairs(n), "--folds", 5])
    run("report", "pairs", 60, lambda n: [inputs.pairs(n), "-o", f"{out}.html", "--encoder", "tfidf"])
    run(
        "attribute",
        "known texts",
        20,
        lambda n: [inputs.texts(n // 4, 400, "dev"), "--known", inputs.texts(n, 400)],
    )
    run("cluster", "texts", 10, lambda n: [inputs.texts(n, 1000)])
    run("segment", "words", 1000, lambda n: [inputs.text(n)])
    run("embed", "passages", 1000, lambda n: [inputs.texts(n, 60), "-o", f"{out}.parquet"])
    run("index", "passages", 1000, lambda n: [inputs.texts(n, 60), "-o", index, "--replace"])
    run("search", "queries", 5, lambda n: [index, inputs.texts(n, 60, "dev")])


def functions(inputs: Inputs) -> None:
    def call(name: str, unit: str, base: int, work: Callable[[int], Callable[[], object]]) -> None:
        work(base)()
        show(name, unit, base, lambda size: seconds(work(size), 3 if size < 100 * base else 1))

    @cache
    def pairs(count: int) -> list[tuple[str, str]]:
        return list(zip(*contest_pairs(inputs.data, count)[:2], strict=True))

    def fit(count: int) -> Callable[[], object]:
        return partial(samehand.Verifier().fit, pairs(count), contest_pairs(inputs.data, count)[2])

    index = samehand.Index(inputs.folder / "index")
    call(
        "`compare()`",
        "words a side",
        1000,
        lambda n: partial(samehand.compare, inputs.text(n), inputs.text(n, 1)),
    )
    call(
        "A loop of `compare()`", "pairs", 20, lambda n: lambda: [samehand.compare(*pair) for pair in pairs(n)]
    )
    call("`Verifier.predict()`", "pairs", 200, lambda n: partial(samehand.Verifier().predict, pairs(n)))
    call("`Verifier.fit()`", "pairs", 200, fit)
    call(
        "`embed()`",
        "passages",
        300,
        lambda n: partial(samehand.embed, read_collection(inputs.texts(n, 60)).texts),
    )
    call(
        "`attribute()`",
        "known texts",
        20,
        lambda n: partial(samehand.attribute, inputs.texts(n // 4, 400, "dev"), inputs.texts(n, 400)),
    )
    call("`cluster()`", "texts", 10, lambda n: partial(samehand.cluster, inputs.texts(n, 1000)))
    call("`segment()`", "words", 1000, lambda n: partial(samehand.segment, inputs.text(n)))
    call("`Index.search()`", "queries", 5, lambda n: partial(index.search, inputs.texts(n, 60, "dev")))


def routes(inputs: Inputs) -> None:
    with (
        serving() as (port, _),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=600, trust_env=False) as client,
    ):

        def post(route: str, files: dict[str, Path]) -> None:
            if route == "compare":
                answer = client.post(
                    route, json={name: path.read_text("utf-8") for name, path in files.items()}
                )
            else:
                answer = client.post(
                    route, files={name: (path.name, path.read_bytes()) for name, path in files.items()}
                )
            if answer.raise_for_status().status_code == 202:
                job = f"jobs/{answer.json()['id']}"
                while client.get(job).json()["state"] not in ("done", "failed"):
                    time.sleep(0.05)
                client.post(f"{job}/outcome").raise_for_status()

        def ask(route: str, unit: str, base: int, files: Callable[[int], dict[str, Path]]) -> None:
            show(f"`/api/{route}`", unit, base, lambda size: seconds(partial(post, route, files(size)), 1))

        def two(words: int) -> dict[str, Path]:
            return {"questioned": inputs.text(words), "known": inputs.text(words, 1)}

        for route in "compare", "compare/report":
            post(route, two(1000))
            ask(route, "words a side", 1000, two)
        ask(
            "attribute",
            "known texts",
            20,
            lambda n: {"questioned": inputs.texts(n // 4, 400, "dev"), "known": inputs.texts(n, 400)},
        )
        ask("cluster", "texts", 4, lambda n: {"texts": inputs.texts(n, 1000)})
        ask("segment", "words", 1000, lambda n: {"text": inputs.text(n)})
        ask("predict", "pairs", 300, lambda n: {"train": inputs.pairs(200), "test": inputs.pairs(n)})


def main(data: Path) -> None:
    header("Seconds", "Work", "Small input", "× 1", "× 10", "× 100", "Worst step")
    with tempfile.TemporaryDirectory() as name:
        inputs = Inputs(data, Path(name))
        for door in commands, functions, routes:
            door(inputs)
