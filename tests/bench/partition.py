"""Partition accuracy and its effect on word errors, on voices and artists that training never saw."""

import argparse

import jiwer
import numpy as np

from airgist.audio.frames import FRAME_SAMPLES
from airgist.audio.partition.partitioner import SPOKEN, Labels, Partitioner
from airgist.core.text.segments import KINDS
from airgist.pipeline.pipeline import Pipeline
from airgist_models.radio import channels
from airgist_models.radio.programme import broadcast, schedule
from tests.bench import corpus
from tests.bench.processes import table
from tests.inputs import feed, gather, normalise

RECEPTIONS = {"FM, 45 dB": channels.fm(), "AM, 25 dB, fading": channels.am(25, 2), "AM, 15 dB": channels.am(15)}


class Told(Partitioner):
    """Gives the labels that it was told."""

    def __init__(self, kinds):
        self._kinds = kinds

    def feed(self, frames):
        kinds, self._kinds = np.split(self._kinds, [frames.n])
        kinds = np.pad(kinds, (0, frames.n - len(kinds)))
        return Labels(kinds, np.eye(len(KINDS), dtype=np.float32)[kinds])

    def flush(self):
        return Labels(np.zeros(0, int), np.zeros((0, len(KINDS)), np.float32))


class Watched(Pipeline):
    """Notes which frames went to the recogniser."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.heard = []

    def _submit(self, stretch):
        self.heard += [stretch.spoken] * stretch.frames.n
        super()._submit(stretch)


def frame_kinds(spans):
    middles = np.arange(FRAME_SAMPLES // 2, spans[-1].end, FRAME_SAMPLES)
    return np.array([KINDS.index(span.kind) for span in spans])[np.searchsorted([span.end for span in spans], middles)]


def listen(samples, kinds=None):
    """With `kinds`, they replace the partitioner's."""
    pipeline = Watched(corpus.engine(), partitioner=Partitioner if kinds is None else lambda: Told(kinds))
    return gather(feed(pipeline, samples) + pipeline.flush()), np.array(pipeline.heard)


def word_errors(reference, recording):
    counts = jiwer.process_words(normalise(reference), normalise(" ".join(recording.transcript.texts)))
    return counts.substitutions + counts.deletions + counts.insertions


def programmes(minutes, seed):
    rng = np.random.default_rng(seed)
    sources, totals = corpus.sources(), np.zeros(8)
    for name, reception in [*RECEPTIONS.items(), ("all", None)]:
        if reception:
            items = list(broadcast(schedule(sources, rng), 60 * minutes, reception, rng))
            samples, truth = np.concatenate([item.samples for item in items]), frame_kinds(items)
            (automatic, heard), (told, _) = listen(samples), listen(samples, truth)
            ours, text = frame_kinds(automatic.segments), " ".join(item.text for item in items)
            right = [(ours == truth).sum(), (SPOKEN[ours] == SPOKEN[truth]).sum(), len(truth)]
            reached = [heard[: len(truth)][SPOKEN[truth]].sum(), SPOKEN[truth].sum()]
            errors = [word_errors(text, automatic), word_errors(text, told), len(normalise(text).split())]
            totals += (counts := np.array([*right, *reached, *errors]))
        else:
            counts = totals
        shares = counts[[0, 1, 3, 5, 6]] / counts[[2, 2, 4, 7, 7]]
        yield [name, *(f"{100 * share:.2f}" for share in shares)]


def music():
    for folder in ("sung", "instrumental"):
        recordings = [listen(corpus.samples_of(path))[0] for path in corpus.recordings(f"music/{folder}/*.opus")]
        spoken = SPOKEN[np.concatenate([frame_kinds(recording.segments) for recording in recordings])]
        hours = len(spoken) / 50 / 3600
        n_words = sum(len(recording.transcript) for recording in recordings)
        yield [f"{folder}, {60 * hours:.0f} min", f"{n_words / hours:.0f}", f"{100 * spoken.mean():.2f}"]


def lost_passages():
    """Runs of five words or more that recognising everything finds and the pipeline does not, to be read."""
    for path in corpus.recordings("programmes/*.opus"):
        samples = corpus.samples_of(path)
        ours = listen(samples)[0].transcript
        everything = listen(samples, np.full(len(samples) // FRAME_SAMPLES + 1, KINDS.index("speech")))[0].transcript
        texts = [" ".join(stem or "-" for stem in transcript.stems) for transcript in (everything, ours)]
        for run in jiwer.process_words(*texts).alignments[0]:
            if run.type == "delete" and run.ref_end_idx - run.ref_start_idx >= 5:
                seconds = everything.starts[run.ref_start_idx] // 16000
                yield [path.stem, seconds, everything.quote(run.ref_start_idx, run.ref_end_idx)[:200]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["programmes", "music", "lost"])
    parser.add_argument("--minutes", type=float, default=30, help="of each simulated programme")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if "programmes" in arguments.parts:
        header = [
            "reception",
            "five classes",
            "speech or not",
            "speech heard",
            "word errors",
            "with the true partition",
        ]
        table(header, programmes(arguments.minutes, arguments.seed))
    if "music" in arguments.parts:
        table(["music", "words an hour", "labelled as speech, %"], music())
    if "lost" in arguments.parts:
        table(["programme", "second", "left out"], lost_passages())


if __name__ == "__main__":
    main()
