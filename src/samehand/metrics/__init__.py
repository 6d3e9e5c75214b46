"""Measures and statistics over arrays. Label 1 is "same author"."""

from samehand.metrics.intervals import Interval, bootstrap
from samehand.metrics.measures import auc, cllr, macro_f1, min_cllr, precision, recall

__all__ = ["Interval", "auc", "bootstrap", "cllr", "macro_f1", "min_cllr", "precision", "recall"]
