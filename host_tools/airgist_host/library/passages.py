"""Reads any span of a run from the library's files, with its revisions applied and its times worked out."""

from typing import Any

from airgist.card.layout import REEL_SAMPLES, Place
from airgist.card.logs import Record, read_records
from airgist.card.words_log import LONGEST_STEP, RunText, heard_again, replaced
from airgist.core.device.timeline import Anchor, utc_at
from airgist.core.text.segments import flag_adverts
from airgist.core.text.words import Word
from airgist.lexicon.words import make_word
from airgist_host.library.library import Library


class Timing:
    """Times and stations for one reel."""

    def __init__(self, library: Library, place: Place) -> None:
        columns = "run, at, utc_ms, trusted, boot, uptime_ms"
        own = library.rows(
            f"SELECT {columns}, station FROM anchors WHERE reel = ? ORDER BY at", library.card.reel_at(place).name
        )
        self._run, self._stations = place.run, [(row[1], row[6]) for row in own]
        self._anchors = [Anchor(*row[:6]) for row in own]
        for anchor in self._anchors[:1]:  # the nearest trusted readings of its boot, perhaps days away
            for side in (">= ? ORDER BY uptime_ms", "< ? ORDER BY uptime_ms DESC"):
                query = f"SELECT {columns} FROM anchors WHERE boot = ? AND trusted = 1 AND uptime_ms {side} LIMIT 1"
                self._anchors += [Anchor("", *row[1:]) for row in library.rows(query, anchor.boot, anchor.uptime_ms)]

    def __bool__(self) -> bool:
        return bool(self._anchors)

    def moment(self, position: int) -> dict[str, Any]:
        utc_ms, known = self.utc(position) if self else (0, False)
        return {"utc_ms": utc_ms, "time_known": bool(known), "station": self.station(position) if self else ""}

    def utc(self, position: int) -> tuple[int, bool]:
        return utc_at(self._anchors, self._run, position)

    def station(self, position: int) -> str:
        return str(next((name for at, name in reversed(self._stations) if at <= position), self._stations[0][1]))


def moment(library: Library, run: str, position: int) -> dict[str, Any]:
    timing = Timing(library, Place(run, position)) or Timing(library, Place(run, max(0, position - REEL_SAMPLES)))
    return timing.moment(position)


def read_span(library: Library, run: str, start: int, end: int) -> RunText:
    """Its words start within the span. Its segments and stories may reach beyond."""
    first, last = max(0, start - LONGEST_STEP) // REEL_SAMPLES, (end - 1) // REEL_SAMPLES
    logs = (library.card.reel_at(Place(run, number * REEL_SAMPLES)).words_log for number in range(first, last + 1))
    return revised(
        library,
        run,
        [r for log in logs for r in read_records(log) if r["start"] < end and start < r["end"]],
        start,
        end,
    )


def revised(library: Library, run: str, records: list[Record], start: int, end: int) -> RunText:
    """A span recognised again replaces the box's words, and the owner's own correction beats both."""
    notes = [
        n for n in read_records(library.owner_log) if n.get("run") == run and n["start"] < end and start < n["end"]
    ]
    labels = [note for note in notes if note["type"] == "advert"]
    query = 'SELECT start, "end" FROM adverts WHERE run = ? AND start BETWEEN ? AND ?'
    adverts = library.rows(query, run, start - LONGEST_STEP, end)
    for label in labels:
        pieces = (piece for a, b in adverts for piece in ((a, min(b, label["start"])), (max(a, label["end"]), b)))
        adverts = [(a, b) for a, b in pieces if a < b] + [(label["start"], label["end"])] * label["advert"]
    text = RunText(run, records, adverts)
    if changes := [note for kind in ("again", "correction") for note in notes if note["type"] == kind]:
        text.transcript = replaced(text.transcript, [(note["start"], note["end"], _words_of(note)) for note in changes])
        flag_adverts(text.transcript, text.segments)
    if len(text.transcript) and not start <= text.transcript.starts[0] <= text.transcript.starts[-1] < end:
        text.transcript = text.words_between(start, end)
    return text


def _words_of(note: Record) -> list[Word]:
    if note["type"] == "again":
        return heard_again(note)
    texts, start, length = note["text"].split(), note["start"], note["end"] - note["start"]
    return [
        make_word(t, start + length * i // len(texts), start + length * (i + 1) // len(texts), 1.0)
        for i, t in enumerate(texts)
    ]
