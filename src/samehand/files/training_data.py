"""Training data: labelled pairs, or texts with authors."""

from pathlib import Path
from typing import Any

from samehand.files.collection.reading import (
    Collection,
    collection_of,
    is_document_file,
    is_document_folder,
    read_collection,
)
from samehand.files.folders import is_folder
from samehand.files.pairs import SNIPPET, Pairs, pairs_of, read_pairs
from samehand.files.pan.verification import is_pan_folder
from samehand.files.tables import read_table, table_sources
from samehand.files.tables.columns import DEFAULT_COLUMNS, Columns, missing_column
from samehand.files.tables.table import Table


def read_training_data(
    source: Any, *, columns: Columns = DEFAULT_COLUMNS, keep_going: bool = False, metadata: Any = None
) -> Pairs | Collection:
    """Labelled pairs, or texts with their authors."""
    if metadata is None and is_folder(source) and is_pan_folder(Path(source)):
        return read_pairs(source, columns=columns, labelled=True, keep_going=keep_going)
    if metadata is not None or is_document_folder(source) or is_document_file(source, columns):
        return read_collection(
            source, columns=columns, authors=True, metadata=metadata, keep_going=keep_going
        )
    table, sources = read_table(source, columns), table_sources(source)
    if _holds_pairs(table, columns):
        return pairs_of(table, columns, True, keep_going, sources, next(iter(sources), None))
    if table.find("author", columns) is None:
        remedy = (
            'Training needs pairs (TEXT as "a [SNIPPET] b", and LABEL) or texts (text and author). '
            "Name other headers with --text-column, --label-column or --author-column."
        )
        raise missing_column(table.name, "LABEL or author", table.headers, remedy)
    return collection_of(table, columns, True, keep_going, sources)


def _holds_pairs(table: Table, columns: Columns) -> bool:
    text = table.find("text", columns)
    if text is None:
        return any(table.find(role, columns) is not None for role in ("text1", "text2", "pair", "label"))
    if table.find("author", columns) is None and table.find("label", columns) is not None:
        return True
    sample = table.cells[text][:100]
    return 2 * sum(not isinstance(cell, str) or bool(SNIPPET.search(cell)) for cell in sample) > len(sample)
