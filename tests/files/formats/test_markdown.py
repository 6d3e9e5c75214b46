from samehand.files import parse_document


def test_markdown_gives_its_prose_and_an_account_of_the_rest(kinds):
    source = (
        "---\ntitle: Ferry\ntags:\n  - river\n---\n# The Ferry\n\nA *well-\nknown* [road](https://example.org)\n"
        "ran by.[^1] ![a map](map.png)\n\n> Row on.\n\n```\nx = 1\n```\n\n"
        "    An indented paragraph.\n\n[^1]: See Orme.\n"
    )
    document = parse_document(source.encode(), "a.md")
    assert document.text == "The Ferry\n\nA well-known road ran by.\n\nAn indented paragraph."
    assert set(kinds(document)) == {
        "front and back matter",
        "footnotes and endnotes",
        "block quotations",
        "code",
    }


def test_prose_between_two_rules_is_not_front_matter():
    source = b"---\nWarning: the river is deep.\n\nWe crossed it anyway.\n\n---\n\nRain fell."
    assert "We crossed it anyway." in parse_document(source, "a.md").text
