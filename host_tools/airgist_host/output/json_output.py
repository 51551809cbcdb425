"""Results as JSON, in the form that docs/summarize.md describes."""

import json
from typing import TYPE_CHECKING, Any, TextIO

from airgist.core.text.segments import Segment
from airgist.core.text.words import ADVERT, REFINED, UNKNOWN, UNTIMED, Transcript
from airgist.core.units import to_seconds
from airgist_host.results import Passage, Result
from airgist_host.daily import Item

if TYPE_CHECKING:
    from airgist.pipeline.records import Chunk


def write_digest(items: list[Item], out: TextIO) -> None:
    def fields(item: Item) -> dict[str, Any]:
        quotes = {
            name: [{"file": file} | _passage(p) for file, p in getattr(item, name)] for name in ("summary", "later")
        }
        return {"keywords": item.keywords, "heard": [place._asdict() for place in item.heard]} | quotes

    full, rest = ([fields(item) for item in items if bool(item.summary) == wanted] for wanted in (True, False))
    print(json.dumps({"stories": full, "rest": rest}), file=out)


def write_result(result: Result, out: TextIO) -> None:
    """One line. Words are written as they are reached, since a day's would take 60 MB as dicts."""
    recording, transcript = result.recording, result.recording.transcript
    head = {
        "file": str(recording.path),
        "duration": None if recording.n_samples is None else to_seconds(recording.n_samples),
        "language": recording.language,
        "level_dbfs": recording.level_dbfs,
        "clipped": recording.clipped,
        "fault": recording.fault,
        "segments": [_segment(segment) for segment in recording.segments],
        "chunks": [_chunk(chunk) for chunk in recording.chunks],
        "keywords": result.keywords,
        "stories": [story._asdict() | {"summary": list(map(_passage, story.summary))} for story in result.stories],
    }
    out.write(json.dumps(head)[:-1] + ', "words": [')
    for i in range(len(transcript)):
        out.write(", " * (i > 0) + json.dumps(_word(transcript, i)))
    out.write("]}\n")
    out.flush()


def _passage(passage: Passage) -> dict[str, Any]:
    return {name: value for name, value in passage._asdict().items() if name != "span"}


def _segment(segment: Segment) -> dict[str, Any]:
    labels = {name: True for name in ("repeat", "unclear", "advert") if getattr(segment, name)}
    return {"start": to_seconds(segment.start), "end": to_seconds(segment.end), "kind": segment.kind} | labels


def _chunk(chunk: "Chunk") -> dict[str, Any]:
    level_dbfs, _, band, snr_db, voice = chunk.condition
    span = {
        "start": to_seconds(chunk.start),
        "end": to_seconds(chunk.end),
        "model": chunk.model,
        "language": chunk.language,
    }
    return span | {"level_dbfs": round(level_dbfs, 1), "band": band, "snr_db": round(snr_db, 1), "voice": voice}


def _word(transcript: Transcript, i: int) -> dict[str, Any]:
    is_timed = transcript.is_timed() and not transcript.flags[i] & UNTIMED
    start, end = (to_seconds(column[i]) if is_timed else None for column in (transcript.starts, transcript.ends))
    sure = None if transcript.confidences[i] == UNKNOWN else round(transcript.confidences[i], 3)
    word = {"text": transcript.texts[i], "start": start, "end": end, "confidence": sure}
    return word | {
        name: True for name, flag in (("advert", ADVERT), ("refined", REFINED)) if transcript.flags[i] & flag
    }
