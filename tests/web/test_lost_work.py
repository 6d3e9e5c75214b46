"""Nothing that a person gave the page, or got from it, is lost or mixed up. In real Chromium."""

import os
import signal
import sys

import pytest
from playwright.sync_api import expect


def start_job(user, samples):
    """A job that stays in hand until the test lets its progress through. Returns its address."""
    user.open("Segment")
    user.choose("Document", samples["segment"]["text"])
    expect(user.field("Document")).to_contain_text("Read as 1 text")
    user.page.route("**/api/jobs/*", lambda route: route.fulfill(json={"state": "running", "step": "Held"}))
    with user.page.expect_request("**/api/jobs/*") as request:
        user.press("Segment")
    return request.value.url


def test_two_files_with_one_name_are_both_kept(user, office):
    folder = user.write(
        {"term1/essay.docx": office / "the-lecture.docx", "term2/essay.docx": office / "the-removal.docx"}
    )
    known = user.field("Known writing")
    for term in "term1", "term2", "term1":
        user.pick("Known writing", folder / term / "essay.docx")
    expect(known).to_contain_text("essay.docx was here already")
    expect(known.get_by_role("listitem")).to_have_text(["essay.docx×", "essay (2).docx×"])
    user.pick("Questioned text", office / "the-umbrella.pdf")
    expect(user.result.locator("body")).to_contain_text("essay (2).docx")


def test_a_further_authors_folder_adds_one_candidate(user, write_as):
    names = ["class/Ann", "class/Ben", "class/Cai", "class/Dev", "Eve"]
    folder = user.write(
        {f"{name}/{n}.txt": write_as(at, 300, n) for at, name in enumerate(names) for n in (1, 2)}
    )
    user.open("Attribute")
    user.pick("Known authors", folder / "class")
    expect(user.field("Known authors")).to_contain_text("4 authors, 8 texts")
    user.pick("Known authors", folder / "Eve")
    expect(user.field("Known authors")).to_contain_text("5 authors, 10 texts")
    user.paste("Questioned texts", write_as(4, 300, 3))
    user.page.get_by_label("I know that one of these").check()
    user.press("Attribute")
    assert "pasted.txt,Eve," in user.saved("authors.csv")


@pytest.mark.parametrize("titles", [("lecture", "removal"), ("Hard_Times", "Bleak_House")])
def test_one_authors_folder_is_one_candidate(user, office, titles):
    files = zip(titles, ("the-lecture.docx", "the-removal.docx"), strict=True)
    folder = user.write({f"Ann/{title}.docx": office / name for title, name in files})
    user.open("Attribute")
    user.pick("Known authors", folder / "Ann")
    expect(user.field("Known authors")).to_contain_text("1 author, 2 texts")
    expect(user.field("Known authors").locator(".authors")).to_contain_text("Ann (2 texts")


def test_pasted_texts_come_back_after_any_examples(page, user, prose):
    user.paste("Questioned text", prose.questioned)
    user.paste("Known writing", prose.known)
    expect(user.result.locator(".answer")).to_be_visible()
    for title in "One voice", "Two voices":
        user.compare_example(title)
    expect(user.field("Known writing")).to_contain_text("Invented example")
    user.press("Bring back my texts")
    expect(page.get_by_role("textbox", name="Questioned text")).to_have_value(prose.questioned)
    expect(page.get_by_role("textbox", name="Known writing")).to_have_value(prose.known)
    expect(page.get_by_role("button", name="Bring back my texts")).to_be_hidden()


def test_ones_own_file_clears_the_whole_example(user):
    user.open("Predict")
    user.press("A tiny contest")
    user.press("Cancel")
    user.drop("Pairs to label", user.write({"mine.csv": "ID,TEXT\n1,a b [SNIPPET] c d\n"}) / "mine.csv")
    expect(user.field("Pairs to label").get_by_role("listitem")).to_have_text(["mine.csv×"])
    user.press("Train and predict")
    expect(user.field("Labelled pairs").get_by_role("alert")).to_contain_text("This is empty")


def test_pasting_over_an_example_clears_it_but_editing_it_does_not(page, user, prose):
    user.press("One voice")
    questioned, known = (
        page.get_by_role("textbox", name=name) for name in ("Questioned text", "Known writing")
    )
    questioned.fill(questioned.input_value() + " And more.")
    expect(known).not_to_have_value("")
    questioned.fill(prose.questioned)
    expect(known).to_have_value("")
    expect(questioned).to_have_value(prose.questioned)


