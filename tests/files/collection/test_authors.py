import pytest

from samehand.errors import SamehandError
from samehand.files import read_collection


@pytest.fixture
def folder(save, tmp_path):
    def fill(names, **options):
        for name in names:
            save(name, "Rain.")
        return read_collection(tmp_path, **options)

    return fill


@pytest.mark.parametrize(
    ("system", "authors"),
    [
        (
            "Moodle",
            {
                "week1/Ida Marsh_311_assignsubmission_file_/a.txt": "Ida Marsh",
                "week1/Oli Finch_312_assignsubmission_onlinetext/onlinetext.html": "Oli Finch",
                "week2/Ida Marsh_587_assignsubmission_file/drafts/b.txt": "Ida Marsh",
                "week2/OLI FINCH_588_assignsubmission_file_my_essay.txt": "Oli Finch",
            },
        ),
        ("Moodle", {f"Participant_{n}_assignsubmission_file_/a.txt": f"Participant {n}" for n in (7, 8)}),
        (
            "Canvas",
            {
                "week1/finchol_52_9001_My_essay.txt": "finchol",
                "week1/marshida_LATE_41_9002_essay-1.txt": "marshida",
                "week2/finchol_52_text.html": "finchol",
                "week2/marshida_41_9417_b.txt": "marshida",
                "week2/ngli_60_9418_c.txt": "ngli 60",
                "week2/ngli_61_9419_c.txt": "ngli 61",
            },
        ),
        ("Canvas", {"LATE_anon_Qx3Zb_9001_a.txt": "anon_Qx3Zb", "anon_k9TTe_9002_a.txt": "anon_k9TTe"}),
    ],
)
def test_downloaded_submissions_have_their_students_as_authors(folder, system, authors):
    texts = folder(authors, authors=True)
    assert dict(zip(texts.documents, texts.authors, strict=True)) == authors
    assert f"by {system}'s names" in texts.authors_notes()[0]


@pytest.mark.parametrize(
    "names",
    [
        ["Ida/marshida_41_9002_a.txt", "Ida/old.txt", "Oli/finchol_52_9001_a.txt"],
        ["Ida/diary_1901_120_a.txt", "Ida/diary_1902_121_b.txt", "Oli/diary_1903_122_c.txt"],
    ],
)
def test_folders_that_a_person_sorted_outrank_numbers_in_names(folder, names):
    assert folder(names).authors == ["Ida", "Ida", "Oli"]


@pytest.mark.parametrize(
    "titles",
    [["Harbour_Lights", "Winter_Roads"], ["The_Ferry", "The_Mill", "Old_Nails"], ["Salt_Marsh", "Rain"]],
)
def test_titles_in_one_authors_folder_name_nobody(folder, titles):
    assert set(folder(f"Orme/{title}.txt" for title in titles).authors) == {"Orme"}


@pytest.mark.parametrize("titles", [["Little_Harbour", "Winter_Roads"], ["essay_1", "essay_2"], ["The_Mill"]])
def test_a_folder_of_titles_has_no_authors(folder, tmp_path, titles):
    assert folder(f"{title}.txt" for title in titles).authors is None
    for source in tmp_path, tmp_path / f"{titles[0]}.txt":
        with pytest.raises(SamehandError, match="author is not given"):
            read_collection(source, authors=True)


@pytest.mark.parametrize(
    "names",
    [
        ["unzipped/Little_Rain.txt", "unzipped/Orme_Mill.txt", "unzipped/Orme_Sun.txt"],
        ["Little_essay.txt", "Orme_essay.txt"],
        ["corpus/Little_Rain.txt", "corpus/Orme_Mill.txt"],
    ],
)
def test_a_corpus_may_have_an_author_whose_name_is_a_common_word(folder, names):
    assert set(folder(names).authors) == {"Little", "Orme"}


@pytest.mark.parametrize(
    ("titles", "authors"),
    [
        (["Sleepy_Hollow", "Little_Britain"], None),
        (["Sleepy_Hollow", "Rural_Funerals", "Westminster_Abbey"], None),
        (["Swift_Gulliver", "Orme_Rain"], {"Swift", "Orme"}),
        (["Brown_Rain", "Brown_Snow", "Swift_Water"], {"Brown", "Swift"}),
    ],
)
def test_a_flat_folder_of_everyday_phrases_names_nobody(folder, titles, authors):
    found = folder(f"{title}.txt" for title in titles).authors
    assert (found and set(found)) == authors


def test_spellings_of_one_name_are_one_author_and_that_is_said(save):
    rows = "IDA O’DEA,a\nida o'dea,b\nIda O'Dea,c\nIda O'Dea\u200b,d\nOli,e\n"
    texts = read_collection(save("a.csv", f"Author,text\n{rows}"), authors=True)
    assert texts.authors == ["Ida O'Dea"] * 4 + ["Oli"]
    assert '"IDA O’DEA" as "Ida O\'Dea"' in texts.notes[0]
    assert texts.authors_notes()[0].endswith('2 authors, by column "Author": Ida O\'Dea (4), Oli (1).')


def test_a_name_padded_with_nul_is_the_same_author(save):
    texts = read_collection(save("a.csv", f"author,text\nIda\0,{'Rain. ' * 50}\nIda,Sun.\n"))
    assert texts.authors == ["Ida", "Ida"]


def test_file_names_in_two_cases_are_one_author(folder):
    assert folder(["Ida_a.txt", "Oli_b.txt", "ida_c.txt"]).authors == ["Ida", "Oli", "Ida"]
