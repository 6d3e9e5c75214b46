import pytest
from lxml import etree, html
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import samehand
from samehand.reports import attribution, clustering, segmentation
from samehand.reports.plotting.figures import figure_bytes

NAME = "<script>alert(1)</script> $x$ _" + "WIDE name, " * 14


@pytest.fixture(scope="module")
def results(write_as):
    known = {f"{NAME}{writer}": [write_as(writer, 150, seed) for seed in range(2)] for writer in range(2)}
    texts = {f"{NAME}{at}": write_as(at % 2, 150, 5 + at) for at in range(4)}
    return {
        "attribution": (attribution, samehand.attribute(texts, known, closed=True)),
        "clustering": (clustering, samehand.cluster(texts)),
        "segmentation": (segmentation, samehand.segment([NAME, *texts.values()], known)),
    }


@pytest.mark.parametrize("task", ["attribution", "clustering", "segmentation"])
def test_a_page_has_its_picture_and_shows_names_as_text(results, task):
    module, result = results[task]
    page = html.fromstring(getattr(module, f"{task}_page")(result))
    assert page.xpath("//svg")
    assert not page.xpath("//script")
    assert "<script>alert(1)</script> $x$" in page.text_content()


@pytest.mark.parametrize(
    ("task", "picture"),
    [("attribution", "attribution"), ("clustering", "tree"), ("segmentation", "segmentation")],
)
def test_long_names_lie_wholly_inside_a_picture(results, task, picture):
    module, result = results[task]
    figure = getattr(module, f"{picture}_figure")(result)
    etree.fromstring(figure_bytes(figure, "svg"))
    FigureCanvasAgg(figure).draw()
    boxes = [
        text.get_window_extent()
        for text in figure.findobj(Text)
        if "WIDE" in text.get_text() and text.get_visible()
    ]
    assert len(boxes) >= 2
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
