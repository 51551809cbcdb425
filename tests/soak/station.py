"""A simulated station, with talk, calls, songs, adverts and repeats."""

import numpy as np

from airgist_models.radio import channels
from airgist_models.radio.programme import Clip, broadcast, make_advert, schedule
from tests.adverts import ADVERTS
from tests.bench import corpus
from tests.bench.voiced import voiced


def on_air(seconds, seed):
    """Blocks of samples, for about that long."""
    rng, sources = np.random.default_rng(seed), corpus.sources()
    adverts = [make_advert(Clip(voiced(text, "john"), text), sources.beds(60, rng)) for text in ADVERTS]
    for item in broadcast(schedule(sources, rng, (20, 120), recurring=adverts), seconds, channels.am(25), rng):
        yield np.clip(item.samples, -1, 1)
