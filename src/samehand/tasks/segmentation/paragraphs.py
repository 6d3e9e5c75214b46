"""A text's paragraphs, and what is spoken in them."""

import re

_BLANK_LINE = re.compile(r"\n\s*\n")
_ENDED = re.compile(r"[.!?:…。！？][\"'”’»)\]*_ ]*$")
_SPEECH = re.compile(r'"[^"]*(?:"|$)|(?<!\w)\'(?=\w).*?[,.!?—]\'(?!\w)|^[—-].*')
_WIDEST = 130  # characters in a wrapped line


def split_paragraphs(text: str) -> list[str]:
    """One a line; or, where lines are wrapped, one for each block between blank lines."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    blocks = [
        lines for block in _BLANK_LINE.split(text) if (lines := [s for s in block.split("\n") if s.strip()])
    ]
    inner = [line for lines in blocks for line in lines[:-1]]
    if 2 * sum(len(line) <= _WIDEST and not _ENDED.search(line) for line in inner) <= len(inner):
        return [line.strip() for lines in blocks for line in lines]
    if len(blocks) > 1:
        return [" ".join(line.strip() for line in lines) for lines in blocks]
    # Wrapped, and with no blank lines: a paragraph ends with a short line that ends a sentence.
    paragraphs, width = [""], max(map(len, inner))
    for line in blocks[0]:
        paragraphs[-1] += f"{line.strip()} "
        paragraphs += [""] * bool(len(line) < 0.8 * width and _ENDED.search(line))
    return [paragraph.strip() for paragraph in paragraphs if paragraph]


def narration(paragraph: str) -> str:
    """A normalised paragraph without what is in quotation marks, or follows a dialogue dash."""
    return _SPEECH.sub("", paragraph).strip()