def test_a_job_and_its_result_outlive_a_reload_and_going_back(page, user, server, samples):
    job = start_job(user, samples)
    page.reload()
    expect(page.get_by_role("tabpanel", name="Segment").get_by_role("status")).to_have_text("Held…")
    page.unroute("**/api/jobs/*")
    expect(user.result.locator("body")).to_contain_text("joined.txt")
    page.goto("about:blank")
    page.go_back()
    expect(user.result.locator("body")).to_contain_text("joined.txt")
    stored = page.evaluate("[...Object.values(sessionStorage), ...Object.values(localStorage)]")
    assert stored == [job.rsplit("/", 1)[1]]
    with page.expect_response("**/cancel"):
        user.press("Discard it now")
    assert server.client.get(job).status_code == 404


def test_a_comparison_outlives_a_reload_and_only_the_last_is_kept(page, user, server):
    first = user.compare_example("One voice")
    expect(user.result.locator("body")).to_contain_text("the-umbrella.txt")
    with page.expect_response("**/cancel"):
        user.press("Two voices")
    assert server.client.get(f"/api/jobs/{first['job']}").status_code == 404
    page.reload()
    expect(user.result.locator("body")).to_contain_text("camping.txt")


def test_leaving_with_pasted_text_and_no_result_asks_first(page, user, prose):
    page.get_by_role("textbox", name="Questioned text").click()
    user.paste("Questioned text", prose.questioned)
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    expect(page.get_by_role("textbox", name="Questioned text")).to_have_value(prose.questioned)


def test_leaving_before_a_job_has_reached_the_server_asks_first(page, user):
    page.route("**/api/segment", lambda route: None)
    user.open("Segment")
    with page.expect_request("**/api/segment"):
        user.press("Two texts run together")
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    expect(page.get_by_role("status")).to_have_text("Sending…")


def test_failed_requests_are_retried_and_a_cancelled_rerun_keeps_the_result(page, user, samples):
    start_job(user, samples)
    page.route("**/api/outcomes/*", lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed"):
        page.route("**/api/jobs/*", lambda route: route.abort(), times=1)
    page.unroute("**/api/jobs/*")
    before = user.saved("segments.html")
    page.route("**/api/jobs/*", lambda route: route.fulfill(json={"state": "running", "step": "Held"}))
    with page.expect_request("**/api/jobs/*"):
        user.press("Segment")
    user.press("Cancel")
    expect(page.get_by_role("status")).to_have_text("Cancelled.")
    assert user.saved("segments.html") == before
    expect(page.get_by_text("The input has changed")).to_have_count(0)


def test_changing_the_input_leaves_a_job_running_and_marks_its_result(page, user, samples):
    start_job(user, samples)
    user.press("Remove joined.txt")
    page.unroute("**/api/jobs/*")
    assert "joined.txt" in user.saved("segments.html")
    expect(page.get_by_text("The input has changed")).to_be_visible()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP")
def test_a_closed_terminal_deletes_the_uploads_and_the_page_says_what_happened(page, user, serving, samples):
    with serving() as running:
        page.goto(running.url)
        user.open("Predict")
        with page.expect_response("**/api/jobs/*"):
            user.press("A tiny contest")
        assert list(running.scratch.rglob("train.csv"))
        running.process.send_signal(signal.SIGHUP)
        running.process.wait()
    assert (list(running.scratch.iterdir()), running.log.read_text()) == ([], "")
    expect(page.locator("#predict .general")).to_contain_text("samehand is not answering")
    with serving(port=running.url.rsplit(":", 1)[1]):
        expect(page.locator("#predict .general")).to_contain_text("has lost this job")


def test_a_file_that_changed_on_disk_is_named_and_can_be_added_again(user, prose):
    path = user.write({"essay.txt": prose.known}) / "essay.txt"
    known = user.field("Known writing")
    user.drop("Known writing", path)
    expect(known).to_contain_text("Read as 1 text")
    path.write_text(prose.stranger, "utf-8")
    os.utime(path, (1e9, 1e9))
    user.paste("Questioned text", prose.questioned)
    expect(known.get_by_role("alert")).to_contain_text("essay.txt: changed or moved")
    user.drop("Known writing", path)
    expect(known).to_contain_text("replaced by its new version")
    expect(user.result.locator("body")).to_contain_text(prose.stranger[:30])
