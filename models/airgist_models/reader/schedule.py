"""Strings examples together as a station would air them, so that a head can learn from their neighbours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from airgist.analysis.reader.kinds import Kind
from airgist_models.reader.examples import Example


class Slot(NamedTuple):
    kind: Kind
    chance: float  # that it is filled
    most_items: int = 1
    source: str | None = None  # the one file of items that fills it


_BREAK = Slot(Kind.ADVERT, 0.5, 3)
_TALK = (Slot(Kind.PATTER, 0.4), Slot(Kind.TALK, 1, 4), Slot(Kind.PATTER, 0.4), _BREAK)
_REPORT = (Slot(Kind.NEWS, 0.8), Slot(Kind.PATTER, 0.4, source="patter-credits"))
_BULLETIN = (
    Slot(Kind.PATTER, 0.3),
    Slot(Kind.TRAFFIC, 0.2),
    *(3 * _REPORT),
    Slot(Kind.PATTER, 0.15),
    Slot(Kind.TRAFFIC, 0.3),
    Slot(Kind.WEATHER, 0.5),
    _BREAK,
)
_SHORT_BULLETIN = (Slot(Kind.ADVERT, 0.7), Slot(Kind.NEWS, 1), Slot(Kind.ADVERT, 0.7))
_WARNING = (Slot(Kind.ADVERT, 0.8), Slot(Kind.NEWS, 1, source="news-warnings"), Slot(Kind.ADVERT, 0.8))
_TRAILER = (*_REPORT, Slot(Kind.ADVERT, 1, source="advert-trailers"), Slot(Kind.NEWS, 0.5))
_SEGMENTS = (_TALK, _BULLETIN, _SHORT_BULLETIN, _WARNING, _TRAILER)
_SEGMENT_SHARES = (0.6, 0.2, 0.1, 0.05, 0.05)
_WRITTEN_SHARES = {
    Kind.ADVERT: 0.85,
    Kind.PATTER: 0.6,
    Kind.TRAFFIC: 1,
    Kind.WEATHER: 1,
    Kind.NEWS: 0.7,
    Kind.TALK: 0.45,
}


def schedule(examples: Sequence[Example], n_segments: int, rng: np.random.Generator) -> list[int]:
    """Return the examples' numbers in the order of a made-up broadcast."""
    pools: dict[tuple[Kind, bool] | str, list[int]] = {}
    for number, example in enumerate(examples):
        pools.setdefault((example.kind, example.is_written), []).append(number)
        pools.setdefault(example.source, []).append(number)
    order = []
    for segment in rng.choice(len(_SEGMENTS), n_segments, p=_SEGMENT_SHARES):
        for slot in _SEGMENTS[segment]:
            if rng.random() < slot.chance:
                pool = pools[slot.source or (slot.kind, rng.random() < _WRITTEN_SHARES[slot.kind])]
                order += rng.choice(pool, rng.integers(slot.most_items) + 1).tolist()
    return order
