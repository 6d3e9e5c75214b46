"""The case report: one comparison, as a page to file or print."""

from markupsafe import Markup

from samehand.reports.page import render_page
from samehand.verifier import markup
from samehand.verifier.rates import rounded
from samehand.verifier.result import Comparison


def case_report(result: Comparison) -> str:
    """A page that loads nothing and runs nothing. The same comparison always gives the same page."""
    texts = result.explanation.texts
    return render_page(
        "case.html",
        result=result,
        why=result.explanation,
        passages=[(text, Markup(markup.text_html(text)), markup.is_abridged(text)) for text in texts],
        legend=Markup(markup.legend_html(texts)),
        mark_style=Markup(markup.STYLE),
        rounded=rounded,
    )
