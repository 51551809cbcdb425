"""Defines what goes into the index and what comes out of it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from airgist.core.device.timeline import Anchor
from airgist_host.library.calendar import TimeSpan

Stations = Collection[str] | None  # None for every station
STALE = -1  # as a reel's `n_bytes`: it must be indexed again


class ReelRow(NamedTuple):
    name: str
    run: str
    start_ms: int
    end_ms: int
    time_known: bool
    n_samples: int
    boot: str
    uptime_ms: int  # at its start
    n_bytes: int  # of its logs when they were indexed


class ClockRow(NamedTuple):
    run: str
    at: int
    utc_ms: int
    trusted: bool
    boot: str
    uptime_ms: int
    station: str

    def anchor(self, run: str) -> Anchor:
        return Anchor(run, self.at, self.utc_ms, self.trusted, self.boot, self.uptime_ms)


class Sentence(NamedTuple):
    utc_ms: int
    run: str
    start: int
    end: int
    station: str
    advert: bool
    text: str
    time_known: bool


class WordDetail(NamedTuple):
    """Holds by column what a search needs of each word of a sentence, beyond its text."""

    starts: list[int]
    ends: list[int]
    oddnesses: list[int]  # see `airgist.lexicon.matching.suspects`
    respelt: list[int]  # which of them are guesses at the owner's names


class NewSentence(NamedTuple):
    utc_ms: int
    text: str
    tokens: list[str]  # its terms in order, and then the tokens of its suspects
    station: str
    speaker: str
    advert: bool
    words: WordDetail


class SoundRow(NamedTuple):
    """Files a spelling that has been a suspect somewhere."""

    outline: str
    spelling: str
    sound: str
    oddnesses: int  # a bit for each that it has had


class Lesson(NamedTuple):
    """Holds a name that the owner has typed as a correction, and the spelling that it replaced."""

    utc_ms: int
    name: str
    heard: str  # as a suspect's. Empty if it was no mishearing of the name


class StoryRow(NamedTuple):
    start: int
    end: int
    headline_start: int
    headline_end: int
    meaning: bytes


class ReelContent(NamedTuple):
    sentences: list[NewSentence]
    sounds: list[SoundRow]
    lessons: list[Lesson]
    stories: list[StoryRow]


class Within(NamedTuple):
    """Narrows a search. With no stations or no speakers, it takes any."""

    span: TimeSpan
    stations: Sequence[str] = ()
    speakers: Sequence[str] = ()


class Check(NamedTuple):
    """Records what was found when a reel's files were last read through."""

    reel: str
    stamp: str  # of their sizes and dates then
    turn: int  # the lowest has waited longest
    faults: str  # a line each
    n_captured: int  # records in its capture log
    n_recognised: int  # and in its log of words
