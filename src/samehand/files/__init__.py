"""Paths and bytes to documents, pairs and collections, and plain rows back to files.

A format's library is imported only when a file of that format is met.
"""

from samehand.files.collection.reading import Collection, read_collection
from samehand.files.documents import Document, parse_document, read_document
from samehand.files.escaping import printable
from samehand.files.folders import document_paths
from samehand.files.outputs import check_folder, check_output, replacing_file, replacing_folder
from samehand.files.pairs import Pairs, read_pairs, split_pair
from samehand.files.pan.answers import is_answers_file, write_answers
from samehand.files.prose import LeftOut, Prose, extract_prose
from samehand.files.tables import check_table_output, write_table
from samehand.files.tables.columns import Columns
from samehand.files.text_sources import TextSource, as_document, as_documents
from samehand.files.training_data import read_training_data

__all__ = [
    "Collection",
    "Columns",
    "Document",
    "LeftOut",
    "Pairs",
    "Prose",
    "TextSource",
    "as_document",
    "as_documents",
    "check_folder",
    "check_output",
    "check_table_output",
    "document_paths",
    "extract_prose",
    "is_answers_file",
    "parse_document",
    "printable",
    "read_collection",
    "read_document",
    "read_pairs",
    "read_training_data",
    "replacing_file",
    "replacing_folder",
    "split_pair",
    "write_answers",
    "write_table",
]
