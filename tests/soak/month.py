"""Thirty days of a station's morning programme, with a mishap on most of them and a pull every night."""

import json
import shutil
import subprocess
import sys
import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.box.recorder.recorder import CARD_FULL, OUTSIDE_HOURS
from airgist.card.account import account
from airgist.card.layout import Card
from airgist.card.queue import AUDIO_DAMAGED
from airgist_host.library.library import Library
from airgist_host.library.upkeep.checking import stamp_of
from airgist_host.library.upkeep.cursor import read_cursor, write_cursor
from airgist_host.link.copying import pull_from
from airgist_host.link.sources import open_box
from tests.desktop.cable import cable
from tests.soak import checks
from tests.soak.station import on_air

FIRST_DAY = datetime(2027, 3, 10, tzinfo=ZoneInfo("Europe/London"))  # the clocks go forward on the nineteenth day
SETTINGS = 'model = "base.en"\ntime_zone = "Europe/London"\nhours = ["07:00-12:00"]\nwatch = ["government"]\n'
CAUSES = {"power cut", "the sound card stopped", CARD_FULL, AUDIO_DAMAGED, OUTSIDE_HOURS}
COMPARED, N_TRIALS = (2, 30), 9
LOST_S = 4  # at most, by each power cut


class Month:
    def __init__(self, folder, port, minutes):
        self.folder, self.card, self.calls = folder, Card(folder / "card"), folder / "calls"
        self.card.root.mkdir()
        self.card.settings.write_text(SETTINGS)
        self.sealed, self.off_s, self.n_lives = set(), [], 0
        self._port, self._minutes, self._station = port, minutes, on_air(10**9, 1)
        self.state = {"true_ms": round(1000 * FIRST_DAY.timestamp())}
        self.boot(replay=False)

    def start(self, card, port, error_ms=0, replay=True, watched=True):
        self.n_lives += 1
        life = {"card": str(card), "port": port, "posteriors": str(self.folder / "posteriors"), "replay": replay}
        life |= {"true_ms": self.state["true_ms"], "error_ms": error_ms, "boot": f"boot{self.n_lives}"}
        command = [sys.executable, "-m", "tests.soak.box", json.dumps(life)]
        command = checks.without_network(command, self.calls) if watched else command
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        assert process.stdout.readline()
        return process

    def boot(self, **options):
        self.process = self.start(self.card.root, self._port, **options)

    def ask(self, *request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        self.state = json.loads(self.process.stdout.readline())

    def until(self, moment):
        self.ask("unplug", moment.timestamp() - self.state["true_ms"] / 1000)

    def play(self, share, working=True):
        n_samples, blocks = round(share * self._minutes * 60) * SAMPLE_RATE, []
        while sum(map(len, blocks)) < n_samples:
            blocks.append(next(self._station))
        np.save(self.folder / "air.npy", np.concatenate(blocks)[:n_samples])
        self.ask("play", str(self.folder / "air.npy"), working)

    def power_cut(self, day, error_ms=0):
        self.ask("cut_power", 20 + day)
        self.play(0.5)
        assert self.state.get("dead")
        self.process.communicate()
        self.off_s.append(60 * day)
        self.state["true_ms"] += 1000 * self.off_s[-1]
        self.boot(error_ms=error_ms)

    def mishap(self, day):
        match day:
            case 1 | 4 | 9 | 16:
                self.power_cut(day)
            case 6:
                self.power_cut(day, error_ms=-3 * 86_400_000)
            case 5 | 21:
                self.ask("unplug", 200)
            case 8:
                self.ask("fill", True)
                self.play(0.2)
                self.ask("fill", False)
            case 11:
                self.play(0.2, working=False)
                _damage(max(self.card.root.glob("reels/*/*.opus")))
            case 12:
                _damage(sorted(self.card.root.glob("reels/*/words.log"))[55])
            case 13 | 14:
                self.ask("step_clock", 1_800_000 if day == 13 else -1_800_000)
            case 17:
                self.card.settings.write_text(SETTINGS + "per_minute = two\n")
            case 18:
                self.card.settings.write_text(SETTINGS + 'station = "Coast AM"\nkeep_days = 5\n')
            case 23:  # the programme runs on past the recording hours
                self.until(FIRST_DAY + timedelta(day - 1, hours=11, minutes=59))

    def live(self, day, port):
        midnight = FIRST_DAY + timedelta(day - 1)
        self.until(midnight + timedelta(hours=7, minutes=50))
        if day in COMPARED:  # the same programme and words, so that only the card's age differs
            self._station = on_air(10**9, 3)
            self.ask("rewind")
        self.play(0.5)
        self.mishap(day)
        self.play(0.5)
        self.until(midnight + timedelta(1, minutes=30))
        if day in COMPARED:
            for name in ("card", "library"):
                shutil.copytree(self.folder / name, self.folder / f"{name} {day}")
        self.sealed |= checks.records_in(self.card.root)
        self.pull(port)
        return {name: self.state[name] for name in ("memory, MB", "open files")}

    def pull(self, port):
        with open_box(port) as box:
            pull_from(box, Library(self.folder / "library", create=True))

    def timings(self, day):
        """From copies of that night's card and library."""
        card, library = (self.folder / f"trial {name}" for name in ("card", "library"))
        for trial in (card, library):
            shutil.rmtree(trial, ignore_errors=True)
            shutil.copytree(self.folder / f"{trial.name[6:]} {day}", trial)
        _restamp(Library(library))
        subprocess.run("sync")
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "airgist_host", "pull", card, "--library", library], capture_output=True, check=True
        )
        pulled = time.perf_counter()
        process = self.start(card, "/dev/null/none", replay=False, watched=False)
        started = time.perf_counter()
        process.communicate()
        return {"pull, s": pulled - began, "start-up, s": started - pulled}


