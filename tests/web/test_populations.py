"""Reference texts and the screening of a class, through the API and on the page."""

import csv
import io
import zipfile

import pytest
from playwright.sync_api import expect

import samehand


@pytest.fixture(scope="module")
def others(write_as):
    return {f"Writer {n}": [write_as(n, 400, seed) for seed in range(3)] for n in range(1, 11)}


@pytest.mark.parametrize("labelled", [True, False])
def test_the_api_weighs_a_case_against_reference_texts(server, others, write_as, labelled):
    questioned, known = write_as(0, 400, 0), write_as(0, 400, 1)
    reference = others if labelled else [texts[0] for texts in others.values()]
    question = {"questioned": questioned, "known": known, "reference": reference}
    answer = server.client.post("/api/compare", json=question).json()
    expected = samehand.compare(questioned, known, reference=reference)
    assert (answer["reference"]["writers"], answer["reference"]["labelled"]) == (10, labelled)
    assert answer["log10_lr"] == pytest.approx(expected.log10_lr, abs=0.01)


@pytest.mark.parametrize("reference", [[], {"Ann": "Too little."}, {"Ann": [" "]}, ["/a/folder"]])
def test_an_unusable_reference_is_blamed(server, reference):
    question = {"questioned": "Some words.", "known": "Others.", "reference": reference}
    assert server.client.post("/api/compare", json=question).json()["field"] == "reference"


def test_a_folder_of_reference_texts_gives_the_librarys_answer(page, user, server, others, write_as):
    files = {
        f"others/{name}/{n}.txt": text for name, written in others.items() for n, text in enumerate(written)
    }
    page.locator("#compare").get_by_text("Options:").click()
    user.drop("Reference texts", user.write(files) / "others")
    expect(user.field("Reference texts")).to_contain_text("10 authors, 30 texts")
    questioned, known = write_as(0, 400, 0), write_as(0, 400, 1)
    user.paste("Questioned text", questioned)
    user.paste("Known writing", known)
    with page.expect_response("**/api/outcomes/*") as response:
        user.press("Compare")
    expected = samehand.compare(questioned, known, reference=others)
    assert response.value.json()["result"]["log10_lr"] == pytest.approx(expected.log10_lr, abs=0.01)
    expect(user.result.locator("body")).to_contain_text("30 texts by 10 authors")
    assert list(server.scratch.iterdir()) == []


def test_a_class_is_screened_from_its_downloads(page, user, others, write_as, tmp_path):
    def download(term, essays):
        with zipfile.ZipFile(path := tmp_path / f"ENG101-Essay {term}.zip", "w") as archive:
            for number, (name, text) in enumerate(essays.items(), 100 * term):
                archive.writestr(f"{name}_{number}_assignsubmission_file/essay.txt", text)
        return path

    new = {name: write_as(n, 400, 9) for n, name in enumerate(others, 1)} | {"Writer 3": write_as(77, 400, 0)}
    user.open("Screen")
    for term in range(3):
        user.pick(
            "Earlier texts", download(term + 1, {name: written[term] for name, written in others.items()})
        )
    user.drop("New texts", download(4, new))
    expect(user.field("Earlier texts")).to_contain_text("10 authors, 30 texts")
    expect(user.field("New texts")).to_contain_text("Moodle")
    page.locator("#screen").get_by_text("Options:").click()
    user.paste("Set question or template to leave out", "Discuss the decline of the northern canals.")
    user.press("Screen")
    rows, expected = (
        list(csv.DictReader(io.StringIO(user.saved("screening.csv")))),
        samehand.screen(new, others),
    )
    assert (rows[0]["author"], rows[0]["verdict"]) == ("Writer 3", expected[0].verdict)
    assert {row["author"]: float(row["log10_lr"]) for row in rows} == {
        text.author: pytest.approx(text.log10_lr, abs=0.01) for text in expected
    }
    expect(user.result.locator("body")).to_contain_text(expected.headline)
    expect(user.result.locator("body")).to_contain_text("The set question is in none of the texts")


def test_a_comparison_with_reference_texts_outlives_a_reload(page, user, others, write_as):
    page.locator("#compare").get_by_text("Options:").click()
    user.choose(
        "Reference texts", {f"{name}_{n}.txt": texts[n] for name, texts in others.items() for n in (0, 1)}
    )
    expect(user.field("Reference texts")).to_contain_text("10 authors, 20 texts")
    user.paste("Questioned text", write_as(0, 400, 0))
    user.paste("Known writing", write_as(0, 400, 1))
    page.route("**/api/jobs/*", lambda route: route.fulfill(json={"state": "running", "step": "Held"}))
    user.press("Compare")
    expect(page.get_by_role("status")).to_have_text("Held…")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Held…")
    page.unroute("**/api/jobs/*")
    expect(user.result.locator("body")).to_contain_text("20 texts by 10 authors")
