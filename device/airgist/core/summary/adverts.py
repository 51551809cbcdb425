"""Knows an advert by its wording, once other airings of it have been labelled."""

from airgist.core.text.sentences import sentences
from airgist.core.text.words import ADVERT, Transcript
from airgist.core.units import to_samples

_SAME_SHARE = 0.6  # of a sentence's runs of three words
_FEWEST_RUNS = 3
_SAME_ITEM = to_samples(1.5)  # straight after an advert's sentence, a known opening is enough


def flag_by_wording(transcripts: list[Transcript]) -> None:
    """Catches the airings that the fingerprints missed, and an advert read again by another voice."""
    known: set[str] = set()
    for words in transcripts:
        known.update(_run(words, i) for i in range(len(words) - 2) if words.flags[i] & words.flags[i + 2] & ADVERT)
    for words in transcripts if known else ():
        for first, stop in sentences(words):
            n_known = sum(1 for i in range(first, stop - 2) if _run(words, i) in known)
            follows = first and words.flags[first - 1] & ADVERT and words.pause_before(first) < _SAME_ITEM
            goes_on = follows and _run(words, first) in known
            if goes_on or n_known >= max(_FEWEST_RUNS, _SAME_SHARE * (stop - first - 2)):
                for i in range(first, stop):
                    words.flags[i] |= ADVERT


def _run(words: Transcript, i: int) -> str:
    return " ".join(words.stems[i : i + 3])
