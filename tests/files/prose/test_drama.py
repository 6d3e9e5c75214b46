import pytest

from samehand.files import extract_prose

SPEECHES = [
    ("Ann", "Is the ferry in?"),
    ("Tom", "Not yet, and (as I think) it never will be."),
    ("Ann", "Then we shall swim."),
    ("Tom", "You may. I shall wait\nfor the keeper."),
    ("Ann", "Good night, then."),
    ("Tom", "Good night."),
]
SPOKEN = " ".join(speech for _, speech in SPEECHES).split()
LAYOUTS = [
    "{NAME}. {speech}",
    "{NAME}: {speech}",
    "{NAME}\n{speech}",
    "{NAME}.\n{speech}",
    "{NAME}\t{speech}",
    "{NAME}.—{speech}",
    "  {name}. {speech}",
    "{name}: {speech}",
    "_{name}._ {speech}",
    "MRS. {NAME}. {speech}",
    "{NAME} (rising). {speech} [Exit.",
    "{NAME}. [_Aside._] {speech} (She sits.)",
    "{NAME}, à part.\n{speech}",
    "{NAME}. {speech}\n\nEnter the Keeper, with a rope.",
    "{NAME}. {speech}\n\n[A bell rings, and the\nlamp goes out.]",
    "{NAME}. {speech}\n\n_They go down to the water._",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_play_gives_only_what_is_spoken(kinds, layout):
    play = "\n\n".join(
        layout.format(name=name, NAME=name.upper(), speech=speech) for name, speech in SPEECHES
    )
    prose = extract_prose(f"ACT I\n\nSCENE 2.\n\n{play}")
    assert prose.text.split() == ["ACT", "I", "SCENE", "2.", *SPOKEN]
    assert kinds(prose)["speakers' names"] == 6 * (1 + layout.startswith("MRS"))
    assert extract_prose(prose.text).text == prose.text


def test_directions_are_counted_and_a_lone_speaker_goes_too(kinds):
    prose = extract_prose("АННА. Да. (Уходит.)\nИВАН. Нет.\nАННА. Да.\nИВАН. Нет.\nСЛУГА. Паром!")
    assert prose.text == "Да.\nНет.\nДа.\nНет.\nПаром!"
    assert kinds(prose) == {"speakers' names": 5, "stage directions": 1}


@pytest.mark.parametrize(
    "line",
    [
        "Mr. Orme came in (Tom saw him).\nMrs. Orme went out.",
        "CHAPTER I.\nRain fell [sic].",
        "Pros: it floats.\nCons: it leaks (A lot).",
        "Yes. So I said.\nNo. So he said.",
        "Thanks.\n\nI will.\n\nSure.\n\nSo do I.",
        "Monday. Rain fell.\nTuesday. It cleared.",
    ],
)
def test_prose_with_recurring_first_words_is_no_play(line):
    text = "\n\n".join([line] * 5)
    assert extract_prose(text).text == text
