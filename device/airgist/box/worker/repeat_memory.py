"""Fills the memory of repeats from the card, so that a restart does not forget what was aired."""

from collections.abc import Callable

from airgist.audio.frames import analyse
from airgist.card.capture_log import read_audio_records
from airgist.card.layout import Card, Place
from airgist.card.queue import Audio
from airgist.card.sound import samples_of
from airgist.card.words_log import GAP, RunText, read_text
from airgist.core.text.segments import MUSIC
from airgist.pipeline.memory import Memory

_SEGMENTS = 120  # an hour: each costs a start-up about a fortieth of its recognition
_REELS = 3  # the latest, in which those are sought


def _has_its_words(audio: Audio, text: RunText) -> bool:
    """Say whether steps cover all of it. If not, a repeat of it would be taken to have no words."""
    overlaps = (min(s.end, audio.end) - max(s.start, audio.start) for s in text.segments if s.kind != GAP)
    return sum(n for n in overlaps if n > 0) == audio.end - audio.start


def restore_memory(card: Card, done: Place | None, on_progress: Callable[[], None]) -> Memory:
    """Return the memory of the last hour that was recognised."""
    memory = Memory()
    for array in memory.index.arrays().values():
        array[...] = 0  # claims its pages now: a board with too little memory should fail at once, not after hours
    reels = [reel for reel in card.reels() if done and reel <= card.reel_at(done)][-_REELS:]
    texts = {text.run: text for text in read_text(reels)}
    segments = [Audio(r.run, a["start"], a["end"], r.audio(a["start"])) for r in reels for a in read_audio_records(r)]
    for audio in [a for a in segments if done and a.run in texts and Place(a.run, a.end) <= done][-_SEGMENTS:]:
        if _has_its_words(audio, texts[audio.run]) and len(samples := samples_of(audio)):
            text, now = texts[audio.run], memory.index.now
            words = [
                text.transcript[i] for i, start in enumerate(text.transcript.starts) if audio.start <= start < audio.end
            ]
            passed_over = any(s.kind == MUSIC and s.start < audio.end and audio.start < s.end for s in text.segments)
            memory.index.match_and_add(analyse(samples), not passed_over)
            memory.keep(now, memory.index.now, audio.start - now, words)
        on_progress()
    return memory
