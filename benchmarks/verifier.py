"""Accuracy, calibration and wrong verdicts of the shipped model, beside two simple peers."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.tables import header, row
from samehand import Verifier, load_model
from samehand.files import Pairs, read_pairs
from samehand.metrics import auc, bootstrap, cllr, macro_f1, min_cllr
from samehand.recipes.factory import make_recipe
from samehand.recipes.recipe import training_pairs
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.model import Model

SETS = [
    "pairs/contest-dev.csv",
    *(
        f"pairs/{name}-dev.parquet"
        for name in ("crosswork-30", "crosswork-100", "crosswork-300", "crosswork-1000")
    ),
    *(f"pairs/{name}-dev.parquet" for name in ("modern", "same-topic")),
    *(f"benchmarks/pairs-{name}.parquet" for name in ("blogs", "imdb", "enron", "reuters")),
    *(
        f"benchmarks/{name}-train.parquet"
        for name in ("pan13-en", "pan14-en-essays", "pan14-en-novels", "pan15-en")
    ),
]


PEERS = {"4-grams": "char-ngrams", "Delta": "delta"}


def peer_scores(recipe: str, pairs: Pairs) -> np.ndarray:
    """A recipe's raw scores. Its vocabulary comes from these pairs, and it sees no label."""
    samples = training_pairs(pairs)[0]
    return make_recipe(recipe).scorer().fit(samples).decision_function(samples)


def as_shipped(data: Path, model: Model) -> None:
    peers = (f"AUC, {name}" for name in PEERS)
    verdicts = "Wrong `same`", "Wrong `different`", "Right verdicts"
    header("As shipped", "Set", "Pairs", "AUC", *peers, "Cllr", "Its minimum", *verdicts)
    for name in SETS:
        pairs = read_pairs(data / name, labelled=True)
        labels, scores = np.array(pairs.labels), model.log10_lr(pairs.sides)
        towards = scores * (2 * labels - 1)
        shares = [np.mean(towards[labels == label] <= -DECISIVE) for label in (0, 1)]
        row(
            Path(name).stem.removesuffix("-dev").removesuffix("-train"),
            f"{len(pairs):,}",
            auc(labels, scores),
            *(auc(labels, peer_scores(peer, pairs)) for peer in PEERS.values()),
            cllr(labels, scores),
            min_cllr(labels, scores),
            *(f"{share:.1%}" for share in (*shares, np.mean(towards >= DECISIVE))),
        )


def pan(data: Path, model: Model) -> None:
    header("PAN's score, with no training and every problem answered", "Set", "AUC × c@1")
    for name in SETS[-3:]:
        pairs = read_pairs(data / name, labelled=True)
        labels, scores = np.array(pairs.labels), model.log10_lr(pairs.sides)
        # With no problem left unanswered, c@1 is the accuracy.
        row(
            Path(name).stem.removesuffix("-train"),
            float(auc(labels, scores) * np.mean((scores > 0) == labels)),
        )


def rounding(data: Path, model: Model) -> None:
    header("AUC with the first encoder in integers, as shipped, and in floats", "Set", "Integers", "Floats")
    encoder = replace(model.extractor.encoder, ranges=None)
    in_floats = replace(model, extractor=replace(model.extractor, encoder=encoder))
    for name in "crosswork-100", "crosswork-1000", "modern":
        pairs = read_pairs(data / f"pairs/{name}-dev.parquet", labelled=True)
        row(
            name,
            *(auc(np.array(pairs.labels), variant.log10_lr(pairs.sides)) for variant in (model, in_floats)),
        )


def trained(data: Path, model: Model) -> None:
    header("Trained on contest-train, tested on contest-dev", "System", "Macro F1", "AUC")
    train, dev = (read_pairs(data / f"pairs/contest-{part}.csv", labelled=True) for part in ("train", "dev"))
    labels = np.array(dev.labels)
    systems = {"samehand": Verifier(model), "samehand, `--style-only`": Verifier(model, topic=False)}
    for name, system in (systems | {name: make_recipe(peer) for name, peer in PEERS.items()}).items():
        ratios = system.fit(train).log10_lr(dev)
        row(name, bootstrap(macro_f1, labels, system.decide(ratios)), auc(labels, ratios))


def quoting(data: Path, model: Model) -> None:
    header("Strangers, one of whom quotes half of the other's text", "Set", "Quotation", "Wrong `same`")
    for name in "same-topic", "crosswork-1000":
        pairs = read_pairs(data / f"pairs/{name}-dev.parquet", labelled=True)
        strangers = [pair for pair, label in zip(pairs.sides, pairs.labels, strict=True) if not label]
        for kind, step in ("Exact", 10**9), ("Every sixth word dropped", 6):
            quoted = []
            for first, second in strangers:
                words = first[0].split()
                kept = [word for at, word in enumerate(words[: len(words) // 2], 1) if at % step]
                quoted.append((first, [f'"{" ".join(kept)}" {second[0]}']))
            row(name, kind, f"{np.mean(model.log10_lr(quoted) >= DECISIVE):.1%}")


def main(data: Path, model: str | None = None) -> None:
    for part in as_shipped, pan, rounding, trained, quoting:
        part(data, load_model(model))
