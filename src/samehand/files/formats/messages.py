"""Messages by several senders: what mailboxes and chats share."""

from collections.abc import Iterable
from dataclasses import dataclass

from samehand.errors import SamehandError
from samehand.files.escaping import quoted
from samehand.files.formats import Content
from samehand.files.prose import LeftOut, LeftOutCounter


@dataclass(frozen=True)
class Message:
    """The sender's own prose, which may be empty. The name is unique in its file."""

    name: str
    sender: str
    text: str
    left_out: tuple[LeftOut, ...] = ()


def by_one_sender(messages: Iterable[Message], name: str, kind: str, counter: LeftOutCounter) -> Content:
    """The messages as one author's text. `kind` is "mailbox" or "chat"."""
    texts: dict[str, list[str]] = {}
    for message in messages:
        counter.include(message.left_out)
        if message.text:
            texts.setdefault(message.sender, []).append(message.text)
    if len(texts) > 1:
        senders = ", ".join([*map(quoted, list(texts)[:4]), *["…"] * (len(texts) > 4)])
        raise SamehandError(
            f"{name}: this {kind} has messages by {len(texts):,} senders ({senders}), where one author's "
            "text is needed.\nKeep only one sender's messages; or give it by itself to attribute, cluster "
            "or index, which take its senders as the authors."
        )
    sender = next(iter(texts), "")
    return Content("\n\n".join(texts.get(sender, [])), sender or None)
