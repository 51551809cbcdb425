"""Inverse frequency: how much more often a word comes in this story than in the language at large."""

from math import exp, log

from airgist.core.words import Transcript


def stem_counts(transcript: Transcript, first: int, stop: int) -> dict[str, int]:
    """Of content words only."""
    counts: dict[str, int] = {}
    for i in range(first, stop):
        if transcript.is_content(i):
            counts[transcript.stems[i]] = counts.get(transcript.stems[i], 0) + 1
    return counts


def inverse_frequencies(transcript: Transcript) -> dict[str, float]:
    """log(1 + c(w, D) / (|D| · P(w|B))) for each content stem.

    The raw ratio would put a misrecognised rare word far above everything else; the logarithm does not.
    """
    counts = stem_counts(transcript, 0, len(transcript))
    ratios = {}
    for i, stem in enumerate(transcript.stems):
        if stem in counts and stem not in ratios:
            ratios[stem] = log(1 + counts[stem] / (len(transcript) * exp(transcript.backgrounds[i])))
    return ratios
