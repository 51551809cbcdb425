"""Writes a day, or a span of one, in the form that a file's suffix names."""

import json
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from airgist.errors import AirgistError
from airgist_host.library.calendar import TimeSpan, day_span, time_with_zone
from airgist_host.library.library import Library
from airgist_host.library.rows import Sentence
from airgist_host.library.runs.takes import Stations, sentences_in, takes_in
from airgist_host.library.views.days import day_view
from airgist_host.output.export import audio, text, timeline


class Source(NamedTuple):
    library: Library
    stations: Stations
    report: audio.Report  # is told of whatever the export lacks


def write_day(source: Source, day: date, path: Path) -> None:
    library, stations, report = source
    span, suffix = day_span(day), path.suffix.lower()
    view, sentences = partial(day_view, library, day, stations), partial(sentences_in, library, span, stations)
    match suffix:
        case ".md":
            _save(path, text.markdown(view()))
        case ".html":
            _save(path, text.page(view(), partial(audio.quote_sound, library, report)))
        case ".json":
            _save(path, json.dumps({**view(), "sentences": [sentence._asdict() for sentence in sentences()]}))
        case ".csv":
            _save(path, text.table(sentences()))
        case ".srt" | ".vtt":
            _save(path, text.subtitles(timeline.cues_from(span.start_ms, sentences()), web=suffix == ".vtt"))
        case _:
            audio.save(path, audio.spoken_digest(library, view(), report))


def write_span(source: Source, span: TimeSpan, path: Path) -> None:
    suffix, sentences = path.suffix.lower(), sentences_in(source.library, span, source.stations)
    match suffix:
        case ".json":
            _save(path, json.dumps({"sentences": [sentence._asdict() for sentence in sentences]}))
        case ".csv":
            _save(path, text.table(sentences))
        case ".srt" | ".vtt":
            _save(path, text.subtitles(_cues(source, span, sentences), web=suffix == ".vtt"))
        case _:
            audio.save(path, audio.clip_blocks(source.library, _clip(source, span, sentences), source.report))


def recorded_span(source: Source, spans: list[TimeSpan]) -> TimeSpan:
    """Of the spans that two times can mean where the clocks go back, return the first with anything in it."""
    if len(spans) == 1:
        return spans[0]
    library, stations, report = source
    recorded = [span for span in spans if takes_in(library, span, stations) or sentences_in(library, span, stations)]
    for span in recorded[1:]:
        start, end = map(time_with_zone, span)
        report(f"the clocks went back, and this is the first such span. For the second: --from {start} --to {end}")
    return (recorded or spans)[0]


def _clip(source: Source, span: TimeSpan, sentences: list[Sentence]) -> list[timeline.Placed]:
    takes = takes_in(source.library, span, source.stations)
    if not takes:
        raise AirgistError(
            "that audio has expired, or has not been pulled." if sentences else "nothing was recorded then."
        )
    if stations := timeline.stations_at_once(takes):
        raise AirgistError(f"that span has several recordings at once. Give --station: {', '.join(stations)}.")
    placed = timeline.lay_out(takes)
    _report_missing(source, sentences, timeline.cues_in_clip(sentences, placed))
    return placed


def _cues(source: Source, span: TimeSpan, sentences: list[Sentence]) -> list[text.Cue]:
    """Time the sentences to the span's clip or, if it can have none, from its start."""
    takes = takes_in(source.library, span, source.stations)
    if not takes or timeline.stations_at_once(takes):
        return timeline.cues_from(span.start_ms, sentences)
    cues = timeline.cues_in_clip(sentences, timeline.lay_out(takes))
    _report_missing(source, sentences, cues)
    return cues


def _report_missing(source: Source, sentences: list[Sentence], cues: list[text.Cue]) -> None:
    if n_missing := len(sentences) - len(cues):
        source.report(
            f"the audio of {n_missing} of the {len(sentences)} sentences has expired or has not been pulled, "
            "so the clip and its subtitles leave them out. A .csv or .json has them all."
        )


def _save(path: Path, content: str) -> None:
    path.write_bytes(content.encode())
