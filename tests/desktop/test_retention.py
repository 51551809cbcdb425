import os
import shutil
import subprocess
import sys
from copy import copy

import pytest

from airgist.card.layout import REEL_SAMPLES
from airgist.card.logs import read_records
from airgist_host.library.changes import pins
from airgist_host.library.library import Library
from airgist_host.library.upkeep.retention import Keeper
from tests.desktop.bench_box import BenchBox, Killed, audio_in, flip, killing_at, sentences_in
from tests.inputs import airgist

SECOND = 16000


@pytest.fixture
def aged(bench):
    """Two talks that are over a day old, an hour apart, and a new one."""
    return bench.record("talk", 1, "talk", 26, "talk")


@pytest.mark.parametrize("by_link", [False, True])
def test_a_clock_a_year_ahead_deletes_nothing_however_often_it_pulls(bench, root, by_link):
    bench.record("talk", 1, "talk")
    for days in (365, 366, 500):
        bench.pull(root, by_link, ahead_days=days)
        bench.record("talk")
        bench.pull(root, by_link, ahead_days=days + 100)
        assert audio_in(root) == audio_in(bench.root)


def test_old_audio_expires_unless_pinned_and_comes_back_when_the_limit_is_raised(aged, root):
    aged.pull(root)
    first, second, new = sorted(audio_in(root))
    pins.pin(Library(root), aged.card.reels()[0].run, 0, 1)
    sentences = sentences_in(root)
    assert [aged.pull(root, keep_days=1).n_segments, aged.pull(root).n_segments] == [0, 0]
    assert (sorted(audio_in(root)), sentences_in(root)) == ([first, new], sentences)
    assert aged.pull(root, keep_days=2).n_segments == 1
    assert second in audio_in(root)


def test_a_reel_is_marked_pulled_only_once_it_has_been_copied(aged, root):
    mark = aged.card.reels()[0].path / "pulled"
    aged.pull(root, by_link=True, keep_days=1)
    assert not mark.exists()
    aged.pull(root, by_link=True, keep_days=90)
    assert mark.exists()


def test_the_audio_of_a_retired_card_ages_as_its_successor_runs(bench, root, tmp_path):
    bench.record("talk").pull(root, keep_days=1)
    successor = BenchBox(tmp_path / "successor", bench.clock)
    successor.record("talk").pull(root, ahead_days=365)
    assert audio_in(bench.root).keys() < audio_in(root).keys()
    successor.record(25).pull(root)
    assert not audio_in(bench.root).keys() & audio_in(root).keys()


def test_the_clip_of_a_watch_hit_stays(aged, root):
    aged.card.pin(aged.card.reels()[0].run, 0, SECOND, by_owner=False)
    aged.pull(root, keep_days=1)
    assert min(audio_in(aged.root)) in audio_in(root)
    assert len(audio_in(root)) == 2


def test_a_pull_that_finds_no_card_stores_no_limit(root, tmp_path):
    assert airgist("pull", tmp_path / "nosuch", "--keep-days", 9, "--library", root).returncode == 1
    assert Keeper(Library(root)).keep_days == 90


def test_at_a_terminal_a_lower_limit_must_be_confirmed(bench, root):
    bench.record("talk")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"n\n")
    command = [sys.executable, "-m", "airgist_host", "pull", bench.root, "--keep-days", "9", "--library", root]
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True)
    assert (done.returncode, "90 days" in done.stdout, Keeper(Library(root)).keep_days) == (1, True, 90)


def test_the_owners_log_survives_any_bad_byte_and_its_deletion(root):
    library = Library(root, create=True)
    library.note({"type": "keep", "days": 3650})
    pins.pin(library, "000001-00000000", 0, 9)
    whole, notes = library.owner.path.read_bytes(), library.notes()
    for offset in range(len(whole)):
        flip(library.owner.path, offset)
        assert (library.notes(), library.owner.doubt(), library.owner.path.read_bytes()) == (notes, None, whole)
    library.owner.path.unlink()
    assert Keeper(Library(root)).keep_days == 3650


def test_a_kill_while_the_owners_log_is_written_leaves_no_doubt(root):
    library = Library(root, create=True)
    for n_writes in range(3):
        with pytest.raises(Killed), killing_at(n_writes):
            library.note({"type": "keep", "days": 1 + n_writes})
        library.owner.mend()
    assert (library.owner.doubt(), Keeper(library).keep_days) == (None, 3)


def test_while_one_of_the_owners_records_may_be_lost_nothing_is_deleted(aged, root):
    aged.pull(root)
    library = Library(root)
    library.note({"type": "keep", "days": 1})
    library.note({"type": "keep", "days": 3650})
    (root / "owner.copy.log").unlink()
    flip(library.owner.path, -3)
    for _ in range(2):
        assert ["owner.log" in fault for fault in aged.pull(root).faults] == [True]
        assert len(audio_in(root)) == 3
    (root / "owner.damaged").unlink()
    assert (aged.pull(root).faults, len(audio_in(root))) == ([], 1)


def test_a_pin_damaged_on_the_card_is_reported_and_its_audio_stays(aged, root):
    aged.card.pin(aged.card.reels()[0].run, 0, SECOND, by_owner=False)
    flip(aged.card.pins_log, -3)
    assert ["pins.log" in fault for fault in aged.pull(root, keep_days=1).faults] == [True]
    assert (aged.pull(root).faults, len(audio_in(root))) == ([], 3)


def test_pulling_clones_in_turn_erases_no_pin_gap_or_digest(bench, root, tmp_path):
    bench.record("talk")
    clone = BenchBox(shutil.copytree(bench.root, tmp_path / "clone"), copy(bench.clock))
    for box, digest in ((bench, '{"of": "A"}'), (clone, '{"of": "B"}')):
        box.record(0.5, "talk")
        box.card.pin(box.card.reels()[-1].run, 0, REEL_SAMPLES, by_owner=True)
        box.card.disk.seal(box.card.digests / "2027-01-10.001.json", digest.encode())
    for box in (bench, clone, bench):
        assert box.pull(root).faults == []
    runs, library = {box.card.reels()[-1].run for box in (bench, clone)}, Library(root)
    (folder,) = library.card_folders()
    assert {pin.run for pin in pins.owner_pins(library)} == runs
    assert {gap["run"] for gap in read_records(folder / "gaps.log")} == runs
    assert {path.read_text() for path in folder.glob("digests/*")} == {'{"of": "A"}', '{"of": "B"}'}


@pytest.mark.parametrize("pinned_together", [False, True])
def test_unpin_leaves_the_pin_of_a_neighbour_whose_margin_overlaps(root, pinned_together):
    library, run = Library(root, create=True), "000001-00000000"
    first, second = (0, 60 * SECOND + 4800), (60 * SECOND - 4800, 120 * SECOND)
    for span in [(first[0], second[1])] if pinned_together else [first, second]:
        pins.pin(library, run, *span)
    pins.unpin(library, run, *first)
    assert [pins.is_pinned(library, run, *span) for span in (first, second)] == [False, True]
