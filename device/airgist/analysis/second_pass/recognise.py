"""Has a larger model recognise the sentences that may reach the summary, and those with a watch hit."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from airgist.analysis.choices import Choices
from airgist.analysis.second_pass.candidates import Candidate, candidates
from airgist.analysis.second_pass.reconciling import is_within, reconciled
from airgist.analysis.speech import Speech
from airgist.audio import Floats
from airgist.audio.condition import Condition, measure, normalised, within_telephone_band
from airgist.audio.pauses import activity
from airgist.audio.windows import LONGEST_WINDOW, Window
from airgist.card.words_log import Revision
from airgist.core.summary.story import Story
from airgist.core.text.segments import TELEPHONE
from airgist.core.text.spans import SampleSpan
from airgist.core.units import to_samples
from airgist.recognition.engine import Engine
from airgist.recognition.recogniser import Job, Recogniser
from airgist.recognition.words import words_of

ReadAudio = Callable[[SampleSpan], Floats]  # is asked for spans in order of time, and may stop short at a gap

_BETWEEN = to_samples(0.4)  # of silence after each excerpt
_NO_PITCH = np.zeros(0, np.float32)


class _Excerpt(NamedTuple):
    candidate: Candidate
    samples: Floats
    condition: Condition


def second_pass(
    speech: Speech, stories: list[Story], choices: Choices, engine: Engine, share: float, read_audio: ReadAudio
) -> Iterator[Revision]:
    """Yield better words for at most `share` of the stories, which were found in this speech."""
    chosen = candidates(stories, choices.length, choices.settings, choices.ranker(speech.sound), choices.names, share)
    recogniser = Recogniser(engine)
    begun = [_begin(recogniser, pack) for pack in _packed(_excerpts(speech, chosen, read_audio))]
    for job, condition, places in begun:
        words = [word for result in recogniser.finish(job) for word in words_of(result, condition)]
        words_by_place = [[word for word in words if is_within(word, *place)] for _, place in places]
        for (candidate, place), own in zip(places, words_by_place, strict=True):
            for word in own:
                word.start, word.end = (at + candidate.excerpt.start - place.start for at in (word.start, word.end))
            if better := reconciled(candidate.words, own, candidate.room, candidate.listed + candidate.names):
                yield Revision(*candidate.reach, better)


def _excerpts(speech: Speech, chosen: list[Candidate], read_audio: ReadAudio) -> Iterator[_Excerpt]:
    """Yield each candidate's audio at its own level, without what lies outside its band, and with a pause after it."""
    for candidate in chosen:
        span = candidate.excerpt
        samples = read_audio(span)
        if 0 < candidate.words[-1].end - span.start <= len(samples):  # a gap may have cut the excerpt short
            opening = SampleSpan(candidate.words[0].start, candidate.words[0].start + 1)
            is_call = any(segment.kind == TELEPHONE for segment in speech.segments_in(opening))
            samples = within_telephone_band(samples) if is_call else samples
            window = Window(0, samples, activity(samples))
            condition = measure(window, _NO_PITCH, is_call)
            yield _Excerpt(candidate, np.pad(normalised(window, condition).samples, (0, _BETWEEN)), condition)


def _packed(excerpts: Iterable[_Excerpt]) -> Iterator[list[_Excerpt]]:
    """Fill windows, since a full one costs half as much for each second as one sentence alone."""
    pack: list[_Excerpt] = []
    for excerpt in excerpts:
        if pack and sum(len(each.samples) for each in [*pack, excerpt]) > LONGEST_WINDOW + _BETWEEN:
            yield pack
            pack = []
        pack.append(excerpt)
    if pack:
        yield pack


def _begin(recogniser: Recogniser, pack: list[_Excerpt]) -> tuple[Job, Condition, list[tuple[Candidate, SampleSpan]]]:
    """Start on a window. Return its job, its worst condition, and where in it each candidate lies."""
    samples, own = np.concatenate([each.samples for each in pack]), [each.candidate for each in pack]
    names = [name for each in own for name in each.listed] + [name for each in own for name in each.names]
    job = recogniser.submit(Window(0, samples, activity(samples)), names=list(dict.fromkeys(names)))
    spans = [SampleSpan(*edges) for edges in pairwise(accumulate((len(each.samples) for each in pack), initial=0))]
    worst = min((each.condition for each in pack), key=lambda condition: condition.snr_db)
    return job, worst, list(zip(own, spans, strict=True))