def _restamp(library):
    """Copying has changed every file's dates, for which a pull would read the whole library through."""
    for check in library.index.checks():
        stamp = stamp_of(library.root / "reels" / check.reel)
        library.index.put_check(check._replace(stamp=stamp), library.index.held(check.reel))
    for folder in library.card_folders():
        cursor = read_cursor(folder)
        for name, known in cursor.reels.items():
            if known:
                cursor.reels[name] = f"{stamp_of(library.root / 'reels' / name)} {known.partition(' ')[2]}"
        cursor.digests = cursor.digests and stamp_of(folder / "digests")
        write_cursor(library.card.disk, folder, cursor)
    library.close()


def _damage(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 40] = bytes(40)
    path.write_bytes(data)


def month(folder, minutes, until_quiet):
    """Yields each finding, and whether it passes."""
    with cable() as (box_port, port):
        soak = Month(folder, box_port, minutes)
        nights = {day: soak.live(day, port) for day in range(1, 31)}
        soak.ask("stop")
        soak.pull(port)
        soak.process.communicate()
    report, library = account(soak.card), Library(folder / "library")
    n_unknown = sum(gap["seconds"] is None for gap in report["gaps"])
    elapsed_s = soak.state["true_ms"] / 1000 - FIRST_DAY.timestamp()
    # After the one cut that left the clock wrong, no clock could tell how long the power had been off.
    missing_s = elapsed_s - sum(report["seconds"].values()) - soak.off_s[2]
    yield f"{elapsed_s:.0f} s passed: {report['seconds']}", report["seconds"]["pending"] == 0
    yield (
        f"{missing_s:.1f} s are in neither those nor the {n_unknown} gap of unknown length",
        (n_unknown == 1 and -1 < missing_s < LOST_S),
    )
    causes = {gap["cause"] for gap in report["gaps"]}
    yield f"causes of gaps: {', '.join(sorted(causes))}", causes >= CAUSES
    held = checks.records_in(library.root)
    for name, records in (("on the card", checks.records_in(soak.card.root)), ("ever sealed", soak.sealed)):
        yield f"{len(records - held)} of {len(records)} records {name} are not in the library", records <= held
    yield f"{(n := checks.n_misjoined(library.card))} records overlap or leave a hole", not n
    yield f"{(n := checks.n_network_sockets(soak.calls))} network sockets were made", not n
    until_quiet()
    trials = [{day: soak.timings(day) for day in COMPARED} for _ in range(N_TRIALS)]
    for day in COMPARED:
        nights[day] |= {name: min(trial[day][name] for trial in trials) for name in trials[0][day]}
    for name, early in nights[2].items():
        yield f"{name}: {early:.2f} on day 2, {nights[30][name]:.2f} on day 30", nights[30][name] <= 1.1 * early
