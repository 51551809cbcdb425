"""Lists a scanner's transmissions: each stretch of audio between two closings of its squelch, with its words."""

from collections.abc import Iterator

from airgist.analysis.speech import words_in
from airgist.card.capture_log import read_capture, read_clocks
from airgist.card.layout import REEL_SAMPLES, Place, Reel
from airgist.card.words_log import RunText
from airgist.core.text import confidence
from airgist.core.text.spans import SampleSpan
from airgist.core.units import to_samples
from airgist_host.library.calendar import TimeSpan
from airgist_host.library.rows import Stations
from airgist_host.library.runs.passages import Moment, Timing, read_span
from airgist_host.library.store import Store

_LONGEST_CARRIED = to_samples(600)  # into the next reel. A squelch that sticks open gives a line for each hour


class Transmission(Moment):
    run: str
    start: int
    end: int
    text: str  # empty if no words could be made out
    confidence: float | None
    doubtful: list[int]  # the places of its doubtful words
    is_pending: bool  # the box has not recognised it yet


def transmissions_in(library: Store, span: TimeSpan, stations: Stations = None) -> list[Transmission]:
    """Return the transmissions that begin within a span, in order of time."""
    reels = (library.card.reel_named(row.name) for row in library.index.reels_between(*span))
    found = [
        transmission
        for reel in reels
        if any(
            clock.get("squelch") and (stations is None or clock["station"] in stations) for clock in read_clocks(reel)
        )
        for transmission in _of_reel(library, reel)
        if span.start_ms <= transmission["utc_ms"] < span.end_ms
    ]
    return sorted(found, key=lambda transmission: transmission["utc_ms"])


def _of_reel(library: Store, reel: Reel) -> Iterator[Transmission]:
    """Yield those that begin in a reel. The last may run on into the next."""
    around = [reel._replace(number=number) for number in range(max(0, reel.number - 1), reel.number + 2)]
    spans = [span for span in _unbroken_audio(around) if span.start // REEL_SAMPLES == reel.number]
    if spans:
        text = read_span(library, reel.run, spans[0].start, spans[-1].end)
        timing = Timing(library, Place(reel.run, reel.origin))
        for span in spans:
            yield _transmission(text, span, timing.moment(span.start))


def _unbroken_audio(reels: list[Reel]) -> list[SampleSpan]:
    """Join the segments that touch."""
    spans: list[SampleSpan] = []
    for record in (record for reel in reels for record in read_capture(reel) if record["type"] == "audio"):
        last = spans[-1] if spans else None
        is_overlong = last and record["start"] % REEL_SAMPLES == 0 and record["start"] - last.start > _LONGEST_CARRIED
        if last and last.end == record["start"] and not is_overlong:
            spans[-1] = SampleSpan(last.start, record["end"])
        else:
            spans.append(SampleSpan(record["start"], record["end"]))
    return spans


def _transmission(text: RunText, span: SampleSpan, when: Moment) -> Transmission:
    words = text.transcript
    said = words_in(words, span)
    sure = confidence.of_passage(words, *said)
    return Transmission(
        **when,
        run=text.run,
        start=span.start,
        end=span.end,
        text=words.quote(*said),
        confidence=None if sure is None else round(sure, 2),
        doubtful=confidence.doubtful_words(words, said),
        is_pending=not text.segments or text.segments[-1].end <= span.start,
    )
