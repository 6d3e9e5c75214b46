"""The case report: one comparison, as a page to file or print."""

import numpy as np
from markupsafe import Markup

from samehand.comparison import notebook as markup
from samehand.comparison.result import Comparison
from samehand.explanations.habits import rounded
from samehand.reports.page import render_page
from samehand.verifier.error_rates import Validation
from samehand.verifier.population.fitted import MOSTLY


def case_report(result: Comparison) -> str:
    """A page that loads nothing and runs nothing. The same comparison always gives the same page."""
    texts, among = result.explanation.texts, result.explanation.standing
    return render_page(
        "case.html",
        result=result,
        why=result.explanation,
        passages=[(text, Markup(markup.text_html(text)), markup.is_abridged(text)) for text in texts],
        legend=Markup(markup.legend_html(texts)),
        mark_style=Markup(markup.STYLE),
        rounded=rounded,
        tippett=among and tippett_curves(among),
        by_reference=result.reference_weight >= MOSTLY,
    )


def tippett_curves(among: Validation) -> dict[str, str]:
    """The share of one author's pairs at or below each ratio, and of strangers' at or above it."""
    counts = np.array(
        [[0, 0], *([bin_counts.same_author, bin_counts.strangers] for bin_counts in among.bins)]
    )
    below = counts.cumsum(0) / counts.sum(0)
    places = np.linspace(0, 100, len(counts))
    return {
        kind: " ".join(f"{x:.1f},{100 * (1 - share):.1f}" for x, share in zip(places, shares, strict=True))
        for kind, shares in (("same_author", below[:, 0]), ("strangers", 1 - below[:, 1]))
    }
