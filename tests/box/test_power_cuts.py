import fcntl
import os
import shutil
import struct
import subprocess
from itertools import count, pairwise

import numpy as np
import pytest

from airgist.audio import SAMPLE_RATE
from airgist.card import queue
from airgist.card.disk import Disk
from airgist.card.logs import read_records
from airgist.card.sound import samples_of
from airgist.card.words_log import read_text
from tests.box.rig import HandClock, Rig, mounted, shared_engine
from tests.inputs import normalise, silence


class PowerCut(BaseException):
    pass


class Unplugged(Disk):
    """Loses power at its nth write or rename: before it, or with half the bytes down and the rest garbage."""

    def __init__(self, n, torn):
        self._left, self._torn = n, torn

    def append(self, path, data):
        self._left -= 1
        if self._left == 0 and self._torn:
            super().append(path, data[: len(data) // 2] + bytes(len(data) // 4))
        self._live()
        super().append(path, data)

    def rename(self, path, new_path):
        self._left -= 1
        if self._left == 0 and self._torn:
            super().rename(path, new_path)
        self._live()
        super().rename(path, new_path)

    def _live(self):
        if self._left <= 0:
            raise PowerCut


class Remembering:
    """The real engine, which is asked only once about each window, since every life has the same morning."""

    name = "tiny.en"

    def __init__(self):
        self._known = {}

    def submit(self, key, samples, names=()):
        if (asked := (samples.tobytes(), *names)) not in self._known:
            engine = shared_engine(self.name)
            self._known[asked] = (engine.submit(key, samples, names) | engine.drain())[key]
        return {key: self._known[asked]}

    def drain(self):
        return {}


ENGINE = Remembering()


def a_morning(rig, bulletin):
    rig.start()
    rig.play(bulletin[: 34 * SAMPLE_RATE])
    rig.without_input(20)
    worker = rig.worker(lambda *_: ENGINE)
    worker.work()
    rig.play(bulletin[35 * SAMPLE_RATE : 43 * SAMPLE_RATE])
    rig.recorder.stop("the box was stopped")
    worker.work()
    worker.close_day()


def sealed(card):
    logs = {path: read_records(path) for path in card.root.rglob("*.log")}
    return logs | {path: [path.read_bytes()] for path in card.root.rglob("*") if path.suffix in (".opus", ".json")}


def check_recovery(folder, n_played):
    rig = Rig(folder, HandClock("2027-01-10T10:00Z"))
    rig.clock.boot = "after the cut"
    before, accounted = sealed(rig.card), rig.seconds()
    rig.start().play(silence(1))
    rig.recorder.stop("the box was stopped")
    rig.worker(lambda *_: ENGINE).work()

    after = sealed(rig.card)
    assert all(after[path][: len(records)] == records for path, records in before.items())
    audio = [event for event in queue.events(rig.card, None) if isinstance(event, queue.Audio)]
    assert all(len(samples_of(segment)) == segment.end - segment.start for segment in audio)
    kept_s = sum(segment.end - segment.start for segment in audio) / SAMPLE_RATE - 1
    assert (
        n_played / SAMPLE_RATE - 4 <= kept_s <= n_played / SAMPLE_RATE + 0.01
    )  # with a second to spare for the sound card
    assert sum(accounted.values()) - accounted["gap"] == pytest.approx(kept_s, abs=0.02)
    seconds = rig.seconds()
    assert (seconds["pending"], seconds["speech"] + seconds["music"] + seconds["noise"]) == (
        0,
        pytest.approx(kept_s + 1, abs=0.01),
    )
    assert sum(length or 0 for _, length in rig.gaps()) == pytest.approx(seconds["gap"], abs=0.01)
    for text in read_text(rig.card.reels()):
        assert all(a.end == b.start for a, b in pairwise(text.segments))
        assert all(a <= b for a, b in zip(text.transcript.ends, text.transcript.starts[1:], strict=False))
        assert all(a["end"] <= b["start"] for a, b in pairwise(text.stories))
        assert text.stories or len(text.transcript) < 20
    for word, said_by_s in (("heavy rain", 9.3), ("bridge", 22.5)):
        if abs(kept_s - said_by_s) > 1.5:
            assert normalise(rig.text()).count(word) == (kept_s > said_by_s)


def test_the_power_is_cut_at_every_write_and_rename(tmp_path, bulletin):
    for n in count(1):
        for torn in (False, True):
            rig = Rig(tmp_path / f"{n}-{torn}", disk=Unplugged(n, torn), settings='watch = ["bridge"]')
            try:
                a_morning(rig, bulletin)
            except PowerCut:
                check_recovery(rig.card.root, rig.n_played)
            else:
                assert n > 30
                return


@pytest.mark.skipif(not shutil.which("mkfs.ext4"), reason="needs e2fsprogs")
@pytest.mark.parametrize("seconds", [7.3, 31.5])
def test_a_real_file_system_is_shut_down_without_a_flush(tmp_path, bulletin, seconds):
    image = tmp_path / "card.img"
    np.zeros(64 << 20, np.uint8).tofile(image)
    subprocess.run(["mkfs.ext4", "-q", image], check=True)
    with mounted(tmp_path / "card", "-o", "loop", image) as folder:
        rig = Rig(folder).start()
        os.sync()
        rig.play(bulletin[: int(seconds * SAMPLE_RATE)])
        rig.worker().work()
        descriptor = os.open(folder, os.O_RDONLY)
        device = os.fstat(descriptor).st_dev
        # On any other file system, this would stop the machine's own disk.
        with open(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}/loop/backing_file") as backing:
            assert backing.read().strip() == str(image)
        fcntl.ioctl(descriptor, 0x8004587D, struct.pack("I", 2))
        os.close(descriptor)
    with mounted(tmp_path / "card", "-o", "loop", image) as folder:
        check_recovery(folder, rig.n_played)
