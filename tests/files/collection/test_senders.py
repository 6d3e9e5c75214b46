import mailbox
from email.message import EmailMessage

import pytest

from samehand.errors import SamehandError
from samehand.files import as_documents, read_collection, read_document
from samehand.files.streams import as_stream

MAILS = [
    ("Ann Orme <ann@example.org>", "At the café.\nFrom there we row."),
    ("Birch, Tom <tom@example.org>", "> At the café.\n\nI’ll come."),
    ("ANN <Ann@Example.org>", "Good."),
    ("tom at example.org (Tom)", "> Good."),
]


def filled(box, mails=MAILS):
    for sender, text in mails:
        message = EmailMessage()
        message.set_content(text, cte="base64" if "’" in text else "quoted-printable")
        box.add(f"From: {sender}\nMessage-ID: <{len(text)}@example.org>\n".encode() + message.as_bytes())
    box.close()


@pytest.fixture(params=["inbox.mbox", "Inbox", "Inbox.mbox/mbox", "maildir"])
def box(request, tmp_path):
    path = tmp_path / request.param
    path.parent.mkdir(exist_ok=True)
    opener = mailbox.Maildir if request.param == "maildir" else mailbox.mbox

    def fill(mails=MAILS):
        filled(opener(path), mails)
        return path.parent if path.name == "mbox" else path

    return fill


def test_a_mailbox_is_a_collection_whose_authors_are_the_senders(box):
    mail = read_collection(box(), authors=True)
    assert sorted(zip(mail.authors, mail.texts, strict=True)) == [
        ("ann@example.org", "At the café.\nFrom there we row."),
        ("ann@example.org", "Good."),
        ("tom@example.org", "I’ll come."),
    ]
    assert len(set(mail.documents)) == 3
    assert "1 message with no new text" in {part.kind for part in mail.left_out[0]}


def test_a_stream_has_the_same_texts(box):
    path = box()
    (part,) = as_stream(path, lambda function, parts: ()).parts
    assert part == read_collection(path)


def test_one_senders_mailbox_is_one_text_without_its_duplicates(box, kinds):
    (document,) = as_documents(box([MAILS[2], MAILS[2]]), "known text")
    assert (document.text, kinds(document)["repeated messages"]) == ("Good.", 1)


def test_several_senders_are_not_one_authors_text(box):
    with pytest.raises(SamehandError, match="mailbox has messages by 2 senders"):
        as_documents(box(), "known text")


def test_a_maildirs_other_folders_are_read_and_its_index_is_not(tmp_path):
    box = mailbox.Maildir(tmp_path / "mail")
    filled(box.add_folder("Sent"), MAILS[2:3])
    (tmp_path / "mail" / "dovecot.index").write_bytes(bytes(40))
    assert read_collection(tmp_path / "mail").texts == ["Good."]


def test_a_folder_of_mailboxes_is_one_collection(tmp_path):
    filled(mailbox.mbox(tmp_path / "a.mbox"), MAILS[:2])
    filled(mailbox.mbox(tmp_path / "b.mbox"), MAILS[2:3])
    assert read_collection(tmp_path).documents == ["a.mbox#1", "a.mbox#2", "b.mbox#1"]


def test_a_mailing_list_is_not_the_author(save):
    mail = "From: Ann via Ferries <list@example.org>\nReply-To: ann@example.org\n\nGood."
    assert read_document(save("a.eml", mail)).author == "ann@example.org"


def test_an_unreadable_message_is_reported_and_the_rest_are_read(save, kinds):
    start = b"From - Mon May  3 10:30:00 2021\nFrom: ann@example.org\n\n"
    document = read_document(
        save("a.mbox", start + b"\x89PNG\r\n\x1a\n" + bytes(32) + b"\n" + start + b"Good.")
    )
    assert (document.text, "unreadable message 1" in kinds(document)) == ("Good.", True)


def test_what_is_no_mailbox_or_has_no_text_is_refused(save):
    with pytest.raises(SamehandError, match="not an mbox file"):
        read_collection(save("a.mbox", "Rain fell."))
    with pytest.raises(SamehandError, match="no message has any text"):
        read_collection(save("b.mbox", ""))
