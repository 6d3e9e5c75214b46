"""What was understood of some files: through the API, and then corrected on the page."""

import io
import json
import zipfile

import pytest
from playwright.sync_api import expect

from samehand import compare
from samehand.errors import Remedy
from samehand.web.faults import for_web


@pytest.fixture
def preview(server):
    def ask(kind, files, **choices):
        data = {"kind": kind, "choices": json.dumps({"files": choices})}
        found = server.client.post(
            "/api/preview", files=[("files", file) for file in files.items()], data=data
        )
        assert server.scratch.name not in found.text
        return found.json()

    return ask


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


@pytest.mark.parametrize("remedy", Remedy)
def test_no_remedy_names_what_the_page_lacks(remedy):
    words = for_web(f"The cause.\n{remedy}")
    assert words.startswith("The cause.")
    assert not any(part in words for part in ("--", "metadata.csv", remedy))


def test_two_terms_downloads_give_one_author_for_each_student(preview):
    def download(first):
        names = enumerate(["Ann Lee", "Ben Roy"], first)
        return zipped({f"{name}_{n}_assignsubmission_file/essay.txt": "One two three." for n, name in names})

    found = preview("class", {"term1.zip": download(101), "term2.zip": download(201)}, groups=[1, 2])
    assert found["authors"] == [{"name": name, "texts": 2, "words": 6} for name in ("Ann Lee", "Ben Roy")]
    assert (len({text["name"] for text in found["texts"]}), found["fault"]) == (4, "")


def test_only_a_rule_that_found_an_author_is_named(preview):
    found = preview("class", {"loose.txt": "Some words.", "Ann/1.txt": "More words."}, groups=[0, 1])
    assert found["notes"] == ["Authors were found by folder."]


def test_a_zip_of_known_writing_is_read_as_its_documents(preview, server, voices):
    questioned, *known = voices["diarist"]
    archive = zipped({f"{number}.txt": text for number, text in enumerate(known)})
    found = preview("documents", {"Ann.zip": archive})
    assert [text["name"] for text in found["texts"]] == ["Ann.zip/0.txt", "Ann.zip/1.txt"]
    files = {"questioned": ("letter.txt", questioned), "known": ("Ann.zip", archive)}
    response = server.client.post("/api/compare/report", files=files)
    assert response.json()["result"]["log10_lr"] == pytest.approx(
        compare(questioned, known).log10_lr, abs=0.01
    )
    assert server.scratch.name not in response.text
    refused = server.client.post("/api/compare/report", files=files | {"questioned": files["known"]})
    assert refused.json() == {"detail": "There are 2 questioned texts.\nKeep one.", "field": "questioned"}
    assert list(server.scratch.iterdir()) == []


def test_a_table_and_a_folder_are_joined_and_merged_spellings_are_told(preview):
    found = preview("known", {"t.csv": "author,text\nANN,a b\nBen,c\n", "Ann/1.txt": "d e f"}, groups=[1, 2])
    assert [(author["name"], author["words"]) for author in found["authors"]] == [("Ann", 5), ("Ben", 1)]
    assert any('"ANN" as "Ann"' in note for note in found["notes"])


def test_all_faults_come_at_once_and_the_rest_keep_their_authors(preview):
    files = {
        "Ann/a.pdf": "%PDF-1.7",
        "Ann/b.txt": "Some words.",
        "Ben/c.docx": "PK",
        "stray.txt": "More words.",
    }
    found = preview("known", files)
    assert all(name in found["fault"] for name in ("Ann/a.pdf", "Ben/c.docx", "stray.txt: its author"))
    assert [(text["author"], text["words"]) for text in found["texts"]] == [
        ("Ann", 0),
        ("Ann", 2),
        ("Ben", 0),
        ("", 2),
    ]
    fixed = preview("known", files, left_out=["0/Ann/a.pdf", "0/Ben/c.docx"], authors={"0/stray.txt": "Cai"})
    assert (fixed["summary"], fixed["fault"]) == ("2 authors, 2 texts, 4 words", "")


