"""Open the zip archives behind .docx, .epub and .xlsx, within a limit on their unpacked size."""

import io
import zipfile
import zlib

from samehand.errors import SamehandError
from samehand.files.inputs import MEGABYTE, check_size

# The XML of a long novel in Word is 10 to 30 MB. Pictures are never unpacked, so they don't count.
UNPACKED_DOCUMENT_LIMIT = 100 * MEGABYTE
_MOST_INFLATION = 100  # prose packs to about a third, and columns of numbers to about a tenth

DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError)


def unpacked_limit(packed: int, most: int) -> int:
    """How much an archive of this size may unpack to."""
    return min(most, max(UNPACKED_DOCUMENT_LIMIT, _MOST_INFLATION * packed))


def damaged(name: str, kind: str, cause: object) -> SamehandError:
    return SamehandError(
        f"{name}: not a readable {kind} file; it may be damaged or have a password ({cause}).\n"
        "Open it in the program that made it, and save a copy with no password."
    )


class Archive:
    """An archive that counts what it unpacks."""

    def __init__(self, data: bytes, name: str, kind: str, limit: int = UNPACKED_DOCUMENT_LIMIT) -> None:
        self._name, self._kind, self._limit = name, kind, limit
        self._unpacked = 0
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except DAMAGE as error:
            raise damaged(name, kind, error) from error

    def __contains__(self, part: str) -> bool:
        return part in self._zip.NameToInfo

    def has_folder(self, folder: str) -> bool:
        return any(part.startswith(f"{folder}/") for part in self._zip.NameToInfo)

    def check_parts(self, parts: list[str] | None = None) -> None:
        """Refuse at once if these parts, or all, would pass the limit."""
        sizes = {info.filename: info.file_size for info in self._zip.infolist()}
        size = sum(sizes.get(part, 0) for part in (sizes if parts is None else parts))
        check_size(size, self._limit, self._name, " when unpacked")

    def read(self, part: str) -> bytes:
        size = self._zip.getinfo(part).file_size if part in self else 0
        self._unpacked += size
        check_size(self._unpacked, self._limit, self._name, " when unpacked")
        try:
            with self._zip.open(part) as stream:
                # A bare read() would inflate everything, whatever size the archive declares.
                return stream.read(size)
        except DAMAGE as error:
            raise damaged(self._name, self._kind, error) from error
