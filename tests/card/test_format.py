"""`format-1/` was written by the release that introduced format 1. It must open for ever, and never be remade."""

import hashlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.analysis.analyst import Analyst
from airgist.analysis.restoring import Restorer, span_of
from airgist.card import queue
from airgist.card.account import account
from airgist.card.layout import Card
from airgist.card.logs import read_records
from airgist.card.sound import samples_of
from airgist.card.words_log import pack_words, read_text, unpack_words
from airgist.core.device.framing import frame, payloads
from airgist.errors import AirgistError
from airgist.lexicon.words import make_word

CARD = Card(Path(__file__).with_name("format-1"))


def test_a_card_of_format_1_opens_whole():
    report = account(CARD)
    assert report["seconds"] == {"speech": 10, "music": 0, "noise": 0, "pending": 2, "gap": 80}
    assert [(gap["cause"], gap["seconds"]) for gap in report["gaps"]] == [
        ("the sound card stopped", 20),
        ("the box was stopped", 60),
    ]
    (text,) = read_text(CARD.reels())
    ((_, span, summary, *_),) = Restorer(text, Analyst()).stories(lambda _: True)
    assert [span] == list(map(span_of, text.stories))
    assert text.transcript.quote(*summary.quotes[0]).startswith("A flood warning")
    assert [pin[3] for pin in CARD.pins()] == [False]
    for reel in CARD.reels():
        for record in read_records(reel.capture_log, "audio"):
            path = reel.audio(record["start"])
            assert hashlib.sha256(path.read_bytes()).hexdigest() == record["sha256"]
            assert (
                len(samples_of(queue.Audio(reel.run, record["start"], record["end"], path)))
                == record["end"] - record["start"]
            )


def test_a_log_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "words.log").write_bytes(frame(b"\x02anything"))
    with pytest.raises(AirgistError, match="newer"):
        read_records(tmp_path / "words.log")


@given(st.lists(st.binary(min_size=1), min_size=1), st.data())
def test_damage_costs_only_the_frame_that_it_falls_in(sent, data):
    frames = list(map(frame, sent))
    i = data.draw(st.integers(0, len(sent) - 1))
    frames[i] = frames[i][: data.draw(st.integers(0, len(frames[i]) - 1))] + b"\x55" * data.draw(st.integers(0, 9))
    assert payloads(b"".join(frames)) in (sent, sent[:i] + sent[i + 1 :])


@given(
    st.lists(
        st.tuples(st.text("aé中.", min_size=1), st.integers(0, 300), st.integers(0, 99), st.integers(0, 100)),
        min_size=1,
    )
)
def test_words_come_back_as_they_were_packed(rows):
    words, now = [], 2**33
    for text, pause, length, percent in rows:
        words.append(make_word(text, now + 160 * pause, now := now + 160 * (pause + length), percent / 100))
    back = unpack_words(pack_words(words, 2**33, "en"))
    assert [(w.text, w.start, w.end) for w in back] == [(w.text, w.start, w.end) for w in words]
    assert [w.confidence for w in back] == pytest.approx([w.confidence for w in words])  # held as 32-bit floats
