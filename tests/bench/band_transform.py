"""Does an input transform, fitted to make calls look like wideband speech, lower the word errors on calls?

The transform is a ridge regression from a call's log mels to the clean ones, applied as a gain on
each band of the signal. It is fitted on ten news stories and tried on other stories and readers.
"""

import jiwer
import numpy as np
from scipy.signal import istft, stft

from airgist.audio.spectrum import mel_filters
from airgist_models.radio.channels import telephone
from airgist_models.radio.effects import at_level, band
from tests.bench import corpus
from tests.bench.processes import table
from tests.inputs import normalise, run_pipeline, text_of

FILTERS = mel_filters(40, 512, 0, 8000)


def spectra(samples):
    """A little noise gives the empty bands something to be shaped from."""
    floor = np.random.default_rng(0).normal(0, 1e-4, len(samples))
    spectrum = stft(at_level(samples, -25) + floor, nperseg=512, noverlap=384)[2].T
    return spectrum, np.log(np.abs(spectrum) ** 2 @ FILTERS + 1e-14)


def fit(rng):
    clean = [corpus.samples_of(path)[: 60 * 16000] for path in corpus.recordings("news/*.opus")[-10:]]
    calls, targets = (np.vstack([spectra(x)[1] for x in side]) for side in ([telephone(x, rng) for x in clean], clean))
    inputs = np.column_stack([calls, np.ones(len(calls))])
    return np.linalg.solve(inputs.T @ inputs + 10 * np.eye(41), inputs.T @ targets), (targets - calls).mean(axis=0)


def transformed(samples, log_gains):
    spectrum, mels = spectra(samples)
    gains = np.exp(log_gains(mels) @ (FILTERS / (FILTERS.sum(axis=1, keepdims=True) + 1e-9)).T / 2)
    return istft((spectrum * gains).T, nperseg=512, noverlap=384)[1]


def main():
    rng = np.random.default_rng(0)
    matrix, offsets = fit(rng)
    readers = corpus.read_clips()
    clips = [corpus.joined(readers[i : i + 10]) for i in range(0, 50, 10)]
    clips += [corpus.joined(corpus.sentences(path)[:12]) for path in corpus.recordings("news/*.opus")[:10]]
    calls = [telephone(clip.samples, rng) for clip in clips]
    ways = {
        "none": lambda x: x,
        "band-pass": lambda x: band(x, 150, 3900),
        "fitted gain for each band": lambda x: transformed(x, lambda mels: offsets),
        "fitted matrix": lambda x: transformed(x, lambda mels: mels @ matrix[:-1] + matrix[-1] - mels),
    }

    def row(name):
        heard = [normalise(text_of(run_pipeline(corpus.engine(), ways[name](call)))) for call in calls]
        return [name, f"{100 * jiwer.wer([normalise(clip.text) for clip in clips], heard):.2f}"]

    table(["transform", "word errors, %"], map(row, ways))


if __name__ == "__main__":
    main()
