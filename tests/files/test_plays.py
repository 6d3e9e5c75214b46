import pytest

from samehand.errors import SamehandError
from samehand.files.plays import as_play

PLAY = """The ferry, a farce

ACT I
Scene I. The landing.
Scene II. The inn.
ACT II
Scene I. The river.

ACT I.

SCENE I. The landing.

ANN. Act now.

BEN. Act I must, and will.

SCENE II.—The inn.

ANN. The second act

BEN. Good scene.

ACT II. SCENE I.

ANN. Row on. [Exit.]

BEN. I row.

EPILOGUE.

ANN. Go home.
"""


def words(play):
    return {heading: " ".join(part.split()) for heading, part in zip(play.headings, play.parts, strict=True)}


def test_scenes_hold_what_is_spoken_and_neither_a_speech_nor_the_contents_is_a_heading():
    found = words(as_play(PLAY, "scene"))
    assert found.pop("Before the first heading").startswith("The ferry, a farce ACT I Scene I.")
    assert found == {
        "ACT I, SCENE I": "Act now. Act I must, and will.",
        "ACT I, SCENE II": "The second act Good scene.",
        "ACT II, SCENE I": "Row on. I row.",
        "EPILOGUE": "Go home.",
    }
    assert as_play(PLAY, "act").headings[1:] == ("ACT I", "ACT II", "EPILOGUE")


@pytest.mark.parametrize(
    ("act", "first", "second"),
    [
        ("ACTE PREMIER", "SCÈNE PREMIÈRE", "Scène II"),
        ("Erster Aufzug", "Erster Auftritt", "Zweite Szene"),
        ("Действие первое", "Явление I", "Явление второе"),
        ("Actus Primus", "Scoena Prima", "Scena Secunda"),
        ("THE FIRST ACT", "Scene One", "Scene 2"),
        ("第一幕", "第一場", "第二場"),
    ],
)
def test_headings_are_known_in_other_languages(act, first, second):
    play = as_play(f"{act}\n\n{first}\n\nrain\n\n{second}\n\nsun", "scene")
    assert words(play) == {f"{act}, {first}": "rain", f"{act}, {second}": "sun"}


def test_tei_is_divided_by_its_markup_with_or_without_headings(save):
    def scene(line):
        return f'<div type="scene"><sp><speaker>Ann</speaker><l>{line}</l></sp></div>'

    body = f'<div type="act"><head>Morning</head>{scene("Rain.")}{scene("Sun.")}</div>'
    body += f'<div type="act" n="5">{scene("Snów.")}</div>'
    path = save("a.xml", f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>')
    scenes = {"Act 1, Scene 1": "Rain.", "Act 1, Scene 2": "Sun.", "Act 5, Scene 1": "Snów."}
    assert words(as_play(path, "scene")) == scenes
    assert words(as_play(path, "act")) == {"Act 1": "Rain. Sun.", "Act 5": "Snów."}


@pytest.mark.parametrize(("by", "message"), [("act", "fewer than two acts"), ("page", "act or scene")])
def test_a_mistake_is_named(by, message):
    with pytest.raises(SamehandError, match=message):
        as_play("Just prose.\n\nAnd more.", by)
