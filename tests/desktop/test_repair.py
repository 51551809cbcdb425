import os
import random
import shutil
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.card.logs import read_records
from airgist.core.device.framing import payloads
from airgist.errors import AirgistError
from airgist_host.library.calendar import day_of
from airgist_host.library.indexing import index_reels
from airgist_host.library.library import Library
from airgist_host.library.logs.copies import as_log, holes, merged
from airgist_host.library.upkeep import checking
from airgist_host.library.views.days import day_view
from airgist_host.library.views.search import Query, search
from airgist_host.link.sources import Box
from airgist_host.web.app import make_app
from tests.desktop.bench_box import BenchBox, audio_in, flip, open_reciter, sentences_in
from tests.inputs import BULLETIN_TEXT, airgist

FIRST_WORD = BULLETIN_TEXT.split()[0]
HARMS = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "halved": lambda path: os.truncate(path, path.stat().st_size // 2),
    "flipped": lambda path: flip(path, 20, 21),
}


@pytest.fixture
def old(bench):
    """A card whose first reel is well behind the cursor."""
    return bench.record("talk", 0.1, "talk", 5, "talk")


def files_in(root):
    return {path.relative_to(root): path.read_bytes() for path in root.glob("reels/*/[cw0-9]*.*")}


def places_in(root):
    return [(sentence.run, round(sentence.start / 16000 / 10)) for sentence in sentences_in(root)]


@pytest.mark.parametrize("by_link", [False, True])
def test_any_harm_to_an_old_file_of_the_library_is_repaired_from_the_card(old, root, by_link):
    old.pull(root, by_link)
    sentences, first = sentences_in(root), min(root.glob("reels/*"))
    for name in ("capture.log", "words.log", "00000000000000.opus"):
        for harm in HARMS.values():
            harm(first / name)
            pulled = old.pull(root, by_link)
            assert (pulled.faults, ["repaired" in note for note in pulled.notes]) == ([], [True])
            assert (files_in(root), sentences_in(root)) == (files_in(old.root), sentences)
    shutil.rmtree(first)
    assert old.pull(root, by_link).faults == []
    assert (files_in(root), sentences_in(root)) == (files_in(old.root), sentences)


def test_damage_that_changes_no_size_or_date_is_found_within_a_few_pulls(old, root, monkeypatch):
    monkeypatch.setattr(checking, "_LATEST_A_PULL", 1)
    monkeypatch.setattr(checking, "stamp_of", lambda _: "the same")
    monkeypatch.setattr("airgist_host.link.copying.stamp_of", lambda _: "the same")
    old.pull(root)
    flip(root / min(audio_in(root)), 500)
    for _ in old.card.reels():
        old.pull(root)
    assert audio_in(root) == audio_in(old.root)


def test_the_librarys_good_copy_outlasts_any_harm_to_the_cards(old, root):
    old.pull(root)
    good = files_in(root)
    for harm in HARMS.values():
        for name, data in good.items():
            (old.root / name).write_bytes(data)
            harm(old.root / name)
        next(root.glob("cards/*/cursor")).unlink()
        old.pull(root)
        assert files_in(root) == good


def test_a_log_damaged_in_another_place_on_each_side_comes_out_whole(old, root):
    old.pull(root)
    good, log = files_in(root), old.card.reels()[0].words_log
    flip(log, 20)
    flip(root / log.relative_to(old.root), -5)
    assert (old.pull(root).faults, files_in(root)) == ([], good)


@pytest.mark.parametrize("by_link", [False, True])
def test_a_damaged_capture_log_is_reported_once_and_hides_nothing(old, root, tmp_path, by_link):
    old.pull(tmp_path / "clean")
    log = old.card.reels()[0].capture_log
    flip(log, *range(20, log.stat().st_size - 150, 30))
    assert any("capture.log" in fault for fault in old.pull(root, by_link).faults)
    assert (audio_in(root), places_in(root)) == (audio_in(old.root), places_in(tmp_path / "clean"))
    assert old.pull(root, by_link).faults == []


@pytest.mark.parametrize("by_link", [False, True])
def test_a_reel_that_has_lost_both_its_logs_still_gives_its_audio(old, root, by_link):
    for log in old.card.reels()[0].path.glob("*.log"):
        log.unlink()
    assert old.pull(root, by_link).faults
    assert audio_in(root) == audio_in(old.root)