@pytest.mark.parametrize("choices", [{"groups": [1, 2]}, {"groups": [-1]}, {"authors": []}])
def test_choices_that_do_not_fit_are_refused(preview, choices):
    assert preview("texts", {"a.txt": "Some words."}, **choices)["field"] in ("files", "choices")


def test_the_page_reports_bad_files_when_they_are_added(page, user, prose):
    user.choose("Known writing", {"a.pdf": "%PDF-1.7", "b.docx": "PK", "c.txt": prose.known})
    alert = user.field("Known writing").get_by_role("alert")
    expect(alert).to_contain_text("a.pdf")
    expect(alert).to_contain_text("b.docx")
    user.press("Leave out the 2 texts that cannot be read")
    expect(user.field("Known writing").get_by_role("listitem")).to_have_text(["c.txt×"])
    expect(alert).to_be_empty()


def test_corrections_reach_the_result_which_says_what_was_left_out(page, user, samples):
    known = {name.replace("/", "-"): text for name, text in samples["attribute"]["known"].items()}
    quoting = (
        known["blogger-running.txt"] + "\n\nOn Monday, Ann wrote:\n> These words are not the writer's.\n"
    )
    user.open("Attribute")
    user.choose("Known authors", known | {"blogger-running.txt": quoting, "scan.pdf": "%PDF-1.7"})
    field = user.field("Known authors")
    expect(field.get_by_role("alert")).to_contain_text("Type each author beside the text")
    expect(field.get_by_role("row").filter(has_text="blogger-running")).to_contain_text("Left out: quoted")
    field.get_by_label("Take all the authors from").select_option("the file's name, up to _ or -")
    expect(field).to_contain_text("3 authors, 7 texts")
    for name in "running", "sourdough":
        field.get_by_label(f"Author of blogger-{name}.txt").fill("Zoe")
    field.get_by_label("Use scan.pdf").uncheck()
    expect(field.locator(".authors")).to_contain_text("Zoe (2 texts")
    user.paste("Questioned texts", samples["attribute"]["questioned"]["camping.txt"])
    page.get_by_label("I know that one of these").check()
    user.press("Attribute")
    assert "pasted.txt,Zoe," in user.saved("authors.csv")
    for note in "left out by choice: scan.pdf", "left out quoted":
        expect(user.result.locator("body")).to_contain_text(note)


def test_a_correction_goes_with_its_file(user):
    user.open("Attribute")
    field = user.field("Known authors")
    user.choose("Known authors", {"essay.txt": "Some words."})
    field.get_by_label("Author of essay.txt").fill("Ann")
    user.page.keyboard.press("Enter")
    expect(field).to_contain_text("1 author")
    user.press("Remove essay.txt")
    user.choose("Known authors", {"essay.txt": "Another writer's words."})
    expect(field.get_by_role("alert")).to_contain_text("its author is not given")


def test_a_column_can_be_chosen_and_a_consensus_tree_drawn(page, user, samples):
    rows = (json.dumps({"file": name, "body": text}) for name, text in samples["cluster"]["texts"].items())
    user.open("Cluster")
    user.choose("Texts", {"texts.jsonl": "\n".join(rows)})
    expect(user.field("Texts").get_by_role("alert")).to_contain_text("Choose the column that holds the texts")
    page.get_by_label("Text column of texts.jsonl").select_option("body")
    expect(user.field("Texts")).to_contain_text("Read as 9 texts")
    page.get_by_label("Draw a consensus tree").check()
    page.get_by_label("Most frequent words").fill("50-150")
    user.press("Cluster")
    expect(user.result.get_by_role("img", name="A tree of the texts")).to_contain_text("Consensus of 5 trees")
    assert "camping.txt" in user.saved("clusters.csv")
