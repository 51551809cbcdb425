"""Decodes and synthesises the training material once, as files that worker processes map into memory."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist_models.partition import corpus, singing
from airgist_models.radio.effects import at_level
from airgist_models.radio.programme import LEVEL_DBFS
from airgist_models.voices import VOICES

_N_VOCODED, _VOCODED_SAMPLES = 16, 10 * SAMPLE_RATE  # excerpts of each speaker


class Pools(NamedTuple):
    speech: list[Floats]
    singing: list[Floats]
    music: list[Floats]  # an artist appears more than once if there is much of their music
    beds: list[Floats]


def prepare(folder: Path, seed: int) -> None:
    for source in corpus.SPEAKERS + corpus.ARTISTS:
        corpus.files(source, folder)
    with ProcessPoolExecutor() as workers:
        list(workers.map(partial(_prepare_one, folder, seed), [*VOICES, *corpus.SPEAKERS, *corpus.ARTISTS]))


def load(folder: Path, held_out: bool) -> Pools:
    def pool(role: str) -> dict[str, Floats]:
        paths = sorted(folder.glob(f"{_split(held_out)}-{role}-*.npy"))
        return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in paths}

    def by_length(tracks: list[Floats]) -> list[Floats]:
        return [track for track in tracks for _ in range(1 + int((len(track) / SAMPLE_RATE / 200) ** 0.5))]

    music = pool("music")
    beds = [track for name, track in music.items() if not name.endswith(corpus.SINGERS)]
    speech = 2 * list(pool("speech").values()) + list(pool("vocoded").values())
    return Pools(speech, list(pool("singing").values()), by_length(list(music.values())), by_length(beds))


def _split(held_out: bool) -> str:
    return "validation" if held_out else "training"


def _prepare_one(folder: Path, seed: int, source: corpus.Source | str) -> None:
    if isinstance(source, str):
        name, held_out = source, source == corpus.HELD_OUT_VOICE
    else:
        name, held_out = source.name, source.held_out
    rng = np.random.default_rng([seed, crc32(name.encode())])

    def path(role: str) -> Path:
        return folder / f"{_split(held_out)}-{role}-{name}.npy"

    if path("music").exists() or path("speech").exists():
        return
    if isinstance(source, corpus.Source) and source in corpus.ARTISTS:
        np.save(path("music"), corpus.music(source, folder))
        return
    speech = corpus.piper_speech(source, rng) if isinstance(source, str) else corpus.speech(source, folder)
    starts = rng.integers(len(speech) - _VOCODED_SAMPLES, size=_N_VOCODED)
    voices = [singing.analyse(speech[start : start + _VOCODED_SAMPLES]) for start in starts]
    for role, make in (("vocoded", singing.spoken), ("singing", singing.sung)):
        np.save(path(role), np.concatenate([at_level(make(voice, rng), LEVEL_DBFS) for voice in voices * 2]))
    np.save(path("speech"), speech)
