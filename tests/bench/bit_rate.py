"""What the card's Opus bit rate does to word errors, on speech that was never compressed before."""

import tempfile
from pathlib import Path

import jiwer
import numpy as np

from airgist.card.capture import SegmentWriter
from airgist.card.layout import Card, Place
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level, at_speed
from tests.bench import corpus
from tests.bench.processes import table
from tests.inputs import normalise, read_samples, run_pipeline, text_of


def through_card(samples, bit_rate):
    with tempfile.TemporaryDirectory() as folder:
        writer = SegmentWriter(Card(Path(folder)), Place("000001-00000000", 0), bit_rate)
        writer.add(samples)
        writer.seal()
        return read_samples(next(Path(folder).rglob("*.opus")))


def main():
    rng, readers = np.random.default_rng(0), corpus.read_clips()
    clips = [corpus.joined(readers[i : i + 10]) for i in range(0, 50, 10)] * 2
    played = [at_level(at_speed(clip.samples, 1 + 0.06 * (i // 5)), -23) for i, clip in enumerate(clips)]
    sets = [played, [channels.am(15)(samples, -23, rng) for samples in played]]

    def row(rate):
        def errors(signals):
            heard = [text_of(run_pipeline(corpus.engine(), through_card(x, rate) if rate else x)) for x in signals]
            return f"{100 * jiwer.wer([normalise(clip.text) for clip in clips], list(map(normalise, heard))):.1f}"

        return [rate // 1000 or "none", *map(errors, sets)]

    table(["kbit/s", "clean", "AM, 15 dB"], map(row, (0, 24_000, 16_000, 10_000)))


if __name__ == "__main__":
    main()
