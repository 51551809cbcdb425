"""Tells a hole in a track's timestamps from jitter, a wrong stamp and a clock that starts again."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import av

_LATE_S = 0.1  # rounded stamps and encoder delay explain less than this
_EARLY_S = 1.0  # a step back by more is a new clock
_CONFIRM_S = 2.0  # a jump counts only if the stamps hold to it for this long


class Hole(NamedTuple):
    seconds: float


class _Held(NamedTuple):
    frame: av.AudioFrame
    played_s: float  # the sound before it
    offset_s: float  # its stamp, less that


class Timeline:
    """Follows one track. While its sound is unbroken, each stamp exceeds the sound played by the same offset."""

    def __init__(self, origin_s: float) -> None:
        self._offset_s = origin_s
        self._played_s = 0.0
        self._left: _Held | None = None  # where the clock last stepped back, with the offset until then

    def follow(
        self, frames: Iterable[av.AudioFrame], tick_s: float, longest_lead_s: float
    ) -> Iterator[av.AudioFrame | Hole]:
        """Yield the frames and the holes between them. A first stamp beyond `longest_lead_s` is of another clock."""
        held: deque[_Held] = deque()
        played_s, offset_s, is_first = self._played_s, self._offset_s, True
        for frame in frames:
            if (stamp := frame.pts) is not None:
                offset_s = stamp * tick_s - played_s
                if is_first and abs(offset_s - self._offset_s) > longest_lead_s:
                    self._offset_s = offset_s
                is_first = False
            duration_s = frame.samples / frame.sample_rate
            if held or not -_EARLY_S < offset_s - self._offset_s < _LATE_S:
                held.append(_Held(frame, played_s, offset_s))
                yield from self._release(held, played_s - _CONFIRM_S)
            else:
                yield frame
            played_s += duration_s
        yield from self._release(held, played_s)
        self._played_s = played_s

    def _release(self, held: deque[_Held], confirmed_s: float) -> Iterator[av.AudioFrame | Hole]:
        while held:
            first = held[0]
            if not -_EARLY_S < first.offset_s - self._offset_s < _LATE_S:
                if first.played_s > confirmed_s:
                    return
                yield from self._jump(first, [later.offset_s for later in held])
            yield held.popleft().frame

    def _jump(self, first: _Held, offsets_s: list[float]) -> Iterator[Hole]:
        if (least_s := min(offsets_s)) >= self._offset_s + _LATE_S:
            if not self._resumes(least_s, first.played_s):
                yield Hole(least_s - self._offset_s)
            self._offset_s = least_s
        elif max(offsets_s) <= self._offset_s - _EARLY_S:
            self._left = first._replace(offset_s=self._offset_s)
            self._offset_s = first.offset_s

    def _resumes(self, offset_s: float, played_s: float) -> bool:
        """Say whether this is the earlier clock again, after an inserted item that had its own."""
        if not (left := self._left):
            return False
        inserted_s = played_s - left.played_s
        stopped_s, now_s = left.offset_s + left.played_s, self._offset_s + played_s
        return now_s < stopped_s - _EARLY_S and -inserted_s - _EARLY_S < offset_s - left.offset_s < _EARLY_S
