import json

import lxml.html
import polars as pl
import pytest

from samehand.analysis.report import build_report
from samehand.files import read_pairs
from samehand.reports.pairs import report_page, report_plots, save_plots

MARKUP = '<script>alert("x")</script><img src=x onerror=alert(1)>'


def analysed(pairs, labels=None, **extra):
    first, second = zip(*pairs, strict=True)
    frame = pl.DataFrame({"TEXT1": first, "TEXT2": second, **({"LABEL": labels} if labels else {}), **extra})
    table = read_pairs(frame, labelled=bool(labels), keep_going=True)
    return build_report(table, encoder="tfidf", by=tuple(set(extra) - {"ID"}))


def test_the_encoder_is_tfidf_unless_one_is_named(labelled_pairs, monkeypatch):
    monkeypatch.setattr("samehand.analysis.report.similarity.Embedder", None)
    first, second = zip(*labelled_pairs[0][:4], strict=True)
    assert build_report(read_pairs(pl.DataFrame({"TEXT1": first, "TEXT2": second}))).signal.encoder == "tfidf"


@pytest.fixture(scope="module")
def leaky(labelled_pairs):
    """Strangers' second passages are short. After the 120 rows come a duplicate, an overlap and a blank."""
    pairs, labels = labelled_pairs
    pairs = [
        (a, b if same else b[: 200 + row])
        for row, ((a, b), same) in enumerate(zip(pairs, labels, strict=True))
    ]
    pairs += [pairs[0][::-1], (f"{MARKUP} {pairs[1][0]}", pairs[1][0]), ("", "alone")]
    ids = [*map(str, range(121)), MARKUP, "blank"]
    return analysed(pairs, [*labels, 0, 0, 1], ID=ids, site=[MARKUP] * 123)


@pytest.fixture(scope="module")
def plots(leaky):
    return report_plots(leaky)


@pytest.fixture(scope="module")
def page(leaky, plots):
    return lxml.html.fromstring(report_page(leaky, plots))


def test_planted_leaks_and_gaps_are_flagged(leaky):
    leaks = leaky.leaks
    assert leaks.duplicates.ids == leaks.conflicts.ids == ["0", "120"]
    assert MARKUP in leaks.overlapping.ids and {"1", MARKUP} <= set(leaks.reused.ids)
    assert "Length difference" in [one.name for one in leaks.shortcuts]
    assert (leaky.rows, len(leaky.bad_rows)) == (123, 1)


def test_every_error_has_one_cause(leaky):
    groups, confusion = leaky.results.errors, leaky.results.evaluation.confusion
    assert sum(len(group.ids) for group in groups) == confusion[0][1] + confusion[1][0] > 0
    assert {group.cause for group in groups if {"0", "120"} & set(group.ids)} == {"label noise"}


def test_every_plot_has_a_sentence_with_this_datas_numbers(page):
    captions = {figure.get("id"): figure.findtext("figcaption") for figure in page.iter("figure")}
    assert {
        "roc",
        "reliability",
        "tippett",
        "accuracy-by-length",
        "loss",
        "semantic-tsne",
        "importance",
    } < set(captions)
    assert all(any(map(str.isdigit, text)) and "nan" not in text.split() for text in captions.values())
    assert "TF-IDF" in page.text_content() and page.findall(".//mark")


def test_the_page_loads_nothing_and_users_text_stays_text(page):
    assert not page.xpath("//script | //img | //iframe | //*[@src] | //*[@onerror]")
    assert all(link.startswith(("#", "data:")) for link in page.xpath("//@href"))
    assert MARKUP in page.text_content()
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))


def test_numbers_and_figures_can_be_taken_away(leaky, plots, tmp_path):
    data = json.loads(json.dumps(leaky.to_dict(), allow_nan=False))
    assert len(data["signal"]["semantic"]["cosine"]["values"]) == len(data["ids"]) == 122
    for kind, start in ("png", b"\x89PNG"), ("svg", b"<?xml"):
        save_plots({"": {"roc": plots["results"]["roc"]}}, tmp_path / "figures", kind)
        assert (tmp_path / "figures" / f"roc.{kind}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("pairs", "labels", "said"),
    [
        ([("A lone invented line.", "And its fellow.")], None, "no labels"),
        ([("?", "!")] * 3, [1, 1, 1], "fewer than two"),
        ([("the", "the")] * 4, [0, 1, 0, 1], "predicts one class"),
    ],
)
def test_thin_data_still_makes_an_honest_page(pairs, labels, said):
    report = analysed(pairs, labels)
    assert said in report_page(report)
    assert json.dumps(report.to_dict(), allow_nan=False)
