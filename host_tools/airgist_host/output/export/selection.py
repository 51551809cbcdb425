"""Says which part of the library is to be printed or exported."""

from datetime import date
from typing import NamedTuple

from airgist.errors import AirgistError
from airgist_host.library.calendar import TimeSpan, day_of, day_span, time_with_zone
from airgist_host.library.library import Library
from airgist_host.library.rows import Sentence, Stations
from airgist_host.library.runs.takes import sentences_in, stations_called, takes_in
from airgist_host.library.views.days import day_view
from airgist_host.library.views.shapes import DayView
from airgist_host.messages import complain


class Selection(NamedTuple):
    library: Library
    day: date
    stations: Stations
    within: TimeSpan | None  # None for the whole day
    minutes: float | None  # the digest's reading time

    @property
    def span(self) -> TimeSpan:
        return self.within or day_span(self.day)

    def view(self) -> DayView:
        return day_view(self.library, self.day, self.stations, self.within, self.minutes)

    def sentences(self) -> list[Sentence]:
        return sentences_in(self.library, self.span, self.stations)


def latest_day_of(library: Library, station: str) -> date | None:
    """Return the last day on which a station was recorded, if there is one. An added file may be of any day."""
    reels = sorted(library.index.reels(), key=lambda reel: reel.end_ms, reverse=True)
    if not reels:
        return None
    try:
        stations = stations_called(library, station, TimeSpan(min(r.start_ms for r in reels), reels[0].end_ms + 1))
    except AirgistError:
        return None
    latest = next(reel for reel in reels if any(c.station in stations for c in library.index.clocks(reel.name)))
    return day_of(max(latest.start_ms, latest.end_ms - 1))


def recorded_span(library: Library, stations: Stations, spans: list[TimeSpan]) -> TimeSpan:
    """Of the spans that two times can mean where the clocks go back, return the first with anything in it."""
    if len(spans) == 1:
        return spans[0]
    recorded = [span for span in spans if takes_in(library, span, stations) or sentences_in(library, span, stations)]
    for span in recorded[1:]:
        start, end = map(time_with_zone, span)
        complain(f"the clocks went back, and this is the first such span. For the second: --from {start} --to {end}")
    return (recorded or spans)[0]
