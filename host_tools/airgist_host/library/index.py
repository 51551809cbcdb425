"""Holds all the library's SQL. The index is derived from the files, so one that is damaged is built again."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from airgist.card.records import AdvertRow
from airgist.core.text.spans import SampleSpan
from airgist.errors import AirgistError
from airgist_host.library.calendar import TimeSpan
from airgist_host.library.rows import STALE, Check, ClockRow, Match, NewSentence, ReelRow, Sentence

_VERSION = 5  # set when a build is complete. An index with any other is built again, so nothing needs migrating
_IDS_PER_MS = 16
_LONGEST_REEL_MS = 86_400_000  # a reel is an hour of positions, and a clock can step within it
_WAIT_S = 600  # for another command to let go of the index
_SPARE_MS = 1000  # after a reel's end, for the ids of its sentences that made way for another's
_BEYOND_ANY_ID = 2**62
_PRIMARY_CODE = 0xFF  # the part of an SQLite error's code that says what kind it is
_SCHEMA = """
CREATE TABLE reels (
    name TEXT PRIMARY KEY, run TEXT, start_ms INTEGER, end_ms INTEGER, known FLAG, n_samples INTEGER,
    boot TEXT, uptime_ms INTEGER, n_bytes INTEGER);
CREATE INDEX reels_by_time ON reels (start_ms);
CREATE INDEX reels_by_boot ON reels (boot);
CREATE TABLE clocks (
    reel TEXT, run TEXT, at INTEGER, utc_ms INTEGER, trusted FLAG, boot TEXT, uptime_ms INTEGER, station TEXT);
CREATE INDEX clocks_by_reel ON clocks (reel);
CREATE INDEX clocks_by_boot ON clocks (boot, trusted, uptime_ms);
CREATE TABLE adverts (reel TEXT, run TEXT, start INTEGER, "end" INTEGER);
CREATE INDEX adverts_by_place ON adverts (run, start);
CREATE INDEX adverts_by_reel ON adverts (reel);
-- A sentence's id is its time in milliseconds times 16, so that a range of dates is a range of ids.
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY, reel TEXT, start INTEGER, "end" INTEGER, text TEXT, terms TEXT, station TEXT,
    advert FLAG, checksum INTEGER);
CREATE VIRTUAL TABLE search USING fts5 (terms, station, content=sentences, content_rowid=id, columnsize=0);
CREATE TABLE names (sound TEXT, term TEXT, PRIMARY KEY (sound, term)) WITHOUT ROWID;
CREATE TABLE days (start_ms INTEGER, end_ms INTEGER, view BLOB, PRIMARY KEY (start_ms, end_ms));
CREATE TABLE checks (
    reel TEXT PRIMARY KEY, stamp TEXT, turn INTEGER, faults TEXT, n_captured INTEGER, n_recognised INTEGER, held TEXT);
"""
_REELS = "SELECT name, run, start_ms, end_ms, known, n_samples, boot, uptime_ms, n_bytes FROM reels"
_CLOCKS = "SELECT run, at, utc_ms, trusted, boot, uptime_ms, station FROM clocks"
_CHECKS = "SELECT reel, stamp, turn, faults, n_captured, n_recognised FROM checks"
_SENTENCES = """SELECT id, run, start, "end", sentences.station, advert, text, known, checksum
    FROM sentences LEFT JOIN reels ON name = reel"""
# These failures are the computer's, and building the index again would not help.
_NOT_DAMAGE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}
_Row = TypeVar("_Row", bound=tuple[object, ...])
_Result = TypeVar("_Result")
sqlite3.register_converter("FLAG", lambda stored: stored == b"1")


class IndexDamaged(AirgistError):
    """The index must be built again."""


class IndexUnusable(AirgistError):
    """The disk is full or read-only, or another command holds the index for too long."""


class _Span(NamedTuple):
    """A row is checked against its type's annotations, of which a `SampleSpan` has none."""

    start: int
    end: int


class _Number(NamedTuple):
    value: int


class _Text(NamedTuple):
    value: str


class _Bytes(NamedTuple):
    value: bytes


class _StoredSentence(NamedTuple):
    id: int
    run: str
    start: int
    end: int
    station: str
    advert: bool
    text: str
    time_known: bool
    checksum: int

    def as_sentence(self) -> Sentence:
        utc_ms = self.id // _IDS_PER_MS
        return Sentence(utc_ms, self.run, self.start, self.end, self.station, self.advert, self.text, self.time_known)


