"""Tells which positions of the library's runs are within a span of time, and on the stations wanted."""

from copy import copy

from airgist.card.layout import REEL_SAMPLES, Place
from airgist_host.library.calendar import TimeSpan
from airgist_host.library.library import Library
from airgist_host.library.rows import Stations
from airgist_host.library.runs.passages import Moment, Timing, moment


class Scope:
    """A scope is some stations in a day, or in a part of one. It reads each reel's timing once."""

    def __init__(self, library: Library, span: TimeSpan, stations: Stations = None) -> None:
        self.span, self.stations = span, stations
        self._library = library
        self._timings: dict[tuple[str, int], Timing] = {}

    def of_station(self, station: str) -> "Scope":
        narrower = copy(self)
        narrower.stations = [station]
        return narrower

    def moment(self, run: str, position: int) -> Moment:
        if (key := (run, position // REEL_SAMPLES)) not in self._timings:
            self._timings[key] = Timing(self._library, Place(run, position))
        timing = self._timings[key]
        return timing.moment(position) if timing.has_clock else moment(self._library, run, position)

    def holds(self, run: str, position: int) -> bool:
        when = self.moment(run, position)
        return self.span.start_ms <= when["utc_ms"] < self.span.end_ms and self.is_wanted(when)

    def is_wanted(self, when: Moment) -> bool:
        return self.stations is None or when["station"] in self.stations
