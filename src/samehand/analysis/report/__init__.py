"""Everything that `samehand report` shows, as data."""

from samehand.analysis.report.build import Report, build_report

__all__ = ["Report", "build_report"]
