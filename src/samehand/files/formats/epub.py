"""EPUB 2 and 3."""

import posixpath
from urllib.parse import unquote

from samehand.errors import SamehandError
from samehand.files.formats import Content, html, markup
from samehand.files.inputs import decode
from samehand.files.prose import LeftOutCounter
from samehand.files.zips import Archive, damaged

_LOCKS = "META-INF/encryption.xml"
_NOT_PROSE = {"cover", "title-page", "copyright-page", "toc", "colophon", "index"}  # in EPUB 2's guide


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    archive = Archive(data, name, "EPUB")
    root = markup.parse_xml(archive.read("META-INF/container.xml"), name).find(".//{*}rootfile")
    if root is None:
        raise damaged(name, "EPUB", "it names no package")
    package_path = root.get("full-path", "")
    package = markup.parse_xml(archive.read(package_path), name)

    def part_at(href: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(href)))

    items = {item.get("id"): item for item in package.iterfind(".//{*}manifest/{*}item")}
    # A reference with a "#" points into a part, which may hold chapters too, so it matches nothing here.
    matter = {
        part_at(reference.get("href", ""))
        for reference in package.iterfind(".//{*}guide/{*}reference")
        if reference.get("type") in _NOT_PROSE
    }
    spine = []
    for entry in package.iterfind(".//{*}spine/{*}itemref"):
        item = items.get(entry.get("idref"))
        if item is None:
            raise damaged(name, "EPUB", "a chapter is missing from its manifest")
        if not item.get("media-type", "").startswith("image/"):
            spine.append(part_at(item.get("href", "")))
            if entry.get("linear") == "no" or "nav" in item.get("properties", "").split():
                matter.add(spine[-1])
    archive.check_parts(spine)
    _check_unlocked(archive, spine, name)

    chapters = []
    for part in spine:
        text = html.text_of(decode(archive.read(part), name), counter)
        if part in matter and len(spine) > 1:
            counter.add(markup.FRONT_AND_BACK, text)
        elif text:
            chapters.append(text)
    creator = " ".join(package.findtext(".//{*}creator", "").split())
    return Content("\n\n".join(chapters), creator or None)


def _check_unlocked(archive: Archive, spine: list[str], name: str) -> None:
    if _LOCKS not in archive:
        return
    # Many free books lock only their fonts.
    references = markup.parse_xml(archive.read(_LOCKS), name).iterfind(".//{*}CipherReference")
    if not {unquote(reference.get("URI", "")) for reference in references}.isdisjoint(spine):
        raise SamehandError(f"{name}: its text is locked by DRM.\nUse a copy that is not locked.")
