"""Figures and reports on a phone, in a file and on paper. In real Chromium."""

from itertools import combinations

import matplotlib.image
import pypdfium2
from lxml import etree
from playwright.sync_api import expect

BOXES = "texts => texts.map(text => [text.textContent, text.getBoundingClientRect().toJSON()])"


def saved_picture(user, kind, title):
    with user.page.expect_download() as download:
        user.page.get_by_role("button", name=f"Save as {kind}: {title}").click()
    return download.value.path()


def ink(path):
    """The share of a PNG that is not white."""
    with path.open("rb") as stream:
        return (matplotlib.image.imread(stream)[..., :3].min(-1) < 0.9).mean()


def overlap(first, second):
    return all(
        min(first[end], second[end]) - max(first[start], second[start]) > 1
        for start, end in (("left", "right"), ("top", "bottom"))
    )


def test_a_clusterings_figures_can_be_read_at_any_width_and_saved(page, user, samples):
    texts = dict(samples["cluster"]["texts"])
    texts["a name of far more than thirty-two characters.txt"] = texts.pop("parking.txt")
    user.open("Cluster")
    user.choose("Texts", texts)
    user.press("Cluster")
    expect(user.result.locator("h1")).to_be_visible()
    for width in 320, 1280:
        page.set_viewport_size({"width": width, "height": 700})
        for title in "A tree of the texts", "A map of the texts":
            figure = user.result.get_by_role("img", name=title)
            labels = figure.locator("text").evaluate_all(BOXES)
            assert figure.bounding_box()["width"] <= width
            assert min(box["height"] for _, box in labels) >= 10
            assert "camping.txt" in str(labels)
            assert "thirty" in str(labels)
        assert [(a, b) for (a, one), (b, other) in combinations(labels, 2) if overlap(one, other)] == []
    page.get_by_text("Save a picture").click()
    assert ink(saved_picture(user, "PNG", "A map of the texts")) > 0.005
    assert "camping.txt" in "".join(
        etree.parse(saved_picture(user, "SVG", "A tree of the texts")).getroot().itertext()
    )


def test_a_case_reports_figures_can_be_saved(page, user):
    user.press("One voice")
    page.get_by_text("Save a picture").click()
    assert ink(saved_picture(user, "PNG", "The likelihood ratio")) > 0.05


def test_the_answer_its_cautions_and_its_error_rates_are_on_the_first_sheet(page, user):
    cautions = user.compare_example("Too short to tell")["result"]["cautions"]
    first = " ".join(pypdfium2.PdfDocument(page.pdf())[0].get_textpage().get_text_range().split())
    parts = "Inconclusive", cautions[0]["message"], "How often a ratio like this misleads"
    places = [first.index(part) for part in parts]
    assert places == sorted(places)


def test_printing_the_page_or_the_saved_report_gives_all_of_it(page, user, write_as):
    paragraphs = [f"{write_as(0, 150, seed)} Marker{seed}." for seed in range(40)]
    user.open("Segment")
    user.paste("Document", "\n\n".join(paragraphs))
    user.press("Segment")
    expect(user.result.locator("details:not([open])").first).to_be_visible()
    from_page, report = page.pdf(), user.saved("segments.html")
    page.goto("about:blank")
    page.set_content(report)
    for printed in from_page, page.pdf():
        sheets = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(printed)]
        assert sheets[0].startswith("Where does the hand change?")
        assert "Paragraphs 1 to" in sheets[0]
        assert [seed for seed in range(40) if f"Marker{seed}." not in "".join(sheets)] == []
        assert "Made by samehand" in sheets[-1]
