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


def read(headers, body):
    return parse_document(b"From: Ann <Ann@Example.org>\n" + headers.encode() + b"\n\n" + body, "a.eml")


@pytest.mark.parametrize(
    ("text", "charset", "encoding"),
    [
        ("Śni.", "iso-8859-2", "iso-8859-2"),
        ("Да.", "koi8-r", "koi8-r"),
        ("渡し船", "iso-2022-jp", "iso-2022-jp"),
        ("나룻배", "ks_c_5601-1987", "cp949"),
        ("It’s late.", "iso-8859-1", "cp1252"),
        ("It’s late.", "iso-8859-1", "utf-8"),
        ("It’s late.", "us-ascii", "utf-8"),
        ("It’s late.", "no-such-charset", "utf-8"),
    ],
)
def test_the_declared_charset_is_read_as_mail_programs_read_it(text, charset, encoding):
    assert read(f"Content-Type: text/plain; charset={charset}", text.encode(encoding)).text == text


@pytest.mark.parametrize(("delsp", "body"), [("no", b"The ferry \nleft."), ("yes", b"The fer \nry  \nleft.")])
def test_flowed_lines_are_joined(delsp, body):
    body = b"> Has it \n> gone?\n" + body + b"\n From here.\n-- \nAnn"
    mail = read(f"Content-Type: text/plain; format=flowed; delsp={delsp}", body)
    assert (mail.text, mail.author) == ("The ferry left.\nFrom here.", "ann@example.org")


def test_text_after_an_inline_picture_is_kept():
    message = EmailMessage()
    message.set_content("Before.")
    message.add_attachment(b"GIF89a", "image", "gif", disposition="inline", filename="a.gif")
    message.add_attachment("After.", disposition="inline")
    assert parse_document(message.as_bytes(), "standard input").text.split() == ["Before.", "After."]


def test_html_stands_in_for_empty_plain_text_and_keeps_a_reply_below_the_quotation():
    message = EmailMessage()
    message.set_content("")
    page = "<div>On 3 May 2021, at 10:30, Tom wrote:</div><blockquote>Coming?</blockquote><div>Yes.</div>"
    message.add_alternative(page, subtype="html")
    assert parse_document(message.as_bytes(), "a.eml").text == "Yes."
