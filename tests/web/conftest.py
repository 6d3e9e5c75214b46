import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest

from samehand.web.examples import examples


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Run `samehand serve` on a free loopback port, with a temporary folder and a log of its own."""

    @contextmanager
    def serve(port=0, scratch=None, **environment):
        scratch, log = (
            scratch or tmp_path_factory.mktemp("scratch"),
            tmp_path_factory.mktemp("log") / "stderr",
        )
        environment = os.environ | {"SAMEHAND_TOKEN": "", "TMPDIR": str(scratch)} | environment
        line = [sys.executable, "-m", "samehand", "serve", "--port", str(port)]
        with (
            log.open("w") as stderr,
            subprocess.Popen(
                line, stdout=subprocess.PIPE, stderr=stderr, text=True, env=environment
            ) as process,
        ):
            try:
                found = re.search(r"(http://[^/]+)\S*", process.stdout.readline())
                assert found, log.read_text()
                with httpx2.Client(base_url=found[1], timeout=60, trust_env=False) as client:
                    yield SimpleNamespace(
                        link=found[0], url=found[1], client=client, scratch=scratch, log=log, process=process
                    )
            finally:
                process.terminate()

    return serve


@pytest.fixture(scope="session")
def server(serving):
    with serving() as running:
        yield running
    assert running.log.read_text() == "", "Nothing that a user does should print in the server's terminal."


@pytest.fixture(scope="session")
def samples():
    """Each task's first example: its fields' files by name."""
    return {example.task: example.inputs for example in reversed(examples())}


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition):
        for _ in range(1200):
            if found := condition():
                return found
            time.sleep(0.05)
        pytest.fail("It never happened.")

    return wait


@pytest.fixture(scope="session")
def office():
    """Invented examples, saved by LibreOffice 7.4: `soffice --headless --convert-to docx` or `pdf`."""
    return Path(__file__).parent / "libreoffice"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    names = os.environ.get("SAMEHAND_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH, or named by SAMEHAND_CHROMIUM")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, server):
    """Every test also checks that no script fails or pops up, and that nothing is fetched from outside."""
    page, strays = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", strays.append)
    page.on(
        "dialog",
        lambda dialog: dialog.type == "beforeunload" or (strays.append(dialog.message), dialog.dismiss()),
    )
    page.on("console", lambda line: "Content Security Policy" in line.text and strays.append(line.text))
    local = "http://127.0.0.1:", "blob:", "data:"
    page.on("request", lambda request: request.url.startswith(local) or strays.append(request.url))
    page.goto(server.url)
    yield page
    page.close()
    assert strays == []


class User:
    """What a person does on the page."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.result = page.frame_locator("iframe:visible")

    def open(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def compare_example(self, title):
        """Waits for its report to load, as the page then scrolls to it, and a click would miss."""
        with self.page.expect_response("**/compare/report") as response:
            self.press(title)
        answer = response.value.json()
        self.page.get_by_role("status").get_by_text(answer["summary"]).wait_for(state="attached")
        self.page.locator(".outcome:not(.stale)").get_by_text("Save a picture").wait_for()
        return answer

    def paste(self, label, text):
        self.page.get_by_role("textbox", name=label, exact=True).fill(text)

    def field(self, label):
        return self.page.get_by_role("group", name=label, exact=True)

    def write(self, files):
        """Texts, or files to copy, by their paths. Returns the folder that holds them."""
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(
                content.encode() if isinstance(content, str) else content.read_bytes()
            )
        return self.folder

    def choose(self, label, files):
        payloads = [
            {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()
        ]
        self.field(label).locator("[data-picks=files]").set_input_files(payloads)

    def pick(self, label, path):
        """A real file or folder, with its button."""
        self.field(label).locator(f"[data-picks={'folder' if path.is_dir() else 'files'}]").set_input_files(
            path
        )

    def drop(self, label, *paths):
        """As from the desktop: the browser is handed real files and folders."""
        self.field(label).scroll_into_view_if_needed()
        box, tools = self.field(label).bounding_box(), self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in "dragEnter", "dragOver", "drop":
            tools.send(
                "Input.dispatchDragEvent",
                {"type": kind, "x": box["x"] + 60, "y": box["y"] + 70, "data": data},
            )

    def saved(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=f"Save {name}").click()
        return download.value.path().read_text("utf-8")


@pytest.fixture
def user(page, tmp_path):
    return User(page, tmp_path)
