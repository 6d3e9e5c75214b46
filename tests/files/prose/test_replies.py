import pytest

from samehand.files import extract_prose, parse_document

EARLIER = "\n\nAre you coming to the ferry?\n\nTom"
HEADERS = [
    "From: Tom <tom@example.org>\nDate: Monday, 3 May 2021 at 10:30\nTo: Ann\nSubject: Ferry",
    "Von: Tom Birch\nGesendet: Montag, 3. Mai 2021 10:30\nAn: Ann\nBetreff: Fähre",
    "De : Tom <tom@example.org>\nEnvoyé : lundi 3 mai 2021 10:30\nÀ : Ann\nObjet : Bac",
    "________________\n*From:* Tom Birch\n<tom@example.org>\n*Sent:* 3 May 2021 10:30\n*To:* Ann",
    "发件人: Tom <tom@example.org>\n发送时间: 2021年5月3日 10:30\n收件人: Ann\n主题: 渡船",
    "Gesendet: Montag, 03. Mai 2021 um 10:30 Uhr\nVon: Tom <tom@example.org>\nAn: Ann\nBetreff: Fähre",
    "---- On Mon, 03 May 2021 10:30:00 +0100 Tom <tom@example.org> wrote ----",
    "-----Ursprüngliche Nachricht-----\nVon: Tom",
    "-------- Original message --------\nFrom: Tom",
    "On Monday, 3 May 2021 at 10:30:00 BST, Tom <tom@example.org> wrote:",
    "On Monday, May 3, 2021, 10:30:00 AM EDT, Tom Birch <\ntom@example.org> wrote: ",
    "Am Montag, 3. Mai 2021 um 10:30:00 MESZ hat Tom <tom@example.org> Folgendes geschrieben:",
    "Le lundi 3 mai 2021 à 10:30:00 UTC+2, Tom <tom@example.org> a écrit :",
    "пн, 3 мая 2021 г. в 10:30, Tom <tom@example.org>:",
]


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("mark", ["", "> "])
def test_an_earlier_message_goes_whatever_program_quoted_it(kinds, header, mark):
    prose = extract_prose(f"Yes. See you.\n\n{header}" + EARLIER.replace("\n", "\n" + mark))
    assert (prose.text, list(kinds(prose))) == ("Yes. See you.", ["quoted reply"])


def test_a_reply_below_a_marked_quotation_stays():
    text = "Op 3 mei 2021 om 10:30 schreef Tom <tom@example.org>:\n\n> Kom je?\n\nJa, tot dan."
    assert extract_prose(text).text == "Ja, tot dan."


@pytest.mark.parametrize(
    "sign", ["On 3 May 2021 at 10:30, Tom wrote:", "From: Tom\nDate: 3 May 2021\nTo: Ann\nSubject: Ferry"]
)
def test_a_sign_that_an_article_may_have_counts_only_in_mail(sign):
    text = f"Yes.\n\n{sign}{EARLIER}"
    assert extract_prose(text).text == text
    assert parse_document(f"From: ann@example.org\n\n{text}".encode(), "a.eml").text == "Yes."


@pytest.mark.parametrize(
    "footer", ["Sent from my iPhone", "_" * 47 + "\nFerries mailing list\nferries@example.org"]
)
def test_a_programs_footer_is_a_signature(kinds, footer):
    prose = extract_prose(f"Yes.\n\n{footer}\n")
    assert (prose.text, list(kinds(prose))) == ("Yes.", ["e-mail signature"])
