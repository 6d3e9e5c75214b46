"""A race as text for a terminal."""

from collections.abc import Sequence

from samehand.analysis.evaluation import Evaluation
from samehand.analysis.race import Race

PAN_NAMES = {"c_at_1": "c@1", "f05u": "F0.5u", "f1": "F1", "brier": "1 - Brier", "overall": "overall"}
_SHOWN_IMPORTANCES = 10


def race_text(race: Race) -> str:
    first, several = race.systems[0], len(race.systems) > 1
    subject = "" if several else f"; model: {first.model}"
    method = f", fitted {first.method}" if first.method else ""
    blocks = [f"{first.pairs:,} pairs{subject}{method}. Brackets hold 95% intervals."]
    blocks += _leaderboard(race) if several else _details(first)
    if first.shuffles:
        rows = [[one.model, *map(str, one.shuffles.values())] for one in race.systems]
        blocks.append(_table([["From shuffle to shuffle", "Macro F1", "AUC"], *rows]))
    blocks += [_slices(race, by) for by in first.slices]
    return "\n\n".join(blocks)


def headline_measures(result: Evaluation) -> dict[str, object]:
    return {
        "Macro F1": result.macro_f1,
        "AUC": result.auc,
        "EER": result.eer,
        "Cllr": result.cllr,
        "Min Cllr": result.min_cllr,
    } | {f"PAN {name}": result.pan[key] for key, name in PAN_NAMES.items()}


def _details(result: Evaluation) -> list[str]:
    classes = [
        [
            name,
            f"{scores.pairs:,}",
            scores.precision,
            scores.recall,
            scores.f1,
            f"{scores.right_verdicts:.1%}, {scores.wrong_verdicts:.1%}",
        ]
        for name, scores in result.classes.items()
    ]
    confusion = [
        [name, *map("{:,}".format, row)] for name, row in zip(result.classes, result.confusion, strict=True)
    ]
    weights = [[name, f"{value:+.3f}"] for name, value in result.importances.items()][:_SHOWN_IMPORTANCES]
    return [
        _table([*headline_measures(result).items(), ("Seconds", f"{result.seconds:.1f}")]),
        _table([["Class", "Pairs", "Precision", "Recall", "F1", "Verdict right, wrong"], *classes]),
        _table([["Truth", "Called different", "Called same"], *confusion]),
        *([_table([["Feature", "Importance"], *weights])] if weights else []),
    ]


def _leaderboard(race: Race) -> list[str]:
    rows = [
        [
            one.model,
            one.macro_f1,
            *(
                f"{measure.value:.3f}"
                for measure in (one.auc, one.eer, one.cllr, one.min_cllr, one.pan["overall"])
            ),
            f"{one.seconds:.1f}",
        ]
        for one in race.systems
    ]
    tests = [[f"{one.first} against {one.second}", one.macro_f1, one.auc] for one in race.comparisons]
    return [
        _table([["System", "Macro F1", "AUC", "EER", "Cllr", "Min Cllr", "PAN overall", "Seconds"], *rows]),
        _table([["Paired test", "Macro F1", "AUC"], *tests]),
    ]


def _slices(race: Race, by: str) -> str:
    rows = [
        [
            part.name,
            *([system.model] if len(race.systems) > 1 else []),
            f"{part.pairs:,}",
            f"{part.same:,}",
            part.accuracy,
            *("-" if value is None else f"{value:.3f}" for value in (part.macro_f1, part.auc)),
        ]
        for system in race.systems
        for part in system.slices[by]
    ]
    which = ["System"] if len(race.systems) > 1 else []
    return _table([[f"By {by}", *which, "Pairs", "Same", "Accuracy", "Macro F1", "AUC"], *rows])


def _table(rows: Sequence[Sequence[object]]) -> str:
    """Never wrapped or cut to the terminal's width, so that it can be pasted and searched."""
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in cells)
