"""`screen` on classes with known answers: python -m benchmarks.screening DATA_DIR"""

import time
from pathlib import Path

import numpy as np
import pandas as pd

import samehand
from benchmarks.tables import figure, header, parser_for, row
from samehand.metrics import auc
from samehand.tasks.screening.result import MACHINE

CLASSES = {"blogs": 30, "imdb62": 25}
_EARLIER, _ROUNDS = 5, 4


def writers(data: Path, name: str, seed: int) -> list[list[str]]:
    rng, table = np.random.default_rng(seed), pd.read_parquet(data / f"benchmarks/{name}.parquet")
    found = [list(texts) for _, texts in table.groupby("author").text if len(texts) > _EARLIER + 1]
    return [[found[at][n] for n in rng.permutation(len(found[at]))] for at in rng.permutation(len(found))]


def screened(known, claims, **options):
    """`claims` has each new text's claimed author, its kind, and the text."""
    new = pd.DataFrame([(f"{kind} {at}", author, text) for at, (author, kind, text) in enumerate(claims)])
    result = samehand.screen(new.set_axis(["document", "author", "text"], axis=1), known, **options)
    return result, [
        (text.document.split()[0], claims[int(text.document.split()[1])], text) for text in result
    ]


def share(found, kind: str, test=lambda text: text.verdict == "different") -> str:
    passed = [test(text) for name, _, text in found if name == kind]
    return f"{np.mean(passed):.1%} of {len(passed)}"


def classes(data: Path) -> None:
    columns = "Genuine flagged", "Forecast", "Outsiders' flagged", "Classmates' flagged", "Forecast"
    header(
        "Five earlier texts each",
        "Class",
        *columns,
        "Classmate named",
        "Named for an outsider's",
        "For a genuine one",
    )
    for name, size in CLASSES.items():
        found, results = [], []
        for seed in range(_ROUNDS):
            everyone = writers(data, name, seed)
            pupils, outsiders = everyone[:size], everyone[size:]
            claims = [
                (f"p{at}", "genuine", text)
                for at, texts in enumerate(pupils)
                for text in texts[_EARLIER:][:2]
            ]
            claims += [
                (f"p{at}", "outsider", outsiders[at % len(outsiders)][at // len(outsiders)])
                for at in range(size)
            ]
            claims += [(f"p{at}", "classmate", pupils[at - 1][-1]) for at in range(size)]
            result, rows = screened({f"p{at}": texts[:_EARLIER] for at, texts in enumerate(pupils)}, claims)
            found, results = found + rows, [*results, result]

        def is_writer(text, size=size):
            return text.fits_better == f"p{(int(text.author[1:]) - 1) % size}"

        row(
            name,
            share(found, "genuine"),
            f"{np.mean([result.false_flags.share for result in results]):.1%}",
            *(share(found, kind) for kind in ("outsider", "classmate")),
            f"{1 - np.mean([result.misses.share for result in results]):.1%}",
            share(found, "classmate", is_writer),
            *(share(found, kind, lambda text: bool(text.fits_better)) for kind in ("outsider", "genuine")),
        )


def essays(data: Path) -> None:
    """Each problem is a pupil. Those that repeat another's known essays are one pupil."""
    table = pd.read_parquet(data / "benchmarks/pan14-en-essays-train.parquet")
    known, claims, owners = {}, [], {}
    for at, problem in enumerate(table.itertuples()):
        author = next((owners[text] for text in problem.known if text in owners), f"p{at}")
        owners |= dict.fromkeys(problem.known, author)
        known.setdefault(author, list(problem.known))
        claims.append((author, "genuine" if problem.same else "substituted", problem.unknown))
    found = screened(known, [claim for claim in claims if claim[2] not in known[claim[0]]])[1]
    header("PAN14 essays", "Pupils", "Genuine flagged", "Substituted flagged", "AUC")
    labels, ratios = np.array([(kind == "genuine", text.log10_lr) for kind, _, text in found]).T
    ranking = auc(labels.astype(int), ratios)
    row(len(known), share(found, "genuine"), share(found, "substituted"), f"{ranking:.2f}")

    machines = pd.read_parquet(data / "benchmarks/machine-written.parquet").query("kind == 'essay'")
    made, human = (list(machines.text[machines.machine == is_machine]) for is_machine in (True, False))
    header(
        "A machine's essay from a fifth of 30 pupils",
        "Class",
        "Flagged",
        "Like the machine's other essays",
        "Genuine texts like them",
        "Other people's essays like them",
    )
    pupils = [author for author, kind, text in claims if kind == "genuine" and text not in known[author]]
    genuine = {
        author: text for author, kind, text in claims if kind == "genuine" and text not in known[author]
    }
    groups = {"PAN14 essays": [[*known[author], genuine[author]] for author in dict.fromkeys(pupils)]}
    groups["blogs"] = [texts[: _EARLIER + 1] for texts in writers(data, "blogs", 0)][:120]
    for name, group in groups.items():
        found = []
        for start in range(0, len(group) - 29, 30):
            members = {f"p{at}": texts for at, texts in enumerate(group[start : start + 30])}
            kinds = ["machine"] * 6 + ["human"] * 3 + ["genuine"] * 21
            handed = [
                (author, kind, {"machine": made[start + at], "human": human[start + at]}.get(kind, texts[-1]))
                for at, ((author, texts), kind) in enumerate(zip(members.items(), kinds, strict=True))
            ]
            found += screened({a: texts[:-1] for a, texts in members.items()}, handed, machine=made[-10:])[1]
        like = (
            share(found, kind, lambda text: text.fits_better == MACHINE)
            for kind in ("machine", "genuine", "human")
        )
        row(name, share(found, "machine"), *like)


def speed(data: Path) -> None:
    header("200 new texts", "Class", "Seconds of processor time")
    for name, size in CLASSES.items():
        pupils = [texts for texts in writers(data, name, 0) if len(texts) >= _EARLIER + -(-200 // size)][
            :size
        ]
        claims = [(f"p{at % size}", "genuine", pupils[at % size][_EARLIER + at // size]) for at in range(200)]
        start = time.process_time()
        screened({f"p{at}": texts[:_EARLIER] for at, texts in enumerate(pupils)}, claims)
        row(name, f"{time.process_time() - start:.1f}")


if __name__ == "__main__":
    parser = parser_for("benchmarks.screening", __doc__)
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/")
    arguments = parser.parse_args()
    with figure("screening", "python -m benchmarks.screening DATA", arguments.write):
        for part in classes, essays, speed:
            part(arguments.data)
