"""The page of a screening."""

from samehand.reports.page import render_page
from samehand.tasks.screening.result import ADVICE, Screening


def screening_page(result: Screening) -> str:
    return render_page("screening.html", result=result, advice=ADVICE)
