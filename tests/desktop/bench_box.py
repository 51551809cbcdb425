"""A real recorder, worker, link and library, with an engine and a disk that cost next to nothing."""

import os
import time
from contextlib import closing
from functools import cache
from itertools import count
from pathlib import Path
from unittest import mock

from airgist.audio import SAMPLE_RATE
from airgist.box.live import Live
from airgist.box.supervisor.link import LinkServer
from airgist.card.disk import Disk
from airgist.card.layout import Card
from airgist.core.device.link import Receiver
from airgist.recognition.engine import DecodedWord, Hypothesis
from airgist_host.library.library import Library
from airgist_host.link.copying import pull_from
from airgist_host.link.sources import Box, Folder
from tests.box.rig import HandClock, Rig
from tests.inputs import BULLETIN, BULLETIN_TEXT, read_samples

HOUR_S, DAY_S = 3600, 86400
NOW = "2027-01-10T09:00Z"
_WORD_SAMPLES = SAMPLE_RATE // 3
_SPEECH_S = 4


class Reciter:
    """An engine that fills every window with one sentence, whatever is said in it."""

    name = "reciter"

    def submit(self, key, samples, names=()):
        texts = [word.strip(".,") for word in BULLETIN_TEXT.split()[: max(1, len(samples) // _WORD_SAMPLES)]]
        texts[-1] += "."
        words = [
            DecodedWord(text, i * _WORD_SAMPLES, min(len(samples), (i + 1) * _WORD_SAMPLES), (-0.05,))
            for i, text in enumerate(texts)
        ]
        return {key: Hypothesis(words)}

    def drain(self):
        return {}


def open_reciter(*_):
    return Reciter()


_samples = cache(read_samples)


def speech(number=0):
    """A few seconds of talk, other for each number."""
    start = (2 + number % 8 * _SPEECH_S) * SAMPLE_RATE
    return _samples(BULLETIN)[start : start + _SPEECH_S * SAMPLE_RATE]


def without_syncing():
    return mock.patch.object(os, "fsync", lambda _: None)


class Killed(BaseException):
    pass


def killing_at(n_writes):
    """Kill the desktop halfway through one of its writes."""
    writes, append = count(), Disk.append

    def append_or_die(disk, path, data):
        if next(writes) == n_writes:
            append(disk, path, data[: len(data) // 2])
            raise Killed
        append(disk, path, data)

    return mock.patch.object(Disk, "append", append_or_die)


class SettableClock(HandClock):
    """It takes whatever time a desktop gives it, which is the worst that the real one can do."""

    def __init__(self, now=NOW, trusted=True):
        super().__init__(now, trusted)
        self.boot, self.error_ms = os.urandom(4).hex(), 0

    @property
    def true_ms(self):
        return self.utc_ms - self.error_ms

    def set(self, utc_ms):
        self.error_ms, self.utc_ms, self.trusted = utc_ms - self.true_ms, utc_ms, True


class Line:
    """A faultless cable to the real server."""

    in_waiting = 1 << 20

    def __init__(self, card, clock):
        self._server, self._receiver = LinkServer(Card(card), Live(card), clock), Receiver()
        self._replies, self.requests = b"", []

    def write(self, data):
        for request in self._receiver.feed(data):
            self.requests.append(request.fields)
            self._replies += self._server.answer(request).encoded()

    def read(self, _):
        data, self._replies = self._replies, b""
        return data


class BenchBox:
    def __init__(self, folder: Path, clock=None, settings=""):
        self.root, self.clock = folder, clock or SettableClock()
        self.rig = Rig(folder, self.clock, settings=settings)
        self.card, self.line, self._worker, self._n_said = self.rig.card, None, None, 0

    def record(self, *steps):
        """Make a run in which "talk" is a few seconds of speech, and a number is so many hours with no input."""
        self.rig.start()
        for step in steps:
            if step == "talk":
                self._n_said += 1
                self.rig.play(speech(self._n_said), block=2 * SAMPLE_RATE)
            else:
                self.rig.without_input(step * HOUR_S)
        self.rig.recorder.stop("the box was stopped")
        self._worker = self._worker or self.rig.worker(open_reciter)
        self._worker.work()
        return self

    def restart(self):
        self.clock.reboot()
        self.clock.boot, self._worker = os.urandom(4).hex(), None

    def pull(self, library_root, by_link=False, ahead_days=0, keep_days=None):
        """Pull with a desktop whose clock is so many days ahead of the true time."""
        now_ms = self.clock.true_ms + round(1000 * DAY_S * ahead_days)
        with (
            mock.patch.object(time, "time", lambda: now_ms / 1000),
            mock.patch.object(time, "time_ns", lambda: now_ms * 10**6),
            closing(Library(library_root, create=True)) as library,
        ):
            self.line = Line(self.root, self.clock)
            source = Box(self.line, "line") if by_link else Folder(self.root)
            return pull_from(source, library, keep_days=keep_days, open_engine=open_reciter)


def audio_in(root):
    return {path.relative_to(root): path.read_bytes() for path in root.glob("reels/*/[0-9]*.opus")}


def sentences_in(library_root):
    with closing(Library(library_root)) as library:
        return library.index.sentences_between(0, 2**50)


def flip(path, *offsets):
    data = bytearray(path.read_bytes())
    for offset in offsets:
        data[offset] ^= 0x55
    path.write_bytes(data)
