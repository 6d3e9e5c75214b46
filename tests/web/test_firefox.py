"""What depends on the browser, in real Firefox: its files, its reload and its printing.

Playwright drives only its own build of Firefox, so these use Mozilla's client.
"""

import base64
import os
import shutil

import matplotlib.image
import pypdfium2
import pytest

marionette = pytest.importorskip("marionette_driver.marionette")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    names = os.environ.get("SAMEHAND_FIREFOX", "firefox"), "firefox-esr"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Firefox on PATH, or named by SAMEHAND_FIREFOX")
    folder = tmp_path_factory.mktemp("firefox")
    client = marionette.Marionette(
        bin=program,
        app="fxdesktop",
        port=0,
        headless=True,
        gecko_log=str(folder / "log"),
        workspace=str(folder),
    )
    client.start_session({"strictFileInteractability": False})
    client.timeout.implicit = 60
    yield client
    client.quit(in_app=True)
    client.cleanup()


@pytest.fixture
def shows(firefox, server, wait_for):
    """Opens the page afresh, and waits until a part of it, or its result, has some words."""
    firefox.navigate("about:blank")
    firefox.navigate(server.url)
    script = """const part = document.querySelector(arguments[0]);
        return (part?.contentDocument?.body ?? part)?.textContent"""
    yield lambda selector, words: wait_for(
        lambda: words in (firefox.execute_script(script, [selector]) or "")
    )
    firefox.execute_script("sessionStorage.clear()")  # or its results would return in the next test


def test_files_with_one_name_are_kept_and_the_result_outlives_a_reload(firefox, shows, office, tmp_path):
    def pick(name, path):
        firefox.find_element("css selector", f"#compare [name={name}] [data-picks=files]").send_keys(
            str(path)
        )

    for term, name in ("term1", "the-lecture.docx"), ("term2", "the-removal.docx"):
        (tmp_path / term).mkdir()
        pick("known", shutil.copy(office / name, tmp_path / term / "essay.docx"))
    shows("#compare [name=known]", "Read as 2 texts")
    pick("questioned", office / "the-umbrella.pdf")
    shows("#compare iframe", "essay (2).docx")
    firefox.refresh()
    shows("#compare iframe", "essay (2).docx")


def test_a_job_outlives_going_back_and_its_whole_report_is_printed(firefox, shows):
    firefox.find_element("id", "segment-tab").click()
    firefox.find_element("css selector", "#segment .examples button").click()
    shows("#segment .state", "Starting")
    firefox.navigate("about:blank")
    firefox.go_back()
    shows("#segment:not([hidden]) iframe", "joined.txt")
    printed = base64.b64decode(firefox._send_message("WebDriver:Print", {}, key="value"))
    sheets = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(printed)]
    assert sheets[0].startswith("Where does the hand change?")
    assert "Made by samehand" in sheets[-1]


def test_a_figure_is_saved_as_a_picture(firefox, shows, wait_for, tmp_path):
    firefox.set_prefs({"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)})
    firefox.find_element("css selector", "#compare .examples button").click()
    for part in "summary", "button":
        firefox.find_element("css selector", f"#compare .pictures {part}").click()
    (path,) = wait_for(lambda: [path for path in tmp_path.glob("*.png") if b"IEND" in path.read_bytes()])
    assert (matplotlib.image.imread(path)[..., :3].min(-1) < 0.9).mean() > 0.05
