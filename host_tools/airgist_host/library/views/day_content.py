"""Works out a day from the library's records: its digest, its strip of hours, its watch hits and its adverts."""

from collections.abc import Iterator
from datetime import date

from airgist.analysis.digest import digest_of
from airgist.analysis.hits import hits_in
from airgist.analysis.labels import advert_spans
from airgist.analysis.restoring import Changes, Restorer, stored_choices
from airgist.card.digests import DigestEntry, places_in
from airgist.card.layout import REEL_SAMPLES, Place, origin_of
from airgist.card.records import Hit
from airgist.card.words_log import RunText
from airgist.core.text.segments import SPOKEN_KINDS, Segment, tidy, with_adverts
from airgist.core.text.spans import SampleSpan
from airgist.core.units import SAMPLE_RATE, to_samples
from airgist_host.library.calendar import day_span
from airgist_host.library.changes.teaching import taught_analyst
from airgist_host.library.library import Library
from airgist_host.library.runs.passages import Moment, Timing, moment, read_span
from airgist_host.library.runs.revisions import changes_to
from airgist_host.library.runs.takes import Stations
from airgist_host.library.views.amending import amended
from airgist_host.library.views.box_digests import box_digest, watched_phrases
from airgist_host.library.views.shapes import Before, DayContent, DayHit, ListedAdvert, StripPart

_STRIP_MS = 20_000  # the strip joins what is the same within this
_HIT_REACH = to_samples(8)  # from an edit to the furthest hit whose text may hold it


class _Day:
    """Tells which positions are in a day, and on the stations wanted. Each reel's timing is read once."""

    def __init__(self, library: Library, day: date, stations: Stations) -> None:
        self.start_ms, self.end_ms = day_span(day)
        self._library, self._stations = library, stations
        self._timings: dict[tuple[str, int], Timing] = {}

    def moment(self, run: str, position: int) -> Moment:
        if (key := (run, position // REEL_SAMPLES)) not in self._timings:
            self._timings[key] = Timing(self._library, Place(run, position))
        timing = self._timings[key]
        return timing.moment(position) if timing.has_clock else moment(self._library, run, position)

    def holds(self, run: str, position: int) -> bool:
        when = self.moment(run, position)
        return self.start_ms <= when["utc_ms"] < self.end_ms and self.is_wanted(when)

    def is_wanted(self, when: Moment) -> bool:
        return self._stations is None or when["station"] in self._stations


def day_content(library: Library, chosen: date, stations: Stations, before: Before | None = None) -> DayContent:
    day, runs = _Day(library, chosen, stations), list(_runs_of(library, chosen))
    texts = [text for text, _ in runs]
    if (entries := box_digest(library, chosen, texts, day.holds)) is not None:
        for text, changes in runs:
            changed = [*changes.edited, *(mark.span for mark in changes.marks)]
            entries = _amended(library, day, entries, text.run, changed)
    elif before:
        _keep_found_adverts(runs, before.content)
        entries = _amended(library, day, before.content["stories"], before.run, [before.changed])
    else:
        entries = _joined_digest(library, day, runs)
    for place in places_in(entries):
        when = day.moment(place["run"], place["start"])
        place["utc_ms"], place["time_known"], place["station"] = when["utc_ms"], when["time_known"], when["station"]
    strip = [part for text in texts for part in _strip(day, text)]
    by_run = {text.run: text for text in texts}
    adverts = [
        ListedAdvert(**part, text=" ".join(by_run[part["run"]].words_between(part["start"], part["end"]).texts))
        for part in strip
        if part["kind"] == "advert"
    ]
    hits = [
        DayHit(**hit, **day.moment(text.run, hit["start"]), run=text.run)
        for text, changes in runs
        for hit in _corrected_hits(library, chosen, text, changes)
        if day.holds(text.run, hit["start"])
    ]
    return DayContent(stories=entries, strip=strip, hits=hits, adverts=[advert for advert in adverts if advert["text"]])


def _amended(
    library: Library, day: _Day, entries: list[DigestEntry], run: str, changed: list[SampleSpan]
) -> list[DigestEntry]:
    """Amend the entries. A change near midnight may make an entry that is another day's."""
    if not changed:
        return entries
    known = {(place["run"], place["start"]) for entry in entries for place in entry["heard"]}
    standing = []
    for entry in amended(library, entries, run, changed):
        opening = entry["heard"][0]["run"], entry["heard"][0]["start"]
        if opening in known or day.holds(*opening):
            standing.append(entry)
    return standing


def _runs_of(library: Library, day: date) -> Iterator[tuple[RunText, Changes]]:
    """Yield the text of whole reels, and of one more, into which the day's last story may run."""
    origins: dict[str, list[int]] = {}
    for row in library.index.reels_between(*day_span(day)):
        origins.setdefault(row.run, []).append(origin_of(row.name))
    for run, some in origins.items():
        span = SampleSpan(min(some), max(some) + 2 * REEL_SAMPLES)
        yield read_span(library, run, *span), changes_to(library, run, *span)


def _joined_digest(library: Library, day: _Day, runs: list[tuple[RunText, Changes]]) -> list[DigestEntry]:
    """Make the digest from the stories' records. Adverts in words that no box has labelled yet join the segments."""
    analyst, stories = taught_analyst(library), []
    for text, changes in runs:
        restorer = Restorer(text, analyst, changes)
        stories += restorer.stories_of_day(day.holds)
        text.segments = tidy(with_adverts(text.segments, restorer.found_adverts))
    stories.sort(key=lambda placed: day.moment(placed.source, placed.span.start)["utc_ms"])
    return digest_of(stories, stored_choices([text for text, _ in runs]))


def _keep_found_adverts(runs: list[tuple[RunText, Changes]], earlier: DayContent) -> None:
    """Label again the adverts that were listed, which may lie in words that no box has labelled yet."""
    for text, changes in runs:
        listed = [SampleSpan(part["start"], part["end"]) for part in earlier["adverts"] if part["run"] == text.run]
        text.segments = tidy(with_adverts(text.segments, advert_spans(listed, changes.marks)))


def _strip(day: _Day, text: RunText) -> list[StripPart]:
    strip: list[StripPart] = []
    for segment in text.segments:
        kind, when = _strip_kind(segment), day.moment(text.run, segment.start)
        end_ms = when["utc_ms"] + round(1000 * (segment.end - segment.start) / SAMPLE_RATE)
        if when["utc_ms"] >= day.end_ms or end_ms <= day.start_ms or not day.is_wanted(when):
            continue
        if strip and strip[-1]["kind"] == kind and when["utc_ms"] - strip[-1]["end_ms"] < _STRIP_MS:
            strip[-1]["end"], strip[-1]["end_ms"] = segment.end, end_ms
        else:
            strip.append(
                StripPart(**when, run=text.run, start=segment.start, end=segment.end, end_ms=end_ms, kind=kind)
            )
    return strip


def _strip_kind(segment: Segment) -> str:
    if segment.advert:
        return "advert"
    if segment.unclear:
        return "unclear"
    return "speech" if segment.kind in SPOKEN_KINDS else segment.kind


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
