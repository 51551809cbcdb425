import os
import random
import shutil
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.box.live import Live
from airgist.box.settings import load_settings
from airgist.box.supervisor.link import LinkServer
from airgist.card.layout import Card
from airgist.core.device.link import Message, Receiver
from airgist.errors import AirgistError
from airgist_host.library.library import Library
from airgist_host.library.views.search import Query, search
from airgist_host.link.copying import pull_from
from airgist_host.link.sources import Box, Folder, LinkLost
from tests.box.rig import HandClock, Rig
from tests.inputs import DAY, airgist, speak


class Wire:
    """The real server at the end of a line that, at chosen bytes, is cut, flips a bit, drops bytes or adds noise."""

    in_waiting = 1 << 20

    def __init__(self, card, rng=None, clock=None):
        self._server = LinkServer(Card(card), Live(card), clock or Live(card).clock())
        self._receiver, self._replies, self._rng = Receiver(), b"", rng
        self._until_fault, self.n_faults, self.n_bytes = rng and rng.randrange(150_000), 0, 0

    def write(self, data):
        for request in self._receiver.feed(self._carried(data)) + self._receiver.quiet():
            self._replies += self._carried(self._server.answer(request).encoded())

    def read(self, _):
        data, self._replies = self._replies, b""
        return data

    def _carried(self, data):
        self.n_bytes += len(data)
        if not self._rng or self._until_fault >= len(data):
            self._until_fault = self._rng and self._until_fault - len(data)
            return data
        rng, at = self._rng, self._until_fault
        self._until_fault, self.n_faults = int(10 ** rng.uniform(1.5, 5.8)), self.n_faults + 1
        if rng.random() < 0.3:
            raise OSError("unplugged")
        flipped = bytes([data[at] ^ 1 << rng.randrange(8)])
        return (
            data[:at]
            + rng.choice([flipped, b"", b"AT\r\n\xa1\x47\xff\x00\x00\x00" + data[at : at + 1]])
            + data[at + 1 :]
        )


def connected(wire):
    return Box(wire, "wire", waits_s=(0.01,) * 5)


def contents(library):
    files = {
        p.relative_to(library.root): p.read_bytes()
        for top in ("reels", "cards")
        for p in (library.root / top).rglob("*.*")
    }
    return files, library.index.sentences_between(0, 2**50), library.index.reels()


def test_through_200_cuts_and_corruptions_the_library_ends_as_after_a_clean_pull(card, library, tmp_path):
    rng, n_faults, n_libraries = random.Random(0), 0, 0
    while n_faults < 200:
        troubled, wire = Library(tmp_path / str(n_libraries := n_libraries + 1), create=True), Wire(card, rng)
        while True:
            try:
                assert pull_from(connected(wire), troubled).faults == []
                break
            except LinkLost:
                whole = contents(library)[0]
                assert all(whole[name] == data for name, data in contents(troubled)[0].items())
        assert contents(troubled) == contents(library)
        n_faults += wire.n_faults


def test_a_second_pull_moves_almost_nothing_and_deletes_nothing(card, tmp_path):
    library, first, second, before = (
        Library(tmp_path / "library", create=True),
        Wire(card),
        Wire(card),
        set(card.rglob("*")),
    )
    for wire in (first, second):
        pull_from(connected(wire), library)
    assert second.n_bytes < 1500 < 400_000 < first.n_bytes
    assert {path.name for path in set(card.rglob("*")) ^ before} == {"pulled"}


def test_a_damaged_file_is_reported_and_the_rest_is_copied(card, tmp_path):
    first, *rest = sorted(card.rglob("*.opus"))
    first.write_bytes(first.read_bytes()[::-1])
    done = airgist("pull", card, "--library", tmp_path / "library")
    assert (done.returncode, done.stderr.count("\n"), first.name in done.stderr) == (1, 1, True)
    assert len(list((tmp_path / "library").rglob("*.opus"))) == len(rest)


def test_a_segment_that_failed_is_reported_once_and_copied_when_it_can_be_read(card, tmp_path):
    library, first = Library(tmp_path / "library", create=True), min(card.rglob("*.opus"))
    sound = first.read_bytes()
    first.write_bytes(sound[::-1])
    assert [len(pull_from(Folder(card), library).faults) for _ in range(2)] == [1, 0]
    first.write_bytes(sound)
    assert pull_from(Folder(card), library).n_segments == 1
    assert (library.root / first.relative_to(card)).read_bytes() == sound


