"""From what an engine heard in a window to words with their place, their lexicon's facts and their confidence."""

from collections.abc import Callable

from airgist.audio.condition import Condition
from airgist.core.text import calibration, confidence
from airgist.core.text.words import UNKNOWN, UNTIMED, Word
from airgist.lexicon.words import make_word
from airgist.recognition.calibration.networks import calibrated
from airgist.recognition.recogniser import Recognised

Calibrate = Callable[[str, list[list[float]]], list[float] | None]  # takes a model's name and its words' features
_CLEAN_DB = 40


def words_of(recognised: Recognised, condition: Condition, calibrate: Calibrate = calibrated) -> list[Word]:
    at, _, hypothesis, model = recognised
    combine = confidence.from_frames if hypothesis.by_frame else confidence.from_tokens
    words = [
        make_word(text, at + start, at + end, combine(posteriors) if posteriors else UNKNOWN, hypothesis.language)
        for text, start, end, posteriors, _ in hypothesis.words
    ]
    for word in () if hypothesis.timed else words:
        word.flags |= UNTIMED
    if all(word.confidence != UNKNOWN for word in words):
        sound = min(condition.snr_db, _CLEAN_DB), float(condition.band == "telephone")
        doubts = calibration.squashed(hypothesis.no_speech), calibration.squashed(hypothesis.music)
        rows = calibration.features(words, [word.evidence for word in hypothesis.words], sound + doubts)
        for word, probability in zip(words, calibrate(model, rows) or (), strict=False):
            word.confidence = probability
    return words
