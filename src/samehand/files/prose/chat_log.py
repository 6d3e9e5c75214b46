"""The messages of a chat that was exported or copied as text, and their senders."""

import re
from collections.abc import Iterator

from samehand.files.prose.left_out import LeftOutCounter

STAMPS = "time stamps and senders' names"
NOTICES = "the chat program's notices"

_DATE = r"\d{1,4}[-/.]\u200f? ?\d{1,2}[-/.]\u200f? ?\d{1,4}\.?"
# Before or after the digits may come "PM", "p. m.", "nachm." or "下午".
_HALF = r"[^\W\d][^\d\n\]:-]{0,14}?"
_TIME = rf"(?:{_HALF})?\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?(?:[^\S\n]?{_HALF})?"
_WHEN = rf"(?:{_DATE}[,،]? {_TIME}|{_TIME}, {_DATE})"
_NAME = r"[^:\n\"“„«]{1,60}?"
# Each has a group for the sender, which a notice lacks.
_STYLES = [
    re.compile(rf"^[\ufeff\u200e\u200f]*{header}", re.MULTILINE)
    for header in (
        rf"\[{_WHEN}\] (?:({_NAME}):(?: |$))?",  # WhatsApp on iOS and the web; Signal
        rf"{_WHEN} [-–] (?:({_NAME}):(?: |$))?",  # WhatsApp on Android
        rf"({_NAME}), \[{_WHEN}\]:?\n",  # Telegram
        rf"\[{_WHEN}\] ([^\s:][^:\n]{{0,31}})\n(?=.)",  # Discord
        rf"\[?(?:{_DATE}[ T])?\d\d:\d\d(?::\d\d)?\]? (?:<[ @+]?([^\s<>]{{1,30}})> |(?=[*-]))",  # IRC
        rf"(?:{_DATE} )?\d\d:\d\d:\d\d\s+From +({_NAME})(?: +[Tt]o +{_NAME})? ?:\s",  # Zoom
    )
]
_CLOCK = re.compile(r"\d[:.]\d\d")
_HEAD = 4000  # characters by which a chat is known
_TITLE_LINES = 8

# WhatsApp translates its notices. On iOS they start with U+200E, and on Android most are in brackets.
_NOTICE = re.compile(
    r"\u200e.*|^<[^<>\n]{1,80}>$"
    r"|(?<= )<[^<>\n]{0,40}(?:edit|bearbeitet|modifi|bewerkt|изменено)[^<>\n]{0,40}>$"
    r"|^\S.{0,120}\.\w{3,4} \([^()\n]{1,40}\)$|^\w+: https://maps\.google\.com/\S+$|^POLL:(?:\n.*)*"
    r"|^(?:null|(?:image|video|audio|sticker|GIF|document) omitted|Missed (?:voice|video) call"
    r"|This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Se eliminó este mensaje|Eliminaste este mensaje|Mensagem apagada|Questo messaggio è stato eliminato"
    r"|Dit bericht is verwijderd)\.?$",
    re.MULTILINE,
)


def is_chat(text: str) -> bool:
    return _style_of(text) is not None


def chat_messages(text: str, counter: LeftOutCounter) -> Iterator[tuple[str, str, str]]:
    """Each message's sender, its header, and its words. Notices are left out."""
    style = _style_of(text)
    if style is None:
        return
    text = text.replace("\u00a0", " ")
    headers = list(style.finditer(text))
    counter.add(NOTICES, text[: headers[0].start()])
    for header, end in zip(headers, [*(later.start() for later in headers[1:]), len(text)], strict=True):
        body = text[header.end() : end].strip()
        sender = " ".join(re.sub(r"[\u200e\u200f\u202a-\u202e\u2068\u2069]", "", header[1] or "").split())
        counter.add(NOTICES, " ".join(_NOTICE.findall(body)) if sender else body)
        if sender and (words := _NOTICE.sub("", body).strip()):
            yield sender.removeprefix("~ "), header[0], words
        else:
            counter.add(NOTICES, header[0])


def without_time_stamps(text: str, counter: LeftOutCounter) -> str:
    if not is_chat(text):
        return text
    messages = list(chat_messages(text, counter))
    counter.add(STAMPS, " ".join(header for _, header, _ in messages))
    return "\n\n".join(words for _, _, words in messages)


def _style_of(text: str) -> re.Pattern[str] | None:
    """A chat starts with its messages, and most of them have a sender; a diary has only dates."""
    head = text[:_HEAD].lstrip().replace("\u00a0", " ")
    top = "\n".join(head.split("\n", _TITLE_LINES)[:_TITLE_LINES])
    if not _CLOCK.search(top):
        return None
    for style in _STYLES:
        first = style.search(top)
        # Prose may come before a chat that it quotes; a title is short.
        if first and first.start() < 300 and not head[: first.start()].rstrip().endswith((".", ":")):
            senders = [header[1] for header in style.finditer(text[: 25 * _HEAD].replace("\u00a0", " "))]
            named = [sender for sender in senders if sender]
            is_dialogue = len(set(named)) < len(named) or len(named) == len(senders)
            if named and is_dialogue and 4 * len(named) >= len(senders):
                return style
    return None
