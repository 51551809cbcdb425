"""Counts a log's records and finds its damage."""

from functools import lru_cache
from typing import NamedTuple

from airgist.core.device.framing import damaged_spans, payloads


class Tally(NamedTuple):
    n_records: int
    is_damaged: bool


@lru_cache(maxsize=2)  # a pull asks several times about a log as it was and as it is, and a card's gaps only grow
def tally(log: bytes) -> Tally:
    return Tally(len(payloads(log)), bool(damaged_spans(log)))
