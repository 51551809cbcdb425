"""Connects to the index, types its rows, and has it built again if it is damaged."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from airgist.errors import AirgistError

_VERSION = 7  # set when a build is complete. An index with any other is built again, so nothing needs migrating
_WAIT_S = 600  # for another command to let go of the index
_PRIMARY_CODE = 0xFF  # the part of an SQLite error's code that says what kind it is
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


class Number(NamedTuple):
    value: int


class Text(NamedTuple):
    value: str


class Database:
    def __init__(self, path: Path, schema: str, rebuild: Callable[[], object]) -> None:
        """`rebuild` is called when a query finds damage, and the query is then made again."""
        self._path, self._schema, self._rebuild = path, schema, rebuild
        self._connection: sqlite3.Connection | None = None
        self._is_building = False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def is_complete(self) -> bool:
        """Say whether the file holds a finished index of this version."""
        try:
            return self._path.exists() and self._fetch(Number, "PRAGMA user_version", (), None) == [(_VERSION,)]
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
                    connection.executescript(f"PRAGMA journal_mode=WAL; BEGIN; {self._schema} COMMIT;")
            yield
            if afresh:
                self.run(f"PRAGMA user_version={_VERSION}")
        finally:
            self._is_building = False

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            with self._connected() as connection:
                connection.rollback()  # of whatever was not committed

    def rows(
        self, kind: type[_Row], query: str, *values: object, is_sound: Callable[[_Row], bool] | None = None
    ) -> list[_Row]:
        """Return typed rows. One that `is_sound` rejects is taken as damage."""
        return self._mending(lambda: self._fetch(kind, query, values, is_sound))

    def run(self, statement: str, *values: object) -> None:
        def execute() -> None:
            with self._connected() as connection:
                connection.execute(statement, values)

        self._mending(execute)

    def run_many(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        """Run a statement for each row, while the index is being built."""
        with self._connected() as connection:
            connection.executemany(statement, rows)

    def _mending(self, attempt: Callable[[], _Result]) -> _Result:
        """Make an attempt. If it meets damage, build the index again and make it once more."""
        try:
            return attempt()
        except IndexDamaged:
            if self._is_building:
                raise
        self._rebuild()
        return attempt()

    def _fetch(
        self, kind: type[_Row], query: str, values: tuple[object, ...], is_sound: Callable[[_Row], bool] | None
    ) -> list[_Row]:
        """Return typed rows. SQLite has no checksums, so a value of the wrong type is taken as damage."""
        with self._connected() as connection:
            rows = connection.execute(query, values).fetchall()
        columns = zip(zip(*rows, strict=True), kind.__annotations__.values(), strict=False)
        typed = [tuple.__new__(kind, row) for row in rows]
        if any(set(map(type, column)) != {wanted} for column, wanted in columns) or (
            is_sound and not all(map(is_sound, typed))
        ):
            raise IndexDamaged(f"{self._path}: is damaged.")
        return typed

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """Give the connection, and turn SQLite's errors into ours."""
        try:
            if not self._connection:
                self._connection = sqlite3.connect(
                    self._path, timeout=_WAIT_S, detect_types=sqlite3.PARSE_DECLTYPES, isolation_level=None
                )
                self._connection.executescript("PRAGMA synchronous=NORMAL; PRAGMA cell_size_check=ON;")
            yield self._connection
        except sqlite3.ProgrammingError as error:
            raise TypeError(error) from error  # a record holds a value that cannot be stored
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE in _NOT_DAMAGE:
                raise IndexUnusable(f"{self._path}: {error}. Check that its disk has room and is writable.") from error
            raise IndexDamaged(f"{self._path}: is damaged ({error}).") from error


def encodable(text: str) -> str:
    """Replace lone surrogates, such as a Latin-1 file name gives."""
    return text.encode(errors="replace").decode()
