"""Turns a window's hypothesis into words with their place, their lexicon's facts and their confidence."""

from airgist.audio.condition import Condition
from airgist.core.text import calibration, confidence
from airgist.core.text.words import UNKNOWN, UNTIMED, Word
from airgist.lexicon.words import make_word
from airgist.recognition.calibration.networks import calibrated
from airgist.recognition.recogniser import Recognised

_CLEAN_DB = 40  # less noise than this changes nothing


def words_of(recognised: Recognised, condition: Condition) -> list[Word]:
    """Return the words, with calibrated confidence if their model has a network for it."""
    words = uncalibrated_words(recognised)
    if all(word.confidence != UNKNOWN for word in words):
        probabilities = calibrated(recognised.model, features_of(recognised, words, condition))
        for word, probability in zip(words, probabilities or (), strict=False):
            word.confidence = probability
    return words


def uncalibrated_words(recognised: Recognised) -> list[Word]:
    at, hypothesis = recognised.start, recognised.hypothesis
    combine = confidence.from_frames if hypothesis.by_frame else confidence.from_tokens
    words = [
        make_word(text, at + start, at + end, combine(posteriors) if posteriors else UNKNOWN, hypothesis.language)
        for text, start, end, posteriors, _ in hypothesis.words
    ]
    if not hypothesis.timed:
        for word in words:
            word.flags |= UNTIMED
    return words


def features_of(recognised: Recognised, words: list[Word], condition: Condition) -> list[list[float]]:
    """Return what the confidence network sees of each uncalibrated word."""
    hypothesis = recognised.hypothesis
    sound = min(condition.snr_db, _CLEAN_DB), float(condition.band == "telephone")
    doubts = calibration.squashed(hypothesis.no_speech), calibration.squashed(hypothesis.music)
    return calibration.features(words, [word.evidence for word in hypothesis.words], sound + doubts)
