"""Copies what is new on a card into the library. It trusts no name or size, and keeps nothing unverified."""

import hashlib
import re
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from airgist.card import sharing
from airgist.card.layout import Reel
from airgist.card.logs import read_records
from airgist.card.words_log import REVISED_REELS
from airgist.core.device.framing import payloads
from airgist.core.device.link import MOST_READ_BYTES
from airgist.errors import AirgistError
from airgist_host.library.days import all_days, prepared
from airgist_host.library.indexing import index_reels
from airgist_host.library.library import Library
from airgist_host.library.passages import moment
from airgist_host.library.retention import Keeper
from airgist_host.link.sources import Box, LinkLost, Source

_MOST_LOG_BYTES, _MOST_AUDIO_BYTES = 32 << 20, 1 << 20  # an hour's log is about 100 KB, a segment 93 KB
_OVERLAP_BYTES = 32
_SPARE_BYTES = 200_000_000
_MOST_PAGES = 400
_PREPARED_DAYS = 14  # whose digests are made at once, so that the page opens without a wait


@dataclass
class Pulled:
    n_bytes: int = 0
    n_segments: int = 0
    faults: list[str] = field(default_factory=list)


def pull_from(source: Source, library: Library, on_progress: Callable[[int, int], None] = lambda *_: None) -> Pulled:
    """`on_progress` gets the bytes of audio done, and their total."""
    Keeper(library).expire()
    pulled = _Copier(source, library, on_progress).pull()
    for day in all_days(library)[-_PREPARED_DAYS:]:
        prepared(library, day)
    return pulled


