"""Aligns recognised words with a reference as NIST's sclite does, alternatives included.

jiwer weighs all errors alike and has no alternatives, so its counts differ from published ones. It is
used only to find where a long pair can be cut.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import jiwer
import numpy as np
from numpy.typing import NDArray

from airgist.errors import AirgistError

CORRECT, SUBSTITUTED, DELETED, INSERTED = "CSDI"
_SUBSTITUTION, _GAP = 4, 3  # sclite's costs
_CUT_ABOVE, _MOST_CELLS = 4_000_000, 200_000_000  # reference words times recognised words
_ANCHOR_WORDS, _ANCHOR_SPACING = 6, 200  # a cut lies amid so many equal words, and so many from the next in their run

# One place in a reference: the ways it may be said, each a run of words, perhaps an empty one.
Slot = tuple[tuple[str, ...], ...]


class Step(NamedTuple):
    verdict: str
    position: int  # of the recognised word; for a deletion, of the one that follows it


def plain(words: list[str]) -> list[Slot]:
    return [((word,),) for word in words]


def align(reference: list[Slot], hypothesis: list[str]) -> list[Step]:
    cuts = [(0, 0), *_anchors(reference, hypothesis), (len(reference), len(hypothesis))]
    return [
        Step(step.verdict, a + step.position)
        for (i, a), (j, b) in pairwise(cuts)
        for step in _align(reference[i:j], hypothesis[a:b])
    ]


def _anchors(reference: list[Slot], hypothesis: list[str]) -> Iterator[tuple[int, int]]:
    if len(reference) * len(hypothesis) > _CUT_ABOVE:
        firsts = " ".join(slot[0][0] if slot[0] else "@" for slot in reference)
        for run in jiwer.process_words(firsts, " ".join(hypothesis)).alignments[0]:
            if run.type != "equal":
                continue
            n_equal = run.ref_end_idx - run.ref_start_idx
            for offset in range(_ANCHOR_WORDS // 2, n_equal - _ANCHOR_WORDS // 2 + 1, _ANCHOR_SPACING):
                yield run.ref_start_idx + offset, run.hyp_start_idx + offset


def _align(reference: list[Slot], hypothesis: list[str]) -> list[Step]:
    if len(reference) * len(hypothesis) > _MOST_CELLS:
        raise AirgistError("the reference and the recognised words have almost nothing in common. Are they a pair?")
    words = np.array(hypothesis, str)
    gaps = _GAP * np.arange(len(hypothesis) + 1, dtype=np.int32)

    def extended(costs: NDArray[np.int32], word: str) -> NDArray[np.int32]:
        """Return the least cost of each prefix of `hypothesis`, with one more reference word."""
        row = costs + _GAP
        row[1:] = np.minimum(row[1:], np.where(words == word, costs[:-1], costs[:-1] + _SUBSTITUTION))
        return np.minimum.accumulate(row - gaps) + gaps

    costs, table = gaps, []
    for slot in reference:
        ways = []
        for way in slot:
            ways.append([costs])
            for word in way:
                ways[-1].append(extended(ways[-1][-1], word))
        table.append(ways)
        costs = np.minimum.reduce([rows[-1] for rows in ways]) if len(ways) > 1 else ways[0][-1]

    steps, j = [], len(hypothesis)
    for slot, ways in zip(reference[::-1], table[::-1], strict=True):
        best = int(np.argmin([rows[-1][j] for rows in ways]))
        way, rows, i = slot[best], ways[best], len(slot[best])
        while i:
            is_same = j > 0 and hypothesis[j - 1] == way[i - 1]
            if j and rows[i][j] == rows[i - 1][j - 1] + (0 if is_same else _SUBSTITUTION):
                verdict = CORRECT if is_same else SUBSTITUTED
                i, j = i - 1, j - 1
            elif j and rows[i][j] == rows[i][j - 1] + _GAP:
                verdict, j = INSERTED, j - 1
            else:
                verdict, i = DELETED, i - 1
            steps.append(Step(verdict, j))
    return [Step(INSERTED, position) for position in range(j)] + steps[::-1]
