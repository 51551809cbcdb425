"""The link's speed over a pty, how soon a day is searchable, and the page's delays with a year in the library."""

import argparse
import hashlib
import os
import tempfile
import threading
import time
from datetime import date, timedelta
from itertools import chain
from pathlib import Path

import numpy as np

from airgist.box.live import Live
from airgist.box.supervisor.link import LinkServer, serve
from airgist.card.capture import SegmentWriter
from airgist.card.disk import Disk
from airgist.card.layout import REEL_SAMPLES, SEGMENT_SAMPLES, Card, Place
from airgist_host.library.calendar import day_span
from airgist_host.library.index import NewSentence
from airgist_host.library.indexing import index_reels, terms_of
from airgist_host.library.library import Library
from airgist_host.link.copying import pull_from
from airgist_host.link.sources import open_box
from tests.bench.processes import table
from tests.bench.texts import documents
from tests.desktop.browser import browsing
from tests.desktop.cable import cable
from tests.inputs import BULLETIN, read_samples

RUN, HOUR_WORDS, STEP_WORDS = "000001-00000000", 5760, 48  # 50 million words a year
PERIOD_HOURS = 14 * 24  # after which the articles come round again


class Unsynced(Disk):
    def append(self, path, data):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(data)


def write_hours(card, hours, n_hours, words, segment=None):
    """News articles read without a break, up to last midnight. With a `segment`, every half minute has that audio."""
    start_ms = day_span(date.today())[0] - 3600_000 * n_hours
    for hour in hours:
        reel, origin = card.reel_at(Place(RUN, hour * REEL_SAMPLES)), hour * REEL_SAMPLES
        clock = {"utc_ms": start_ms + 3600_000 * hour, "trusted": True, "boot": "a", "uptime_ms": 3600_000 * hour}
        card.append(reel.capture_log, {"type": "clock", "at": origin, "station": "Valley FM"} | clock)
        for i, start in enumerate(range(origin, origin + REEL_SAMPLES, SEGMENT_SAMPLES)):
            first = hour % PERIOD_HOURS * HOUR_WORDS + i * STEP_WORDS
            chunk = {
                "start": start,
                "text": " ".join(words[first : first + STEP_WORDS]),
                "confidence": [90] * STEP_WORDS,
            }
            chunk |= {"pauses": [12] * STEP_WORDS, "lengths": [50] * STEP_WORDS}
            span = {"start": start, "end": start + SEGMENT_SAMPLES}
            card.append(
                reel.words_log,
                {"type": "heard", "run": RUN, "chunks": [chunk], "segments": [[*span.values(), "speech", False]]}
                | span,
            )
            if segment:
                reel.audio(start).write_bytes(segment)
                card.append(
                    reel.capture_log,
                    {"type": "audio", "bytes": len(segment), "sha256": hashlib.sha256(segment).hexdigest()} | span,
                )
        if not segment:
            card.append(reel.capture_log, {"type": "stop", "at": origin + REEL_SAMPLES, "cause": ""})


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def pull_a_day(card, library):
    stopping, first_audio, last_audio = threading.Event(), [], []
    with cable() as (box, port):
        if not (child := os.fork()):
            serve(Path(box), LinkServer(card, Live(card.root), Live(card.root).clock()), stopping)
        with open_box(port) as source:
            start = time.perf_counter()
            pulled = pull_from(
                source, library, lambda *_: (last_audio if first_audio else first_audio).append(time.perf_counter())
            )
        os.kill(child, 9)
    yield ["a day's text is pulled and searchable", f"{first_audio[0] - start:.1f} s"]
    yield [
        "its audio is pulled, verified and saved",
        f"{pulled.n_bytes / 1e6 / (last_audio[-1] - first_audio[0]):.0f} MB/s",
    ]


def in_the_browser(library, n_days):
    with browsing(library.root) as page:

        def visit(view, selector):
            page.evaluate("document.querySelector('main').replaceChildren()")
            return timed(
                lambda: (page.evaluate("(view) => (location.hash = view)", view), page.wait_for_selector(selector))
            )

        for query in ("flood", "the", '"prime minister"', "obama health", "Ahmadinejad", "the&station=valley", "zzzz"):
            yield [f"search for `{query}`", f"{1000 * visit(f'search?q={query}', 'h1'):.0f} ms"]
        yield ["a day opens", f"{1000 * visit(f'day?day={date.today() - timedelta(1)}', 'article'):.0f} ms"]
        yield [
            "a story opens",
            f"{1000 * timed(lambda: (page.locator('a.quote').first.click(), page.wait_for_selector('.panes'))):.0f} ms",
        ]
        started = """(word) => new Promise((done) => {
            const start = performance.now();
            document.querySelector('audio').onplaying = () => done(performance.now() - start);
            word.click();
        })"""
        page.keyboard.press("x")  # a browser plays only for someone who has touched the page
        yield ["a word plays", f"{page.locator('.word').last.evaluate(started):.0f} ms"]
        yield [
            "an old day opens for the first time",
            f"{1000 * visit(f'day?day={date.today() - timedelta(n_days)}', 'article'):.0f} ms",
        ]


def prepare(folder, n_days):
    """A library of all but the last day, and a card with that."""
    words = " ".join(s for document in documents("cnn-background") for s in document["sentences"]).split()
    writer = SegmentWriter(Card(folder / "sample"), Place(RUN, 0))
    writer.add(np.resize(read_samples(BULLETIN), SEGMENT_SAMPLES))
    writer.seal()
    segment, n_hours = next((folder / "sample").rglob("*.opus")).read_bytes(), 24 * n_days
    library = Library(folder / "library", create=True)
    mirror, first_hours = Card(library.root, Unsynced()), min(PERIOD_HOURS, n_hours - 24)
    write_hours(mirror, range(first_hours), n_hours, words)
    index_reels(library)
    write_hours(mirror, range(first_hours, n_hours - 24), n_hours, words)
    for hour, reel in list(enumerate(mirror.reels()))[first_hours:]:
        with library.index.transaction():
            copy_index(library.index, mirror.reel_at(Place(RUN, hour % PERIOD_HOURS * REEL_SAMPLES)), reel)
    write_hours(Card(folder / "card", Unsynced()), range(n_hours - 24, n_hours), n_hours, words, segment)


def copy_index(index, source, reel):
    """Give a reel what indexing the same words would, in a fraction of the time."""
    row, ms, samples = index.reel(source.name), 3600_000 * (reel.number - source.number), reel.origin - source.origin
    clocks = index.clocks(source.name)
    index.put_clocks(
        reel.name, [c._replace(at=c.at + samples, utc_ms=c.utc_ms + ms, uptime_ms=c.uptime_ms + ms) for c in clocks]
    )
    sentences = []
    for s in index.sentences_between(row.start_ms, row.end_ms):
        terms = " ".join(term for word in s.text.split() for term in terms_of(word))
        sentences.append(
            NewSentence(s.utc_ms + ms, s.start + samples, s.end + samples, s.text, terms, s.station, False)
        )
    row = row._replace(name=reel.name, start_ms=row.start_ms + ms, end_ms=row.end_ms + ms, uptime_ms=row.uptime_ms + ms)
    index.put_reel(row._replace(n_bytes=sum(path.stat().st_size for path in reel.path.iterdir())), sentences, set())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--folder", type=Path, help="that `prepare` has already filled, which takes some minutes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        if not arguments.folder:
            prepare(folder, arguments.days)
        library = Library(folder / "library")
        table(
            ["", "measured"], chain(pull_a_day(Card(folder / "card"), library), in_the_browser(library, arguments.days))
        )


if __name__ == "__main__":
    main()
