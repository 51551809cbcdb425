"""Keeps the two sides of a stereo track apart while they hold different speakers, as a recorded call's do."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats

_STEP_SAMPLES = SAMPLE_RATE // 20
# In dB. Two voices swing the balance by 30 or more, even through 15 of crosstalk; one voice or a band, by under 15.
_SWING_DB = 20
_SYLLABLES_DB = 15  # speech rises and falls by more than this; hiss and most music do not
_ACTIVE_DB = 20  # below a side's peak
_FAINTEST_DB = 35  # below the other side's peak
_LOUDER = 2.0  # in power, for a side to count as the source of what both hold
_CROSSTALK_SAMPLES = SAMPLE_RATE // 4
_CROSSTALK_LAG = SAMPLE_RATE // 50  # seven metres between the microphones
_CROSSTALK_CORRELATION = 0.6
_FLOOR_AND_PEAK, _SWING_ENDS = (10, 97), (5, 95)  # percentiles
_SILENCE = 1e-7  # a step's power, summed, at -99 dBFS


class Block(NamedTuple):
    channels: Floats  # samples × channels
    mix: Floats


class _Measured(NamedTuple):
    block: Block
    power: Floats  # steps × 2, with no steps unless it is stereo


def split_sides(blocks: Iterable[Block]) -> Iterator[tuple[Floats, list[Floats]]]:
    """Yield each block's mix and its *lanes*, the signals to recognise.

    There is one lane, the mix, until two speakers are found. From then on each side has its own.
    """
    first_side: int | None = None
    for before, now, after in _with_neighbours(map(_measured, blocks)):
        channels, mix = now.block
        is_apart = len(now.power) > 0 and _differ(np.vstack([before.power, now.power, after.power]))
        if is_apart and first_side is None:
            # Whoever was speaking stays in the first lane, so that their sentence is not cut.
            first_side = int((before.power if len(before.power) else now.power).sum(axis=0).argmax())
        if first_side is None:
            yield mix, [mix]
        elif is_apart:
            sides = _without_crosstalk(channels) / np.float32(2)  # as loud as each is in the mix
            yield mix, [sides[first_side], sides[1 - first_side]]
        else:
            power, silence = now.power.sum(axis=0), np.zeros_like(mix)
            is_second = power[1 - first_side] > _LOUDER * power[first_side]
            lanes = [silence, mix] if is_second else [mix, silence]
            yield mix, lanes


def _measured(block: Block) -> _Measured:
    n_samples, n_channels = block.channels.shape
    if n_channels != 2:
        return _Measured(block, np.zeros((0, 2), np.float32))
    steps = block.channels[: n_samples - n_samples % _STEP_SAMPLES].reshape(-1, _STEP_SAMPLES, 2)
    return _Measured(block, np.ones(_STEP_SAMPLES, np.float32) @ np.square(steps))


def _with_neighbours(items: Iterator[_Measured]) -> Iterator[tuple[_Measured, _Measured, _Measured]]:
    if not (now := next(items, None)):
        return
    before = nothing = now._replace(power=now.power[:0])
    for after in items:
        yield before, now, after
        before, now = now, after
    yield before, now, nothing


def _differ(power: Floats) -> bool:
    """Say whether both sides rise and fall as speech does, and each in its own time."""
    levels = 10 * np.log10(power + _SILENCE)
    balance = levels[:, 0] - levels[:, 1]
    if np.ptp(balance) < _SWING_DB:
        return False
    floors, peaks = np.percentile(levels, _FLOOR_AND_PEAK, axis=0)
    if (peaks - floors).min() < _SYLLABLES_DB or np.ptp(peaks) > _FAINTEST_DB:
        return False
    is_active = (levels > np.maximum(peaks - _ACTIVE_DB, floors + _SYLLABLES_DB / 2)).any(axis=1)
    return bool(np.ptp(np.percentile(balance[is_active], _SWING_ENDS)) >= _SWING_DB)


def _without_crosstalk(channels: Floats) -> Floats:
    """Return 2 × samples, with the quieter side silent wherever it only echoes the other."""
    n_samples = len(channels)
    parts = np.pad(channels.T, ((0, 0), (0, -n_samples % _CROSSTALK_SAMPLES))).reshape(2, -1, _CROSSTALK_SAMPLES)
    left, right = np.fft.rfft(parts)
    by_lag = np.roll(np.fft.irfft(left * right.conj()), _CROSSTALK_LAG, axis=1)[:, : 2 * _CROSSTALK_LAG]
    power = np.square(parts).sum(axis=2)
    is_echo = np.abs(by_lag).max(axis=1) > _CROSSTALK_CORRELATION * np.sqrt(power[0] * power[1])
    parts[is_echo & (_LOUDER * power < power[::-1])] = 0
    return parts.reshape(2, -1)[:, :n_samples]