def test_a_clone_and_a_new_card_give_each_library_everything_once(card, library, tmp_path):
    """The clones' new runs sort by their random ids, so each library takes them in another order."""
    clone, new = shutil.copytree(card, tmp_path / "clone"), tmp_path / "new"
    for folder, text in ((card, DAY[0][0]), (clone, DAY[2][0]), (new, DAY[12][1])):
        rig = Rig(folder, HandClock(time.strftime("%Y-%m-%dT%H:%MZ", time.gmtime()))).start()
        rig.play(speak(text))
        rig.finish()
    second = Library(tmp_path / "second desktop", create=True)
    for each, folders in ((library, (card, clone, new, card)), (second, (clone, card, new, clone))):
        for folder in folders:
            assert pull_from(Folder(folder), each).faults == []
        counts = [len(search(each, Query(word))) for word in ("engineers", "dolphins", "tail", "cocaine")]
        assert counts == [1, 1, 1, 3]


def test_a_pull_sets_the_clock_and_corrects_the_times_of_what_was_recorded_without_one(tmp_path):
    clock = HandClock("2020-01-01T00:00Z", trusted=False)
    rig, library = Rig(tmp_path / "card", clock).start(), Library(tmp_path / "library", create=True)
    clock.set = lambda utc_ms: vars(clock).update(utc_ms=utc_ms, trusted=True)
    rig.play(speak(DAY[0][0]))
    rig.without_input(7200)
    rig.worker().work()
    pull_from(Folder(rig.card.root), library)
    assert [hit["time_known"] for hit in search(library, Query("engineers"))] == [False]
    for _ in range(2):
        pull_from(connected(Wire(rig.card.root, clock=clock)), library)
        rig.play(speak(DAY[2][0])[:16000])
    (hit,) = search(library, Query("engineers"))
    assert (hit["time_known"], hit["utc_ms"] / 1000) == (True, pytest.approx(time.time() - 7205, abs=30))
    assert load_settings(rig.card)[0].time_zone == "UTC"


@pytest.mark.parametrize(
    "name", ["settings.toml", "../card/pins.log", "/etc/hostname", "reels/../pins.log", "gaps.log\n", "pins.log"]
)
def test_the_box_serves_nothing_outside_the_cards_data(card, name):
    (card / "pins.log").unlink()
    (card / "pins.log").symlink_to(card / "settings.toml")
    with pytest.raises(AirgistError, match="not one of the card's"):
        connected(Wire(card)).read(name, 0, 100)


@pytest.mark.parametrize(
    "change",
    [{"watch_command": ["true"]}, {"Watch-Command": ["true"]}, {"input": "command:true"},
     {"input": "/dev/zero"}, {"input": "file:///dev/zero"},
     {"model": "/tmp"}, {"keep_days": "never"}, {"input": 5}],
)  # fmt: skip
def test_the_link_changes_no_setting_that_runs_a_command_and_none_wrongly(card, change):
    before = (card / "settings.toml").read_bytes()
    with pytest.raises(AirgistError):
        connected(Wire(card)).change_settings(change)
    assert (card / "settings.toml").read_bytes() == before


def test_the_desktop_trusts_no_name_or_size(card, tmp_path):
    class Lying(Folder):
        def listing(self, since, since_day):
            lies = {"../outside.log": 5, "owner.log": 5, "gaps.log": 10**12, "pins.log": 10**6}
            return {"files": super().listing(since, since_day)["files"] | lies, "next": None}

    library = Library(tmp_path / "library", create=True)
    assert len(pull_from(Lying(card), library).faults) == 4
    assert not any(os.path.exists(path) for path in (tmp_path / "outside.log", library.owner.path))
    assert search(library, Query("cocaine"))


@given(st.lists(st.tuples(st.binary(max_size=30), st.binary(max_size=300)), max_size=5), st.integers(1, 50))
def test_messages_are_found_among_any_noise_in_any_pieces(sent, size):
    stream = b"".join(
        noise + b"\xa1\x47" + noise + Message(i, {"n": i}, body).encoded() for i, (noise, body) in enumerate(sent)
    )
    receiver = Receiver()
    found = [
        message for i in range(0, len(stream), size) for message in receiver.feed(stream[i : i + size])
    ] + receiver.quiet()
    assert [(m.number, m.fields, m.body) for m in found] == [(i, {"n": i}, body) for i, (_, body) in enumerate(sent)]


def test_watching_waits_for_the_box_and_then_pulls(card, tmp_path):
    command = [
        sys.executable,
        "-m",
        "airgist_host",
        "pull",
        "--watch",
        tmp_path / "later",
        "--library",
        tmp_path / "library",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:
        try:
            assert "is not a card's folder" in watcher.stdout.readline()
            card.rename(tmp_path / "later")
            assert "MB pulled" in watcher.stdout.readline()
            assert watcher.poll() is None
        finally:
            watcher.terminate()
