"""Finds words and phrases. Exact matches come first, the latest first, and then names that sound alike."""

import re
from collections import Counter
from datetime import date
from typing import Any, NamedTuple

from jellyfish import jaro_winkler_similarity

from airgist.errors import AirgistError
from airgist_host.library.calendar import day_of, day_span
from airgist_host.library.indexing import IDS_PER_MS, sound_of, terms_of
from airgist_host.library.library import Library

MOST_TERMS = 32
_MOST_COUNTED = 20_000
_MOST_SOUNDS = 6
_LEAST_LIKENESS = 0.75


class Query(NamedTuple):
    text: str  # every word must be in the sentence; "words in quotes" must be together
    since: date | None = None
    until: date | None = None
    station: str = ""


def search(library: Library, query: Query, limit: int = 50) -> list[dict[str, Any]]:
    hits: list[dict[str, Any]] = []
    for exact, expression in zip((True, False), _expressions(library, query), strict=False):
        for number in _numbers(library, query, expression, limit - len(hits)):
            columns = 's.start, s."end", s.text, s.station, s.advert, r.run, r.known'
            ((start, end, text, station, advert, run, known),) = library.rows(
                f"SELECT {columns} FROM sentences s JOIN reels r ON r.name = s.reel WHERE s.id = ?", number
            )
            place = {"run": run, "start": start, "end": end, "utc_ms": number // IDS_PER_MS, "time_known": bool(known)}
            hits.append(place | {"station": station, "text": text, "exact": exact, "advert": bool(advert)})
    return hits


def mentions(library: Library, query: Query) -> dict[str, int]:
    """Exact matches on each day, as far back as the latest 20,000 reach."""
    numbers = [
        n
        for expression in _expressions(library, query)[:1]
        for n in _numbers(library, query, expression, _MOST_COUNTED)
    ]
    days: Counter[str] = Counter()
    for quarter, count in Counter(number // (IDS_PER_MS * 900_000) for number in numbers).items():
        days[day_of(quarter * 900_000).isoformat()] += count
    return dict(sorted(days.items()))


def _numbers(library: Library, query: Query, expression: str, limit: int) -> list[int]:
    first = day_span(query.since)[0] * IDS_PER_MS if query.since else -(2**62)
    last = day_span(query.until)[1] * IDS_PER_MS - 1 if query.until else 2**62
    sql = "SELECT rowid FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?"
    return [row[0] for row in library.rows(sql, expression, first, last, limit)] if limit else []


def _expressions(library: Library, query: Query) -> list[str]:
    """For the exact matches and, if any word has namesakes, for the others. Every term is quoted, as data."""
    pieces = re.findall(r'["“”]([^"“”]*)["“”]|([^\s"“”]+)', query.text)
    phrases = [
        terms for quoted, word in pieces if (terms := [t for text in (quoted or word).split() for t in terms_of(text)])
    ]
    if sum(map(len, phrases)) > MOST_TERMS:
        raise AirgistError(f"a search may have at most {MOST_TERMS} words.")
    if not phrases:
        return []
    station = " ".join(re.findall(r"[^\W_]+", query.station))
    where = f' AND station : "{station}"' if station else ""
    exact = "terms : (" + " AND ".join(f'"{" ".join(phrase)}"' for phrase in phrases) + ")"
    ways = [[phrase, *_namesakes(library, phrase)] for phrase in phrases]
    alike = " AND ".join("(" + " OR ".join(f'"{" ".join(way)}"' for way in some) + ")" for some in ways)
    return [exact + where] + [f"(terms : ({alike}){where}) NOT ({exact})"] * any(len(some) > 1 for some in ways)


def _namesakes(library: Library, phrase: list[str]) -> list[list[str]]:
    """The phrase with one name changed for another that sounds like it."""
    ways = []
    for i, term in enumerate(phrase):
        rows = (
            library.rows("SELECT term FROM names WHERE sound = ? AND term != ?", sound_of(term), term)
            if sound_of(term)
            else []
        )
        ranked = sorted(((jaro_winkler_similarity(term, other), other) for (other,) in rows), reverse=True)
        ways += [
            [*phrase[:i], other, *phrase[i + 1 :]]
            for likeness, other in ranked[:_MOST_SOUNDS]
            if likeness >= _LEAST_LIKENESS
        ]
    return ways
