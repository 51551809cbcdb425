"""Deletes audio by the rules of `core.device.retention`. Deleting writes nothing, so it works on a full card."""

import os
from pathlib import Path

from airgist.card import words_log
from airgist.card.capture import SEGMENT_SAMPLES
from airgist.card.layout import PULLED, REEL_SAMPLES, Card, Place
from airgist.card.logs import read_records
from airgist.core.device import retention
from airgist.core.units import to_samples


class Purger:
    def __init__(self, card: Card) -> None:
        self._card = card
        self._bare: set[str] = set()  # reels in which nothing is left to delete

    def expire(self, keep_days: float) -> None:
        for standing, path in self._candidates(keep_days):
            if standing == retention.EXPIRED:
                self._card.disk.remove(path)

    def make_room(self, keep_days: float) -> tuple[bool, bool]:
        """Returns whether there is room for audio, and whether unrecognised audio is next to go."""
        free, total = self._card.disk.space(self._card.root)
        reserve = retention.reserve_bytes(total)
        if free >= 2 * reserve:
            return True, False
        # Recognised audio goes early, so that the warning comes well before unrecognised audio has to.
        for standing, path in sorted(self._candidates(keep_days)):
            if free >= (reserve * 1.05 if standing == retention.UNRECOGNISED else reserve * 2.2):
                break
            self._card.disk.remove(path)
            free = self._card.disk.space(self._card.root)[0]
        return free >= reserve, free < 2 * reserve

    def _candidates(self, keep_days: float) -> list[tuple[int, Path]]:
        """Age is the box's running time since, so that no wrong clock can make audio old."""
        done = words_log.place_after(words_log.latest(self._card))
        pins: dict[str, list[tuple[int, int]]] = {}
        for run, start, end, _ in retention.held_pins(self._card.pins()):
            pins.setdefault(run, []).append((start, end))
        candidates, age, following = [], 0, None
        for reel in reversed(self._card.reels()):
            if reel.name not in self._bare:
                names = os.listdir(folder := reel.path)
                pulled, paths = PULLED in names, [folder / name for name in names if name.endswith(".opus")]
                for path in paths:
                    start = int(path.stem)
                    if not any(a < start + SEGMENT_SAMPLES and start < b for a, b in pins.get(reel.run, ())):
                        recognised = done is not None and Place(reel.run, start + SEGMENT_SAMPLES) <= done
                        candidates.append(
                            (retention.standing(age / to_samples(86400), keep_days, pulled, recognised), path)
                        )
                if not paths and following:
                    self._bare.add(reel.name)
            if reel.run == following or reel.name in self._bare:
                age += REEL_SAMPLES
            else:  # the last of its run, and so less than an hour
                ends = [record["end"] for record in read_records(reel.capture_log) if "end" in record]
                age += max(0, max(ends, default=0) - reel.number * REEL_SAMPLES)
            following = reel.run
        return candidates
