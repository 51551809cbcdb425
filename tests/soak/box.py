"""One life of the box, from power on to power off: the real recorder, worker and link, on a clock that is turned.

`python -m tests.soak.box STATE` takes a request a line, as JSON, and answers each with a line.
"""

import json
import os
import pickle
import sys
import threading
from itertools import cycle
from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.box.supervisor.link import LinkServer, serve
from airgist.card.disk import Disk
from airgist.recognition.catalogue import open_engine
from tests.box.rig import HandClock, Rig


class Recording:
    """The real engine, whose posteriors are kept."""

    def __init__(self, engine, path):
        self.name, self._engine, self._path, self._lengths = engine.name, engine, path, {}

    def submit(self, key, samples, names):
        self._lengths[key] = len(samples)
        return self._kept(self._engine.submit(key, samples, names))

    def drain(self):
        return self._kept(self._engine.drain())

    def _kept(self, finished):
        with self._path.open("ab") as file:
            for key, hypothesis in finished.items():
                pickle.dump((self._lengths.pop(key), hypothesis), file)
        return finished


class Replay:
    """Gives each window the next words that were recorded, as many as fit."""

    name = "base.en"

    def __init__(self, path):
        recorded = []
        with path.open("rb") as file:
            while file.peek(1):
                recorded.append(pickle.load(file))
        self._long = [pair for pair in recorded if pair[0] > 15 * SAMPLE_RATE]
        self.rewind()

    def rewind(self):
        self._recorded = cycle(self._long)

    def submit(self, key, samples, names):
        length, hypothesis = next(self._recorded)
        scale = max(1, len(samples) / length)
        words = [word._replace(start=int(word.start * scale), end=int(word.end * scale)) for word in hypothesis.words]
        return {key: hypothesis._replace(words=[word for word in words if word.end < len(samples)])}

    def drain(self):
        return {}


class FieldDisk(Disk):
    """It can fill up, and can lose power half-way through a write."""

    is_full = False
    n_writes_left = -1
    on_cut = None

    def append(self, path, data):
        self.n_writes_left -= 1
        if self.n_writes_left == 0:
            super().append(path, data[: len(data) // 2])
            self.on_cut()
        super().append(path, data)

    def space(self, folder):
        return (10**6 if self.is_full else 20 * 10**9), 32 * 10**9


class FieldClock(HandClock):
    """`error_ms` is how wrong it is. A pull puts it right."""

    def __init__(self, true_ms, error_ms, boot):
        self.utc_ms, self.error_ms, self.trusted, self.boot, self.now_ms = (
            true_ms + error_ms,
            error_ms,
            not error_ms,
            boot,
            0,
        )

    def step(self, by_ms):
        self.utc_ms, self.error_ms = self.utc_ms + by_ms, self.error_ms + by_ms

    def set(self, _):
        self.step(-self.error_ms)
        self.trusted = True


class Life:
    def __init__(self, card, port, posteriors, true_ms, error_ms, boot, replay):
        self.disk, self.clock = FieldDisk(), FieldClock(true_ms, error_ms, boot)
        self.disk.on_cut = self._die
        self.rig = Rig(Path(card), self.clock, self.disk).start()
        self.engine = Replay(Path(posteriors)) if replay else Recording(open_engine("base.en", 1), Path(posteriors))
        self.worker = self.rig.worker(lambda *_: self.engine)
        server = LinkServer(self.rig.card, self.rig.live, self.clock)
        threading.Thread(target=serve, args=(Path(port), server, threading.Event()), daemon=True).start()

    def play(self, path, working=True):
        samples = np.load(path)
        for start in range(0, len(samples), 30 * SAMPLE_RATE):
            self.rig.play(samples[start : start + 30 * SAMPLE_RATE], block=SAMPLE_RATE)
            if working:
                self.worker.work()

    def rewind(self):
        self.engine.rewind()

    def unplug(self, seconds):
        for step in np.diff(np.append(np.arange(0, seconds, 600), seconds)):
            self.rig.without_input(float(step))
            self.worker.work()

    def fill(self, is_full):
        self.disk.is_full = is_full

    def step_clock(self, by_ms):
        self.clock.step(by_ms)

    def cut_power(self, n_writes):
        self.disk.n_writes_left = n_writes

    def stop(self):
        self.rig.recorder.stop("the box was stopped")
        self.worker.work()

    def state(self):
        resident_mb = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
        true_ms = self.clock.utc_ms - self.clock.error_ms
        return {"true_ms": true_ms, "memory, MB": resident_mb, "open files": len(os.listdir("/proc/self/fd"))}

    def _die(self):
        print(json.dumps(self.state() | {"dead": True}), flush=True)
        os._exit(0)


if __name__ == "__main__":
    life = Life(**json.loads(sys.argv[1]))
    print(json.dumps(life.state()), flush=True)
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        getattr(life, name)(*arguments)
        print(json.dumps(life.state()), flush=True)
