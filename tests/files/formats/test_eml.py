from email.message import EmailMessage

import pytest

from samehand.files import parse_document


@pytest.mark.parametrize(
    ("subtype", "body"),
    [
        ("plain", "At the café.\n\n> Where?\n"),
        ("html", "<p>At the café.</p><div class=gmail_quote>Where?</div>"),
    ],
)
def test_a_saved_mail_gives_the_senders_words(kinds, subtype, body):
    message = EmailMessage()
    message["From"] = "ann@example.org"
    message.set_content(body, subtype=subtype, cte="quoted-printable")
    message.add_attachment("A timetable.", filename="times.txt")
    mail = parse_document(message.as_bytes(), "a.eml")
    assert mail.text == "At the café."
    assert set(kinds(mail)) == {"e-mail header", "attachments", "quoted reply"}
