"""Measures and statistics over arrays. Label 1 is "same author"."""

from samehand.metrics.intervals import (
    Interval,
    PairedDifference,
    bootstrap,
    bootstrap_all,
    paired_test,
    prediction_interval,
    proportion,
)
from samehand.metrics.measures import auc, cllr, eer, f1, macro_f1, min_cllr, precision, recall, roc
from samehand.metrics.pan import brier, c_at_1, f05u, pan_measures

__all__ = [
    "Interval",
    "PairedDifference",
    "auc",
    "bootstrap",
    "bootstrap_all",
    "brier",
    "c_at_1",
    "cllr",
    "eer",
    "f05u",
    "f1",
    "macro_f1",
    "min_cllr",
    "paired_test",
    "pan_measures",
    "precision",
    "prediction_interval",
    "proportion",
    "recall",
    "roc",
]
