"""Puts each block of the input on the card, or accounts for why it is not there."""

from collections import deque

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.box.live import RecorderState
from airgist.box.recorder.pacing import Block, Pacer
from airgist.box.settings import Settings, keep_settings, load_settings
from airgist.card.capture import MISSING, RunWriter, recover
from airgist.card.layout import REEL_SAMPLES, Card
from airgist.card.purge import Purger
from airgist.card.records import ClockRecord, StopRecord
from airgist.core.device import health
from airgist.core.units import to_samples
from airgist.drivers.clock import Clock, Reading

OUTSIDE_HOURS, CARD_FULL = "outside the recording hours", "the card is full"
DROPPED = "the input dropped out"
_STARTING = "starting"
_LONGEST_HOLE = to_samples(7 * 86400)  # a file's times can claim centuries, and each hour takes a folder
_DROPOUT_SHOWN_MS = 300_000
_GAP_PIECE = to_samples(600)  # a gap that goes on is logged this often
_CLOCK_STEP_MS = 2000  # a jump of the time of day, or of the sound card's count against it, that is noted
_SETTINGS_MS = 10_000
_METER_SAMPLES = SAMPLE_RATE // health.STEPS_PER_S
_SHOWN_LEVEL_STEPS = 5  # the display has the loudest of these
_LONGEST_START = to_samples(2)  # an input that opens sooner leaves no gap


