"""Keeps the owner's notes. They exist nowhere else, so they are in two files, and either repairs the other."""

import time
from contextlib import AbstractContextManager, suppress
from typing import cast

from airgist.card.layout import Card
from airgist.card.logs import read_if_there, read_records
from airgist.core.device.framing import payloads
from airgist_host.library.logs.copies import as_log, holes, merged
from airgist_host.library.logs.notes import Note


class OwnerLog:
    def __init__(self, card: Card) -> None:
        self._card = card
        self.path = card.root / "owner.log"
        self._copies = self.path, card.root / "owner.copy.log"
        self._remains = card.root / "owner.damaged"  # of records that neither file has whole
        self._contents_read = [b"", b""]
        self._notes: list[Note] = []  # as of those contents

    def records(self) -> list[Note]:
        if self._contents() != self._contents_read:
            with suppress(OSError):  # on a full disk, what is intact can still be read
                self.mend()
            contents = self._contents()
            self._notes = cast(list[Note], max(map(read_records, self._copies), key=len))
            self._contents_read = contents
        return self._notes

    def append(self, note: Note) -> None:
        """Replace each file whole, so that stray bytes always mean damage and never a write that was cut off."""
        disk, new = self._card.disk, self.path.with_suffix(".new")
        with self._lock():
            self._mend()
            disk.remove(new)
            self._card.append(new, {**note, "utc_ms": time.time_ns() // 10**6})
            longer = read_if_there(self.path) + new.read_bytes()
            disk.remove(new)
            for path in self._copies:
                disk.seal(path, longer)

    def mend(self) -> None:
        """Make both files hold every record that is intact in either."""
        if not _are_sound(*self._contents()):
            with self._lock():
                self._mend()

    def doubt(self) -> str | None:
        """Say what the owner must do if a record may be lost, since it may have been a pin or the limit."""
        if not self._remains.exists():
            return None
        return (
            f"{self.path}: was damaged, and a pin, a correction or --keep-days may be lost. No audio is deleted until"
            f" you have checked them and removed {self._remains.name}."
        )

    def _mend(self) -> None:
        contents = self._contents()
        if _are_sound(*contents):
            return
        joined = merged(*contents)
        whole = as_log(joined)
        is_cut = any(len(copy) > len(whole) for copy in contents)
        if is_cut or any(holes(copy, joined) for copy in contents):
            self._card.disk.append(self._remains, b"".join(contents))
        for path, copy in zip(self._copies, contents, strict=True):
            if copy != whole:
                self._card.disk.seal(path, whole)

    def _contents(self) -> list[bytes]:
        return [read_if_there(path) for path in self._copies]

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        return FileLock(self._card.root / "owner.lock")


def _are_sound(first: bytes, second: bytes) -> bool:
    return first == second == as_log(payloads(first))
