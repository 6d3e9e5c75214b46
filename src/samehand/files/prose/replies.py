"""Where an e-mail starts to repeat an earlier message, in the languages of the common mail programs."""

import re
from collections.abc import Iterator

from samehand.files.prose.left_out import LeftOutCounter

QUOTED = "quoted reply"

_SEPARATOR = re.compile(
    r"\n[ \t]{0,20}(?:-{2,40} ?(?i:(?:original|forwarded|reply)\smessage|forwarded by [^\n]{1,120}?\n?"
    r"|(?:ursprüngliche|weitergeleitete|original)[ -]nachricht|originalnachricht"
    r"|message (?:d['’]origine|original|transféré)|mensaje (?:original|reenviado)"
    r"|messaggio (?:originale|inoltrato)|mensagem (?:original|encaminhada)"
    r"|(?:oorspronkelijk|origineel|doorgestuurd) bericht|(?:ursprungligt|vidarebefordrat) meddelande"
    r"|oprindelig meddelelse|opprinnelig melding|alkuperäinen viesti|(?:oryginalna wiadomość|původní zpráva)"
    r"|on [^\n]{1,80}\d:\d\d[^\n]{1,120}? wrote"  # Zoho
    r"|(?:исходное|пересылаемое) сообщение|原始邮件|元のメッセージ) ?-{2}"
    r"|(?:Begin forwarded message|Anfang der weitergeleiteten (?:Nachricht|E-Mail)|Début du message réexpédié"
    r"|Inicio del mensaje reenviado|Inizio messaggio inoltrato|Begin doorgestuurd bericht)\s?:)"
)
# Outlook repeats the earlier message's headers, in the language of whoever replies. GMX puts the date first.
_FROM = re.compile(
    r"(?P<date>\n[ \t*]{0,20}(?:Sent|Gesendet|Envoyé|Enviado)\s?:[^\n]{1,80})?"
    r"\n[ \t*]{0,20}(?:From|Von|De|Da|Van|Från|Fra|Frá|Od|Lähettäjä|Feladó|De la|Kimden|Gönderen|Dari|Từ|От"
    r"|От кого|Від|Από|מאת|من|发件人|寄件者|差出人|보낸 사람)\s?[:：]"
)
_FIELD = re.compile(r"[ \t*]{0,20}[^\W\d][\w -]{0,18}\s?[:：]")
_OUTLOOK = re.compile(r"^\W*Sent:.*\d.*\n+\W*To:", re.MULTILINE)
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|écrit|escribió|escrigué|escrit|escreveu|scritto|schreef|geschreven"
    r"|geschrieben|skrev|kirjoitti|napisał|pisze|napsal|napísal|írta|scris|yazdı|menulis|написал|пишет|пише|έγραψε)"
    r"|写道|寫道|のメール|作成|작성|כתב|كتب"
)
_ADDRESS = re.compile(r"[\w+-]@[\w-]+\.\w")
_TIME = re.compile(r"\d[:：.h]\d\d")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[-/.]\d\d?[-/.]\d\d")
_COLON_AT_END = re.compile(r"[:：][ \t\u202c\u200f]*\n")
_STARTS_ATTRIBUTION = re.compile(r"\s*(?:On|Am|Le|El|Il|Em|Op|Den|W dniu|Dne|\w{2,3}\.?,|\d{1,4})\W")
_MARKED_MESSAGE = re.compile(r".*\n(?:[\w-]+: .*\n)*+\s*?(?=>)")
_MARKED_LINE = re.compile(r"\s*>")
_LONGEST_ATTRIBUTION = 250


def without_earlier_messages(text: str, counter: LeftOutCounter, *, is_mail: bool = False) -> str:
    """Leave out all after the start of an earlier message, unless it has ">" to show where it ends.

    A story or an article may quote a memo, so a text that is not known to be mail needs a firmer sign.
    """
    text = "\n" + text
    starts = [next(_headers(text, is_mail), len(text)), next(_attributions(text, is_mail), len(text))]
    kept, position, end = [], 0, min(starts)
    while (separator := _SEPARATOR.search(text, position)) and separator.start() <= min(starts):
        marked = _MARKED_MESSAGE.match(text, separator.end())
        if not marked:
            end = separator.start()
            break
        kept.append(text[position : separator.start()].rstrip("_ \n") + "\n\n")
        counter.add(QUOTED, text[separator.start() : marked.end()])
        position = marked.end()
        if starts[0] < position:
            starts[0] = next(_headers(text, is_mail, position), len(text))
        end = max(min(starts), position)
    counter.add(QUOTED, text[end:])
    rest = text[position:end].rstrip("_- \n") if end < len(text) else text[position:]
    return "".join([*kept, rest]).removeprefix("\n")


def is_attribution(line: str, *, is_mail: bool = True) -> bool:
    """Whether this is a mail program's "On 3 May 2021 at 10:30, Ann <ann@example.org> wrote:"."""
    if len(line) > _LONGEST_ATTRIBUTION or not line.rstrip(" \u202c\u200f").endswith((":", "：")):
        return False
    has_address, has_time, has_verb = _ADDRESS.search(line), _TIME.search(line), _WROTE.search(line)
    if not _YEAR.search(line):
        return False
    if has_address:
        # In Russian and Japanese, Gmail has no verb.
        return bool(has_verb or (has_time and line.rstrip().endswith(">:")))
    return bool(is_mail and has_time and has_verb)


def _headers(text: str, is_mail: bool, position: int = 0) -> Iterator[int]:
    for sender in _FROM.finditer(text, position):
        lines = [line for line in text[sender.start() : sender.start() + 1500].split("\n") if line.strip()]
        fields, wrapped = [], 0
        for line in lines[:8]:
            if _FIELD.match(line):
                fields.append(line)
            elif (wrapped := wrapped + 1) > 1:
                break
        block, date = "\n".join(fields), sender["date"] or ""
        is_dated = any(_YEAR.search(line) or _TIME.search(line) for line in [date, *fields[1:]])
        if len(fields) < 3 or not (is_dated or _OUTLOOK.search(block)):
            continue
        has_address = _ADDRESS.search(" ".join(lines[: len(fields) + 1]))
        if is_mail or has_address or _OUTLOOK.search(block) or (len(fields) > 3 and _TIME.search(block)):
            yield sender.start()


def _attributions(text: str, is_mail: bool) -> Iterator[int]:
    """The attributions whose message follows with no ">", as in Yahoo Mail."""
    for colon in _COLON_AT_END.finditer(text):
        lines = text[max(0, colon.start() - _LONGEST_ATTRIBUTION) : colon.start() + 1].split("\n")[1:]
        if not lines or _MARKED_LINE.match(text, colon.end()):
            continue
        if count := attribution_length(lines, is_mail=is_mail):
            yield colon.start() - len("\n".join(lines[-count:]))


def attribution_length(lines: list[str], *, is_mail: bool = True) -> int:
    """How many of the last lines are an attribution, which may have been wrapped."""
    for count in range(1, min(3, len(lines)) + 1):
        first, *rest = lines[-count:]
        if not first.strip() or _MARKED_LINE.match(first):
            continue
        is_start = not rest or (_STARTS_ATTRIBUTION.match(first) and all(map(str.strip, rest)))
        if is_start and is_attribution(" ".join([first, *rest]), is_mail=is_mail):
            return count
    return 0
