"""The features of a story's sentences that the SVM sees, each standardised within the story."""

from collections.abc import Callable
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from airgist.analysis.ranking import algebra, relevance
from airgist.analysis.ranking.arrays import Reals
from airgist.analysis.ranking.resources import Resources
from airgist.audio import Floats
from airgist.audio.prosody import PROSODY
from airgist.core.summary.methods import language, vectors
from airgist.core.summary.methods.gist import leaning
from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.story import Story
from airgist.core.text import confidence
from airgist.core.text.words import CAPITAL, FACT, FUNCTION

RELEVANCE = "rm with clarity"
_MOST_LEANING = 3
_STATISTICS: dict[str, Callable[[Reals], SupportsFloat]] = {
    "least": np.min,
    "most": np.max,
    "range": np.ptp,
    "mean": np.mean,
}


def features(story: Story, settings: Settings, resources: Resources) -> dict[str, Reals]:
    """Return each feature's values. Without sound the acoustic ones are left out, as if all were at their mean."""
    found = _lexical(story) | _relevance(story, settings, resources)
    if settings.prosody and resources.sound is not None:
        found |= _acoustic(story, resources.sound)
    columns = {name: np.asarray(values) for name, values in found.items()}
    return {name: (values - values.mean()) / (values.std() + 1e-9) for name, values in columns.items()}


def _lexical(story: Story) -> dict[str, ArrayLike]:
    transcript = story.transcript
    flags = [np.array(transcript.flags[first:stop]) for first, stop in story.spans]
    return {
        "position": 1 / (1 + np.arange(len(flags))),
        "length": np.log([len(some) for some in flags]),
        "names": [np.count_nonzero(some[1:] & (CAPITAL | FUNCTION) == CAPITAL) for some in flags],
        "stop words": [np.mean(some & FUNCTION > 0) for some in flags],
        "figures": [float((some & FACT).any()) for some in flags],
        "leaning": [min(_MOST_LEANING, leaning(transcript, *span)) for span in story.spans],
        "language model": [np.mean(transcript.backgrounds[first:stop]) for first, stop in story.spans],
    }


def _relevance(story: Story, settings: Settings, resources: Resources) -> dict[str, ArrayLike]:
    found: dict[str, ArrayLike] = {
        m.__name__: m(story, settings, resources) for m in (algebra.lsa, algebra.mrw, algebra.lexrank)
    }
    found |= {"vsm": vectors.vsm(story, settings), "klm": language.klm(story, Settings())}
    return found | {RELEVANCE: relevance.rm(story, Settings(clarity="forward"), resources)}


def _acoustic(story: Story, sound: Floats) -> dict[str, list[float]]:
    transcript = story.transcript
    found = {"confidence": [confidence.of_passage(transcript, *span) or 0.0 for span in story.spans]}
    for first, stop in story.spans:
        starts, ends = np.array(transcript.starts[first:stop]), np.array(transcript.ends[first:stop])
        tracks = dict(zip(PROSODY, sound[first:stop].astype(float).T, strict=False))
        tracks |= {
            "word length": ends - starts,
            "pause": np.array([transcript.pause_before(i) for i in range(first, stop)]),
        }
        for name, values in tracks.items():
            for statistic, summary in _STATISTICS.items():
                found.setdefault(f"{name}, {statistic}", []).append(float(summary(values)))
    return found
