"""Cards like a real box's: 150,000 words a day, with labels, stories and a nightly digest.

One day is worked out by the box's own code, which takes some minutes, and is kept. The others are that day, shifted.
"""

import json
import os
import random
from datetime import date, timedelta
from functools import cache
from itertools import cycle, islice

import numpy as np

from airgist.analysis.analyst import Analyst
from airgist.analysis.blocks import QUIET, BlockCutter
from airgist.analysis.speech import Speech
from airgist.analysis.storing import block_records
from airgist.audio.condition import Condition
from airgist.box.settings import TEMPLATE, parse_settings
from airgist.box.worker.nightly import write_digest
from airgist.card.capture import SegmentWriter
from airgist.card.capture_log import describe_audio
from airgist.card.digests import save_digest
from airgist.card.disk import Disk
from airgist.card.layout import REEL_SAMPLES, SEGMENT_SAMPLES, Card, Place
from airgist.card.logs import read_records
from airgist.card.steps import TICK_SAMPLES
from airgist.card.totals import with_segments
from airgist.card.words_log import read_text
from airgist.core.text.segments import SPEECH, Segment
from airgist.lexicon.words import make_word
from airgist.pipeline.records import Chunk, step_record
from airgist_host.library.calendar import day_span
from tests.adverts import ADVERTS
from tests.bench.corpus import CACHE
from tests.bench.texts import documents
from tests.inputs import BULLETIN, read_samples

RUN = "000001-00000000"
DAY_SAMPLES, DAY_MS = 24 * REEL_SAMPLES, 86_400_000
_DAY = date(2026, 6, 1)
_STEP_WORDS = 52
_ARTICLES_A_BREAK = 4


class Unsynced(Disk):
    def append(self, path, data):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(data)


def box_day():
    """Return a card with one day's logs and its digest, and one segment of audio that stands for all."""
    folder = CACHE / "box-day"
    if not folder.exists():
        unfinished = Card(CACHE / f"box-day-{os.getpid()}", Unsynced())
        record_day(unfinished)
        _analyse_day(unfinished)
        unfinished.root.rename(folder)
    return Card(folder)


def write_days(card, days, n_days, day=None, run=RUN, station="Valley FM", has_audio=False, n_hours=24):
    """Write these days, counted from 0, of a run that has `n_days` up to last midnight.

    With fewer `n_hours`, each day ends early and has no digest. Without audio, it is as if that had expired.
    """
    day = day or box_day()
    segment = next(day.root.rglob("*.opus"))
    for number in days:
        when = date.today() - timedelta(n_days - number)
        later_ms = day_span(date.today()).start_ms - DAY_MS * (n_days - number) - day_span(_DAY).start_ms
        shifts = dict.fromkeys(("at", "start", "end"), DAY_SAMPLES * number)
        shifts |= {"utc_ms": later_ms, "uptime_ms": DAY_MS * number}
        names = {"run": run, "boot": run, "station": station, "day": str(when)}
        for old in day.reels()[:n_hours]:
            reel = card.reel_at(Place(run, old.origin + shifts["at"]))
            for log in (old.capture_log, old.words_log):
                for record in _records(log):
                    record = _shifted(record, shifts, names)
                    card.append(reel.path / log.name, record)
                    if has_audio and record["type"] == "audio":
                        reel.audio(record["start"]).write_bytes(segment.read_bytes())
        if n_hours == 24:
            save_digest(card, _shifted(json.loads(max(day.digests.iterdir()).read_bytes()), shifts, names))


_records = cache(read_records)


def _shifted(record, shifts, names):
    """Return a record or a digest with its positions and times moved on, and its names replaced."""
    moved, by = dict(record), shifts["at"]
    for key, value in record.items():
        if key in shifts:
            moved[key] = value + shifts[key]
        elif key in names:
            moved[key] = names[key]
        elif key == "id":
            moved[key] = f"{names['run']}-{int(value.rpartition('-')[2]) + by}"
        elif key == "adverts":
            moved[key] = [(names["run"], start + by, end + by) for _, start, end in value]
        elif key in ("segments", "patter"):
            moved[key] = [(start + by, end + by, *rest) for start, end, *rest in value]
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            moved[key] = [_shifted(part, shifts, names) for part in value]
    return moved


def record_day(card):
    """Log the audio and the steps of a day of news articles, with a break for adverts after every few."""
    writer = SegmentWriter(card, Place(RUN, 0))
    writer.add(np.resize(read_samples(BULLETIN), SEGMENT_SAMPLES))
    writer.seal()
    first = card.reels()[0]
    segment, texts, chance, totals = first.audio(0).read_bytes(), _texts(), random.Random(1), {}
    first.capture_log.unlink()
    for start in range(0, DAY_SAMPLES, SEGMENT_SAMPLES):
        reel, end = card.reel_at(Place(RUN, start)), start + SEGMENT_SAMPLES
        if start == reel.origin:
            ms = 3600_000 * reel.number
            clock = {"utc_ms": day_span(_DAY).start_ms + ms, "trusted": True, "boot": RUN, "uptime_ms": ms}
            card.append(reel.capture_log, {"type": "clock", "at": start, "station": "Valley FM"} | clock)
        card.append(reel.capture_log, describe_audio(start, end, segment))
        words = list(_spoken(islice(texts, _STEP_WORDS), start, chance))
        chunk = Chunk(start, end, words, "tiny.en", Condition(-25, 0, "wide", 30, "female"), np.zeros(0), "en")
        step = step_record(RUN, start, end, [chunk, Segment(start, end, SPEECH)])
        step["totals"] = totals = with_segments(totals, step["segments"])
        card.append(reel.words_log, step)


def _texts():
    adverts = cycle(ADVERTS)
    for number, document in enumerate(documents("cnn-background"), 1):
        yield from " ".join(document["sentences"]).split()
        if number % _ARTICLES_A_BREAK == 0:
            yield from " ".join(islice(adverts, 3)).split()


def _spoken(texts, start, chance):
    share = SEGMENT_SAMPLES // _STEP_WORDS // TICK_SAMPLES * TICK_SAMPLES
    for i, text in enumerate(texts):
        first, last = (start + i * share + TICK_SAMPLES * chance.randrange(*ticks) for ticks in ((0, 12), (40, 57)))
        yield make_word(text, first, last, chance.uniform(0.7, 1))


def _analyse_day(card):
    settings, analyst = parse_settings(TEMPLATE.read_bytes()), Analyst()
    (text,) = read_text(card.reels())
    for block in BlockCutter().cut(Speech(text.transcript, text.segments), analyst, is_final=True):
        reel = card.reel_at(Place(RUN, min(DAY_SAMPLES - 1, block.speech.transcript.ends[-1] + QUIET)))
        for record in block_records(RUN, block, settings.choices()):
            card.append(reel.words_log, record)
    write_digest(card, _DAY, Place(RUN, DAY_SAMPLES), settings, analyst)
