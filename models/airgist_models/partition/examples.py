"""Makes training examples: short simulated programmes, with every voice and piece varied at random."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from airgist.audio import Floats
from airgist.audio.frames import FRAME_SAMPLES, analyse
from airgist.audio.partition.network import INPUT_FRAMES, STEP_FRAMES, features
from airgist.core.text.segments import KINDS, MUSIC, NOISE, SPEECH, SPEECH_OVER_MUSIC, TELEPHONE
from airgist.core.units import to_samples, to_seconds
from airgist_models.partition import pools
from airgist_models.radio import channels, effects
from airgist_models.radio.programme import LEVEL_DBFS, Clip, Sources, broadcast, excerpts, schedule

_SHARES = {SPEECH: 0.22, TELEPHONE: 0.2, SPEECH_OVER_MUSIC: 0.2, MUSIC: 0.31, NOISE: 0.07}
_STEP_SAMPLES, _SOUGHT_STEPS = 800, 40  # a pause goes in the quietest step of two seconds
_N_SAMPLES = INPUT_FRAMES * FRAME_SAMPLES


class Examples(NamedTuple):
    inputs: NDArray[np.float16]  # the features of each frame
    classes: NDArray[np.int8]  # of each step


def make_examples(folder: Path, held_out: bool, n_examples: int, seed: tuple[int, ...]) -> Examples:
    rng, sources = np.random.default_rng(seed), varied(pools.load(folder, held_out))
    inputs, classes = zip(*(_example(sources, rng) for _ in range(n_examples)), strict=True)
    return Examples(np.stack(inputs), np.stack(classes))


def varied(material: pools.Pools) -> Sources:
    def draw(tracks: list[Floats], seconds: float, octaves: float, rng: Generator) -> Floats:
        speed = 2 ** rng.uniform(-octaves, octaves)
        played = effects.at_speed(excerpts(tracks)(seconds * speed * 1.06, rng), speed)
        return effects.equalised(np.resize(played, to_samples(seconds)), 4, rng)

    def speech(seconds: float, rng: Generator) -> Clip:
        voice = _with_pauses(draw(material.speech, seconds, 0.25, rng), rng)
        if rng.random() < 0.3:
            voice = effects.in_room(voice, rng.uniform(0.15, 0.9), rng.uniform(3, 20), rng)
        if rng.random() < 0.4:
            voice = effects.mix(voice, channels.off_air(len(voice), rng), rng.uniform(10, 45))
        if rng.random() < 0.07:  # a crowd
            crowd = sum(effects.at_level(draw(material.speech, seconds, 0.25, rng), LEVEL_DBFS) for _ in range(3))
            voice = effects.mix(voice, np.asarray(crowd), rng.uniform(8, 25))
        return Clip(_processed(voice, rng))

    def music(seconds: float, rng: Generator) -> Floats:
        if rng.random() < 0.4:
            return _processed(draw(material.music, seconds, 0.5, rng), rng)
        singer = draw(material.singing, seconds, 0.2, rng)
        if rng.random() < 0.25:  # a doubled or a harmony line
            singer = effects.mix(singer, np.roll(singer, rng.integers(200, 700)), rng.uniform(0, 8))
        if rng.random() < 0.7:
            singer = effects.in_room(singer, rng.uniform(0.4, 2), rng.uniform(3, 20), rng)
        singer = effects.compressed(singer, rng.uniform(0, 0.6))
        return _processed(effects.mix(singer, draw(material.beds, seconds, 0.5, rng), rng.uniform(-7, 11)), rng)

    return Sources(speech, music, lambda seconds, rng: draw(material.beds, seconds, 0.5, rng))


def _with_pauses(voice: Floats, rng: Generator) -> Floats:
    """Insert pauses. Prompts are trimmed, but presenters stop for up to two seconds."""
    for _ in range(rng.poisson(to_seconds(len(voice)) / 8)):
        steps = voice[: len(voice) // _STEP_SAMPLES * _STEP_SAMPLES].reshape(-1, _STEP_SAMPLES)
        first = rng.integers(len(steps))
        quietest = first + np.abs(steps[first : first + _SOUGHT_STEPS]).max(axis=1).argmin()
        at = quietest * _STEP_SAMPLES + _STEP_SAMPLES // 2
        voice = np.concatenate([voice[:at], np.zeros(to_samples(rng.uniform(0.3, 1.6)), np.float32), voice[at:]])
    return voice


def _processed(samples: Floats, rng: Generator) -> Floats:
    if rng.random() < 0.4:
        samples = effects.compressed(samples, rng.uniform(0.2, 0.7))
    limit = effects.rms(samples) * rng.uniform(0.3, 3)
    return np.clip(samples, -limit, limit) if rng.random() < 0.07 else samples


def _reception(rng: Generator) -> channels.Reception:
    snr_db = rng.choice([rng.uniform(0, 15), rng.uniform(15, 35), rng.uniform(35, 100)], p=[0.18, 0.3, 0.52])
    if rng.random() < 0.45:
        return channels.Reception(
            rng.uniform(50, 180), rng.uniform(4000, 5500), snr_db, int(rng.choice([0, 3])), rng.random() < 0.5
        )
    return channels.Reception(rng.uniform(20, 120), rng.uniform(5500, 12000), snr_db)


def _example(sources: Sources, rng: Generator) -> Examples:
    items = list(broadcast(schedule(sources, rng, (3, 9), _SHARES), to_seconds(_N_SAMPLES), _reception(rng), rng))
    frames = analyse(np.concatenate([item.samples for item in items])[:_N_SAMPLES])
    middles = (np.arange(INPUT_FRAMES // STEP_FRAMES) + 0.5) * STEP_FRAMES * FRAME_SAMPLES
    classes = np.array([KINDS.index(item.kind) for item in items])[np.searchsorted([i.end for i in items], middles)]
    return Examples(features(frames.mel_db, frames.steadiness).astype(np.float16), classes.astype(np.int8))
