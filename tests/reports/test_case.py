import hashlib
import json
from pathlib import Path

import lxml.html

from samehand import compare
from samehand.files import Document
from samehand.reports.case import case_report

EXAMPLES = Path(__file__).parents[2] / "examples"


def words_of(page):
    return " ".join(lxml.html.fromstring(page).body.text_content().split())


def test_the_command_writes_a_report_that_lets_anyone_repeat_it(run, tmp_path):
    files = EXAMPLES / "questioned.txt", EXAMPLES / "known.txt"
    finished = run("compare", *files, "--html", "case.html", "--json", "--explain")
    result, page = compare(*files), (tmp_path / "case.html").read_text("utf-8")
    assert len(json.loads(finished.stdout)["explanation"]["texts"]) == 2
    expected = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    expected += [*result.case.model_hashes.values(), result.model, result.meaning, *result.explanation.advice]
    expected += [result.explanation.standing.summary, "not the chance", "machine-written or disguised"]
    expected += ["genre, editing by someone else, translation, or years"]
    assert [part for part in expected if part not in words_of(page)] == []
    assert lxml.html.fromstring(page).xpath("//script | //*[@src] | //@href[. != 'data:,']") == []


def test_the_report_never_replaces_an_input(run, tmp_path, prose):
    (tmp_path / "known").mkdir()
    (tmp_path / "known/a.html").write_text(prose.known, "utf-8")
    refused = run("compare", EXAMPLES / "questioned.txt", "known", "--html", "known/a.html")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert (tmp_path / "known/a.html").read_text("utf-8") == prose.known


def test_markup_in_texts_and_names_stays_text(prose):
    attack = "<script>alert('the cat sat on the old mat by the door')</script><img src=x onerror=alert(1)>"
    texts = (Document(attack, f"{attack} {text}") for text in (prose.questioned, prose.known))
    page = case_report(compare(*texts))
    assert lxml.html.fromstring(page).xpath("//script | //img") == []
    assert words_of(page).count(attack) >= 4


def test_what_was_left_out_is_listed(prose):
    question = "Describe a journey that did not go as planned."
    reply = f"{question}\n\n{prose.questioned}\n\n> a quoted line from someone else\n> and one more"
    words = words_of(case_report(compare(reply, prose.known, ignore=question)))
    assert "ignored text (9 words)" in words
    assert "quoted reply" in words


def test_long_texts_are_shown_only_near_their_marks(write_as):
    result = compare(write_as(1, 30_000, 0), write_as(1, 30_000, 1))
    page = case_report(result)
    assert "Only the parts near a mark" in page
    assert len(words_of(page)) < sum(len(text.text) for text in result.explanation.texts) / 2


def test_the_answer_its_cautions_and_its_error_rates_come_first(prose):
    page = lxml.html.fromstring(case_report(compare(prose.questioned[:600], prose.known)))
    order = [part.text_content() for part in page.xpath("//h1 | //h2 | //p[contains(@class, 'warning')]")]
    assert order[1].startswith("Caution")
    assert [part for part in order[1:] if not part.startswith("Caution")][:3] == [
        "How often a ratio like this misleads",
        "What was weighed",
        "The texts",
    ]


def test_a_probability_is_shown_only_for_a_prior_that_was_given(prose):
    assert "prior" not in words_of(case_report(compare(prose.questioned, prose.known)))
    assert "from a prior of 50%" in words_of(case_report(compare(prose.questioned, prose.known, prior=0.5)))


def test_a_reference_is_named_and_validated_at_the_cases_length(write_as):
    others = {f"Writer {n}": [write_as(n, 500, seed) for seed in range(3)] for n in range(1, 11)}
    result = compare(write_as(0, 200, 0), [write_as(0, 300, 1), write_as(0, 300, 2)], reference=others)
    page, among = case_report(result), result.explanation.standing
    (rates,) = among.populations
    assert among.authors == 10
    assert 200 < among.shortest <= among.longest < 450  # the harmonic mean of 200 and 600 words is 300
    assert among.cllr < 0.5
    expected = ["30 texts by 10 authors", "was written by someone else", result.reference.sha256]
    expected += [f"95% interval of {result.ratio_range}", f"Cllr is {among.cllr:.2f}"]
    expected += [f"{rates.wrong.strangers} of {rates.pairs.strangers:,}", "10 reference authors"]
    assert [part for part in expected if part not in words_of(page)] == []
    same, strangers = (
        [float(point.split(",")[1]) for point in line.split()]
        for line in lxml.html.fromstring(page).xpath("//polyline/@points")
    )
    assert (same[0], same[-1], strangers[0], strangers[-1]) == (100, 0, 0, 100)
    assert min(same[len(same) // 2], strangers[len(same) // 2]) > 80
