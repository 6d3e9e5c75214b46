"""The page, in real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from samehand import compare

ATTACK = "<img src=x onerror=alert(1)><script>alert(2)"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    names = os.environ.get("SAMEHAND_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH, or named by SAMEHAND_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, server):
    """Every test also checks that no script fails or pops up, and that nothing is fetched from outside."""
    page, strays = browser.new_page(), []
    page.on("pageerror", strays.append)
    page.on("dialog", lambda dialog: (strays.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Content Security Policy" in line.text and strays.append(line.text))
    local = "http://127.0.0.1:", "blob:", "data:"
    page.on("request", lambda request: request.url.startswith(local) or strays.append(request.url))
    page.goto(server.url)
    yield page
    page.close()
    assert strays == []


def result(page):
    return page.frame_locator("iframe:visible")


def field(page, label):
    return page.get_by_role("group", name=label, exact=True)


def choose(page, label, files):
    payloads = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()
    ]
    field(page, label).locator("[data-picks=files]").set_input_files(payloads)


def drop(page, label, *paths):
    """As from the desktop: the browser is handed real files and folders."""
    box, tools = field(page, label).bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in "dragEnter", "dragOver", "drop":
        tools.send(
            "Input.dispatchDragEvent", {"type": kind, "x": box["x"] + 60, "y": box["y"] + 70, "data": data}
        )


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=f"Save {name}").click()
    return download.value.path().read_text("utf-8")


def test_pasting_two_texts_shows_the_answer_and_its_marks_unasked(page, prose):
    page.get_by_role("textbox", name="Questioned text").fill(prose.questioned)
    page.get_by_role("textbox", name="Known writing").fill(prose.known)
    meaning = compare(prose.questioned, prose.known).meaning
    expect(result(page).locator(".answer")).to_contain_text(meaning)
    assert meaning in saved(page, "case-report.html")
    marks = [
        result(page).locator(f".samehand-text [data-kind={kind}]").first for kind in ("same", "different")
    ]
    lines = [mark.evaluate("mark => getComputedStyle(mark).textDecorationStyle") for mark in marks]
    assert lines == ["solid", "wavy"]
    page.get_by_role("textbox", name="Known writing").fill("")
    expect(page.locator(".outcome.stale")).to_be_visible()


def test_it_works_from_the_keyboard(page, prose):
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
    expect(field(page, "Known writing").get_by_role("alert")).to_contain_text("This is empty")
    page.keyboard.insert_text(prose.known)
    expect(page.get_by_role("status")).to_have_text(compare(prose.questioned, prose.known).conclusion)
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Compare")).to_be_focused()


def test_an_error_stands_beside_its_input_which_is_kept(page, prose):
    page.get_by_role("textbox", name="Questioned text").fill(prose.questioned)
    choose(page, "Known writing", {"broken.pdf": "%PDF-1.7 and nothing more"})
    expect(field(page, "Known writing").get_by_role("alert")).to_contain_text("broken.pdf")
    expect(page.get_by_role("textbox", name="Questioned text")).to_have_value(prose.questioned)
    page.get_by_role("button", name="Remove broken.pdf").click()
    page.keyboard.insert_text(prose.known)
    page.get_by_text("Options").click()
    page.get_by_label("Prior").fill("7")
    expect(page.locator("#prior-error")).to_contain_text("less than 1")
    expect(page.get_by_label("Prior")).to_have_value("7")


def test_markup_in_a_text_or_a_file_name_stays_text(page, prose):
    page.get_by_role("textbox", name="Questioned text").fill(f"{ATTACK}</script> {prose.questioned}")
    choose(page, "Known writing", {f"{ATTACK}.txt": prose.known})
    expect(field(page, "Known writing").get_by_role("listitem")).to_contain_text(ATTACK)
    expect(result(page).get_by_role("region", name="The questioned text")).to_contain_text(ATTACK)
    expect(result(page).get_by_role("region", name="The known writing")).to_contain_text(ATTACK)
    assert result(page).locator("img, script").count() == 0


def test_a_dropped_folder_gives_the_candidates(page, samples, tmp_path):
    author = "blogger" if os.name == "nt" else ATTACK
    for name, text in samples["attribute"]["known"].items():
        path = tmp_path / "known" / name.replace("blogger", author)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    page.get_by_role("tab", name="Attribute").click()
    page.get_by_role("textbox", name="Questioned texts").fill(
        samples["attribute"]["questioned"]["camping.txt"]
    )
    drop(page, "Known authors", tmp_path / "known")
    expect(field(page, "Known authors")).to_contain_text("7 files")
    page.get_by_label("I know that one of these").check()
    page.get_by_role("button", name="Attribute").click()
    expect(result(page).locator("body")).to_contain_text(author)
    assert result(page).locator("img, script").count() == 0
    assert f"pasted.txt,{author}," in saved(page, "authors.csv")


def test_a_long_job_shows_progress_and_can_be_cancelled(page, server, samples):
    page.get_by_role("tab", name="Predict").click()
    choose(page, "Labelled pairs", samples["predict"]["train"])
    choose(page, "Pairs to label", samples["predict"]["test"])
    with page.expect_response("**/api/jobs/*"):
        page.get_by_role("button", name="Train and predict").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    with page.expect_response("**/cancel"):
        page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("status")).to_have_text("Cancelled.")
    assert list(server.scratch.iterdir()) == []
    page.get_by_role("button", name="Train and predict").click()
    expect(result(page).locator("h1")).to_be_visible()
    assert saved(page, "submission.csv").startswith("ID,LABEL\n91,")


@pytest.mark.parametrize("tab", ["Compare", "Attribute", "Cluster", "Segment"])
def test_each_example_runs_in_one_click_and_fits_a_phone(page, tab):
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_role("tab", name=tab).click()
    examples = page.get_by_role("group", name="Invented examples").get_by_role("button")
    expect(examples.first).to_be_visible()
    for example in examples.all():
        example.click()
        expect(page.locator(".outcome:not(.stale):visible")).to_be_visible()
        expect(result(page).locator("h1")).to_be_visible()
        for root in page.locator("html"), result(page).locator("html"):
            assert root.evaluate("root => root.scrollWidth - root.clientWidth") == 0


def test_the_page_takes_its_token_from_the_link(page, serving):
    with serving(SAMEHAND_TOKEN="an-invented-token-for-tests") as guarded:
        page.goto(guarded.url)
        expect(page.locator("#compare .general")).to_contain_text("needs its token")
        page.goto("about:blank")
        page.goto(guarded.link)
        page.get_by_role("button", name="One voice").click()
        expect(result(page).locator(".answer")).to_be_visible()
        assert "token" not in page.url