class Recorder:
    """Writes one run. An OSError from any method means that the card is failing, and ends the run."""

    def __init__(self, card: Card, clock: Clock, after: str | None = None, paced: bool = True) -> None:
        """`after` is why the run before ended, if it could not say so. An input that is not `paced` is a file."""
        self._card, self._clock, self._paced = card, clock, paced
        self._purger = Purger(card)
        self.settings: Settings = load_settings(card)[0]
        self._has_room, self._card_low = self._purger.make_room(self.settings.keep_days)
        recover(card)
        self.run = card.next_run()
        self._writer = RunWriter(card, self.run)
        self._cause: str | None = None  # of the gap that it is in
        self._lost: str | None = _STARTING if paced else None  # why there is no input
        self._position_ms = self._settings_ms = clock.uptime_ms()
        self._pacer = Pacer(self._position_ms)
        self._dropped_ms: int | None = None
        self._anchor: tuple[int, Reading, str] | None = None
        self._levels: deque[float] = deque(maxlen=health.STEPS_PER_S * health.WATCHED_S)
        self._clipped: deque[float] = deque(maxlen=health.STEPS_PER_S * health.WATCHED_S)
        self._note_clock(after=after)
        self._read_settings()

    @property
    def has_no_input(self) -> bool:
        return self._lost not in (None, _STARTING) and not self._pacer.is_holding

    def write(self, samples: Floats, uptime_ms: int) -> None:
        """Take a block whose last sample came at `uptime_ms`."""
        self._meter(samples)
        self._attend()
        self._place_all(self._pacer.add(samples, uptime_ms) if self._paced else [Block(samples, uptime_ms, False)])

    def _place(self, block: Block) -> None:
        """Write the block, after a gap for any time that is missing before it."""
        samples, uptime_ms, follows_loss = block
        if follows_loss and not self._lost:
            self._lost, self._dropped_ms = DROPPED, uptime_ms
        if self._lost:
            self._pass_time(uptime_ms - _to_ms(len(samples)))
        self._lost, self._position_ms = None, uptime_ms
        now = self._clock.read()
        while len(samples):
            if not self._writer.is_in_segment:
                self._has_room, self._card_low = self._purger.make_room(self.settings.keep_days)
            on_air = not (self._paced and now.trusted) or self.settings.records_at(now.utc_ms)
            if not (on_air and self._has_room):
                self._skip(len(samples), CARD_FULL if on_air else OUTSIDE_HOURS)
                return
            if not self._writer.is_in_segment:
                self._log_gap()
                self._cause = None
                self._note_clock(uptime_ms - _to_ms(len(samples)))
            samples = self._writer.add(samples)

    def pass_hole(self, n_samples: int) -> None:
        """Note that a file has no sound for this long."""
        self._skip(min(n_samples, _LONGEST_HOLE), MISSING)

    def begin_gap(self, cause: str) -> None:
        """Note that the input has gone. The gap runs from its last block."""
        self._place_all(self._pacer.close())
        self._lost = cause
        self._levels.clear()
        self._clipped.clear()
        self.wait()

    def wait(self) -> None:
        """Note that nothing came for a moment."""
        self._attend()
        self._place_all(self._pacer.wait(self._clock.uptime_ms()))
        if self.has_no_input:
            self._pass_time(self._clock.uptime_ms())

    def stop(self, cause: str) -> None:
        self._place_all(self._pacer.release())
        if self._paced and self._pacer.is_overdue(self._clock.uptime_ms()):
            self._lost = self._lost or DROPPED
            self._pass_time(self._clock.uptime_ms())
        self._writer.seal()
        self._log_gap()
        self._writer.append(
            StopRecord(type="stop", at=self._writer.position, cause=cause), max(0, self._writer.position - 1)
        )

    def state(self) -> RecorderState:
        now_ms, logged, position = self._clock.uptime_ms(), self._writer.logged, self._writer.position
        present = {
            health.NO_INPUT: self.has_no_input,
            health.DROPOUTS: self._dropped_ms is not None and now_ms - self._dropped_ms < _DROPOUT_SHOWN_MS,
            health.SILENT: health.is_silent(list(self._levels)),
            health.CLIPPING: health.is_clipping(list(self._clipped)),
            health.CARD_LOW: self._card_low,
        }
        return RecorderState(
            faults=health.faults(present),
            level_dbfs=max(list(self._levels)[-_SHOWN_LEVEL_STEPS:], default=None),
            gap=(self.run, logged, position - logged, self._cause) if self._cause else None,
            run=self.run,
            position=position,
            free_bytes=self._card.disk.free_bytes(self._card.root),
            notice=self._mistake,
            time_zone=self.settings.time_zone,
        )

    def _place_all(self, blocks: list[Block]) -> None:
        for block in blocks:
            self._place(block)

    def _attend(self) -> None:
        if self._clock.uptime_ms() - self._settings_ms > _SETTINGS_MS:
            self._read_settings()

    def _read_settings(self) -> None:
        if self._has_room:
            keep_settings(self._card)
        self.settings, self._mistake = load_settings(self._card)
        self._settings_ms = self._clock.uptime_ms()

    def _pass_time(self, uptime_ms: int) -> None:
        """Make the gap end at this moment. A stream may come back with sound from before it was given up."""
        n_samples = (uptime_ms - self._position_ms) * SAMPLE_RATE // 1000
        if n_samples > 0 and (self._lost != _STARTING or n_samples > _LONGEST_START):
            self._position_ms = uptime_ms
            self._skip(n_samples, self._lost or "")
        elif n_samples < 0 and self._cause:
            self._writer.position = max(self._writer.logged, self._writer.position + n_samples)

    def _skip(self, n_samples: int, cause: str) -> None:
        self._writer.seal()
        if cause != self._cause:
            self._log_gap()
        self._writer.position += n_samples
        # Its first moment is logged at once, which lets the worker finish the words before it.
        is_new, self._cause = cause != self._cause, cause
        if is_new or self._writer.position - self._writer.logged >= _GAP_PIECE:
            self._log_gap()

    def _log_gap(self) -> None:
        while self._writer.logged < self._writer.position:
            self._note_clock(self._position_ms - _to_ms(self._writer.position - self._writer.logged))
            self._writer.log_gap(self._cause or "")

    def _note_clock(self, uptime_ms: int | None = None, after: str | None = None) -> None:
        """Log the time of the first position not yet logged, if it opens a reel or the last reading no longer holds."""
        now, at, station = self._clock.read(), self._writer.logged, self.settings.station
        before_at, before, before_station = self._anchor or (0, now, station)
        elapsed_ms = _to_ms(at - before_at)
        if not self._paced:
            uptime_ms = before.uptime_ms + elapsed_ms
        back_ms = 0 if uptime_ms is None else now.uptime_ms - uptime_ms
        now = now._replace(utc_ms=now.utc_ms - back_ms, uptime_ms=now.uptime_ms - back_ms)
        new_reel = not self._anchor or at // REEL_SAMPLES != before_at // REEL_SAMPLES
        stepped = abs(now.utc_ms - before.utc_ms - elapsed_ms) > _CLOCK_STEP_MS
        if new_reel or stepped or (now.trusted, station) != (before.trusted, before_station):
            record = ClockRecord(
                type="clock",
                at=at,
                utc_ms=now.utc_ms,
                trusted=now.trusted,
                boot=now.boot,
                uptime_ms=now.uptime_ms,
                station=station,
            )
            if after:
                record["after"] = after
            self._writer.append(record, at)
            if not self._anchor:  # twice, since a short run has no other to take its time from after damage
                self._writer.append(record, at)
            self._anchor = at, now, station
        if new_reel:
            self._purger.expire(self.settings.keep_days)

    def _meter(self, samples: Floats) -> None:
        steps = samples[: len(samples) // _METER_SAMPLES * _METER_SAMPLES].reshape(-1, _METER_SAMPLES)
        self._levels.extend((10 * np.log10(steps.var(axis=1) + 1e-12)).round(2).tolist())
        self._clipped.extend((np.abs(steps) > health.FULL_SCALE).mean(axis=1).tolist())


def _to_ms(n_samples: int) -> int:
    return 1000 * n_samples // SAMPLE_RATE
