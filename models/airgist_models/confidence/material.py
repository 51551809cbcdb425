"""Divides speech with its text into what is fitted on and what is measured on, and puts it through channels."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
from numpy.random import Generator

from airgist.audio import Floats
from airgist.audio.files import AudioFile
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level, at_speed, equalised, in_room, mix
from airgist_models.radio.programme import LEVEL_DBFS, Clip

_FITTED_READERS = ("367", "2033")  # a woman and a man
_READ_ROUNDS = 10  # there is little of it, and it is the only speech at a natural pace
_VOICED_STORIES = 8


def recordings(audio: Path, fitted: bool) -> tuple[list[Path], list[Path]]:
    """Return every second news story, and the utterances of some readers."""
    read = [path for path in audio.glob("read/*.flac") if (path.name.split("-")[0] in _FITTED_READERS) == fitted]
    news = sorted(audio.glob("news/*.opus"))
    return news[::2] if fitted else news[1::2], sorted(read)


def clips(audio: Path, rng: Generator) -> Iterator[Clip]:
    from airgist_models.voices import speak

    news, read = recordings(audio, fitted=True)
    for path in [*news, *read * _READ_ROUNDS]:
        with AudioFile(path) as file:
            yield Clip(_received(np.concatenate(list(file.blocks())), rng), path.with_suffix(".txt").read_text())
    for path, voice in zip(news[:_VOICED_STORIES], cycle(("ljspeech", "john"))):
        text = path.with_suffix(".txt").read_text()
        yield Clip(_received(speak(text, voice, rng.uniform(1, 1.3), 0.25), rng), text)


def _received(samples: Floats, rng: Generator) -> Floats:
    samples = at_speed(samples, rng.choice([1, rng.uniform(0.92, 1.2)]))
    if rng.random() < 0.25:
        return samples
    if rng.random() < 0.2:
        samples = in_room(equalised(samples, 3, rng), rng.uniform(0.2, 0.7), rng.uniform(3, 12), rng)
    match rng.choice(4, p=[0.55, 0.15, 0.15, 0.15]):
        case 0:
            return channels.am(rng.uniform(1, 14), rng.uniform(0, 2))(at_level(samples, LEVEL_DBFS), LEVEL_DBFS, rng)
        case 1:
            return channels.fm(rng.uniform(4, 20))(at_level(samples, LEVEL_DBFS), LEVEL_DBFS, rng)
        case 2:
            return channels.telephone(samples, rng)
        case _:
            return mix(samples, channels.hiss(len(samples), rng), rng.uniform(2, 12))
