"""The case report: one comparison, as a page to file or print."""

from markupsafe import Markup

from samehand.reports.page import render_page
from samehand.reports.tippett import tippett_curves
from samehand.verifier import markup
from samehand.verifier.population.fitted import MOSTLY
from samehand.verifier.rates import rounded
from samehand.verifier.result import Comparison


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
