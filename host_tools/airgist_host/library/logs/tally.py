"""Counts a log's records and finds its damage."""

from functools import lru_cache
from typing import NamedTuple

from airgist.core.device.framing import HEADER_BYTES, damaged_spans, payloads


class Tally(NamedTuple):
    n_records: int
    is_damaged: bool
    last: bytes  # the last record's payload, if there is one


@lru_cache(maxsize=2)  # a pull asks several times about a log as it was and as it is, and a card's gaps only grow
def tally(log: bytes) -> Tally:
    found = payloads(log)
    has_strays = HEADER_BYTES * len(found) + sum(map(len, found)) < len(log)
    return Tally(len(found), has_strays and bool(damaged_spans(log)), found[-1] if found else b"")