@pytest.mark.parametrize("offset", [35, 70, 5000])
def test_a_segment_whose_record_is_lost_is_still_repaired_and_never_made_worse(old, root, offset):
    old.card.reels()[0].capture_log.unlink()
    old.pull(root)
    good = audio_in(root)
    for side in (root, old.root):
        flip(side / min(good), offset)
        next(root.glob("cards/*/cursor")).unlink()
        old.pull(root)
        assert audio_in(root) == good


@pytest.mark.parametrize("harm", HARMS)
def test_words_lost_from_a_cards_folder_are_reported_and_recognised_again(old, root, tmp_path, harm):
    old.pull(tmp_path / "clean")
    HARMS[harm](old.card.reels()[0].words_log)
    assert old.pull(root).faults
    assert old.pull(root).faults == []
    assert places_in(root) == places_in(tmp_path / "clean")


def test_words_that_the_box_recognises_again_reach_the_library(old, root, tmp_path):
    old.pull(tmp_path / "clean")
    flip(old.card.reels()[0].words_log, 20, 21)
    assert any("are lost" in fault for fault in old.pull(root, by_link=True).faults)
    old.rig.worker(open_reciter).work()
    assert old.pull(root, by_link=True).faults == []
    assert (places_in(root), Library(root).index.faults()) == (places_in(tmp_path / "clean"), [])


def test_what_no_copy_can_repair_fails_the_pull_once_and_stays_in_the_days_notices(old, root):
    old.pull(root)
    for side in (old.root, root):
        (side / min(audio_in(side))).unlink()
    first, second = (airgist("pull", old.root, "--library", root) for _ in range(2))
    assert (first.returncode, "00000000000000.opus" in first.stderr) == (1, True)
    assert (second.returncode, "Still not repaired" in second.stdout) == (0, True)
    notices = day_view(Library(root), day_of(sentences_in(root)[0].utc_ms))["notices"]
    assert any("00000000000000.opus" in notice for notice in notices)


def test_a_reel_that_is_gone_from_both_sides_is_reported_once(old, root):
    old.pull(root)
    for side in (old.root, root):
        shutil.rmtree(min(side.glob("reels/*")))
    assert [bool(old.pull(root).faults) for _ in range(2)] == [True, False]


def test_a_box_that_cannot_list_its_audio_still_gives_what_a_damaged_log_hides(old, root, monkeypatch):
    monkeypatch.setattr(Box, "audio", lambda *_: None)
    log = old.card.reels()[0].capture_log
    audio_payload = payloads(log.read_bytes())[[r["type"] for r in read_records(log)].index("audio")]
    flip(log, log.read_bytes().index(audio_payload) + 5)
    assert old.pull(root, by_link=True).faults
    assert audio_in(root) == audio_in(old.root)


def test_a_clone_gives_what_was_cut_from_an_old_log_of_its_twin(old, root, tmp_path):
    twin = BenchBox(shutil.copytree(old.root, tmp_path / "twin"))
    HARMS["halved"](old.card.reels()[1].capture_log)
    for box in (old, twin):
        box.pull(root)
    assert files_in(root) == files_in(twin.root)


def test_the_intact_part_of_a_segment_is_kept_until_a_good_copy_is_found(old, root):
    name, good = min(audio_in(old.root).items())
    flip(old.root / name, -100)
    assert [name.name in fault for fault in old.pull(root).faults] == [True]
    assert audio_in(root)[name][:-100] == good[:-100]
    (old.root / name).write_bytes(good)
    assert (old.pull(root).faults, audio_in(root)[name]) == ([], good)


def test_a_pull_with_nothing_new_reads_nothing_of_the_old_reels(old, root):
    for _ in range(2):
        old.pull(root, by_link=True)
    asked = str([request for request in old.line.requests if request["do"] != "list"])
    assert [reel.name in asked for reel in old.card.reels()[:5]] == [False] * 4 + [True]


def test_stray_files_and_a_damaged_cursor_harm_nothing(old, root):
    old.pull(root)
    for side in (old.root, root):
        for stray in ("._00000000000000.opus", "._capture.log", "clip.opus"):
            (min(side.glob("reels/*")) / stray).write_bytes(b"\0\5\26\7")
    (root / "cards/.DS_Store").write_bytes(b"\0")
    old.card.disk.seal(old.card.digests / "._2027-01-10.001.json", b"\0")
    next(root.glob("cards/*/cursor")).write_bytes(b"\xff\xfe\0")
    old.record(25)
    assert old.pull(root, keep_days=1).faults == []
    assert audio_in(root) == {}


