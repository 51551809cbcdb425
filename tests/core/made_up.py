"""Builds small transcripts without the lexicon, which MicroPython cannot run."""

from math import log

from airgist.core.summary.story import Story
from airgist.core.text.sentences import sentences
from airgist.core.text.words import ABBREVIATION, CAPITAL, FILLER, FUNCTION, POINTS_BACK, Transcript, Word, bare

_FUNCTION_WORDS = "the a an it is was in of on and to he she they that said we you i for at has have".split()  # noqa: SIM905
WORD_SAMPLES = 6400  # 150 words a minute


def transcript(text, confidences=None, backgrounds=None, timed=True):
    """A "|" is a pause of one second. Confidences and background probabilities go by stem."""
    result, now = Transcript(), 0
    for token in text.split():
        if token == "|":
            now += 16000
            continue
        stem = bare(token).lower()
        stem = stem[:-1] if len(stem) > 4 and stem.endswith("s") else stem
        flags = (
            CAPITAL * bare(token)[:1].isupper()
            | FUNCTION * (stem in _FUNCTION_WORDS)
            | POINTS_BACK * (stem in ("he", "she", "they", "it"))
            | FILLER * (stem == "um")
            | ABBREVIATION * (token == "Dr.")
        )
        background = log((backgrounds or {}).get(stem, 0.01 if flags & FUNCTION else 1e-4))
        start, end = (now, now + WORD_SAMPLES) if timed else (-1, -1)
        result.append(Word(token, stem, background, flags, start, end, (confidences or {}).get(stem, 1.0)))
        now += WORD_SAMPLES
    return result


def story(text, *arguments, **options):
    words = transcript(text, *arguments, **options)
    return Story(words, sentences(words))


def quotes(words, spans):
    return [words.quote(first, stop) for first, stop in spans]


def close(a, b):
    return abs(a - b) < 1e-4
