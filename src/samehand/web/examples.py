"""Inputs to try in one click, made from the invented texts in `example_texts`."""

from dataclasses import dataclass
from pathlib import Path

_FOLDER = Path(__file__).parents[1] / "example_texts"


@dataclass(frozen=True)
class Example:
    task: str
    title: str
    inputs: dict[str, dict[str, str]]  # for each field, its files' names and texts


def examples() -> list[Example]:
    texts, earlier, new = map(_read, ("voices", "class/earlier", "class/new"))

    def named(*parts: str) -> dict[str, str]:
        return {name: text for name, text in texts.items() if any(part in name for part in parts)}

    def flat(*parts: str) -> dict[str, str]:
        return {name.split("/")[1]: text for name, text in named(*parts).items()}

    def pair(title: str, questioned: dict[str, str], known: dict[str, str]) -> Example:
        return Example("compare", title, {"questioned": questioned, "known": known})

    quotation = texts["analyst/parking.txt"].split("\n\n")[1]
    quoting = texts["blogger/running.txt"].replace("\n\n", f"\n\nThe council says: {quotation}\n\n", 1)
    opening = texts["diarist/the-lecture.txt"].split(" My sister")[0]
    held = "umbrella", "camping"
    known = {name: text for name, text in texts.items() if name not in named(*held)}
    joined = "\n".join(texts[name] for name in ("analyst/street-trees.txt", "blogger/sourdough.txt"))
    claimed = {Path(name).name: text for name, text in earlier.items() if name.startswith("Bea/")}
    against_class = {
        "questioned": {"a-new-skill.txt": new["Bea/a-new-skill.txt"]},
        "known": claimed,
        "reference": {name: text for name, text in earlier.items() if not name.startswith("Bea/")},
    }
    train, test = ((_FOLDER / "contest" / name).read_text("utf-8") for name in ("train.csv", "test.csv"))
    return [
        pair("One voice", flat("umbrella"), flat("lecture")),
        pair("Two voices", flat("camping"), flat("library")),
        Example("compare", "Two voices, with reference texts", against_class),
        pair("A copied passage", {"running.txt": quoting}, flat("parking")),
        pair("Too short to tell", {"opening.txt": opening}, flat("removal")),
        Example("screen", "Ten writers, one false claim", {"new": new, "known": earlier}),
        Example("attribute", "Two texts, three candidates", {"questioned": flat(*held), "known": known}),
        Example("cluster", "Nine unsigned texts", {"texts": flat("/")}),
        Example("segment", "Two texts run together", {"text": {"joined.txt": joined}}),
        Example("predict", "A tiny contest", {"train": {"train.csv": train}, "test": {"test.csv": test}}),
    ]


def _read(folder: str) -> dict[str, str]:
    paths = sorted((_FOLDER / folder).glob("*/*.txt"))
    return {f"{path.parent.name}/{path.name}": path.read_text("utf-8") for path in paths}
