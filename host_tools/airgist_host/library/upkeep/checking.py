"""Finds what is wrong with the library's own copy of a reel."""

import hashlib
import io
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from airgist.card.capture_log import read_audio_records, read_capture
from airgist.card.layout import Place, Reel
from airgist.card.logs import read_typed
from airgist.card.ogg import intact_streams
from airgist.card.records import AudioRecord
from airgist.card.steps import LostSpan, lost_spans, read_extents
from airgist.core.text.spans import SampleSpan
from airgist.core.units import to_seconds
from airgist.errors import AirgistError
from airgist.pipeline.recovery import UNRECOVERABLE
from airgist_host.library.library import Library
from airgist_host.library.rows import Check
from airgist_host.library.upkeep.retention import Keeper, count_records, lacks_records

# Besides those whose files have changed, some reels are read through at each pull, for damage that changes no date.
# The latest come round in three weeks of nightly pulls, which is half the time for which a card keeps their audio.
_LATEST_REELS, _LATEST_A_PULL, _OLDER_A_PULL = 42 * 24, 48, 12


class Grade(NamedTuple):
    """Says how good a copy of a segment is. The better is the greater."""

    is_sound: bool
    extent: int  # where it ends if a record vouches for it, and otherwise its bytes that can be played
    opens: bool = True


NO_COPY = Grade(is_sound=False, extent=0, opens=False)


class RecordCounts(NamedTuple):
    """Counts the records of a reel's two logs."""

    capture: int = 0
    words: int = 0


def grade(data: bytes, records: list[AudioRecord]) -> Grade:
    """Judge a segment by its records, of which clones may have one each, or with none by its own checksums."""
    sha256 = hashlib.sha256(data).hexdigest()
    if ends := [record["end"] for record in records if record["sha256"] == sha256]:
        return Grade(True, max(ends))
    n_intact = sum(len(stream) for _, stream in intact_streams(data))
    return Grade(not records, n_intact, _opens(data)) if n_intact else NO_COPY


def _opens(data: bytes) -> bool:
    """Say whether a segment's headers are intact."""
    import av

    try:
        with av.open(io.BytesIO(data), "r", "ogg") as container:
            return bool(container.streams.audio)
    except (av.FFmpegError, UnicodeDecodeError):
        return False


def logged_audio(reel: Reel) -> dict[int, list[AudioRecord]]:
    records: dict[int, list[AudioRecord]] = {}
    for record in read_typed(reel.capture_log, AudioRecord):
        records.setdefault(record["start"], []).append(record)
    return records


