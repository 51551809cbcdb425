import numpy as np
import pytest

from airgist.audio import SAMPLE_RATE
from airgist.recognition.engine import DecodedWord
from tests.inputs import BULLETIN_TEXT, error_rate, run_pipeline, text_of


class Failing:
    """The real engine, made to fail on long windows as Whisper now and then does."""

    name = "failing"

    def __init__(self, engine, failure, longer_than_s=20):
        self._engine, self._failure, self._long = engine, failure, set()
        self._longer_than_s = longer_than_s

    def submit(self, key, samples, names):
        if len(samples) > self._longer_than_s * SAMPLE_RATE:
            self._long.add(key)
        return self._spoil(self._engine.submit(key, samples))

    def drain(self):
        return self._spoil(self._engine.drain())

    def _spoil(self, finished):
        return {key: self._failure(heard) if key in self._long else heard for key, heard in finished.items()}


def stop_early(heard):
    return heard._replace(words=heard.words[:25])


def skip_the_middle(heard):
    return heard._replace(words=heard.words[:15] + heard.words[40:])


def loop(heard):
    end = heard.words[10].end
    return heard._replace(words=heard.words[:11] + [DecodedWord("again", end, end, (-0.1,))] * 150, complete=False)


@pytest.mark.parametrize("failure", [stop_early, skip_the_middle, loop])
def test_a_failed_window_is_heard_again_in_parts(engine, bulletin, failure):
    assert error_rate(BULLETIN_TEXT, text_of(run_pipeline(Failing(engine, failure), bulletin))) < 0.03


def test_a_windows_words_do_not_depend_on_its_batch(engine, bulletin):
    windows = np.array_split(bulletin, 11)
    together = {}
    for key, window in enumerate(windows):
        together |= engine.submit(-1 - key, window)
    together |= engine.drain()
    for key in (0, 5, 10):
        alone = (engine.submit(-20, windows[key]) | engine.drain())[-20]
        assert [word[:3] for word in alone.words] == [word[:3] for word in together[-1 - key].words] != []
