"""The analysis report on a table of pairs."""

from samehand.reports.pairs.page import FIGURES_MARKER, report_page, report_plots, save_plots

__all__ = ["FIGURES_MARKER", "report_page", "report_plots", "save_plots"]
