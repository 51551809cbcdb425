"""The second pass: a larger model hears again the sentences that may reach the summary, and those with a watch hit."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import numpy as np

from airgist.analysis.second_pass.candidates import Candidate
from airgist.analysis.second_pass.reconciling import is_within, reconciled
from airgist.audio import Floats
from airgist.audio.condition import Condition, measure, normalised, within_telephone_band
from airgist.audio.pauses import activity
from airgist.audio.windows import LONGEST_WINDOW, Window
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import Word
from airgist.core.units import to_samples
from airgist.recognition.engine import Engine
from airgist.recognition.recogniser import Recogniser
from airgist.recognition.words import words_of

_BETWEEN = to_samples(0.4)
_NO_PITCH = np.zeros(0, np.float32)


def hear_again(
    engine: Engine, heard: Iterable[tuple[Candidate, Floats]], calls: list[tuple[int, int]]
) -> Iterator[tuple[Candidate, list[Word]]]:
    """Takes each candidate with its excerpt's samples, and the spans on the telephone. Gives those it could hear."""
    recogniser, position, packs = Recogniser(engine), 0, []
    for pack in _packed(heard):
        pieces, conditions = zip(
            *(_adapted(samples, any(a <= c.words[0].start < b for a, b in calls)) for c, samples in pack), strict=True
        )
        starts = list(accumulate(map(len, pieces), initial=position))
        window = Window(position, samples := np.concatenate(pieces), activity(samples))
        names = [name for c, _ in pack for name in c.listed] + [name for c, _ in pack for name in c.names]
        job = recogniser.submit(window, names=list(dict.fromkeys(names)))
        packs.append((job, [candidate for candidate, _ in pack], starts, min(conditions, key=lambda some: some.snr_db)))
        position = window.end
    for job, candidates, starts, condition in packs:
        words = [word for result in recogniser.finish(job) for word in words_of(result, condition)]
        parts = [[w for w in words if is_within(w, a, b)] for a, b in pairwise(starts)]
        for candidate, start, own in zip(candidates, starts, parts, strict=False):
            for word in own:
                word.start, word.end = (at + candidate.excerpt[0] - start for at in (word.start, word.end))
            if better := reconciled(
                candidate.words, own, SampleSpan(*candidate.room), candidate.listed + candidate.names
            ):
                yield candidate, better


def _packed(heard: Iterable[tuple[Candidate, Floats]]) -> Iterator[list[tuple[Candidate, Floats]]]:
    """A full window costs half as much for each second as one sentence alone."""
    pack: list[tuple[Candidate, Floats]] = []
    for candidate, samples in heard:
        if pack and sum(len(some) + _BETWEEN for _, some in pack) + len(samples) > LONGEST_WINDOW:
            yield pack
            pack = []
        pack += [(candidate, samples)] * (len(samples) >= candidate.words[-1].end - candidate.excerpt[0] > 0)
    yield from [pack] * bool(pack)


def _adapted(samples: Floats, telephone: bool) -> tuple[Floats, Condition]:
    """At its own level, without what lies outside its band, and with a pause after it."""
    samples = within_telephone_band(samples) if telephone else samples
    window = Window(0, samples, activity(samples))
    condition = measure(window, _NO_PITCH, telephone)
    return np.pad(normalised(window, condition).samples, (0, _BETWEEN)), condition
