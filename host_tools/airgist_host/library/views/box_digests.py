"""Reads the digests that boxes have written, and tells whether one is the digest of all that a day holds."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from airgist.analysis.digest import story_id
from airgist.card.digests import DigestEntry, DigestFile, DigestPlace, DigestQuote, places_in, revisions_of
from airgist.card.words_log import RunText
from airgist_host.library.library import Library

_SAME_S = 1.0
_MALFORMED = (ValueError, KeyError, TypeError, IndexError, AttributeError)


def box_digest(
    library: Library, day: date, texts: list[RunText], heard_s: float, gap_s: float
) -> list[DigestEntry] | None:
    """Return a box's entries if it had just these runs and seconds on that day.

    It had not if another source shares the day, if the day has grown since, or if the box is in another time zone.
    """
    runs = {text.run for text in texts}
    for folder in library.card_folders():
        for digest in _readable(revisions_of(folder / "digests", day)[-1:]):
            is_same_day = abs(digest["heard_s"] - heard_s) + abs(digest["gap_s"] - gap_s) < _SAME_S
            quoted = {place["run"] for place in places_in(digest["stories"])}
            if is_same_day and quoted and quoted <= runs:
                return digest["stories"]
    return None


def watched_phrases(library: Library, day: date) -> list[str]:
    """Return the boxes' watch lists, as they stood on that day or as near before it as is known."""
    phrases = []
    for folder in library.card_folders():
        earlier = [path for path in sorted(folder.glob("digests/[0-9]*.json")) if path.name[:10] <= day.isoformat()]
        phrases += [phrase for digest in _readable(earlier[-1:]) for phrase in digest["watch"]]
    return phrases


def _readable(paths: list[Path]) -> Iterator[DigestFile]:
    """Yield those that are sound. A digest is derived, so a damaged one is simply made again."""
    for path in paths:
        with suppress(*_MALFORMED):
            stored: DigestFile = json.loads(path.read_bytes())
            yield DigestFile(
                format=stored["format"],
                day=stored["day"],
                heard_s=float(stored["heard_s"]),
                gap_s=float(stored["gap_s"]),
                stories=list(map(_entry, stored["stories"])),
                watch=list(map(str, stored.get("watch", ()))),
            )


def _entry(stored: DigestEntry) -> DigestEntry:
    """Check an entry's fields. Where it has no headline, its key words stand for one."""
    keywords, airings = list(map(str, stored["keywords"])), list(map(_place, stored["heard"]))
    return DigestEntry(
        id=str(stored.get("id", story_id(airings[0]["run"], airings[0]["start"]))),
        headline=str(stored.get("headline", ", ".join(keywords))),
        kind=str(stored.get("kind", "talk")),
        keywords=keywords,
        heard=airings,
        summary=list(map(_quote, stored["summary"])),
        later=list(map(_quote, stored["later"])),
    )


def _place(stored: DigestPlace) -> DigestPlace:
    return DigestPlace(run=str(stored["run"]), start=int(stored["start"]), end=int(stored["end"]))


def _quote(stored: DigestQuote) -> DigestQuote:
    sure, doubtful = stored["confidence"], list(map(int, stored.get("doubtful", ())))
    return DigestQuote(**_place(stored), text=str(stored["text"]), confidence=sure and float(sure), doubtful=doubtful)
