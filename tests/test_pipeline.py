import tracemalloc
from itertools import pairwise

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.core.text.segments import Segment
from airgist.pipeline.pipeline import Pipeline
from airgist.recognition.catalogue import open_engine
from airgist_models.radio.effects import at_speed
from tests.inputs import BULLETIN_TEXT, error_rate, feed, run_pipeline, silence, text_of, words_of


def timed(records):
    return [(word.text, word.start, word.end) for word in words_of(records)]


def test_the_bulletin_is_recognised_and_its_segments_cover_it(engine, bulletin):
    records = run_pipeline(engine, bulletin)
    assert error_rate(BULLETIN_TEXT, text_of(records)) < 0.03
    assert all(a.start <= a.end <= b.start for a, b in pairwise(words_of(records)))
    assert np.median([word.confidence for word in words_of(records)]) > 0.9
    segments = [record for record in records if isinstance(record, Segment)]
    assert [s.start for s in segments] + [len(bulletin)] == [0] + [s.end for s in segments]


def test_the_size_of_the_blocks_changes_nothing(engine, bulletin):
    pipeline = Pipeline(engine)
    assert timed(feed(pipeline, bulletin, 1237) + pipeline.flush()) == timed(run_pipeline(engine, bulletin))


def test_resuming_from_a_checkpoint_misses_and_doubles_nothing(engine, bulletin):
    stopped = Pipeline(engine, deadline_s=0)
    before = feed(stopped, bulletin[: 55 * SAMPLE_RATE])
    resumed = Pipeline(engine, stopped.checkpoint)
    after = feed(resumed, bulletin[stopped.checkpoint :]) + resumed.flush()
    assert words_of(before)
    assert error_rate(text_of(run_pipeline(engine, bulletin)), text_of(before + after)) < 0.01


def test_positions_move_past_a_gap_and_past_32_bits(engine, bulletin):
    opening = bulletin[: 10 * SAMPLE_RATE]
    pipeline = Pipeline(engine)
    before = feed(pipeline, opening) + pipeline.gap(2**32)
    after = feed(pipeline, opening) + pipeline.flush()
    shift = 2**32 + len(opening)
    assert timed(after) == [(text, start + shift, end + shift) for text, start, end in timed(before)] != []


def test_words_come_out_by_the_deadline_though_the_batch_is_not_full(engine, bulletin):
    samples = np.concatenate([bulletin[: 10 * SAMPLE_RATE], silence(55)])
    assert "flood" in text_of(feed(Pipeline(engine, deadline_s=60), samples))


def test_memory_does_not_grow_with_the_input(engine, bulletin):
    pipeline = Pipeline(engine, deadline_s=0)
    held = []
    tracemalloc.start()
    for _ in range(4):
        feed(pipeline, np.concatenate([bulletin[: 20 * SAMPLE_RATE], silence(1800)]))
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] - held[0] < 5_000_000  # each round's samples take 116 MB


def test_the_number_of_threads_changes_nothing(bulletin):
    samples = np.concatenate([bulletin, bulletin[::-1][: 20 * SAMPLE_RATE], at_speed(bulletin, 1.1)])
    alone, together = (words_of(run_pipeline(open_engine("tiny.en", n), samples)) for n in (1, 3))
    assert len(alone) > 400
    assert [(w.text, w.start, w.confidence) for w in together] == [(w.text, w.start, w.confidence) for w in alone]
