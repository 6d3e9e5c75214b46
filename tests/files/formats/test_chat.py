import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.errors import SamehandError
from samehand.files import as_document, parse_document, read_collection

TALK = [("Ann", "Is it in?"), ("Tom", "Not yet: wait."), ("Ann", "At 10:30, then.")]
BY_SENDER = {"Ann": "Is it in?\n\nAt 10:30, then.", "Tom": "Not yet: wait."}
LAYOUTS = [
    "03/05/2021, 10:30 - {}: {}",
    "5/3/21, 9:05\u202fPM - {}: {}",
    "03.05.21, 10:30 - {}: {}",
    "3/5/21 9:05 p.\u00a0m. - {}: {}",
    "2021/5/3 下午9:05 - {}: {}",
    "3.5.2021 klo 10.30 - {}: {}",
    "[03/05/2021, 10:30:07] {}: {}",
    "[5/3/21, 9:05:07\u202fPM] ~\u202f{}: {}",
    "[10:30, 03/05/2021] {}: {}",
    "[2021-05-03 10:30] {}: {}",
    "{}, [03.05.2021 10:30]\n{}\n",
    "[5/3/2021 10:30 AM] {}\n{}\n",
    "[10:30] <{}> {}",
    "10:30:07 From {} to Everyone:\n\t{}",
]


def export(layout=LAYOUTS[0], talk=TALK):
    return "\n".join(layout.format(*message) for message in talk) + "\n"


def by_sender(path):
    chat = read_collection(path, authors=True)
    return dict(zip(chat.authors, chat.texts, strict=True))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_chat_is_a_collection_by_sender(save, layout):
    assert by_sender(save("chat.txt", export(layout))) == BY_SENDER


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_change_nothing(save, encoding):
    assert by_sender(save("chat.txt", export().replace("\n", "\r\n").encode(encoding))) == BY_SENDER


def test_no_break_spaces_change_nothing(save):
    assert by_sender(save("chat.txt", export().replace(" ", "\u00a0"))) == BY_SENDER


def test_whatsapps_zip_and_its_unpacked_folder_are_the_chat(save, zipped):
    parts = {"_chat.txt": export(LAYOUTS[6]), "0001-PHOTO.jpg": b"\xff\xd8\xff"}
    paths = [save(f"unpacked/{name}", content) for name, content in parts.items()]
    assert by_sender(save("chat.zip", zipped(parts))) == by_sender(paths[0].parent) == BY_SENDER


def test_telegram_and_messenger_are_read_from_json(save):
    telegram = [{"from": who, "from_id": 1, "text": ["", {"type": "bold", "text": it}]} for who, it in TALK]
    telegram += [{"from": "Tom", "forwarded_from": "Eve", "text": "Not his."}, {"actor": "Tom", "text": ""}]
    messenger = [{"sender_name": who, "content": it} for who, it in [("ZoÃ«", "CafÃ©?"), *reversed(TALK)]]
    assert by_sender(save("result.json", json.dumps({"messages": telegram}))) == BY_SENDER
    assert by_sender(save("message_1.json", json.dumps({"messages": messenger}))) == BY_SENDER | {
        "Zoë": "Café?"
    }


def test_notices_go_and_a_message_may_have_several_lines(kinds):
    talk = [("Ann", "<Media omitted>"), ("Ann", "Row on.\nAnd on. <This message was edited>")]
    talk += [("Tom", "This message was deleted"), ("Ferry club", "\u200eTom left"), ("Ann", "I <3 it.")]
    text = '03/05/2021, 10:29 - Tom changed the subject to "Re: ferry"\n' + export(talk=talk)
    chat = parse_document(text.encode(), "standard input")
    assert (chat.text, chat.author) == ("Row on.\nAnd on.\n\nI <3 it.", "Ann")
    assert set(kinds(chat)) == {"time stamps and senders' names", "the chat program's notices"}


def test_several_senders_are_not_one_authors_text():
    with pytest.raises(SamehandError, match=r"chat has messages by 2 senders .*Ann.*Tom"):
        parse_document(export().encode(), "chat.txt")
    with pytest.raises(SamehandError, match="2 senders"):
        as_document(export(), "The text")


def test_a_chat_in_a_tables_cell_loses_its_stamps(save):
    table = read_collection(save("a.csv", f'author,text\nEve,"{export()}"\n'))
    assert (table.authors, table.texts) == (["Eve"], ["\n\n".join(words for _, words in TALK)])


@pytest.mark.parametrize(
    "text",
    ["03/05/2021, 10:30 - Rain fell.\n04/05/2021, 09:00 - It cleared.", "They wrote this:\n" + export()],
)
def test_a_diary_and_a_quoted_chat_are_prose(text):
    assert parse_document(text.encode(), "a.txt").text == text.strip()


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.sampled_from(LAYOUTS), st.lists(st.text("ab é:,.1", max_size=20).map("So{}.".format), min_size=1))
def test_any_messages_survive(layout, texts):
    chat = export(layout, [("Ann", text) for text in texts])
    assert parse_document(chat.encode(), "a.txt").text == "\n\n".join(texts)
