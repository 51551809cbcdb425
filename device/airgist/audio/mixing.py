"""Mixes the pieces of a file's tracks into one signal."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from airgist.audio import Floats
from airgist.audio.track import Piece


class Gap(NamedTuple):
    """A stretch in which the file has no sound at all."""

    n_samples: int


def mixed(pieces: Iterable[Piece], n_tracks: int) -> Iterator[Floats | Gap]:
    """Yield blocks and gaps that follow on from sample 0. The pieces must come in order of their starts."""
    position, held = 0, np.zeros(0, np.float32)
    for piece in pieces:
        n_done = min(len(held), piece.start - position)
        if n_done:
            yield held[:n_done]
        if n_missing := piece.start - position - n_done:
            yield Gap(n_missing)
        if n_tracks == 1:
            position = piece.end
            yield piece.mix
            continue
        position, held = piece.start, held[n_done:]
        held = np.pad(held, (0, max(0, len(piece.mix) - len(held))))
        held[: len(piece.mix)] += piece.mix / n_tracks
    if len(held):
        yield held