def stamp_of(folder: Path) -> str:
    """Return text that changes when any file in the folder is written, added or removed."""
    stamp = 0
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        for entry in entries:
            status = entry.stat(follow_symlinks=False)
            stamp += zlib.crc32(f"{entry.name!r} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode())
    return f"{stamp:x}"


def lost_speech(reel: Reel, done: Place | None) -> list[LostSpan]:
    """Return the spans whose words are lost, leaving out those in which nothing was recorded."""
    return [span for span in (lost_spans(reel, done) if done else []) if _has_audio_records(reel, span)]


def reels_under(reel: Reel, span: LostSpan) -> list[Reel]:
    """Return the reel and those after it that a span from it reaches."""
    reels = [reel]
    while (following := reel._replace(number=reels[-1].number + 1)).origin < span.end:
        reels.append(following)
    return reels


def _has_audio_records(reel: Reel, span: LostSpan) -> bool:
    records = (record for each in reels_under(reel, span) for record in read_audio_records(each))
    return any(record["start"] < span.end and span.start < record["end"] for record in records)


class Checker:
    """Serves one pull, in which it reads no segment twice."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._checks = {check.reel: check for check in library.index.checks()}
        self._turn = 1 + max((check.turn for check in self._checks.values()), default=0)
        self._grades: dict[Path, Grade] = {}
        self._owed: dict[str, set[str]] = {}
        names = self._checks.keys() | {reel.name for reel in library.card.reels()}
        self.stamps = {name: stamp_of(library.root / "reels" / name) for name in names}

    def due(self) -> set[str]:
        """Return the reels that have changed or have faults, and some of those that have waited longest."""
        sound = {c.reel: c for c in self._checks.values() if c.stamp == self.stamps[c.reel] and not c.faults}
        waiting = sorted(sound, key=lambda name: (sound[name].turn, name))
        latest = set(sorted(sound)[-_LATEST_REELS:])
        skipped = [name for name in waiting if name in latest][_LATEST_A_PULL:]
        skipped += [name for name in waiting if name not in latest][_OLDER_A_PULL:]
        return self.stamps.keys() - skipped

    def grade_of(self, path: Path, records: list[AudioRecord]) -> Grade:
        if path not in self._grades:
            try:
                self._grades[path] = grade(path.read_bytes(), records)
            except OSError:
                self._grades[path] = NO_COPY
        return self._grades[path]

    def note_copy(self, path: Path, its_grade: Grade) -> None:
        self._grades[path] = its_grade

    def had(self, reel: Reel) -> set[str]:
        """Return the names of the segments that the library had, or should have had, at its last check."""
        return self._library.index.held(reel.name)

    def note_owed(self, reel: Reel, path: Path) -> None:
        """Note a segment that the card has and could not give, so that its absence is a fault."""
        self._owed.setdefault(reel.name, set()).add(path.name)

    def n_records(self, reel: Reel) -> RecordCounts:
        """Return how many records the reel's capture and words logs had at its last check."""
        check = self._checks.get(reel.name)
        return RecordCounts(check.n_captured, check.n_recognised) if check else RecordCounts()

    def faults(self, reel: Reel, keeper: Keeper, done: Place | None) -> list[str]:
        """Describe all that the reel lacks. With no `done`, its words are looked at only as far as they go."""
        logs = zip((reel.capture_log, reel.words_log), self.n_records(reel), strict=True)
        try:
            faults = [f"/{log.name}: has lost records" for log, n_records in logs if lacks_records(log, n_records)]
            faults += self._audio_faults(reel, keeper)
            faults += [f": nothing tells of {_shown(reel, *span)}, since its log is damaged" for span in _untold(reel)]
            steps = read_extents(reel)
            done = done or Place(reel.run, max((step.end for step in steps), default=0))
            lost = [(span.start, span.end) for span in lost_speech(reel, done)]
            lost += [(step.start, step.end) for step in steps if step.cause == UNRECOVERABLE]
            faults += [f"/words.log: the words of {_shown(reel, *span)} are lost" for span in lost]
        except (AirgistError, OSError, KeyError, TypeError, ValueError):
            faults = [": cannot be read"]
        return [f"reels/{reel.name}{fault}." for fault in faults]

    def record(self, reel: Reel, keeper: Keeper, faults: list[str], was_copied: bool) -> list[str]:
        """Keep the outcome of a check, and return those of its faults that are new.

        Lost records stay a fault until the reel's card has been pulled, since that may have them.
        """
        before = self._checks.get(reel.name)
        counts = [count_records(log) for log in (reel.capture_log, reel.words_log)]
        n_captured, n_recognised = counts if was_copied else map(max, counts, self.n_records(reel))
        check = Check(reel.name, stamp_of(reel.path), self._turn, "\n".join(faults), n_captured, n_recognised)
        if reel.path.is_dir():
            self._library.index.put_check(check, self._expected(reel, keeper))
        else:  # its owner may have meant to remove it, so this is said only once
            self._library.index.drop_check(reel.name)
        return [fault for fault in faults if not (before and fault in before.faults)]

    def _expected(self, reel: Reel, keeper: Keeper) -> set[str]:
        names = self.had(reel) | self._owed.get(reel.name, set()) | {path.name for path in reel.audio_files().values()}
        return {name for name in names if keeper.keeps(reel, int(Path(name).stem))}

    def _audio_faults(self, reel: Reel, keeper: Keeper) -> list[str]:
        expected, faults = sorted(self._expected(reel, keeper)), []
        records = logged_audio(reel) if expected else {}
        for name in expected:
            if not self.grade_of(reel.path / name, records.get(int(Path(name).stem), [])).is_sound:
                faults.append(f"/{name}: is damaged or missing, and no good copy has been found")
        return faults


def _untold(reel: Reel) -> list[SampleSpan]:
    """Return the spans that lie between the reel's records, and are neither audio nor a gap."""
    spans, position = [], reel.origin
    for record in read_capture(reel):
        if record["type"] == "audio" or record["type"] == "gap":
            if record["start"] > position:
                spans.append(SampleSpan(position, record["start"]))
            position = max(position, record["end"])
    return spans


def _shown(reel: Reel, start: int, end: int) -> str:
    minutes, seconds = divmod(round(to_seconds(start - reel.origin)), 60)
    return f"{to_seconds(end - start):.1f} s from {minutes}:{seconds:02} into it"
