"""A box on the bench: the real recorder and worker in this process, with a clock that the test turns."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import datetime
from functools import cache

import pytest

from airgist.audio import SAMPLE_RATE
from airgist.box.live import Live
from airgist.box.recorder.recorder import Recorder
from airgist.box.worker.pace import Pace
from airgist.box.worker.worker import Worker
from airgist.card.account import account
from airgist.card.layout import Card
from airgist.card.words_log import read_text
from airgist.drivers.clock import Reading
from airgist.recognition.catalogue import open_engine

FIRMWARE = [sys.executable, "-m", "airgist.box"]
shared_engine = cache(lambda model, language="en": open_engine(model, 2, language=language))


def utc_ms(text):
    return int(datetime.fromisoformat(text).timestamp() * 1000)


class HandClock:
    def __init__(self, now="2027-01-10T09:00Z", trusted=True):
        self.utc_ms, self.trusted, self.boot, self.now_ms = utc_ms(now), trusted, "boot", 0

    def read(self):
        return Reading(self.utc_ms, self.trusted, self.boot, self.now_ms)

    def uptime_ms(self):
        return self.now_ms

    def wait(self, seconds):
        self.now_ms += round(1000 * seconds)
        self.utc_ms += round(1000 * seconds)

    def reboot(self, after_s=60):
        self.wait(after_s)
        self.boot, self.now_ms = self.boot + "+", 0


class Rig:
    def __init__(self, folder, clock=None, disk=None, settings=""):
        folder.mkdir(exist_ok=True)
        self.card, self.live, self.clock = Card(folder, disk), Live(folder), clock or HandClock()
        self.recorder, self.n_played = None, 0
        if not self.card.settings.exists():
            self.card.settings.write_text(f'model = "tiny.en"\n{settings}' if "model" not in settings else settings)

    def start(self):
        self.recorder = Recorder(self.card, self.clock)
        return self

    def play(self, samples, block=SAMPLE_RATE // 2):
        for i in range(0, len(samples), block):
            self.clock.wait(len(samples[i : i + block]) / SAMPLE_RATE)
            self.n_played += len(samples[i : i + block])
            self.recorder.write(samples[i : i + block], self.clock.now_ms)

    def without_input(self, seconds):
        self.clock.wait(seconds)
        self.recorder.begin_gap("the sound card stopped")

    def worker(self, opener=shared_engine):
        return Worker(self.card, self.live, self.clock, opener, Pace())

    def finish(self):
        self.recorder.stop("the box was stopped")
        self.worker().work()

    def seconds(self):
        return account(self.card)["seconds"]

    def gaps(self):
        return [(gap["cause"], gap["seconds"]) for gap in account(self.card)["gaps"]]

    def text(self):
        return " ".join(word for run in read_text(self.card.reels()) for word in run.transcript.texts)


def command(*arguments):
    done = subprocess.run([*FIRMWARE, *map(str, arguments)], capture_output=True, text=True, timeout=300)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def status(folder):
    return json.loads(command("status", "--json", "--card", folder).stdout)


@contextmanager
def firmware(folder, *arguments, **options):
    folder.mkdir(exist_ok=True)
    process = subprocess.Popen(
        [*FIRMWARE, "run", "--card", folder, "--model", "tiny.en", *map(str, arguments)], **options
    )
    try:
        yield process
    finally:
        process.terminate()
        process.wait(30)


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.2)
    return result


@contextmanager
def mounted(folder, *arguments):
    folder.mkdir(exist_ok=True)
    if subprocess.run(["mount", *map(str, arguments), folder], capture_output=True).returncode:
        pytest.skip("file systems cannot be mounted here")
    try:
        yield folder
    finally:
        subprocess.run(["umount", folder], check=True)
