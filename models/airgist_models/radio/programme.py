"""Mixes a labelled programme of any length from given speech and music."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from airgist.audio import Floats
from airgist.core.text.segments import MUSIC, NOISE, SPEECH, SPEECH_OVER_MUSIC, TELEPHONE
from airgist.core.units import to_samples
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level, fade, mix

LEVEL_DBFS = -23.0
_SHARES = {SPEECH: 0.35, TELEPHONE: 0.15, SPEECH_OVER_MUSIC: 0.17, MUSIC: 0.25, NOISE: 0.08}  # of the items
_OVERLAP, _SHORTEST_OVERLAPPED = to_samples(0.5), to_samples(2)


class Clip(NamedTuple):
    samples: Floats
    text: str = ""


class Sources(NamedTuple):
    """Gives the sound. Each function is asked for so many seconds: speech about, and music at least."""

    speech: Callable[[float, Generator], Clip]
    music: Callable[[float, Generator], Floats]
    beds: Callable[[float, Generator], Floats]  # music to talk over


class Item(NamedTuple):
    samples: Floats
    kind: str
    text: str = ""
    advert: bool = False
    repeat: bool = False
    start: int = 0  # once it has been broadcast

    @property
    def end(self) -> int:
        return self.start + len(self.samples)


def excerpts(tracks: Sequence[Floats]) -> Callable[[float, Generator], Floats]:
    """Return a source of music that draws from these tracks, looping any that is too short."""

    def draw(seconds: float, rng: Generator) -> Floats:
        track, n_samples = tracks[int(rng.integers(len(tracks)))], to_samples(seconds)
        start = rng.integers(max(1, len(track) - n_samples))
        return np.resize(track[start : start + n_samples], n_samples)

    return draw


def make_item(kind: str, seconds: float, sources: Sources, rng: Generator) -> Item:
    if kind == NOISE:
        return Item(at_level(channels.off_air(to_samples(seconds), rng), LEVEL_DBFS - rng.uniform(0, 45)), kind)
    if kind == MUSIC:
        music = fade(sources.music(seconds, rng)[: to_samples(seconds)], rng.uniform(0, 0.5), rng.uniform(0, 1.5))
        return Item(at_level(music, LEVEL_DBFS + rng.uniform(-6, 3)), kind)
    voice, text = sources.speech(seconds, rng)
    if kind == TELEPHONE:
        voice = channels.telephone(voice, rng)
    elif kind == SPEECH_OVER_MUSIC:
        voice = over_bed(voice, sources.beds(len(voice) / to_samples(1) + 1, rng), rng.uniform(3, 18))
    return Item(at_level(voice, LEVEL_DBFS + rng.uniform(-4, 3)), kind, text)


def over_bed(voice: Floats, bed: Floats, ratio_db: float) -> Floats:
    return mix(voice, fade(bed[: len(voice)], 0.2, 0.3), ratio_db)


def make_advert(voice: Clip, bed: Floats) -> Item:
    return Item(at_level(over_bed(voice.samples, bed, 10), LEVEL_DBFS), SPEECH_OVER_MUSIC, voice.text, advert=True)


def schedule(
    sources: Sources,
    rng: Generator,
    lengths_s: tuple[float, float] = (10, 60),
    shares: dict[str, float] = _SHARES,
    recurring: Sequence[Item] = (),
    recurring_share: float = 0.25,
) -> Iterator[Item]:
    """Yield items without end. `recurring` holds adverts, jingles and reports to be played again and again."""
    played = set()
    while True:
        if recurring and rng.random() < recurring_share:
            i = int(rng.integers(len(recurring)))
            gain = np.float32(10 ** (rng.uniform(-6, 3) / 20))
            yield recurring[i]._replace(samples=recurring[i].samples * gain, repeat=i in played)
            played.add(i)
        else:
            kind = list(shares)[rng.choice(len(shares), p=list(shares.values()))]
            yield make_item(kind, rng.uniform(*lengths_s), sources, rng)


def broadcast(items: Iterable[Item], seconds: float, reception: channels.Reception, rng: Generator) -> Iterator[Item]:
    """Yield the items as received, end to end, until `seconds` have passed. Music fades out under what follows."""
    position, tail = 0, np.zeros(0, np.float32)
    for item in items:
        samples = np.pad(item.samples, (0, int(rng.integers(to_samples(0.3)))))  # so that repeats are never aligned
        samples[: len(tail)] += tail[: len(samples)]
        n_faded = _OVERLAP if item.kind == MUSIC and len(samples) > _SHORTEST_OVERLAPPED else 0
        samples, tail = np.split(samples, [len(samples) - n_faded])
        yield item._replace(samples=reception(samples, LEVEL_DBFS, rng), start=position)
        position += len(samples)
        if position >= to_samples(seconds):
            return
