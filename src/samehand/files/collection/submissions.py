"""The student in the name that Moodle or Canvas gives a downloaded submission."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

# A folder, or the start of a file's name: "Ann Lee_1001_assignsubmission_file_". The number is that of the
# student in one assignment, and so says nothing across two.
_MOODLE = re.compile(r"(?:^|/)([^/]+?)_(\d+)_assign(?:submission|feedback)_[a-z]+")
# What Moodle calls every student when marking is blind.
_BLIND = re.compile(r"participante?|partecipante|teilnehmer\W?(in)?|deelnemer", re.IGNORECASE)
# "leeann_LATE_4417_90210_essay.docx": the student's number, which never changes, and then the file's.
_CANVAS = re.compile(r"([^_\s]+)_(?:(?:LATE|late)_)?([1-9]\d*)_(?:[1-9]\d{2,}_.+|(?:text|link)\.html)")
_CANVAS_BLIND = re.compile(r"(?:LATE_)?(anon_[^\W_]{5})_(?:\d+_.+|(?:text|link)\.html)")


def students(paths: Sequence[PurePosixPath]) -> tuple[list[str], str] | None:
    """Each file's student, or "", and the system that named them; or None if these are other names."""
    if any(names := [_moodle_student(path) for path in paths]):
        return names, "Moodle"
    if any(names := _canvas_students(paths)):
        return names, "Canvas"
    return None


def _moodle_student(path: PurePosixPath) -> str:
    if not (found := _MOODLE.search(str(path))):
        return ""
    return f"{found[1]} {found[2]}" if _BLIND.fullmatch(found[1]) else found[1]


def _canvas_students(paths: Sequence[PurePosixPath]) -> list[str]:
    # A student may hand in a zip, which is then a folder with such a name.
    found = [next(filter(None, map(_CANVAS.fullmatch, path.parts)), None) for path in paths]
    blind = [_CANVAS_BLIND.fullmatch(path.name) for path in paths]
    namesakes = Counter(name for name, _ in {match.groups() for match in found if match})
    # Names such as letter_1901_120_a.txt fit too, but there one name goes with many numbers.
    if 2 * len(namesakes) <= namesakes.total() and namesakes.total() > 1:
        return []
    names = [
        (match[1] if namesakes[match[1]] == 1 else f"{match[1]} {match[2]}")
        if match
        else other[1]
        if other
        else ""
        for match, other in zip(found, blind, strict=True)
    ]
    return names if 2 * sum(map(bool, names)) >= len(names) else []
