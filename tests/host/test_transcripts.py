from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.core.text.sentences import sentences
from airgist.errors import AirgistError
from airgist_host.inputs.transcripts import ctm, subtitles
from airgist_host.inputs.transcripts.faults import BadLine
from airgist_host.inputs.transcripts.formats import read_transcript

SRT = """1
00:00:01,000 --> 00:00:03,000
<i>The café is</i>
closed.

2
00:00:06,500 --> 00:00:08,000
[applause] It reopens in
2027
"""
VTT = """WEBVTT

NOTE made for this test

opening
00:01.000 --> 00:03.000 align:start
<v Host>The caf&eacute; is
closed.

NOTE
between cues

00:06.500 --> 00:08.000
It reopens <00:07.000><c>in</c> 2027
"""
WORDS = ["The", "café", "is", "closed.", "It", "reopens", "in", "2027"]


def read(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_transcript(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n"])
def test_subrip_is_read_however_it_was_saved(tmp_path, encoding, newline):
    recording = read(tmp_path, "news.SRT", SRT.replace("\n", newline), encoding)
    assert recording.transcript.texts == WORDS
    assert [(s.start / 16000, s.kind) for s in recording.segments] == [
        (0, "speech"),
        (3, "noise"),
        (6.5, "speech"),
    ]


def test_webvtt_gives_only_what_is_said(tmp_path):
    assert read(tmp_path, "news.vtt", VTT).transcript.texts == WORDS


def test_rolling_captions_give_each_line_once(tmp_path):
    cues = [
        "00:00.000 --> 00:02.000\none two",
        "00:02.000 --> 00:02.010\none two",
        "00:02.010 --> 00:04.000\none two\nthree",
    ]
    assert read(tmp_path, "auto.vtt", "WEBVTT\n\n" + "\n\n".join(cues)).transcript.texts == [
        "one",
        "two",
        "three",
    ]


def test_ctm_keeps_times_and_confidence(tmp_path):
    transcript = read(
        tmp_path, "a.ctm", ";; note\na 1 0.9 0.3 warning 0.5\na 1 0.5 0.4 flood 0.25\na 1 2 1 [noise]\n"
    ).transcript
    assert transcript.texts == ["flood", "warning"]
    assert (list(transcript.starts), list(transcript.confidences)) == ([8000, 14400], [0.25, 0.5])


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.srt", SRT.replace("00:00:06,500", "00:xx:06"), 7),
        ("a.srt", "Just prose.", 1),
        ("a.ctm", "a 1 0 1 x\na 1 soon 1 y\n", 2),
    ],
)
def test_a_bad_line_is_named(tmp_path, name, text, line):
    with pytest.raises(AirgistError, match=f"line {line} "):
        read(tmp_path, name, text)


@pytest.mark.parametrize(
    ("name", "text"), [("a.srt", SRT[: SRT.index("06,500") + 9]), ("a.ctm", "a 1 0 1 The\na 1 1.")]
)
def test_a_cut_transcript_gives_what_it_holds(tmp_path, name, text):
    recording = read(tmp_path, name, text)
    assert recording.transcript.texts[0] == "The"
    assert "cut short" in recording.fault


def test_a_title_is_a_sentence_and_a_wrapped_line_is_not(tmp_path):
    text = "Valley floods\nThe river has risen over its banks to the north of\n"
    text += "Leeds and more rain is expected there tonight.\n"
    assert sentences(read(tmp_path, "a.txt", text).transcript) == [(0, 2), (2, 21)]


@given(st.lists(st.tuples(st.integers(1, 9000), st.lists(st.sampled_from(WORDS), min_size=1)), min_size=1))
def test_cues_come_back_in_order_within_their_times(cues):
    def stamp(ms):
        return f"{ms // 3600000:02}:{ms // 60000 % 60:02}:{ms // 1000 % 60:02},{ms % 1000:03}"

    text = "".join(
        f"{i + 1}\n{stamp(i * 10000)} --> {stamp(i * 10000 + 100 + n)}\n{' '.join(w)}\n\n"
        for i, (n, w) in enumerate(cues)
    )
    assert [(w.text, w.start // 160000) for w in subtitles.parse(text)] == [
        (t, i) for i, (_, w) in enumerate(cues) for t in w
    ]


@given(st.lists(st.sampled_from([*SRT.splitlines(), *VTT.splitlines(), "a 1 0 1 x", "a 1 1e999 nan y"]) | st.text()))
def test_any_lines_give_ordered_words_or_a_named_line(lines):
    for parser in (subtitles, ctm):
        with suppress(BadLine):
            assert all(0 <= word.start <= word.end for word in parser.parse("\n".join(lines)))


def test_valid_utf8_is_never_taken_for_another_encoding(tmp_path):
    assert read(tmp_path, "a.txt", "flood warning café 负淳蓟拦").transcript.texts[2:] == ["café", "负淳蓟拦"]
