import pytest

from samehand.errors import SamehandError
from samehand.files import parse_document

SRT = """1
00:00:01,000 --> 00:00:03,000
<i>The ferry left</i>
at dawn,

2
00:00:03,000 --> 00:00:04,000
{\\an8}and we waved. [bell rings]

3
00:00:09,000 --> 00:00:10,000
- KEEPER: Row &amp; sing.
- (sighs) No.
"""
VTT = """WEBVTT
Kind: captions

opening
00:01.000 --> 00:03.000 align:start
<v Ann>The ferry<00:00:01.500><c> left</c><00:00:02.000> at dawn,</v>

NOTE Check this.

00:03.000 --> 00:04.000
The ferry left at dawn,
and we waved.

later
00:09.000 --> 00:10.000
&gt;&gt; Row &amp; sing. No. ♪ la la ♪
"""
ASS = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:04.00,Default,Ann,0,0,0,,{\\i1}The ferry left at dawn,\\Nand we waved.
Comment: 0,0:00:04.00,0:00:05.00,Default,,0,0,0,,Check this.
Dialogue: 0,0:00:09.00,0:00:10.00,Default,,0,0,0,,Row & sing. No.
"""


@pytest.mark.parametrize(
    ("source", "name"),
    [(SRT, "a.srt"), (VTT, "a.vtt"), (ASS, "a.ass"), (SRT, "a.txt"), (VTT, "standard input")],
)
def test_subtitles_give_what_is_said(source, name):
    document = parse_document(source.replace("\n", "\r\n").encode("utf-8-sig"), name)
    assert document.text == "The ferry left at dawn, and we waved.\n\nRow & sing. No."


@pytest.mark.parametrize(
    ("source", "cause"), [("Rain.", "not a readable"), (SRT + "{" * 30_000, "too large")]
)
def test_what_is_not_subtitles_is_refused(source, cause):
    with pytest.raises(SamehandError, match=cause):
        parse_document(source.encode(), "a.srt")


def test_sounds_and_speakers_are_reported(kinds):
    assert kinds(parse_document(SRT.encode(), "a.srt")) == {
        "subtitles' numbers and times": 0,
        "descriptions of sounds, and lyrics": 3,
        "speakers' names": 1,
    }
