"""Knows an export by its content, for one that the library's log does not list. In doubt, it says no."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from airgist.audio.files import AudioFile
from airgist.errors import AirgistError
from airgist_host.library.calendar import day_of, day_span
from airgist_host.library.library import Library
from airgist_host.library.rows import Sentence
from airgist_host.library.runs.takes import sentences_in
from airgist_host.library.views.search import Query, search
from airgist_host.output.export import audio, text

_MOST_TEXT_BYTES = 200 << 20
_LEAST_PIP_LIKENESS = 0.98  # a correlation; the lossy codecs keep more than this
_MOST_CODEC_DELAY = 2048  # samples
_MOST_AIRINGS = 400  # of one cue's words, that are tried
_SOUGHT_WORDS = 8
_SENTENCE_KEYS = {"utc_ms", "run", "start", "end", "station", "advert", "text"}
_DIGEST_LINE = re.compile(r"|> .*|## .*|\*Heard .*\*|- \*\*.*|- .*\(Heard .*\)|No stories were heard\.")
_CUE = re.compile(r"\d+\n[\d:,.]+ --> [\d:,.]+\n(.*)\n?")


def looks_exported(library: Library, path: Path) -> bool:
    """Return whether a file can only have come from `airgist export`. A clip has no such sign."""
    suffix = path.suffix.lower()
    try:
        if suffix in audio.CODECS:
            return _opens_with_pips(path)
        if path.stat().st_size > _MOST_TEXT_BYTES:
            return False
        content = path.read_text("utf-8")
        if suffix in (".srt", ".vtt"):
            return _is_subtitles(library, content, web=suffix == ".vtt")
        return suffix in _TESTS and _TESTS[suffix](content)
    except (AirgistError, ValueError, RecursionError, csv.Error):
        return False


def _opens_with_pips(path: Path) -> bool:
    pips = audio.STORY_PIPS
    with AudioFile(path) as file:
        opening = next(file.blocks())[: len(pips) + _MOST_CODEC_DELAY]
    if len(opening) < len(pips) + _MOST_CODEC_DELAY:
        return False
    delay = int(np.correlate(opening, pips).argmax())
    found = opening[delay : delay + len(pips)]
    return bool(found @ pips > _LEAST_PIP_LIKENESS * np.linalg.norm(found) * np.linalg.norm(pips))


def _is_markdown(content: str) -> bool:
    title, *lines = content.split("\n")
    return bool(re.fullmatch(rf"# {text.TITLE}, [\d-]{{10}}", title)) and all(map(_DIGEST_LINE.fullmatch, lines))


def _is_page(content: str) -> bool:
    return content.startswith(text.PAGE_OPENING)


def _is_json(content: str) -> bool:
    match json.loads(content):
        case {"sentences": list(sentences), **rest} if not rest or {"day", "notices", "strip"} <= rest.keys():
            return all(isinstance(sentence, dict) and sentence.keys() >= _SENTENCE_KEYS for sentence in sentences)
    return False


def _is_table(content: str) -> bool:
    rows = csv.reader(content.splitlines())
    return content.startswith(text.table([]).rstrip() + "\n") and all(len(row) == len(text.COLUMNS) for row in rows)


def _is_subtitles(library: Library, content: str, web: bool) -> bool:
    """Return whether every cue is a sentence of one of the library's days, word for word."""
    blocks = [block for block in content.removeprefix("WEBVTT\n").removeprefix("\n").split("\n\n") if block]
    cues = [cue[1] for block in blocks if (cue := _CUE.fullmatch(block))]
    if not cues or len(cues) < len(blocks):
        return not blocks
    days = _days_that_hold(library, max(cues, key=len))
    return any(set(cues) <= {text.cue_text(sentence.text, web) for sentence in day} for day in days)


def _days_that_hold(library: Library, cue: str) -> Iterator[list[Sentence]]:
    """Yield the sentences of each day on which a cue's words were said, the latest first."""
    words = [word for word in cue.split() if word.isalpha()][:_SOUGHT_WORDS]
    hits = search(library, Query(" ".join(words)), _MOST_AIRINGS)
    for day in dict.fromkeys(day_of(hit["utc_ms"]) for hit in hits):
        yield sentences_in(library, day_span(day))


_TESTS = {".md": _is_markdown, ".html": _is_page, ".json": _is_json, ".csv": _is_table}
