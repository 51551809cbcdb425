"""Measures the rate at which a command gives samples, which nothing in its bare output states."""

from typing import NamedTuple

import numpy as np

_STANDARD_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 88200, 96000, 192000)
_FASTEST_RATE = 256_000  # that is believed of a measurement; rtl_fm gives up to 250,000
_NEAR = 0.035  # 11025 and 12000, and 44100 and 48000, are 8.8% apart
_TOO_FAST = 1.1  # times the setting
_SETTLING_S = 0.4  # a command may start with all that it had buffered
_EARLY_S, _FIRST_S, _LATER_S = 2, 5, 30  # a measurement that bears the setting out; any first one; each after that
_LONGEST_PAUSE_S = 1.3  # that the first measurement waits through
_ONE_WRITE_S = 0.05  # reads that come this close together are parts of one write
_MOST_JITTER_S = 0.25
_FEWEST_WRITES = 3
_MOST_HELD_SAMPLES = _FIRST_S * _FASTEST_RATE


class _Write(NamedTuple):
    began_s: float
    n_samples: float  # up to its end


class RateMeter:
    """A meter follows one command. Only a steady flow changes `rate`. Bursts and dropouts say nothing of it."""

    def __init__(self, rate: int) -> None:
        self.rate = self._given = rate
        self.deadline_s: float | None = None  # for the next samples, while the first measurement is being made
        self._writes: list[_Write] = []
        self._n_samples = 0.0

    @property
    def usable_rate(self) -> int:
        return self.rate if self.rate <= _FASTEST_RATE else self._given

    def restart(self) -> None:
        self._writes, self._n_samples, self.deadline_s = [], 0, None

    def add(self, n_samples: float, now_s: float) -> None:
        if self.deadline_s or not self._n_samples:
            self.deadline_s = now_s + _LONGEST_PAUSE_S
        if self._writes and now_s - self._writes[-1].began_s < _ONE_WRITE_S:
            began_s = self._writes.pop().began_s
        else:
            began_s = now_s
            self._measure(now_s)
        self._n_samples += n_samples
        self._writes.append(_Write(began_s, self._n_samples))
        if self._n_samples > _MOST_HELD_SAMPLES:
            self.deadline_s = None

    def _measure(self, now_s: float) -> None:
        elapsed_s = now_s - self._writes[0].began_s if self._writes else 0
        if elapsed_s >= (_FIRST_S if self.deadline_s else _LATER_S):
            self.rate = self._steady_rate() or self.rate
            self._writes, self.deadline_s = [], None
        elif self.deadline_s and elapsed_s >= _EARLY_S and self._steady_rate() == self.rate:
            self.deadline_s = None

    def _steady_rate(self) -> int | None:
        writes = np.array([write for write in self._writes if write.began_s >= self._writes[0].began_s + _SETTLING_S])
        if len(writes) < _FEWEST_WRITES:
            return None
        times_s, n_samples = (writes - writes[0]).T
        rate, offset = np.polyfit(times_s, n_samples, 1)
        if np.abs(n_samples - rate * times_s - offset).max() > _MOST_JITTER_S * rate:
            return None
        for known in (self.rate, self._given, *_STANDARD_RATES):
            if abs(rate / known - 1) < _NEAR:
                return known
        # Too few samples at no usual rate are a loss, which the recorder accounts for. Too many can only be a rate.
        return int(round(rate, -3)) if rate > _TOO_FAST * self._given else None
