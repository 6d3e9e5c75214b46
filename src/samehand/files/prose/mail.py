"""What an e-mail holds besides its sender's words: headers, quoted messages and a signature."""

import re
from itertools import pairwise

from samehand.files.prose.left_out import SENTENCE_ENDS, WIDEST_WRAP, LeftOutCounter
from samehand.files.prose.replies import QUOTED, attribution_length, without_earlier_messages

SIGNATURE = "e-mail signature"

_HEADER = re.compile(r"(?:From|To|Cc|Bcc|Date|Sent|Subject|Reply-To|[A-Z]\w+(?:-\w+)+):(?: |$)")
# Not ">From", which mail programs make of an author's "From"; nor ">>", typed for a guillemet; nor ">5".
_QUOTED_LINE = re.compile(r" {0,3}>(?!From |[=\d]|>[^\s>].*<<)")
_ATTRIBUTION = re.compile(r"(?:wrote|writes|écrit|escribió|ha scritto)\s?:\s*$|^Am .{0,60} schrieb .*:\s*$")
_DATED_ATTRIBUTION = re.compile(r"(?:On|Le|El|Il|In article) .{0,40}(?:\d|<)")
_SIGNATURE = re.compile(
    r"\n(?:(?P<typed>-- \n(?:.{0,80}\n){0,5}.{0,80})"
    r"|_{20,}\n.{1,60} mailing list.{0,80}(?:\n.{0,120}){0,4}"
    r"|(?:Sent from my|Von meinem|Envoyé de mon|Enviado desde mi|Enviado do meu|Inviato da"
    r"|Verstuurd vanaf mijn) (?:iPhone|iPad|Android|BlackBerry|Samsung|Galaxy)[\w ]{0,30}\.?"
    r"|(?:Get|Sent from) (?:Outlook|Mail|Yahoo Mail) (?:for|on) (?:iOS|iPhone|Android|Windows).{0,80})\Z"
)


def without_mail_parts(text: str, counter: LeftOutCounter) -> str:
    text = _without_headers(text.strip(), counter)
    text = without_earlier_messages(text, counter)
    # In a message that has lost its line ends, nothing shows where a quotation stops.
    if ">" in text and "\n" in text:
        text = without_quoted_lines(text, counter).rstrip()
    text = text.rstrip()
    while signature := _SIGNATURE.search(text, max(0, len(text) - 500)):
        counter.add(SIGNATURE, signature[0])
        text = text[: signature.start()].rstrip()
        if signature["typed"]:
            break
    return text


def _without_headers(text: str, counter: LeftOutCounter) -> str:
    if not _HEADER.match(text):
        return text
    lines = text.split("\n")
    count = next(
        (at for at, line in enumerate(lines) if not (_HEADER.match(line) or line[:1] in (" ", "\t"))),
        len(lines),
    )
    names = {line.partition(":")[0] for line in lines[:count]}
    if "From" not in names or not names & {"To", "Subject"}:
        return text
    counter.add("e-mail header", " ".join(lines[:count]))
    return "\n".join(lines[count:])


def without_quoted_lines(text: str, counter: LeftOutCounter) -> str:
    lines = text.split("\n")
    marked = [bool(_QUOTED_LINE.match(line)) for line in lines]
    _mark_wrapped_quotations(lines, marked)
    kept: list[str] = []
    for at, line in enumerate(lines):
        if not marked[at] or _is_wrapped_sign(lines, marked, at):
            kept.append(line)
            continue
        if at and not marked[at - 1]:
            counter.add(QUOTED, _take_attribution(kept))
        counter.add(QUOTED, line.replace(">", " "))
        if kept and kept[-1]:
            kept.append("")
    return "\n".join(kept)


def _mark_wrapped_quotations(lines: list[str], marked: list[bool]) -> None:
    """An editor that wraps one long quoted line leaves its ">" on the first line only."""
    width = max(map(len, lines))
    if not 35 <= width <= WIDEST_WRAP or any(one and next_one for one, next_one in pairwise(marked)):
        return
    runs_on = [
        bool(below.strip()) and len(line) + 1 + len(below.split()[0]) > width
        for line, below in pairwise(lines)
    ]
    if sum(runs_on) < 3:  # the longest line of any text looks full
        return
    starts = [at for at, wraps in enumerate(runs_on) if wraps and marked[at]]
    for at in starts:
        ends_sentence = lines[at].rstrip().endswith(SENTENCE_ENDS) and lines[at + 1][0].isupper()
        if ends_sentence or _is_wrapped_sign(lines, marked, at):
            continue
        while at < len(runs_on) and runs_on[at] and not marked[at + 1]:
            at += 1
            marked[at] = True


def _is_wrapped_sign(lines: list[str], marked: list[bool], at: int) -> bool:
    """Whether wrapping has merely put the sign of "a > b" at the start of a line."""
    if at == 0 or marked[at - 1] or any(marked[at + 1 : at + 2]):
        return False
    before = lines[at - 1].rstrip()
    return bool(before) and not before.endswith(SENTENCE_ENDS) and not lines[at].lstrip("> ")[:1].isupper()


def _take_attribution(kept: list[str]) -> str:
    """Remove "On Monday, Ann wrote:" from the end of the lines kept so far."""
    while kept and not kept[-1].strip():
        kept.pop()
    if count := attribution_length(kept[-3:]):
        return " ".join(kept.pop() for _ in range(count))
    if not kept or not _ATTRIBUTION.search(kept[-1][-200:]):
        return ""
    for count in (1, 2, 3):
        lines = kept[-count:]
        if all(lines) and _DATED_ATTRIBUTION.match(lines[0]) and len(" ".join(lines)) < 200:
            del kept[-count:]
            return " ".join(lines)
    # With no date, it could be the end of the author's own sentence: "As the poet wrote:".
    line = kept[-1]
    is_whole = len(kept) == 1 or not kept[-2].strip() or line.startswith("Am ")
    names_only = all(not word.islower() for word in line.split()[:-1]) and len(line.split()) <= 4
    return kept.pop() if is_whole and len(line) < 200 and ("@" in line or names_only) else ""
