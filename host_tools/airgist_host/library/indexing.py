"""Brings the index up to date with the library's files."""

import sqlite3
from functools import lru_cache

from jellyfish import metaphone

from airgist.card.layout import REEL_SAMPLES, Place, Reel
from airgist.card.logs import Record, read_records
from airgist.core.text.sentences import sentences
from airgist.core.text.words import ADVERT
from airgist.errors import AirgistError
from airgist.lexicon.watch import PARTS, is_uncommon
from airgist.lexicon.words import make_word
from airgist_host.library.calendar import day_of
from airgist_host.library.library import Library
from airgist_host.library.passages import Timing, revised

IDS_PER_MS = 16
_MALFORMED = (KeyError, TypeError, ValueError, IndexError, OverflowError, AttributeError, sqlite3.ProgrammingError)


@lru_cache(maxsize=200_000)
def terms_of(text: str) -> tuple[str, ...]:
    """The stems of a word's parts, in letters and digits alone, so that nothing in them is query syntax."""
    stems = (make_word(piece.lower()).stem for piece in PARTS.findall(text))
    return tuple(filter(None, ("".join(filter(str.isalnum, stem)) for stem in stems)))


@lru_cache(maxsize=200_000)
def sound_of(term: str) -> str:
    """Empty for a common or short word: only names are misspelt by ear."""
    return metaphone(term) if len(term) > 3 and term.isalpha() and is_uncommon(make_word(term)) else ""


def index_reels(library: Library, among: set[str] | None = None) -> list[str]:
    """Of those that have grown, and those that they revise. Returns what could not be read.

    With `among`, only the reels of those names can have grown since they were indexed.
    """
    known = dict(library.rows("SELECT name, n_bytes FROM reels"))
    doubtful = (r for r in library.card.reels() if among is None or r.name in among or known.get(r.name, -1) < 0)
    grown = [reel for reel in doubtful if known.get(reel.name) != _size(reel)]
    faults, stale = [], set[Reel]()
    for steps, reels in ((_index_revisions, grown), (index_words, stale)):
        for reel in sorted(reels):
            try:
                with library.db:
                    stale.update(steps(library, reel) or ())
            except (AirgistError, *_MALFORMED) as error:
                faults.append(
                    str(error) if isinstance(error, AirgistError) else f"{reel.path}: its records are malformed."
                )
    return faults


