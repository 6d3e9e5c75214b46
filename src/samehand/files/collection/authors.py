"""Who wrote each text of a collection: by a table, by folders, or by file names."""

import unicodedata
from collections import Counter, defaultdict
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from samehand.errors import Remedy
from samehand.files.collection.submissions import students
from samehand.files.escaping import quoted
from samehand.files.inputs import PathLike, display_name
from samehand.files.prose.hyphens import english_words
from samehand.files.tables.columns import Columns, missing_column
from samehand.files.tables.table import OVERFULL, Table, error_in
from samehand.files.validation import check_unique, combined_error, listed

BY_FILE_NAME = "file name (Author_Title)"
_BY_FOLDER = "folder"
_BY_DECLARATION = f"what each document declares, or else {BY_FILE_NAME}"

_STYLO_FOLDERS = {"corpus", "primary_set", "secondary_set"}
_GENERIC_FOLDERS = {
    "corpus",
    "data",
    "documents",
    "essays",
    "files",
    "known",
    "submissions",
    "texts",
    "works",
}
# Words that start titles, and kinds of text.
_TITLE_WORDS = frozenset(
    """a an the this that my our your his her their of on in to at for from with about after among under
    how what when why one two three first second last new old great little good some all
    der die das ein eine le la les un une el los las il het
    article book chapter doc document draft essay file letter note notes page paper part poem post report
    sample speech story text untitled vol volume""".split()  # noqa: SIM905
)
_COMMON_WORD_COUNT = 3000  # uses in the word list: above James and Smith, and below Rural and Sleepy
_DECLARING = {".xml", ".tei", ".epub"}  # formats that name their author


def name_column_of(table: Table, columns: Columns) -> int | None:
    column = table.find("document", columns)
    return table.find("id", columns) if column is None else column


def authors_in(table: Table, column: int) -> list[str]:
    return list(map(author_name, table.strings(column)))


def author_name(spelling: str) -> str:
    return composed(" ".join(spelling.replace("\0", " ").split()))  # fixed-width exports pad with NUL


def composed(name: str) -> str:
    # macOS spells é as two characters in file names, and a table spells it as one.
    return unicodedata.normalize("NFC", name)


class Layout(NamedTuple):
    authors: list[str]  # "" where there is none
    rule: str
    may_declare: bool = False  # whether an author that a document declares outranks these


def authors_by_layout(paths: list[PurePosixPath], folder: str = "") -> Layout:
    """Who wrote what, by the paths inside a `folder` of that name."""
    shared = shared_folders(paths)
    is_stylo = all((path.parent.name or folder) in _STYLO_FOLDERS for path in paths)
    by_folder = [path.parts[shared] if len(path.parts) > shared + 1 else "" for path in paths]
    if submitted := students(paths):
        # A teacher who has sorted the files into a folder for each student has named them too.
        both = {pair for pair in zip(by_folder, submitted[0], strict=True) if pair[1]}
        is_sorted = 1 < len(both) == len({parent for parent, _ in both}) == len({name for _, name in both})
        if not (is_sorted and all(by_folder)) or students([PurePosixPath(parent) for parent, _ in both]):
            return Layout(submitted[0], f"{submitted[1]}'s names for submissions")
    if any(by_folder) and not is_stylo:
        return Layout(by_folder, _BY_FOLDER)
    by_name = [_before_underscore(path) for path in paths]
    # In ELTeC's ENG18400_Trollope.xml, what comes first is a shelf mark.
    if all(
        p.suffix.lower() in _DECLARING and name[-1:].isdigit() for p, name in zip(paths, by_name, strict=True)
    ):
        return Layout(by_name, _BY_DECLARATION, True)
    is_sure = is_stylo or _names_repeat(paths, by_name)
    are_titles = not is_sure and (not all(by_name) or _any_starts_a_title(by_name))
    by_name = ["" if are_titles or name.casefold() == "the" else name for name in by_name]
    if shared and not is_stylo:
        is_corpus = is_sure or paths[0].parent.name.casefold() in _GENERIC_FOLDERS
        if not (is_corpus and all(by_name) and len(set(by_name)) > 1):
            return Layout([path.parent.name for path in paths], _BY_FOLDER)
    if not all(by_name):
        return Layout(by_name, _BY_DECLARATION, True)
    if is_sure or folder.casefold() in _GENERIC_FOLDERS or not _are_common_phrases(paths):
        return Layout(by_name, BY_FILE_NAME)
    return Layout([""] * len(paths), _BY_DECLARATION, True)


