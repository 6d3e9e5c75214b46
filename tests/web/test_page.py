"""The page, in real Chromium."""

import os

import pytest
from playwright.sync_api import expect

from samehand import compare

ATTACK = "<img src=x onerror=alert(1)><script>alert(2)"


def test_pasting_two_texts_shows_the_answer_and_its_marks_unasked(page, user, prose):
    page.get_by_role("textbox", name="Questioned text").fill(prose.questioned)
    page.get_by_role("textbox", name="Known writing").fill(prose.known)
    meaning = compare(prose.questioned, prose.known).meaning
    expect(user.result.locator(".answer")).to_contain_text(meaning)
    assert meaning in user.saved("case-report.html")
    marks = [
        user.result.locator(f".samehand-text [data-kind={kind}]").first for kind in ("same", "different")
    ]
    lines = [mark.evaluate("mark => getComputedStyle(mark).textDecorationStyle") for mark in marks]
    assert lines == ["solid", "wavy"]
    page.get_by_role("textbox", name="Known writing").fill("")
    expect(page.locator(".outcome.stale")).to_be_visible()


def test_it_works_from_the_keyboard(page, user, prose):
    expect(page.get_by_role("button", name="One voice")).to_be_visible()
    for key in "Tab", "ArrowLeft":
        page.keyboard.press(key)
    expect(page.get_by_role("tabpanel", name="Predict")).to_be_visible()
    for key in "Home", "Tab":
        page.keyboard.press(key)
    page.keyboard.type(prose.questioned[:9])
    page.keyboard.insert_text(prose.questioned[9:])
    expect(page.get_by_role("textbox", name="Questioned text")).to_have_value(prose.questioned)
    page.keyboard.press("Control+Enter")
    expect(user.field("Known writing").get_by_role("alert")).to_contain_text("This is empty")
    page.keyboard.insert_text(prose.known)
    expect(page.get_by_role("status")).to_have_text(compare(prose.questioned, prose.known).conclusion)
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Compare")).to_be_focused()


def test_an_error_stands_beside_its_input_which_is_kept(page, user, prose):
    page.get_by_role("textbox", name="Questioned text").fill(prose.questioned)
    user.choose("Known writing", {"broken.pdf": "%PDF-1.7 and nothing more"})
    expect(user.field("Known writing").get_by_role("alert")).to_contain_text("broken.pdf")
    expect(page.get_by_role("textbox", name="Questioned text")).to_have_value(prose.questioned)
    page.get_by_role("button", name="Remove broken.pdf").click()
    page.keyboard.insert_text(prose.known)
    page.locator("#compare").get_by_text("Options:").click()
    page.get_by_label("Prior").fill("7")
    expect(page.locator("#prior-error")).to_contain_text("less than 1")
    expect(page.get_by_label("Prior")).to_have_value("7")


def test_a_prior_is_shown_by_the_answer_and_stays_in_view(page, user):
    user.compare_example("One voice")
    page.locator("#compare").get_by_text("Options:").click()
    page.get_by_label("Prior").fill("30%")
    page.locator("#compare").get_by_text("Options:").click()
    expect(page.locator("#compare .options summary").first).to_contain_text("In force: a prior of 30%")
    expect(user.result.locator(".answer")).to_contain_text("from a prior of 30%")


def test_a_set_question_that_matches_nothing_is_mentioned(page, user, prose):
    page.locator("#compare").get_by_text("Options:").click()
    user.paste("Set question or template to leave out", "Discuss the decline of the northern canals.")
    user.paste("Questioned text", prose.questioned)
    user.paste("Known writing", prose.known)
    expect(page.locator("#compare .notes")).to_contain_text("The set question is in none of the texts")
    user.paste("Questioned text", f"Discuss the decline of the northern canals.\n\n{prose.questioned}")
    expect(user.result.locator("body")).to_contain_text("ignored text (7 words)")
    expect(page.locator("#compare .notes")).to_be_empty()


def test_markup_in_a_text_or_a_file_name_stays_text(page, user, prose):
    page.get_by_role("textbox", name="Questioned text").fill(f"{ATTACK}</script> {prose.questioned}")
    user.choose("Known writing", {f"{ATTACK}.txt": prose.known})
    expect(user.field("Known writing").get_by_role("listitem")).to_contain_text(ATTACK)
    expect(user.result.get_by_role("region", name="The questioned text")).to_contain_text(ATTACK)
    expect(user.result.get_by_role("region", name="The known writing")).to_contain_text(ATTACK)
    assert user.result.locator("img, script").count() == 0


def test_a_dropped_folder_gives_the_candidates(page, user, samples, tmp_path):
    author = "blogger" if os.name == "nt" else ATTACK
    for name, text in samples["attribute"]["known"].items():
        path = tmp_path / "known" / name.replace("blogger", author)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    page.get_by_role("tab", name="Attribute").click()
    page.get_by_role("textbox", name="Questioned texts").fill(
        samples["attribute"]["questioned"]["camping.txt"]
    )
    user.drop("Known authors", tmp_path / "known")
    expect(user.field("Known authors")).to_contain_text("7 files")
    page.get_by_label("I know that one of these").check()
    page.get_by_role("button", name="Attribute").click()
    expect(user.result.locator("body")).to_contain_text(author)
    assert user.result.locator("img, script").count() == 0
    assert f"pasted.txt,{author}," in user.saved("authors.csv")


def test_a_long_job_shows_progress_and_can_be_cancelled(page, user, server, samples):
    page.get_by_role("tab", name="Predict").click()
    user.choose("Labelled pairs", samples["predict"]["train"])
    user.choose("Pairs to label", samples["predict"]["test"])
    expect(page.locator("#predict .understood")).to_contain_text(["90 pairs", "30 pairs"])
    with page.expect_response("**/api/jobs/*"):
        page.get_by_role("button", name="Train and predict").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    with page.expect_response("**/cancel"):
        page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("status")).to_have_text("Cancelled.")
    assert list(server.scratch.iterdir()) == []
    page.get_by_role("button", name="Train and predict").click()
    expect(user.result.locator("h1")).to_be_visible()
    assert user.saved("submission.csv").startswith("ID,LABEL\n91,")
    expect(page.locator("#predict .notes")).to_contain_text("submission.csv has 30 rows")


@pytest.mark.parametrize("tab", ["Compare", "Screen", "Attribute", "Cluster", "Segment", "Predict"])
def test_each_example_runs_in_one_click_and_fits_a_phone(page, user, tab):
    page.set_viewport_size({"width": 320, "height": 740})
    page.get_by_role("tab", name=tab).click()
    examples = page.get_by_role("group", name="Invented examples").get_by_role("button")
    expect(examples.first).to_be_visible()
    for example in examples.all():
        example.click()
        expect(page.locator(".outcome:not(.stale):visible")).to_be_visible()
        expect(user.result.locator("h1")).to_be_visible()
        for root in page.locator("html"), user.result.locator("html"):
            assert root.evaluate("root => root.scrollWidth - root.clientWidth") == 0


def test_the_page_takes_its_token_from_the_link(page, user, serving):
    with serving(SAMEHAND_TOKEN="an-invented-token-for-tests") as guarded:
        page.goto(guarded.url)
        expect(page.locator("#compare .general")).to_contain_text("needs its token")
        page.goto("about:blank")
        page.goto(guarded.link)
        page.get_by_role("button", name="One voice").click()
        expect(user.result.locator(".answer")).to_be_visible()
        assert "token" not in page.url
