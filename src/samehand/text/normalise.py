"""Remove what an editor, a typesetter or a file format did to a text, and keep what its author did."""

import re
import unicodedata

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ud800-\udfff\ufe00-\ufe0f\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef]"
)
# Applied before NFKC, which would turn an acute accent into a space and split a double prime.
_TYPOGRAPHY = {
    **dict.fromkeys("‘’‚‛′´ʼ᾽᾿", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‒–―⸺⸻", "—"),
    **dict.fromkeys("‐‑−", "-"),
    **{"æ": "ae", "œ": "oe", "Æ": "Ae", "Œ": "Oe"},
}
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPOGRAPHY)}]")
_BRACKETED_PAGE = re.compile(r"[\[{] ?(?:(?:pg|page|p)\.? ?(?:\d{1,4}|[ivxlc]{1,8})|\d{1,4}) ?[\]}]", re.I)
_BARE_PAGE = re.compile(r"p(?<![\w.]p)\. \d{1,4}(?!\d)")
_DASH = re.compile(r"[-—](?: ?[-—])+")


def normalise(text: str) -> str:
    """The text on one line, with plain quote marks, one kind of dash, and no page marks."""
    text = text.replace("_", " ")
    is_printable = text.isprintable()
    if not is_printable or "  " in text:
        text = " ".join(text.split())
    if not text.isascii():
        # Most English needs only these, which are many times quicker than the patterns.
        text = text.replace("’", "'").replace("“", '"').replace("”", '"').replace("‘", "'")
    spaced = text
    if not (is_printable or text.isprintable()) or not text.replace("—", "").isascii():
        text = _TYPOGRAPHIC.sub(lambda mark: _TYPOGRAPHY[mark[0]], _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFKC", text)
    if "[" in text or "{" in text:
        text = _BRACKETED_PAGE.sub("", " ".join(text.split()))
    if "p. " in text:
        text = _BARE_PAGE.sub("", text)
    if text is not spaced and "  " in text:
        text = " ".join(text.split())
    if text.count("-") + text.count("—") > 1:
        text = _DASH.sub("—", text)
    return text.strip()
