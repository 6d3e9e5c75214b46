"""One saved e-mail."""

import email
import email.policy

from samehand.files.formats import Content, html
from samehand.files.inputs import decode
from samehand.files.prose import Tally


def read(data: bytes, name: str, tally: Tally) -> Content:
    message = email.message_from_bytes(data, policy=email.policy.default)
    tally.add("e-mail header", " ".join(f"{header} {value}" for header, value in message.raw_items()))
    if next(message.iter_attachments(), None) is not None:
        tally.add_uncounted("attachments")
    body = message.get_body(preferencelist=("plain", "html"))
    payload = None if body is None else body.get_payload(decode=True)
    if body is None or not isinstance(payload, bytes):
        return Content("")
    text = decode(payload, name)
    return Content(html.text_of(text, tally) if body.get_content_subtype() == "html" else text)
