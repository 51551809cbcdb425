"""Deletes audio by the rules of `core.device.retention`. Deleting writes nothing, so it works on a full card."""

from pathlib import Path

from airgist.card import words_log
from airgist.card.capture_log import end_of, read_capture
from airgist.card.layout import PULLED, REEL_SAMPLES, SEGMENT_SAMPLES, VOICES_LOG, Card, Place, Reel
from airgist.core.device import retention
from airgist.core.text.spans import SampleSpan
from airgist.core.units import to_samples

# Free space, as multiples of the reserve. Each round frees a little more than it must, so that rounds are few.
_LOW, _FREED, _FREED_OF_UNRECOGNISED = 2, 2.2, 1.05
_DAY = to_samples(86400)


class Purger:
    def __init__(self, card: Card) -> None:
        self._card = card
        self._bare: set[str] = set()  # reels in which nothing is left to delete
        self._lengths: dict[str, int] = {}  # of the reels that ended a run

    def expire(self, keep_days: float) -> None:
        for standing, path in self._candidates(keep_days):
            if standing == retention.EXPIRED:
                self._remove(path)

    def make_room(self, keep_days: float) -> tuple[bool, bool]:
        """Delete what must go. Return whether there is room for audio, and whether unrecognised audio is next to go."""
        free, total = self._card.disk.space(self._card.root)
        reserve = retention.reserve_bytes(total)
        if free >= _LOW * reserve:
            return True, False
        # Recognised audio goes early, so that the warning comes well before unrecognised audio has to.
        for standing, path in sorted(self._candidates(keep_days)):
            wanted = _FREED_OF_UNRECOGNISED if standing == retention.UNRECOGNISED else _FREED
            if free >= wanted * reserve:
                break
            self._remove(path)
            free = self._card.disk.free_bytes(self._card.root)
        return free >= reserve, free < _LOW * reserve

    def _remove(self, segment: Path) -> None:
        """Delete a segment, and first the prints of its reel's voices, which must not outlast it."""
        self._card.disk.remove(segment.with_name(VOICES_LOG))
        self._card.disk.remove(segment)

    def _candidates(self, keep_days: float) -> list[tuple[int, Path]]:
        """Return each unpinned segment with its standing.

        Age is the box's running time since, so that no wrong clock and no restart can make audio old.
        """
        done = words_log.place_after(words_log.latest(self._card))
        pins = self._card.pins()
        held: dict[tuple[str, int], list[SampleSpan]] = {}  # by reel, or each segment would be tried against them all
        for run, start, end, _ in retention.held_pins(pins):
            for number in range(start // REEL_SAMPLES - 1, end // REEL_SAMPLES + 1):
                held.setdefault((run, number), []).append(SampleSpan(start, end))
        # An automatic pin that no longer holds still keeps its clip from expiring.
        ageless = {
            (run, slot)
            for run, start, end, by_owner in pins
            if not by_owner
            for slot in range(start // SEGMENT_SAMPLES, (end - 1) // SEGMENT_SAMPLES + 1)
        }
        candidates, age, following = [], 0, None
        for reel in reversed(self._card.reels()):
            if reel.name not in self._bare:
                paths = reel.audio_files()
                pulled = bool(paths) and (reel.path / PULLED).exists()
                own_pins = held.get((reel.run, reel.number), ())
                for start, path in paths.items():
                    if not any(a < start + SEGMENT_SAMPLES and start < b for a, b in own_pins):
                        recognised = done is not None and Place(reel.run, start + SEGMENT_SAMPLES) <= done
                        age_days = 0 if (reel.run, start // SEGMENT_SAMPLES) in ageless else age / _DAY
                        candidates.append((retention.standing(age_days, keep_days, pulled, recognised), path))
                if not paths and following:
                    self._bare.add(reel.name)
            if reel.run == following:
                age += REEL_SAMPLES
            elif following:
                if reel.name not in self._lengths:
                    self._lengths[reel.name] = _length(reel)
                age += self._lengths[reel.name]
            else:
                age += _length(reel)
            following = reel.run
        return candidates


def _length(reel: Reel) -> int:
    return max(map(end_of, read_capture(reel)), default=reel.origin) - reel.origin