def shared_folders(paths: list[PurePosixPath]) -> int:
    """How many folders hold nothing but one other folder, as unzipping makes."""
    shared = 0
    while all(len(path.parts) > shared + 1 for path in paths) and len({p.parts[shared] for p in paths}) == 1:
        shared += 1
    return shared


def stylo_author(path: PathLike) -> str:
    """The author in a single file's name, as in Author_Title.txt."""
    author = _before_underscore(path)
    return "" if author.casefold() in _TITLE_WORDS else author


def _before_underscore(path: PathLike) -> str:
    author, underscore, _ = Path(path).stem.partition("_")
    return composed(author.strip()) if underscore else ""


def _names_repeat(paths: list[PurePosixPath], authors: list[str]) -> bool:
    """Whether half the files share an author or a title, as in a corpus and not in one author's works."""
    titles = [path.stem.partition("_")[2].casefold() for path in paths]
    by_author, by_title = Counter(map(str.casefold, authors)), Counter(titles)
    named = ((author.casefold(), title) for author, title in zip(authors, titles, strict=True) if author)
    recurring = (
        max(by_author[name], by_title[title]) > 1 for name, title in named if name not in _TITLE_WORDS
    )
    return 2 * sum(recurring) >= len(paths)


def _any_starts_a_title(names: list[str]) -> bool:
    are_letters = all(len(name) == 1 for name in names)  # authors called A, B and C
    return not are_letters and any(name.casefold() in _TITLE_WORDS for name in names)


def _are_common_phrases(paths: list[PurePosixPath]) -> bool:
    """Whether most names start with two everyday words in title case, as Sleepy_Hollow does."""
    starts = [path.stem.split("_")[:2] for path in paths]
    counts = english_words()
    common = (
        first.istitle()
        and second.istitle()
        and counts.get(first.lower(), 0) >= _COMMON_WORD_COUNT
        and second.lower() in counts
        for first, second in starts
    )
    return 2 * sum(common) > len(paths)


def from_metadata(
    table: Table, columns: Columns, paths: list[PurePosixPath], folder: str
) -> tuple[list[str], dict[str, list[str]]]:
    """Each file's author and other columns. A row gives a path or a name, with or without extension."""
    name_column, author_column = name_column_of(table, columns), table.find("author", columns)
    name_column = table.find("title", columns) if name_column is None else name_column
    if name_column is None:
        raise missing_column(table.name, "document", table.headers, Remedy.DOCUMENT_COLUMN)
    entries = table.strings(name_column)
    check_unique(table.name, "document name", entries, table.rows)
    authors = [] if author_column is None else authors_in(table, author_column)
    files: defaultdict[str, set[int]] = defaultdict(set)
    for at, path in enumerate(paths):
        for spelling in (path.with_suffix(""), path.name, path.stem):
            files[str(spelling).casefold()].add(at)
    exact = {str(path): {at} for at, path in enumerate(paths)}

    faults = []
    row_of: dict[int, int] = {}
    for position, entry in enumerate(entries):
        spelling = str(PurePosixPath(composed(entry).replace("\\", "/")))
        matches = exact.get(spelling) or files[spelling.casefold()]
        place = f"{table.name}, row {table.rows[position]}"
        if position in table.overfull:
            faults.append(f"{place}: {OVERFULL}")
        elif len(matches) != 1:
            faults.append(f"{place}: {quoted(entry)} matches {len(matches) or 'no'} files in {folder}.")
        elif row_of.setdefault(min(matches), position) != position:
            faults.append(f"{place}: {quoted(entry)} is the file of an earlier row.")
        elif authors and (error := error_in("author", authors[position])):
            faults.append(f"{place}: {error}")
    if unlisted := [display_name(path) for at, path in enumerate(paths) if at not in row_of]:
        faults.append(f"{table.name}: no row for {listed(unlisted)}.")
    if faults:
        raise combined_error(faults, ["Give each file one row, with its path inside the folder."])

    def by_file(values: list[str]) -> list[str]:
        return [values[row_of[at]] for at in range(len(paths))]

    extra = {header: by_file(values) for header, values in table.extra([name_column, author_column]).items()}
    return authors and by_file(authors), extra
