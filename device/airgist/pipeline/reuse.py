"""Divides a window into the parts whose words are already known and those that must be recognised."""

from typing import NamedTuple

from airgist.audio.pauses import best_cut
from airgist.audio.repeats.index import Match
from airgist.audio.windows import Window
from airgist.core.units import to_samples

# Where a repeat stops matching, the cut is made at a pause this far inside it, so that a changed
# word is recognised whole and with some of its sentence.
_NEAREST_CUT, _FURTHEST_CUT = to_samples(0.2), to_samples(2.5)
_LEAST_REUSED = to_samples(3)  # less saves nothing


class Part(NamedTuple):
    start: int  # samples from the start of the window
    end: int
    lag: int | None  # to the airing whose words it takes; None if it is to be recognised


def divide(window: Window, matches: list[Match]) -> list[Part]:
    n_samples = len(window.samples)
    parts, done = [], 0
    for match in matches:
        start, end = match.start, min(match.end, n_samples)
        if not match.recognised or end - start < _LEAST_REUSED:
            continue
        if start > done:
            start = best_cut(window.activity, start + _NEAREST_CUT, start + _FURTHEST_CUT)
        if end < n_samples:
            end = best_cut(window.activity, end - _FURTHEST_CUT, end - _NEAREST_CUT)
        if end - start >= _LEAST_REUSED:
            parts += [Part(done, start, None), Part(start, end, match.lag)]
            done = end
    return [part for part in [*parts, Part(done, n_samples, None)] if part.end > part.start]
