"""Works out a day from the library's records: its digest, its strip of hours, its watch hits and its adverts."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

from airgist.analysis.digest import READING_MINUTES, digest_of, name_speakers
from airgist.analysis.hits import hits_in
from airgist.analysis.labels import advert_spans
from airgist.analysis.restoring import Changes, Placed, Restorer, stored_choices
from airgist.card.digests import DigestEntry, places_in
from airgist.card.layout import REEL_SAMPLES, origin_of
from airgist.card.records import Hit
from airgist.card.words_log import RunText
from airgist.core.text.segments import tidy, with_adverts
from airgist.core.text.spans import SampleSpan
from airgist.core.units import to_samples
from airgist_host.library.calendar import TimeSpan, day_span
from airgist_host.library.changes.teaching import taught_analyst, watched_phrases
from airgist_host.library.library import Library
from airgist_host.library.rows import Stations
from airgist_host.library.runs.passages import read_span
from airgist_host.library.runs.revisions import changes_to
from airgist_host.library.views.amending import amended
from airgist_host.library.views.box_digests import box_digest
from airgist_host.library.views.scope import Scope
from airgist_host.library.views.shapes import Before, DayContent, DayHit, ListedAdvert
from airgist_host.library.views.strip import strip_of
from airgist_host.library.views.transmissions import transmissions_in

_HIT_REACH = to_samples(8)  # from an edit to the furthest hit whose text may hold it


def day_content(library: Library, day: date, before: Before | None = None) -> DayContent:
    """Return a whole day, with a digest of all its stations and one of each. What it was `before` is only amended."""
    scope = Scope(library, day_span(day))
    records = _Records(library, day, scope)
    entries = records.written_digest(scope)
    if entries is None and before:
        _keep_found_adverts(records.runs, before.content)
        entries = _amended(library, scope, before.content["stories"], before.changed)
    content = records.content(records.joined_digest(scope) if entries is None else entries)
    stations = sorted({part["station"] for part in content["strip"]})
    for station in stations if len(stations) > 1 else []:
        own = scope.of_station(station)
        entries = records.written_digest(own)
        if entries is None and before and station in before.content["station_stories"]:
            entries = _amended(library, own, before.content["station_stories"][station], before.changed)
        content["station_stories"][station] = records.completed(
            records.joined_digest(own) if entries is None else entries
        )
    return content


def part_content(library: Library, day: date, span: TimeSpan, stations: Stations, minutes: float | None) -> DayContent:
    """Return some hours and stations of a day, with a digest that takes so many minutes to read."""
    scope = Scope(library, span, stations)
    records = _Records(library, day, scope)
    return records.content(records.joined_digest(scope, minutes or READING_MINUTES))


class _Records:
    """Holds the text of every run that reaches into a scope."""

    def __init__(self, library: Library, day: date, scope: Scope) -> None:
        self._library, self._day, self._scope = library, day, scope
        self.runs = list(_runs_in(library, scope.span))
        self._texts = [text for text, _ in self.runs]

    def written_digest(self, scope: Scope) -> list[DigestEntry] | None:
        """Return a box's digest with the owner's changes, if there is one of just this scope."""
        if (entries := box_digest(self._library, self._day, self._texts, scope.holds)) is not None:
            for text, changes in self.runs:
                changed = [*changes.edited, *(mark.span for mark in changes.marks)]
                entries = _amended(self._library, scope, entries, {text.run: changed})
        return entries

    def joined_digest(self, scope: Scope, minutes: float = READING_MINUTES) -> list[DigestEntry]:
        """Make the digest from the stories' records."""
        stories = [
            placed._replace(station=scope.moment(placed.source, placed.span.start)["station"])
            for placed in self._stories
            if scope.holds(placed.source, placed.span.start)
        ]
        return digest_of(stories, stored_choices(self._texts), minutes)

    def content(self, entries: list[DigestEntry]) -> DayContent:
        scope, by_run = self._scope, {text.run: text for text in self._texts}
        strip = [part for text in self._texts for part in strip_of(self._library, scope, text)]
        strip.sort(key=lambda part: part["utc_ms"])
        adverts = [
            ListedAdvert(**part, text=" ".join(by_run[part["run"]].words_between(part["start"], part["end"]).texts))
            for part in strip
            if part["kind"] == "advert"
        ]
        hits = [
            DayHit(**hit, **scope.moment(text.run, hit["start"]), run=text.run)
            for text, changes in self.runs
            for hit in _corrected_hits(self._library, self._day, text, changes)
            if scope.holds(text.run, hit["start"])
        ]
        return DayContent(
            stories=self.completed(entries),
            strip=strip,
            hits=sorted(hits, key=lambda hit: hit["utc_ms"]),
            adverts=[advert for advert in adverts if advert["text"]],
            station_stories={},
            transmissions=transmissions_in(self._library, scope.span, scope.stations),
        )

    def completed(self, entries: list[DigestEntry]) -> list[DigestEntry]:
        """Give each place its time and station and each quote its speaker, and put them in order of time."""
        for place in places_in(entries):
            when = self._scope.moment(place["run"], place["start"])
            place["utc_ms"], place["time_known"], place["station"] = when["utc_ms"], when["time_known"], when["station"]
        for entry in entries:
            for part in ("heard", "summary", "later"):
                entry[part].sort(key=lambda place: place["utc_ms"])
        name_speakers(entries, self._texts)
        return entries

    @cached_property
    def _stories(self) -> list[Placed]:
        """Restore the stories, in order of time. Adverts in words that no box has labelled yet join the segments."""
        analyst, stories = taught_analyst(self._library), []
        for text, changes in self.runs:
            restorer = Restorer(text, analyst, changes)
            stories += restorer.stories_of_day(self._scope.holds)
            text.segments = tidy(with_adverts(text.segments, restorer.found_adverts))
        return sorted(stories, key=lambda placed: self._scope.moment(placed.source, placed.span.start)["utc_ms"])


