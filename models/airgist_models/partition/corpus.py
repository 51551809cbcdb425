"""Gathers what the network learns from: Debian packages whose licences let the weights ship, and Piper."""

import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import wordfreq
from numpy.random import Generator

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.files import AudioFile
from airgist_models import voices

_MOST_SPEECH_S = 900  # of one speaker
_PIPER_SENTENCES = 45
_COMMA_SHARE = 0.07
_SMALLEST_PROMPT_BYTES = 12_000
_STEP_SAMPLES = 800


class Source(NamedTuple):
    """A source is one speaker or artist. A held-out one is used only to validate."""

    name: str
    package: str
    patterns: str
    held_out: bool = False


SPEAKERS = (
    Source("Allison Smith", "asterisk-core-sounds-en-g722", "*Allison/*.g722"),
    Source("Carlo Flora", "asterisk-core-sounds-it-g722", "*Carlo/*.g722"),
    Source("ivrvoice.ru", "asterisk-core-sounds-ru-g722", "*RU/*.g722"),
    Source("Nickolay Shmyrev", "festvox-ru", "wav/*.wav"),
    Source("June Wallack", "asterisk-core-sounds-fr-g722", "*June/*.g722", held_out=True),
)
ARTISTS = (
    Source("Obsidian Shell", "marsshooter-data", "music/*.ogg"),
    Source("Shawn Parrotte", "hyperrogue-music", "music/hr3-*.ogg"),
    Source("Will Savino", "hyperrogue-music", "music/hr-savino-palace.ogg"),  # FFmpeg refuses the others
    Source("Max McCracken", "singularity-music", "music/*.ogg"),
    Source("Muldjord", "fretsonfire-songs-muldjord", "*.ogg"),
    Source("Macroform", "asterisk-moh-opsound-g722", "macroform-*.g722"),
    Source("Manolo Camp", "asterisk-moh-opsound-g722", "manolo_camp-*.g722"),
    Source("0zone0ne and Krobonil", "supertuxkart-data",
           "bay.ogg celtic.ogg egypt.ogg farm.ogg overworld.ogg Snowy.ogg West.ogg"),
    Source("Claude Werner", "supertuxkart-data", "hacienda.ogg menutheme.ogg subsea.ogg"),
    Source("DJHelium", "supertuxkart-data", "garden.ogg valley.ogg"),
    Source("Keith Baylis", "supertuxkart-data", "Boom_boom_boom.ogg"),
    Source("Weirwood", "supertuxkart-data", "kart_grand_prix.ogg"),
    Source("Carlos Viola Iborra", "fretsonfire-songs-sectoid", "*.ogg"),
    Source("Lincoln Domina", "hyperrogue-music", "music/hr-domina-*.ogg", held_out=True),
    Source("Reno Project", "asterisk-moh-opsound-g722", "reno_project-*.g722", held_out=True),
    Source("Kalsan", "supertuxkart-data", "Lava.ogg", held_out=True),
)  # fmt: skip
SINGERS = ("Obsidian Shell", "Muldjord")  # their music has vocals, so it is no bed for talk
HELD_OUT_VOICE = "cori"


def speech(source: Source, folder: Path) -> Floats:
    """Return the speaker's longer prompts, end to end. The shortest files are beeps and single words."""
    prompts, n_samples = [], 0
    for path in files(source, folder):
        if (
            path.stat().st_size > _SMALLEST_PROMPT_BYTES
            and "monkeys" not in path.name
            and n_samples < _MOST_SPEECH_S * SAMPLE_RATE
        ):
            prompts.append(_without_silence(_read(path), 0.3))
            n_samples += len(prompts[-1])
    return np.concatenate(prompts)


def music(source: Source, folder: Path) -> Floats:
    return np.concatenate([_without_silence(_read(path), 0.5) for path in files(source, folder)])


def piper_speech(voice: str, rng: Generator) -> Floats:
    """Voice words drawn by their frequency: nonsense, with the rhythm of English."""
    words = [word for word in wordfreq.top_n_list("en", 5000) if word.isalpha()]
    weights = np.array([wordfreq.word_frequency(word, "en") for word in words]) ** 0.8
    sentences = (
        " ".join(
            f"{word}," if rng.random() < _COMMA_SHARE else word
            for word in rng.choice(words, rng.integers(5, 22), p=weights / weights.sum())
        )
        + rng.choice(list("...?!"))
        for _ in range(_PIPER_SENTENCES)
    )
    return np.concatenate(
        [voices.speak(text, voice, rng.uniform(0.8, 1.3), rng.uniform(0.05, 0.6)) for text in sentences]
    )


def files(source: Source, folder: Path) -> list[Path]:
    unpacked = folder / source.package
    if not unpacked.exists():
        subprocess.run(["apt-get", "download", source.package], cwd=folder, check=True)
        (archive,) = folder.glob(f"{source.package}_*.deb")
        subprocess.run(["dpkg", "-x", archive, unpacked], check=True)
        archive.unlink()
    return sorted({path for pattern in source.patterns.split() for path in unpacked.rglob(pattern)})


def _read(path: Path) -> Floats:
    with AudioFile(path) as audio:
        return np.concatenate(list(audio.blocks()))


def _without_silence(samples: Floats, longest_s: float) -> Floats:
    """Shorten what is 30 dB below the mean, which would carry the wrong label."""
    steps = samples[: len(samples) // _STEP_SAMPLES * _STEP_SAMPLES].reshape(-1, _STEP_SAMPLES)
    power = (steps**2).mean(axis=1)
    reach = np.ones(round(longest_s * SAMPLE_RATE / _STEP_SAMPLES))
    return steps[np.convolve(power > power.mean() / 1000, reach)[: len(steps)] > 0].ravel()
