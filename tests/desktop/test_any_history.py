"""Random histories of recordings, pulls, wrong clocks, limits, clones, kills and damage lose nothing unreported."""

import os
import shutil
import sys
import tempfile
from contextlib import ExitStack, closing, suppress
from copy import copy
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from airgist.card.capture_log import read_audio_records
from airgist.card.layout import PULLED
from airgist.card.logs import read_if_there
from airgist.core.device.framing import payloads
from airgist_host.library.changes import pins
from airgist_host.library.library import Library
from airgist_host.library.logs.notes import KeepNote
from tests.desktop.bench_box import DAY_S, BenchBox, Killed, audio_in, flip, killing_at, sentences_in, without_syncing

N_HISTORIES = int(os.environ.get("AIRGIST_HISTORIES", 20))
MOST_BOXES = 3
DAY_MS = 1000 * DAY_S
choices = st.integers(0, 10_000)


class Talk(NamedTuple):
    """One segment as it was recorded."""

    run: str
    start: int
    end: int
    name: Path
    data: bytes
    ended_ms: int  # by the true time


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.stack.enter_context(without_syncing())
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.root, self.boxes = self.folder / "library", [BenchBox(self.folder / "0")]
        self.talks, self.pinned, self.told = {}, set(), []
        self.keep_days = 90
        self.held = {}  # the sound segments that the library had after the last step
        self.harmed = set()  # the names of the files that have been harmed anywhere

    def teardown(self):
        with self.stack:
            if self.talks and not sys.exception():
                self.pull_all_and_take_stock(by_link=len(self.talks) % 4 == 0)

    def box(self, choice):
        return self.boxes[choice % len(self.boxes)]

    @property
    def now_ms(self):
        return max(box.clock.true_ms for box in self.boxes)

    def wake(self, choice):
        """Bring a box's clock up to the present."""
        box = self.box(choice)
        box.clock.wait((self.now_ms - box.clock.true_ms) / 1000)
        return box

    @initialize(hours=st.sampled_from([0.1, 3, 26]), is_pulled=st.booleans())
    def begin(self, hours, is_pulled):
        self.record(0, hours, restart=False)
        if is_pulled:
            self.pull(0, False, 0, None, None)

    @rule(choice=choices, hours=st.sampled_from([0.1, 1, 3, 26]), restart=st.booleans())
    def record(self, choice, hours, restart):
        box = self.wake(choice)
        if restart:
            box.restart()
        began_ms = box.clock.true_ms
        box.record("talk", hours, "talk")
        run = box.card.reels()[-1].run
        for reel in (reel for reel in box.card.reels() if reel.run == run):
            for record in read_audio_records(reel):
                path = reel.audio(record["start"])
                name, ended_ms = path.relative_to(box.root), began_ms + record["end"] // 16
                self.talks[name] = Talk(run, record["start"], record["end"], name, path.read_bytes(), ended_ms)

    @precondition(lambda self: len(self.boxes) < MOST_BOXES)
    @rule(choice=choices)
    def clone(self, choice):
        box = self.box(choice)
        self.boxes.append(BenchBox(shutil.copytree(box.root, self.folder / str(len(self.boxes))), copy(box.clock)))
        self.boxes[-1].restart()

    @rule(
        choice=choices,
        by_link=st.booleans(),
        ahead_days=st.sampled_from([0, 0, 365, 3, -30]),
        keep_days=st.sampled_from([None, None, 1, 90]),
        kill_at=st.none() | st.integers(0, 12),
    )
    def pull(self, choice, by_link, ahead_days, keep_days, kill_at):
        box = self.wake(choice)
        marked, before = set(box.root.glob(f"reels/*/{PULLED}")), self.sound_in(self.root)
        with suppress(Killed), killing_at(kill_at):
            pulled = box.pull(self.root, by_link, ahead_days, keep_days)
            self.told += pulled.faults
            assert self.harmed or not pulled.faults
        if keep_days:
            with closing(Library(self.root, create=True)) as library:
                stored = [note["days"] for note in library.notes_of(KeepNote)[-1:]]
            assert stored == [keep_days] or kill_at is not None
            self.keep_days = stored[0] if stored else 90
        ours = self.sound_in(self.root) | before  # what was copied earlier may have expired since
        for mark in set(box.root.glob(f"reels/*/{PULLED}")) - marked:
            assert {name for name in self.sound_in(box.root) if name.parent.name == mark.parent.name} <= ours

    @precondition(lambda self: self.held)
    @rule(choice=choices)
    def pin(self, choice):
        talk = self.talks[sorted(self.held)[choice % len(self.held)]]
        with closing(Library(self.root)) as library:
            pins.pin(library, talk.run, talk.start, talk.end)
        self.pinned.add(talk.name)

    @rule(choice=choices, position=choices)
    def pin_on_a_card(self, choice, position):
        """It pins a silent stretch, so that it changes nothing of what must be kept."""
        card = self.box(choice).card
        for reel in card.reels()[-1:]:
            card.pin(reel.run, 2**40 + position, 2**40 + position + 1, by_owner=True)

    @rule(side=choices, choice=choices, harm=st.sampled_from(["flip", "cut", "delete"]), at=choices)
    def damage(self, side, choice, harm, at):
        roots = [self.root, *(box.root for box in self.boxes)]
        root, folders = roots[side % len(roots)], sorted({name.parent for name in self.talks})
        others = ["owner.log", "index-1.sqlite", "cards/*/cursor", "cards/*/[gp]*.log", "gaps.log", "pins.log"]
        patterns = [f"{folder}/*.*" for folder in folders] + others
        paths = [path for pattern in patterns for path in sorted(root.glob(pattern)) if path.stat().st_size]
        if not paths:
            return
        path = paths[choice % len(paths)]
        offset = at * 7919 % path.stat().st_size
        if harm == "flip":
            flip(path, offset)
        elif harm == "cut":
            os.truncate(path, offset)
        else:
            path.unlink()
        self.harmed.add(path.relative_to(root))
        if root == self.root:
            self.held.pop(path.relative_to(root), None)

    def sound_in(self, root):
        return {name for name, data in audio_in(root).items() if data == self.talks[name].data}

    def is_within_its_time(self, talk):
        return talk.name in self.pinned or self.now_ms - talk.ended_ms <= self.keep_days * DAY_MS

    @invariant()
    def no_audio_goes_before_its_time(self):
        held = dict.fromkeys(self.sound_in(self.root))
        assert not [name for name in self.held.keys() - held.keys() if self.is_within_its_time(self.talks[name])]
        self.held = held

    def pull_all_and_take_stock(self, by_link):
        """Pull every box rightly, and twice, since one clone may have what another's words need."""
        for _ in range(2):
            for choice in range(len(self.boxes)):
                self.pull(choice, by_link, 0, None, None)
        ours, sentences = self.sound_in(self.root), sentences_in(self.root)
        on_cards = {name for box in self.boxes for name in self.sound_in(box.root)}
        for earlier, later in pairwise(sorted(sentences, key=lambda sentence: (sentence.run, sentence.start))):
            assert earlier.run != later.run or earlier.end <= later.start
        for talk in self.talks.values():
            reel = talk.name.parent
            is_told = any(reel.name in fault for fault in self.told)
            if self.is_within_its_time(talk) and talk.name not in ours:
                assert talk.name not in on_cards
                assert is_told or talk.name in self.harmed
            found = [s for s in sentences if s.run == talk.run and s.start < talk.end and talk.start < s.end]
            assert found or is_told or self.is_beyond_knowing(talk)
        for log in {talk.name.with_name(name) for talk in self.talks.values() for name in ("capture.log", "words.log")}:
            intact = {payload for box in self.boxes for payload in payloads(read_if_there(box.root / log))}
            assert intact <= set(payloads(read_if_there(self.root / log)))
        for log in ("gaps.log", "pins.log"):
            intact = {payload for box in self.boxes for payload in payloads(read_if_there(box.root / log))}
            assert intact <= {each for path in self.root.glob(f"cards/*/{log}") for each in payloads(path.read_bytes())}

    def is_beyond_knowing(self, talk):
        """A log that was cut short before any pull looks just like one that the box has yet to write."""
        return talk.name.with_name("words.log") in self.harmed


TestAnyHistory = History.TestCase
TestAnyHistory.settings = settings(
    max_examples=N_HISTORIES,
    stateful_step_count=14,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # shrinking a failure would take many minutes
    report_multiple_bugs=False,
)
