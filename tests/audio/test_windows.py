import numpy as np
import pytest

from airgist.audio import SAMPLE_RATE
from airgist.audio.partition.partitioner import Partitioner
from airgist.audio.windows import LONGEST_WINDOW, WindowCutter


@pytest.mark.parametrize("noise", [0, 0.02])
def test_windows_tile_the_input_and_are_cut_in_pauses(bulletin, noise):
    samples = bulletin + np.random.default_rng(0).normal(0, noise, len(bulletin)).astype(np.float32)
    cutter = WindowCutter(0, Partitioner())
    windows = [stretch.window for stretch in cutter.feed(samples) + cutter.flush()]
    assert np.array_equal(np.concatenate([window.samples for window in windows]), samples)
    assert 1 < len(windows) <= 5
    assert max(len(window.samples) for window in windows) <= LONGEST_WINDOW
    for window in windows[1:]:
        assert np.abs(bulletin[window.start - SAMPLE_RATE // 10 : window.start + SAMPLE_RATE // 10]).max() < 0.02
