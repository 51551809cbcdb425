"""The result of summarising one input, and its JSON form."""

import json
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from airgist.core import confidence
from airgist.core.clock import to_seconds
from airgist.core.keywords import keywords
from airgist.core.segments import Segment
from airgist.core.summary import Controls, summarise
from airgist.core.words import ADVERT, UNKNOWN, Transcript
from airgist_host.recording import Recording

if TYPE_CHECKING:
    from airgist.pipeline.records import Chunk


class Passage(NamedTuple):
    text: str
    start: float | None
    end: float | None
    confidence: float | None
    rank: int


class Story(NamedTuple):
    start: float | None
    end: float | None
    keywords: list[str]
    summary: list[Passage]


class Result(NamedTuple):
    recording: Recording
    keywords: list[str]
    stories: list[Story]


def summarise_recording(recording: Recording, controls: Controls, n_keywords: int) -> Result:
    transcript = recording.transcript
    if not len(transcript):
        return Result(recording, [], [])
    ranked = sorted((span, rank) for rank, span in enumerate(summarise(transcript, controls), 1))
    summary = [
        Passage(
            transcript.quote(*span),
            *_times(transcript, *span),
            _rounded(confidence.of_passage(transcript, *span)),
            rank,
        )
        for span, rank in ranked
    ]
    best = keywords(transcript, n_keywords)
    return Result(recording, best, [Story(*_times(transcript, 0, len(transcript)), best, summary)])


def write_json(result: Result, out: TextIO) -> None:
    """One line. Words are written as they are reached, since a day's would take 60 MB as dicts."""
    recording, transcript = result.recording, result.recording.transcript
    head = {
        "file": str(recording.path),
        "duration": None if recording.n_samples is None else to_seconds(recording.n_samples),
        "level_dbfs": recording.level_dbfs,
        "clipped": recording.clipped,
        "fault": recording.fault,
        "segments": [_segment(segment) for segment in recording.segments],
        "chunks": [_chunk(chunk) for chunk in recording.chunks],
        "keywords": result.keywords,
        "stories": [story._asdict() | {"summary": [p._asdict() for p in story.summary]} for story in result.stories],
    }
    out.write(json.dumps(head)[:-1] + ', "words": [')
    for i in range(len(transcript)):
        out.write(", " * (i > 0) + json.dumps(_word(transcript, i)))
    out.write("]}\n")
    out.flush()


def _segment(segment: Segment) -> dict[str, Any]:
    labels = {name: True for name in ("repeat", "advert") if getattr(segment, name)}
    return {"start": to_seconds(segment.start), "end": to_seconds(segment.end), "kind": segment.kind} | labels


def _chunk(chunk: "Chunk") -> dict[str, Any]:
    level_dbfs, _, band, snr_db, voice = chunk.condition
    span = {"start": to_seconds(chunk.start), "end": to_seconds(chunk.end), "model": chunk.model}
    return span | {"level_dbfs": round(level_dbfs, 1), "band": band, "snr_db": round(snr_db, 1), "voice": voice}


def _word(transcript: Transcript, i: int) -> dict[str, Any]:
    start, end = _times(transcript, i, i + 1)
    word = {"text": transcript.texts[i], "start": start, "end": end, "confidence": _rounded(transcript.confidences[i])}
    return word | {"advert": True} if transcript.flags[i] & ADVERT else word


def _times(transcript: Transcript, first: int, stop: int) -> tuple[float | None, float | None]:
    if not transcript.is_timed():
        return None, None
    return to_seconds(transcript.starts[first]), to_seconds(transcript.ends[stop - 1])


def _rounded(probability: float | None) -> float | None:
    return None if probability is None or probability == UNKNOWN else round(probability, 3)
