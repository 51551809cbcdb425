"""How each word sounded, and where the voice changes."""

import numpy as np

from airgist.audio import Floats
from airgist.audio.frames import FRAME_SAMPLES, N_MELS, Frames
from airgist.core.text.words import Word

PROSODY = ("pitch", "energy", "first formant", "second formant")  # the first columns; the rest are timbre
_N_TIMBRE = 12
_FORMANT_BANDS = (slice(2, 9), slice(9, 21))  # of the mels: about 300 to 900 Hz, and on to 2700
_COSINES = np.cos(np.pi / N_MELS * (np.arange(N_MELS)[:, None] + 0.5) * np.arange(1, _N_TIMBRE + 1)).astype(np.float32)
_VOICE_WORDS = 30  # compared on each side of a possible change
# In nats: another voice alone almost pays for a cut between stories, and the same voice counts a little against.
_SAME_VOICE, _OTHER_VOICE = -1.0, 6.0
_SAME_DISTANCE, _OTHER_DISTANCE = 0.25, 0.8


def tracks(frames: Frames) -> Floats:
    """A row for each frame: pitch in semitones, energy in dB, formants in mels, then cepstra."""
    top_db = frames.mel_db.max(axis=1, keepdims=True)
    shape_db = np.maximum(frames.mel_db - top_db, -50)
    power = np.exp(shape_db * np.float32(0.23))
    # A formant is taken as the centre of gravity of its band, which is cheap and never jumps.
    formants = [
        power[:, band] @ np.arange(band.start, band.stop) / power[:, band].sum(axis=1) for band in _FORMANT_BANDS
    ]
    semitones = 12 * np.log2(np.maximum(frames.pitch_hz, 1))
    return np.column_stack([semitones, top_db, *formants, shape_db @ _COSINES / N_MELS]).astype(np.float32)


def by_word(frame_tracks: Floats, start: int, words: list[Word]) -> Floats:
    """Means over each word's voiced frames. `start` is the position of the first frame."""
    voiced = frame_tracks[:, :1] > 0
    weights = voiced + 1e-3
    filled = frame_tracks.copy()
    filled[:, 0] = np.where(voiced[:, 0], filled[:, 0], np.median(filled[voiced[:, 0], 0]) if voiced.any() else 0)
    sums = np.pad(np.cumsum(np.hstack([weights, weights * filled]), axis=0), ((1, 0), (0, 0)))
    edges = np.array([(word.start - start, word.end - start) for word in words], int).reshape(-1, 2) // FRAME_SAMPLES
    firsts = np.clip(edges[:, 0], 0, len(filled) - 1)
    totals = sums[np.clip(edges[:, 1] + 1, firsts + 1, len(filled))] - sums[firsts]
    return (totals[:, 1:] / totals[:, :1]).astype(np.float16)


def voice_evidence(sound: Floats, first: int) -> float:
    """For a story starting at this word, from how far the voice after it lies from the voice before."""
    columns = [0, *range(len(PROSODY), sound.shape[1])]
    before = sound[max(0, first - _VOICE_WORDS) : first, columns].astype(float)
    after = sound[first : first + _VOICE_WORDS, columns].astype(float)
    if min(len(before), len(after)) < 5:
        return 0.0
    distances = (before.mean(axis=0) - after.mean(axis=0)) ** 2 / ((before.var(axis=0) + after.var(axis=0)) / 2 + 1e-3)
    distance = np.average(np.minimum(distances, 8), weights=[3] + [1] * _N_TIMBRE)
    return float(np.interp(distance, [_SAME_DISTANCE, _OTHER_DISTANCE], [_SAME_VOICE, _OTHER_VOICE]))