def _amended(
    library: Library, scope: Scope, entries: list[DigestEntry], changed: dict[str, list[SampleSpan]]
) -> list[DigestEntry]:
    """Amend the entries for each run's changed spans. A change near midnight may make an entry of another day's."""
    known = {(place["run"], place["start"]) for entry in entries for place in entry["heard"]}

    def is_in_scope(entry: DigestEntry) -> bool:
        opening = entry["heard"][0]["run"], entry["heard"][0]["start"]
        return opening in known or scope.holds(*opening)

    for run, spans in changed.items():
        if wanted := [span for span in spans if any(scope.is_wanted(scope.moment(run, edge)) for edge in span)]:
            entries = list(filter(is_in_scope, amended(library, entries, run, wanted)))
    return entries


def _runs_in(library: Library, times: TimeSpan) -> Iterator[tuple[RunText, Changes]]:
    """Yield the text of whole reels, and of one more, into which the last story may run."""
    origins: dict[str, list[int]] = {}
    for row in library.index.reels_between(*times):
        origins.setdefault(row.run, []).append(origin_of(row.name))
    for run, some in origins.items():
        span = SampleSpan(min(some), max(some) + 2 * REEL_SAMPLES)
        yield read_span(library, run, *span), changes_to(library, run, *span)


def _keep_found_adverts(runs: list[tuple[RunText, Changes]], earlier: DayContent) -> None:
    """Label again the adverts that were listed, which may lie in words that no box has labelled yet."""
    for text, changes in runs:
        listed = [SampleSpan(part["start"], part["end"]) for part in earlier["adverts"] if part["run"] == text.run]
        text.segments = tidy(with_adverts(text.segments, advert_spans(listed, changes.marks)))


def _corrected_hits(library: Library, day: date, text: RunText, changes: Changes) -> list[Hit]:
    """Return the box's hits, with those near the owner's edits found again in the words as they now stand."""
    hits = text.hits
    phrases = [*watched_phrases(library, day), *(hit["phrase"] for hit in hits)] if changes.edited else []
    for edit in changes.edited:
        start, end = edit.start - _HIT_REACH, edit.end + _HIT_REACH
        words = text.words_between(start - _HIT_REACH, end + _HIT_REACH)
        found = hits_in([words[i] for i in range(len(words))], phrases)
        hits = [hit for hit in hits if not start <= hit["start"] < end]
        hits += [hit for hit in found if start <= hit["start"] < end]
    return sorted(hits, key=lambda hit: hit["start"])
