import hashlib
import io
import json

import docx
import pytest

from samehand import compare
from samehand.web.routes.compare import TEXT_LIMIT


def rounded(data):
    return json.loads(json.dumps(data), parse_float=lambda number: pytest.approx(float(number), abs=1e-3))


@pytest.mark.parametrize("explain", [False, True])
def test_the_api_gives_the_librarys_own_result(server, prose, explain):
    question = {"questioned": prose.questioned, "known": [prose.known], "prior": 0.2, "explain": explain}
    expected = compare(prose.questioned, prose.known, prior=0.2).to_dict(explain=explain)
    assert server.client.post("/api/compare", json=question).json() == rounded(expected)


def test_a_word_file_is_read_and_its_hash_is_in_the_report(server, prose):
    document, stream = docx.Document(), io.BytesIO()
    for paragraph in prose.questioned.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(stream)
    files = {"questioned": ("essay.docx", stream.getvalue()), "known": ("known.txt", prose.known)}
    outcome = server.client.post("/api/compare/report", files=files).json()
    assert outcome["result"]["log10_lr"] == rounded(compare(prose.questioned, prose.known).log10_lr)
    assert hashlib.sha256(stream.getvalue()).hexdigest() in outcome["page"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"questioned": " "}, "questioned"),
        ({"known": []}, "known"),
        ({"known": ["some words", "  "]}, "known"),
        ({"prior": 1}, "prior"),
        ({"model": "a-folder"}, "model"),
    ],
)
def test_a_refusal_names_its_field_and_repeats_no_text(server, prose, change, field):
    response = server.client.post(
        "/api/compare", json={"questioned": prose.known, "known": prose.known} | change
    )
    assert (response.status_code, response.json()["field"]) == (422, field)
    assert prose.known[:30] not in response.text


@pytest.mark.parametrize(
    ("typed", "prior"),
    [("30%", 0.3), ("0,3", 0.3), (" 2,5 % ", 0.025), ("30", None), ("nan", None), ("%", None)],
)
def test_a_prior_is_read_as_people_type_it(server, typed, prior):
    files = {"questioned": ("a.txt", "Some words."), "known": ("b.txt", "Others.")}
    answer = server.client.post("/api/compare/report", files=files, data={"prior": typed}).json()
    assert answer["result"]["prior"] == pytest.approx(prior) if prior else answer["field"] == "prior"


def test_a_path_is_never_opened(server, prose, tmp_path):
    (tmp_path / "private.txt").write_text(prose.questioned, "utf-8")
    path = str(tmp_path / "private.txt")
    refused = server.client.post("/api/compare", json={"questioned": path, "known": [prose.known]})
    assert refused.status_code == 422
    files = {"questioned": (path, "Only these four words."), "known": ("known.txt", prose.known)}
    assert server.client.post("/api/compare/report", files=files).json()["result"]["questioned_words"] == 4


def test_a_request_over_the_limit_is_refused_with_or_without_a_length(server):
    body, headers = b" " * (TEXT_LIMIT + 1), {"Content-Type": "application/json"}
    for content in body, iter([body]):
        assert server.client.post("/api/compare", content=content, headers=headers).status_code == 413
    assert server.log.read_text() == ""


def test_no_text_reaches_the_log(server):
    for body in b'{"questioned": "zebrawood', b'{"questioned": "zebrawood \\ud800", "known": ["zebrawood"]}':
        response = server.client.post(
            "/api/compare", content=body, headers={"Content-Type": "application/json"}
        )
        assert response.status_code < 500
    server.client.post(
        "/api/compare/report", files={"questioned": ("zebrawood.pdf", "zebrawood"), "known": b"a"}
    )
    assert "zebrawood" not in server.log.read_text()
