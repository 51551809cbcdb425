"""Finds what was recorded between two times: its stations, its sentences and its stretches of audio."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from airgist.card.layout import REEL_SAMPLES, Place, origin_of
from airgist.core.text.spans import SampleSpan
from airgist.core.units import SAMPLE_RATE
from airgist.errors import AirgistError
from airgist_host.library.calendar import TimeSpan
from airgist_host.library.rows import Sentence, Stations
from airgist_host.library.runs.passages import Timing
from airgist_host.library.runs.sound import segment_files
from airgist_host.library.store import Store

SAMPLES_PER_MS = SAMPLE_RATE // 1000


class Take(NamedTuple):
    """A take is an unbroken stretch of one station's audio."""

    utc_ms: int
    run: str
    start: int
    end: int
    station: str

    @property
    def end_ms(self) -> int:
        return self.utc_ms + (self.end - self.start) // SAMPLES_PER_MS


def stations_called(library: Store, name: str, span: TimeSpan) -> set[str]:
    """Return the span's stations of that name in any case or, if there are none, those whose name holds it."""
    reels = library.index.reels_between(*span)
    stations = {clock.station for reel in reels for clock in library.index.clocks(reel.name)}
    holding = {station for station in stations if name.casefold() in station.casefold()}
    if not holding:
        others = ", ".join(sorted(filter(None, stations))) or "none"
        raise AirgistError(f"nothing was recorded from {name!r} that day. Its stations: {others}.")
    return {station for station in holding if name.casefold() == station.casefold()} or holding


def sentences_in(library: Store, span: TimeSpan, stations: Stations = None) -> list[Sentence]:
    """Return the sentences that begin within a span, in order of time."""
    return [s for s in library.index.sentences_between(*span) if stations is None or s.station in stations]


def takes_in(library: Store, span: TimeSpan, stations: Stations = None) -> list[Take]:
    """Return the audio that the library holds of a span, in order of time."""
    takes: list[Take] = []
    for reel in sorted(library.index.reels_between(*span)):
        for take in _takes_of_reel(library, reel.run, origin_of(reel.name), span):
            if takes and (takes[-1].run, takes[-1].end, takes[-1].station) == (take.run, take.start, take.station):
                takes[-1] = takes[-1]._replace(end=take.end)
            else:
                takes.append(take)
    return sorted(take for take in takes if stations is None or take.station in stations)


def _takes_of_reel(library: Store, run: str, origin: int, span: TimeSpan) -> Iterator[Take]:
    """Yield a take for each segment, or more where the station changes within one."""
    timing = Timing(library, Place(run, origin))
    for segment in segment_files(library, run, origin, origin + REEL_SAMPLES):
        began_ms = timing.utc_ms(segment.start)
        first, last = (segment.start + (ms - began_ms) * SAMPLES_PER_MS for ms in span)
        for start, end in _by_station(timing, max(first, segment.start), min(last, segment.end)):
            yield Take(began_ms + (start - segment.start) // SAMPLES_PER_MS, run, start, end, timing.station(start))


def _by_station(timing: Timing, start: int, end: int) -> Iterator[SampleSpan]:
    if start < end:
        station = timing.station(start)
        change = start + bisect_left(range(start, end), True, key=lambda at: timing.station(at) != station)
        yield SampleSpan(start, change)
        yield from _by_station(timing, change, end)
