"""Defines what goes into the index and what comes out of it."""

from typing import NamedTuple

from airgist.core.device.timeline import Anchor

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


class NewSentence(NamedTuple):
    utc_ms: int
    start: int
    end: int
    text: str
    terms: str
    station: str
    advert: bool


class Check(NamedTuple):
    """Records what was found when a reel's files were last read through."""

    reel: str
    stamp: str  # of their sizes and dates then
    turn: int  # the lowest has waited longest
    faults: str  # a line each
    n_captured: int  # records in its capture log
    n_recognised: int  # and in its log of words


class Match(NamedTuple):
    """A sentence matches if it has one phrase of every group, unless it has every phrase of `unless`."""

    groups: list[list[list[str]]]
    unless: list[list[str]]
    station: list[str]
    start_ms: int | None
    end_ms: int | None