class Index:
    def __init__(self, path: Path, rebuild: Callable[[], object]) -> None:
        """`rebuild` is called when a query finds damage, and the query is then made again."""
        self._path, self._rebuild = path, rebuild
        self._connection: sqlite3.Connection | None = None
        self._is_building = False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def is_complete(self) -> bool:
        """Say whether the file holds a finished index of this version."""
        try:
            return self._path.exists() and self._fetch(_Number, "PRAGMA user_version", ()) == [(_VERSION,)]
        except IndexDamaged:
            return False

    @contextmanager
    def building(self, afresh: bool) -> Iterator[None]:
        """Let the holder of the library's lock change the index. Damage raises IndexDamaged."""
        self._is_building = True
        try:
            if afresh:
                self.close()
                for suffix in ("", "-wal", "-shm"):
                    self._path.with_name(self._path.name + suffix).unlink(missing_ok=True)
                with self._connected() as connection:
                    connection.executescript(f"PRAGMA journal_mode=WAL; BEGIN; {_SCHEMA} COMMIT;")
            yield
            if afresh:
                self._run(f"PRAGMA user_version={_VERSION}")
        finally:
            self._is_building = False

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._run("BEGIN IMMEDIATE")
        try:
            yield
            self._run("COMMIT")
        finally:
            with self._connected() as connection:
                connection.rollback()  # of whatever was not committed

    def reels(self) -> list[ReelRow]:
        return self._rows(ReelRow, f"{_REELS} ORDER BY name")

    def reel(self, name: str) -> ReelRow | None:
        return next(iter(self._rows(ReelRow, f"{_REELS} WHERE name = ?", name)), None)

    def n_reels(self) -> int:
        return self._rows(_Number, "SELECT count(*) FROM reels")[0].value

    def reels_between(self, start_ms: int, end_ms: int) -> list[ReelRow]:
        """Return the reels that reach into the span, in order of time."""
        query = f"{_REELS} WHERE start_ms >= ? AND start_ms < ? AND end_ms >= ? ORDER BY start_ms, name"
        return self._rows(ReelRow, query, start_ms - _LONGEST_REEL_MS, end_ms, start_ms)

    def reels_of_boot(self, boot: str) -> list[ReelRow]:
        return self._rows(ReelRow, f"{_REELS} WHERE boot = ? ORDER BY name", boot)

    def mark_stale(self, names: Iterable[str]) -> None:
        for name in names:
            self._run("UPDATE reels SET n_bytes = ? WHERE name = ?", STALE, name)

    def put_reel(self, row: ReelRow, sentences: list[NewSentence], names: set[tuple[str, str]]) -> None:
        """Replace a reel and its sentences. `names` are the sound and the term of each uncommon word."""
        self.drop_reel(row.name)
        self._run("INSERT INTO reels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
        self._forget_days(row)
        query = "SELECT id FROM sentences WHERE id BETWEEN ? AND ?"
        taken, stored = {found.value for found in self._rows(_Number, query, *_ids_of(row))}, []
        for utc_ms, start, end, text, terms, station, advert in sentences:
            number = utc_ms * _IDS_PER_MS
            while number in taken:
                number += 1
            taken.add(number)
            text = _encodable(text)
            stored.append((number, row.name, start, end, text, terms, station, advert, _checksum(start, end, text)))
        with self._connected() as connection:
            connection.executemany("INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", stored)
            searched = [(number, terms, station) for number, _, _, _, _, terms, station, _, _ in stored]
            connection.executemany("INSERT INTO search (rowid, terms, station) VALUES (?, ?, ?)", searched)
            connection.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", names)

    def drop_reel(self, name: str) -> None:
        if row := self.reel(name):
            own, values = "FROM sentences WHERE id BETWEEN ? AND ? AND reel = ?", (*_ids_of(row), name)
            forget = "INSERT INTO search (search, rowid, terms, station) SELECT 'delete', id, terms, station"
            self._run(f"{forget} {own}", *values)
            self._run(f"DELETE {own}", *values)
            self._run("DELETE FROM reels WHERE name = ?", name)
            self._forget_days(row)

    def clocks(self, reel: str) -> list[ClockRow]:
        return self._rows(ClockRow, f"{_CLOCKS} WHERE reel = ? ORDER BY at, rowid", reel)

    def trusted_clocks_near(self, boot: str, uptime_ms: int) -> list[ClockRow]:
        """Return the boot's nearest trusted reading on each side of an uptime."""
        query = f"{_CLOCKS} WHERE boot = ? AND trusted = 1 AND uptime_ms"
        before = self._rows(ClockRow, f"{query} < ? ORDER BY uptime_ms DESC LIMIT 1", boot, uptime_ms)
        return before + self._rows(ClockRow, f"{query} >= ? ORDER BY uptime_ms LIMIT 1", boot, uptime_ms)

    def trusted_clocks(self, boot: str) -> list[ClockRow]:
        return self._rows(ClockRow, f"{_CLOCKS} WHERE boot = ? AND trusted = 1 ORDER BY uptime_ms", boot)

    def estimate(self, boot: str) -> ClockRow | None:
        """Return the estimate that overrules a boot's own readings, which is the only untrusted one of no run."""
        query = f"{_CLOCKS} WHERE boot = ? AND trusted = 0 AND uptime_ms = 0 AND run = ''"
        return next(iter(self._rows(ClockRow, query, boot)), None)

    def last_trusted_clock(self, boot: str) -> ClockRow | None:
        query = f"{_CLOCKS} WHERE boot = ? AND trusted = 1 ORDER BY uptime_ms DESC, rowid DESC LIMIT 1"
        return next(iter(self._rows(ClockRow, query, boot)), None)

    def put_clocks(self, reel: str, clocks: Iterable[ClockRow]) -> None:
        self._run("DELETE FROM clocks WHERE reel = ?", reel)
        for clock in clocks:
            row = clock._replace(station=_encodable(clock.station))
            self._run("INSERT INTO clocks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", reel, *row)

    def adverts(self, run: str, first: int, last: int) -> list[SampleSpan]:
        """Return the spans of the run's adverts that start from `first` to `last`."""
        query = 'SELECT start, "end" FROM adverts WHERE run = ? AND start BETWEEN ? AND ?'
        return [SampleSpan(*row) for row in self._rows(_Span, query, run, first, last)]

    def put_adverts(self, reel: str, adverts: Iterable[AdvertRow]) -> None:
        """Replace the labels that the reel's log gives, each a run, a start and an end."""
        self._run("DELETE FROM adverts WHERE reel = ?", reel)
        for advert in adverts:
            self._run("INSERT INTO adverts VALUES (?, ?, ?, ?)", reel, *advert)

    def sentences_between(self, start_ms: int, end_ms: int) -> list[Sentence]:
        query = f"{_SENTENCES} WHERE id >= ? AND id < ? ORDER BY id"
        return self._sentences(query, start_ms * _IDS_PER_MS, end_ms * _IDS_PER_MS)

    def matching(self, match: Match, limit: int) -> list[Sentence]:
        """Return the latest sentences that match, the latest first."""
        query, values = _search(match, limit)
        return self._sentences(f"{_SENTENCES} WHERE id IN ({query}) ORDER BY id DESC", *values)

    def times_matching(self, match: Match, limit: int) -> list[int]:
        query, values = _search(match, limit)
        return [number.value // _IDS_PER_MS for number in self._rows(_Number, query, *values)]

    def terms_that_sound(self, sound: str) -> list[str]:
        return [term.value for term in self._rows(_Text, "SELECT term FROM names WHERE sound = ?", sound)]

    def day_view(self, start_ms: int, end_ms: int) -> str | None:
        """Return what was kept for the day, unless something of that day has changed since."""
        for view in self._rows(_Bytes, "SELECT view FROM days WHERE start_ms = ? AND end_ms = ?", start_ms, end_ms):
            with suppress(zlib.error):  # it has a checksum
                return zlib.decompress(view.value).decode()
        return None

    def days_kept(self) -> set[TimeSpan]:
        """Return the start and the end of each day whose view is kept."""
        return set(self._rows(TimeSpan, "SELECT start_ms, end_ms FROM days"))

    def keep_day_view(self, start_ms: int, end_ms: int, view: str) -> None:
        with suppress(AirgistError):  # on a full disk, the day can still be read
            self._run("INSERT OR REPLACE INTO days VALUES (?, ?, ?)", start_ms, end_ms, zlib.compress(view.encode(), 1))

    def checks(self) -> list[Check]:
        return self._rows(Check, _CHECKS)

    def faults(self) -> list[str]:
        """Return every fault that stood when its reel was last checked."""
        found = self._rows(_Text, "SELECT faults FROM checks WHERE faults != '' ORDER BY reel")
        return [fault for lines in found for fault in lines.value.splitlines()]

    def held(self, reel: str) -> set[str]:
        """Return the names of the segments that the library should have of a reel, as of its last check."""
        found = self._rows(_Text, "SELECT held FROM checks WHERE reel = ?", reel)
        return {name for names in found for name in names.value.split()}

    def put_check(self, check: Check, held: set[str]) -> None:
        self._run("INSERT OR REPLACE INTO checks VALUES (?, ?, ?, ?, ?, ?, ?)", *check, " ".join(sorted(held)))

    def drop_check(self, reel: str) -> None:
        self._run("DELETE FROM checks WHERE reel = ?", reel)

    def _forget_days(self, row: ReelRow) -> None:
        self._run("DELETE FROM days WHERE start_ms <= ? AND ? <= end_ms", row.end_ms, row.start_ms)

    def _sentences(self, query: str, *values: object) -> list[Sentence]:
        rows = self._rows(_StoredSentence, query, *values)
        return [row.as_sentence() for row in rows]

    def _rows(self, kind: type[_Row], query: str, *values: object) -> list[_Row]:
        return self._mending(lambda: self._fetch(kind, query, values))

    def _run(self, statement: str, *values: object) -> None:
        def execute() -> None:
            with self._connected() as connection:
                connection.execute(statement, values)

        self._mending(execute)

    def _mending(self, attempt: Callable[[], _Result]) -> _Result:
        """Make an attempt. If it meets damage, build the index again and make it once more."""
        try:
            return attempt()
        except IndexDamaged:
            if self._is_building:
                raise
        self._rebuild()
        return attempt()

    def _fetch(self, kind: type[_Row], query: str, values: tuple[object, ...]) -> list[_Row]:
        """Return typed rows. SQLite has no checksums, so a value of the wrong type is taken as damage."""
        with self._connected() as connection:
            rows = connection.execute(query, values).fetchall()
        types = tuple(kind.__annotations__.values())
        if any(tuple(map(type, row)) != types for row in rows):
            raise IndexDamaged(f"{self._path}: is damaged.")
        typed = [tuple.__new__(kind, row) for row in rows]
        if any(isinstance(r, _StoredSentence) and r.checksum != _checksum(r.start, r.end, r.text) for r in typed):
            raise IndexDamaged(f"{self._path}: is damaged.")
        return typed

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """Give the connection, and turn SQLite's errors into ours."""
        try:
            if not self._connection:
                self._connection = sqlite3.connect(self._path, _WAIT_S, sqlite3.PARSE_DECLTYPES, isolation_level=None)
                self._connection.executescript("PRAGMA synchronous=NORMAL; PRAGMA cell_size_check=ON;")
            yield self._connection
        except sqlite3.ProgrammingError as error:
            raise TypeError(error) from error  # a record holds a value that cannot be stored
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE in _NOT_DAMAGE:
                raise IndexUnusable(f"{self._path}: {error}. Check that its disk has room and is writable.") from error
            raise IndexDamaged(f"{self._path}: is damaged ({error}).") from error


def _search(match: Match, limit: int) -> tuple[str, tuple[object, ...]]:
    """Return a query for ids, and its values. Every term is quoted, as data."""

    def quoted(phrase: list[str]) -> str:
        return '"' + " ".join(phrase).replace('"', '""') + '"'

    groups = " AND ".join(f"({' OR '.join(map(quoted, group))})" for group in match.groups)
    expression = f"terms : ({groups})"
    if match.station:
        expression += f" AND station : {quoted(match.station)}"
    if match.unless:
        expression = f"({expression}) NOT (terms : ({' AND '.join(map(quoted, match.unless))}))"
    first = -_BEYOND_ANY_ID if match.start_ms is None else match.start_ms * _IDS_PER_MS
    last = _BEYOND_ANY_ID if match.end_ms is None else match.end_ms * _IDS_PER_MS - 1
    query = "SELECT rowid FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?"
    return query, (expression, first, last, limit)


def _ids_of(row: ReelRow) -> tuple[int, int]:
    """Return the lowest and the highest id that a reel's sentences can have."""
    return row.start_ms * _IDS_PER_MS, (row.end_ms + _SPARE_MS) * _IDS_PER_MS


def _checksum(start: int, end: int, text: str) -> int:
    return zlib.crc32(text.encode()) ^ start ^ (end << 1)


def _encodable(text: str) -> str:
    """Replace lone surrogates, such as a Latin-1 file name gives."""
    return text.encode(errors="replace").decode()
