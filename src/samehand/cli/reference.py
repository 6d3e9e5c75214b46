"""The texts that --reference names."""

from pathlib import Path

from samehand.cli.terminal import note, notes
from samehand.files import Collection, read_collection


def read_reference(source: Path) -> Collection:
    texts = read_collection(source)
    notes(texts.authors_notes())
    if not texts.authors:
        note(f"{texts.name}: not every text has an author, so each is taken for another person's.")
    return texts
