"""What the reader adds to the analysis of natural talk, beside the recogniser's time, in one process on one thread."""

import ctypes
import tempfile
import time
from pathlib import Path

import numpy as np

from airgist.analysis.analyst import Analyst
from airgist.analysis.choices import Choices
from airgist.analysis.summaries import analyse
from airgist.box.worker.stories import StoryWriter
from airgist.card.layout import Card, Place
from airgist.core.text.words import bare
from airgist.lexicon.words import make_word
from airgist.pipeline.records import Chunk
from airgist.recognition.catalogue import DEFAULT_MODEL, READER, obtain_companion, open_engine
from tests.bench import corpus
from tests.bench.cards import Unsynced
from tests.bench.processes import table
from tests.inputs import gather, run_pipeline

RUN = "000001-00000000"


class Counting(Analyst):
    _reader = None


def resident_mb():
    ctypes.CDLL(None).malloc_trim(0)  # or what recognition has freed would be used unseen
    fields = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields["VmRSS"].split()[0]) * 1024 / 1e6


def measured(work, *arguments):
    start_mb, start_s = resident_mb(), time.process_time()
    return work(*arguments), time.process_time() - start_s, resident_mb() - start_mb


def whole(records, analyst):
    analyse(gather(records).speech, analyst, Choices())


def on_the_box(records, analyst):
    """A window at a time, with a headline for the display after each."""
    with tempfile.TemporaryDirectory() as folder:
        writer = StoryWriter(Card(Path(folder), Unsynced()), None, analyst)
        for record in records:
            writer.add(Place(RUN, record.end), [record], Choices(), is_final=record is records[-1])


def marking(records, analyst):
    """As for an engine that gives no case or marks."""
    for chunk in (record for record in records if isinstance(record, Chunk)):
        analyst.punctuate([make_word(bare(w.text).lower(), w.start, w.end) for w in chunk.words], "en")


def rows(records, recognition_s):
    for work in (whole, on_the_box, marking):
        work(records, Counting())  # so that the lexicon is loaded
        counting_s = measured(work, records, Counting())[1]
        _, reading_s, mb = measured(work, records, analyst := Analyst())  # it is kept, so that its memory shows
        yield work.__name__.replace("_", " "), f"{100 * (reading_s - counting_s) / recognition_s:.1f}", f"{mb:.0f}"
        del analyst


def main():
    obtain_companion(READER)
    paths = [
        *corpus.recordings("talk/*.opus"),
        *corpus.recordings("calls/*-1.opus"),
        *corpus.recordings("turns/gecko*.opus"),
    ]
    samples = np.concatenate([corpus.samples_of(path) for path in paths])
    records, recognition_s, _ = measured(run_pipeline, open_engine(DEFAULT_MODEL, 1), samples)
    table(["", f"% of recognition's {recognition_s:.1f} s", "MB kept"], rows(records, recognition_s))


if __name__ == "__main__":
    main()