class _Copier:
    def __init__(self, source: Source, library: Library, on_progress: Callable[[int, int], None]) -> None:
        self._source, self._library, self._on_progress = source, library, on_progress
        self._disk = library.card.disk
        self._own = library.root / "cards" / hashlib.sha256(source.card.encode()).hexdigest()[:12]
        self._pulled = Pulled()
        self._unread: set[Reel] = set()  # with a log that could not be read this time

    def pull(self) -> Pulled:
        """Digests and text first, so that they can be read while the audio comes."""
        if isinstance(self._source, Box):
            self._trying("the time", self._source.set_clock)
        self._need_room(0)
        sizes = self._listing()
        for name, n_bytes in sizes.items():
            self._trying(name, self._copy_log, name, n_bytes)
        names = {name.split("/")[1] for name in sizes if name.startswith("reels/")}
        self._pulled.faults += index_reels(self._library, names)
        # Only a reel whose records made sense to the index is acted on.
        sound = {row.name for row in self._library.index.reels() if row.n_bytes >= 0}
        known = [reel for reel in self._library.card.reels() if reel.name in sound]
        reels, missed = [reel for reel in known if reel.name in names], set(self._noted("missed"))
        again = [reel for reel in known if reel.name in {name.split("/")[1] for name in missed} - names]
        whole = self._copy_audio(again + reels, missed)
        # The worker is past a reel once a later one has words. Until then, it is looked at again.
        last_heard = max((reel for reel in reels if reel.words_log.exists()), default=None)
        settled = [reel for reel in reels[:-1] if last_heard and reel < last_heard]
        for reel in (reel for reel in again + settled if reel in whole):
            self._trying(reel.name, self._source.mark_pulled, reel.name)
        closed = set(settled) - set([reel for reel in reels if reel.words_log.exists()][-REVISED_REELS:])
        if cursor := next((reel for reel in reels if reel not in closed or reel in self._unread), None):
            self._disk.seal(self._own / "cursor", cursor.name.encode())
        heard = last_heard and read_records(last_heard.words_log, "heard")
        heard_ms = moment(self._library, heard[-1]["run"], heard[-1]["end"] - 1)["utc_ms"] if heard else None
        record = {"type": "pull", "card": self._own.name, "utc_ms": time.time_ns() // 10**6, "heard_ms": heard_ms}
        self._library.card.append(self._library.pulls_log, record | {"faults": self._source.faults})
        return self._pulled

    def _listing(self) -> dict[str, int]:
        """From the cursor on. A card that lacks the cursor's reel is a clone gone its own way, and is listed whole."""
        cursor = "".join(self._noted("cursor"))
        sizes = self._listing_since(cursor)
        return self._listing_since("") if cursor and f"reels/{cursor}/capture.log" not in sizes else sizes

    def _noted(self, name: str) -> list[str]:
        return (self._own / name).read_text().split() if (self._own / name).exists() else []

    def _listing_since(self, since: object) -> dict[str, int]:
        day = max((path.name[:10] for path in (self._own / "digests").glob("*.json")), default="")
        sizes: dict[str, int] = {}
        for _ in range(_MOST_PAGES):
            page = self._source.listing(str(since), day)
            files, since = page.get("files"), page.get("next")
            for name, n_bytes in files.items() if isinstance(files, dict) else ():
                if (
                    sharing.SHARED.fullmatch(name)
                    and not name.endswith(".opus")
                    and type(n_bytes) is int
                    and 0 <= n_bytes <= _MOST_LOG_BYTES
                ):
                    sizes[name] = n_bytes
                else:
                    self._pulled.faults.append(f"{name[:80]!r}: was refused, for its name or its size.")
            if not (isinstance(since, str) and re.fullmatch(sharing.REEL, since)):
                break
        return sizes

    def _copy_log(self, name: str, n_bytes: int) -> None:
        path = (self._library.root if name.startswith("reels/") else self._own) / name
        if (path.stat().st_size if path.exists() else 0) == n_bytes:
            return
        had = path.read_bytes() if path.exists() else b""
        start = max(0, min(len(had), n_bytes) - _OVERLAP_BYTES)
        tail = self._fetch(name, start, n_bytes) or b""
        if tail.startswith(had[start:]):
            self._disk.append(path, tail[len(had) - start :]) if had else self._disk.seal(path, tail)
        elif not had[start:].startswith(tail):
            # Two clones of a card went their own ways in this reel, or a power cut undid a write. The fuller stands.
            whole = self._fetch(name, 0, n_bytes) or b""
            if len(payloads(whole)) >= len(payloads(had)):
                self._disk.seal(path, whole)

    def _copy_audio(self, reels: list[Reel], missed: set[str]) -> set[Reel]:
        """Returns the reels of which the library now has all that it wants.

        A segment that fails is reported once, and tried at every pull for as long as the card has it.
        """
        keeper, wanted = Keeper(self._library), []
        for reel in reels:
            records = read_records(reel.capture_log, "audio")
            wanted += [
                (reel, r)
                for r in records
                if not reel.audio(r["start"]).exists() and keeper.keeps(reel, r["start"], r["end"])
            ]
        total, done, whole = sum(min(record["bytes"], _MOST_AUDIO_BYTES) for _, record in wanted), 0, set(reels)
        self._need_room(total)
        failed = set()
        for reel, record in wanted:
            path = reel.audio(record["start"])
            name = path.relative_to(self._library.root).as_posix()
            if not self._trying(name, self._copy_segment, name, path, record["bytes"], record["sha256"]):
                whole.discard(reel)
                failed.add(name)
                if name in missed:
                    self._pulled.faults.pop()
            self._on_progress(done := done + record["bytes"], total)
        if failed != missed:
            self._disk.seal(self._own / "missed", "\n".join(sorted(failed)).encode())
        return whole

    def _copy_segment(self, name: str, path: Path, n_bytes: int, sha256: str) -> None:
        data = self._fetch(name, 0, min(n_bytes, _MOST_AUDIO_BYTES))
        if data is None:
            return  # it has expired on the box
        if hashlib.sha256(data).hexdigest() != sha256:
            raise AirgistError("it is damaged on the card")
        self._disk.seal(path, data)
        self._pulled.n_segments += 1

    def _fetch(self, name: str, start: int, end: int) -> bytes | None:
        data = bytearray()
        while start + len(data) < end:
            piece = self._source.read(name, start + len(data), min(MOST_READ_BYTES, end - start - len(data)))
            if piece is None:
                return None
            if not piece:
                raise AirgistError("it is shorter than the card said")
            data += piece
            self._pulled.n_bytes += len(piece)
        return bytes(data)

    def _trying(self, name: str, action: Callable[..., None], *arguments: object) -> bool:
        """One bad file is reported, and the rest are copied."""
        try:
            action(*arguments)
        except LinkLost:
            raise
        except AirgistError as error:
            self._pulled.faults.append(f"{name}: failed: {error}.")
            if name.endswith(".log"):
                self._unread.update(reel for reel in self._library.card.reels() if reel.name in name)
            return False
        return True

    def _need_room(self, n_bytes: int) -> None:
        free = shutil.disk_usage(self._library.root).free
        if free < n_bytes + _SPARE_BYTES:
            raise AirgistError(
                f"{self._library.root}: {(n_bytes + _SPARE_BYTES - free) // 10**6 + 1} MB more must be free to pull."
            )