def test_a_nearly_full_disk_is_an_error_that_says_so_and_loses_nothing(old, root, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6, total=10**12))
        with pytest.raises(AirgistError, match="more must be free"):
            old.pull(root)
    old.pull(root)
    sentences = sentences_in(root)
    (root / "index-1.sqlite").unlink()
    # A limit on the size of files makes writes fail as they do on a full disk.
    command = ["prlimit", "--fsize=40000", sys.executable, "-B", "-m", "airgist_host", "digest", "--library", root]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "has room" in done.stderr) == (1, 1, True)
    assert sentences_in(root) == sentences


def test_two_commands_that_index_at_once_double_nothing(old, root):
    old.pull(root)
    sentences = sentences_in(root)
    (root / "index-1.sqlite").unlink()
    script = f"""if True:
        from pathlib import Path
        from airgist_host.library.indexing import index_reels
        from airgist_host.library.library import Library
        print(flush=True), input()
        library = Library(Path({str(root)!r}))
        for _ in range(30):
            assert not index_reels(library, stale=[reel.name for reel in library.card.reels()])
            assert len(library.index.sentences_between(0, 2**50)) == {len(sentences)}"""
    both = [subprocess.Popen([sys.executable, "-c", script], stdin=-1, stdout=-1, bufsize=0) for _ in range(2)]
    for process in both:
        process.stdout.readline()
    for process in both:
        process.stdin.write(b"\n")
    assert [process.wait() for process in both] == [0, 0]
    assert sentences_in(root) == sentences


def test_an_index_with_any_page_damaged_is_rebuilt_unasked(old, root):
    old.pull(root)
    path, day, rng = root / "index-1.sqlite", day_of(sentences_in(root)[0].utc_ms), random.Random(0)

    def answers():
        with closing(Library(root)) as library:
            return search(library, Query(FIRST_WORD)), day_view(library, day), index_reels(library)

    expected, good = answers(), path.read_bytes()
    assert len(expected[0]) == 3
    for start in range(0, len(good), 4096):
        path.write_bytes(good[:start] + rng.randbytes(4096) + good[start + 4096 :])
        assert answers() == expected
    path.write_bytes(good.replace(expected[0][0]["text"].encode(), expected[0][0]["text"].upper().encode()))
    assert answers() == expected


def test_the_page_goes_on_when_its_index_is_deleted(old, root):
    old.pull(root)
    client = make_app(root, "key", open_reciter).test_client()
    client.get("/?key=key")
    before = client.get(f"/api/find?q={FIRST_WORD}").json
    (root / "index-1.sqlite").unlink()
    assert client.get(f"/api/find?q={FIRST_WORD}").json == before
    assert len(before["hits"]) == 3


def test_clones_whose_logs_end_alike_each_give_their_pins_once(old, root, tmp_path):
    twin, run = BenchBox(shutil.copytree(old.root, tmp_path / "twin")), old.card.reels()[0].run
    for box, ends in ((old, (1, 3, 4, 5)), (twin, (2, 4, 3, 5))):
        for end in ends:
            box.card.pin(run, 0, end, by_owner=False)
    for box in (old, twin) * 2:
        box.pull(root)
    assert sorted(pin["end"] for pin in read_records(next(root.glob("cards/*/pins.log")))) == [1, 2, 3, 4, 5]


@given(st.lists(st.binary(min_size=1, max_size=40), unique=True, min_size=1, max_size=8), st.data())
def test_two_damaged_copies_give_each_intact_record_once_and_tell_of_the_rest(written, data):
    copies = []
    for _ in range(2):
        copy = bytearray(as_log(written))
        copy[data.draw(st.integers(0, len(copy) - 1))] ^= data.draw(st.integers(1, 255))
        copies.append(bytes(copy))
    joined = merged(*copies)
    assert sorted(joined) == sorted({payload for copy in copies for payload in payloads(copy)})
    assert not (joined == written and any(holes(copy, joined) for copy in copies))
    assert len(joined) == len(written) or any(holes(copy, joined) for copy in copies)
