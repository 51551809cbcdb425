"""Keeps the running totals that each step carries, so that the account of time need read only the last."""

from collections.abc import Iterable

from airgist.card.records import SegmentRow
from airgist.card.words_log import TOTALS
from airgist.core.text.segments import SPEECH, SPOKEN_KINDS

UNCLEAR = "unclear"  # a part of the speech, and so not one of `TOTALS`


def with_segments(totals: dict[str, int], rows: Iterable[SegmentRow]) -> dict[str, int]:
    """Return the totals with the samples of these segments added."""
    totals = dict.fromkeys((*TOTALS, UNCLEAR), 0) | totals
    for start, end, kind, _, *unclear in rows:
        totals[SPEECH if kind in SPOKEN_KINDS else kind] += end - start
        if unclear and unclear[0]:  # the field is there only where it is true
            totals[UNCLEAR] += end - start
    return totals