def index_span(library: Library, run: str, start: int, end: int) -> None:
    """After the owner has changed it."""
    with library.db:
        for number in range(max(0, start // REEL_SAMPLES - 1), end // REEL_SAMPLES + 1):
            index_words(library, library.card.reel_at(Place(run, number * REEL_SAMPLES)))


def _size(reel: Reel) -> int:
    return sum(path.stat().st_size for path in (reel.capture_log, reel.words_log) if path.exists())


def _index_revisions(library: Library, reel: Reel) -> set[Reel]:
    """Its clock readings and advert labels. Returns the reels whose times or labels they change, itself included."""
    db, name, stale = library.db, reel.name, {reel}
    db.execute("DELETE FROM anchors WHERE reel = ?", (name,))
    db.execute("DELETE FROM adverts WHERE reel = ?", (name,))
    for r in read_records(reel.capture_log, "audio"):
        if not (
            all(type(r[name]) is int for name in ("start", "end", "bytes"))
            and r["start"] // REEL_SAMPLES == reel.number
            and r["sha256"]
        ):
            raise ValueError
    for r in read_records(reel.capture_log, "clock"):
        day_of(r["utc_ms"])  # raises if it is no date
        row = (
            name,
            reel.run,
            r["at"],
            r["utc_ms"],
            bool(r["trusted"]),
            str(r["boot"]),
            r["uptime_ms"],
            str(r["station"]),
        )
        db.execute("INSERT INTO anchors VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        if r["trusted"]:
            query = "SELECT DISTINCT a.run, a.at FROM reels r JOIN anchors a ON a.reel = r.name"
            query += " WHERE NOT r.known AND a.boot = ?"
            stale.update(library.card.reel_at(Place(*place)) for place in library.rows(query, str(r["boot"])))
    for step in read_records(reel.words_log, "heard"):
        for run, start, end in step.get("adverts", ()):
            db.execute("INSERT INTO adverts VALUES (?, ?, ?, ?)", (name, run, start, end))
            if library.rows(
                "SELECT 1 FROM anchors WHERE reel = ?", (earlier := library.card.reel_at(Place(run, start))).name
            ):
                stale.add(earlier)
    # Marked as not yet indexed, so that a stop before their turn does not leave them stale for good.
    db.executemany("UPDATE reels SET n_bytes = -1 WHERE name = ?", [(other.name,) for other in stale])
    return stale


def index_words(library: Library, reel: Reel) -> None:
    db, name, origin = library.db, reel.name, reel.number * REEL_SAMPLES
    timing = Timing(library, Place(reel.run, origin))
    if not timing:
        return
    n_bytes, records = _size(reel), read_records(reel.words_log)
    for start_ms, end_ms in library.rows("SELECT start_ms, end_ms FROM reels WHERE name = ?", name):
        mine = (
            "FROM sentences WHERE id BETWEEN ? AND ? AND reel = ?",
            (start_ms * IDS_PER_MS, (end_ms + 1000) * IDS_PER_MS, name),
        )
        db.execute(
            f"INSERT INTO search (search, rowid, terms, station) SELECT 'delete', id, terms, station {mine[0]}", mine[1]
        )
        db.execute(f"DELETE {mine[0]}", mine[1])
        db.execute("DELETE FROM days WHERE start_ms <= ? AND ? <= end_ms", (end_ms, start_ms))
    ends = [record["end" if "end" in record else "at"] for record in read_records(reel.capture_log)]
    times = [
        timing.utc(origin)[0],
        timing.utc(max([origin, *ends]))[0],
        *_add_sentences(library, reel, records, timing),
    ]
    db.execute(
        "INSERT OR REPLACE INTO reels VALUES (?, ?, ?, ?, ?, ?)",
        (name, reel.run, n_bytes, min(times), max(times), timing.utc(origin)[1]),
    )
    db.execute("DELETE FROM days WHERE start_ms <= ? AND ? <= end_ms", (max(times), min(times)))


def _add_sentences(library: Library, reel: Reel, records: list[Record], timing: Timing) -> list[int]:
    """Returns their times."""
    steps = [record for record in records if record["type"] == "heard"]
    if not steps:
        return []
    words = revised(library, reel.run, records, steps[0]["start"], steps[-1]["end"]).transcript
    spans = sentences(words)
    times = [timing.utc(words.starts[first])[0] for first, _ in spans]
    span_of_ids = min(times, default=0) * IDS_PER_MS, (max(times, default=0) + 1000) * IDS_PER_MS
    taken, rows = (
        {row[0] for row in library.rows("SELECT id FROM sentences WHERE id BETWEEN ? AND ?", *span_of_ids)},
        [],
    )
    for (first, stop), utc_ms in zip(spans, times, strict=True):
        number = utc_ms * IDS_PER_MS
        while number in taken:
            number += 1
        taken.add(number)
        texts, start = words.texts[first:stop], words.starts[first]
        terms = " ".join([term for text in texts for term in terms_of(text)])
        rows.append(
            (
                number,
                reel.name,
                start,
                words.ends[stop - 1],
                " ".join(texts),
                terms,
                timing.station(start),
                bool(words.flags[first] & ADVERT),
            )
        )
    library.db.executemany("INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    library.db.executemany(
        "INSERT INTO search (rowid, terms, station) VALUES (?, ?, ?)", [(r[0], r[5], r[6]) for r in rows]
    )
    names = {(sound, term) for text in set(words.texts) for term in terms_of(text) if (sound := sound_of(term))}
    library.db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", names)
    return times
