"""How each word sounded, and where the voice changes."""

import numpy as np

from airgist.audio import NATS_PER_DB, Floats
from airgist.audio.frames import FRAME_SAMPLES, N_MELS, Frames
from airgist.core.text.words import Word

PROSODY = ("pitch", "energy", "first formant", "second formant")  # the first columns; the rest are timbre
_N_TIMBRE = 12
_FORMANT_BANDS = (slice(2, 9), slice(9, 21))  # of the mels: about 300 to 900 Hz, and on to 2700
_COSINES = np.cos(np.pi / N_MELS * (np.arange(N_MELS)[:, None] + 0.5) * np.arange(1, _N_TIMBRE + 1)).astype(np.float32)
_DEPTH_DB = 50  # below a frame's strongest band
_UNVOICED_WEIGHT = 1e-3  # so that a word with no voiced frame still has a mean
_MOST_DISTANCE, _PITCH_WEIGHT = 8, 3  # of any one track; against that of a cepstrum
_VOICE_WORDS, _FEWEST_VOICE_WORDS = 30, 5  # compared on each side of a possible change
# In nats: another voice alone almost pays for a cut between stories, and the same voice counts a little against.
_SAME_VOICE, _OTHER_VOICE = -1.0, 6.0
_SAME_DISTANCE, _OTHER_DISTANCE = 0.25, 0.8


def tracks(frames: Frames) -> Floats:
    """Return a row for each frame: pitch in semitones, energy in dB, formants in mels, then cepstra."""
    top_db = frames.mel_db.max(axis=1, keepdims=True)
    shape_db = np.maximum(frames.mel_db - top_db, -_DEPTH_DB)
    power = np.exp(shape_db * np.float32(NATS_PER_DB))
    # A formant is taken as the centre of gravity of its band, which is cheap and never jumps.
    formants = [
        power[:, band] @ np.arange(band.start, band.stop) / power[:, band].sum(axis=1) for band in _FORMANT_BANDS
    ]
    semitones = 12 * np.log2(np.maximum(frames.pitch_hz, 1))
    return np.column_stack([semitones, top_db, *formants, shape_db @ _COSINES / N_MELS]).astype(np.float32)


def by_word(frame_tracks: Floats, start: int, words: list[Word]) -> Floats:
    """Return the means over each word's voiced frames. `start` is the position of the first frame."""
    voiced = frame_tracks[:, :1] > 0
    weights = voiced + _UNVOICED_WEIGHT
    filled = frame_tracks.copy()
    filled[:, 0] = np.where(voiced[:, 0], filled[:, 0], np.median(filled[voiced[:, 0], 0]) if voiced.any() else 0)
    sums = np.pad(np.cumsum(np.hstack([weights, weights * filled]), axis=0), ((1, 0), (0, 0)))
    edges = np.array([(word.start - start, word.end - start) for word in words], int).reshape(-1, 2) // FRAME_SAMPLES
    firsts = np.clip(edges[:, 0], 0, len(filled) - 1)
    totals = sums[np.clip(edges[:, 1] + 1, firsts + 1, len(filled))] - sums[firsts]
    return (totals[:, 1:] / totals[:, :1]).astype(np.float16)


def voice_evidence(sound: Floats, first: int) -> float:
    """Return the evidence that a story starts at this word, from how far the voices before and after it differ."""
    columns = [0, *range(len(PROSODY), sound.shape[1])]
    before = sound[max(0, first - _VOICE_WORDS) : first, columns].astype(float)
    after = sound[first : first + _VOICE_WORDS, columns].astype(float)
    if min(len(before), len(after)) < _FEWEST_VOICE_WORDS:
        return 0.0
    distances = (before.mean(axis=0) - after.mean(axis=0)) ** 2 / ((before.var(axis=0) + after.var(axis=0)) / 2 + 1e-3)
    distance = np.average(np.minimum(distances, _MOST_DISTANCE), weights=[_PITCH_WEIGHT] + [1] * _N_TIMBRE)
    return float(np.interp(distance, [_SAME_DISTANCE, _OTHER_DISTANCE], [_SAME_VOICE, _OTHER_VOICE]))
