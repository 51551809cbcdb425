"""The firmware's memory, the recorder's processor time, and what a day of talk puts on the card."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import resample
from airgist.card.logs import read_records
from airgist.core.device.framing import payloads
from tests.bench import corpus
from tests.bench.processes import table

# Plays raw samples at a given speed, as a radio would, and only once.
PLAYER = """
import os, sys, time
data, rate = open(sys.argv[1], "rb"), float(sys.argv[2])
while block := data.read(48000):
    sys.stdout.buffer.write(block); sys.stdout.flush(); time.sleep(0.5 / rate)
os.truncate(sys.argv[1], 0)
"""


def field(pid, file, name):
    return next(
        int(line.split()[1]) for line in Path(f"/proc/{pid}/{file}").read_text().splitlines() if line.startswith(name)
    )


def shared_mb(pids):
    """What adding up the processes counts more than once: the pages of libraries that several have loaded."""
    resident = {}
    for pid in pids:
        for place, rss in re.findall(
            r"^\S+ r[-x]{2}p (\S+ \S+ [1-9]\d*) .*?^Rss: +(\d+)", Path(f"/proc/{pid}/smaps").read_text(), re.M | re.S
        ):
            resident.setdefault(place, []).append(int(rss))
    return sum(sum(sizes) - max(sizes) for sizes in resident.values()) * 1024 / 1e6


def run(folder, model, samples, speed):
    (folder / "talk.raw").write_bytes((resample(samples, SAMPLE_RATE, 48000) * 32767).astype("<i2").tobytes())
    (folder / "player.py").write_text(PLAYER)
    card = folder / model
    card.mkdir()
    (card / "settings.toml").write_text(f'command_rate = 48000\nmodel = "{model}"\n')
    source = f"command:{sys.executable} {folder}/player.py {folder}/talk.raw {speed}"
    command = [sys.executable, "-m", "airgist.box"]
    environment = os.environ | {"RUNTIME_DIRECTORY": tempfile.mkdtemp(dir="/dev/shm")}
    options = ["--card", card, "--input", source, "--display", "/dev/shm/airgist.png"]
    with subprocess.Popen([*command, "run", *options], env=environment) as firmware:
        time.sleep(len(samples) / SAMPLE_RATE / speed + 3)
        recorder, worker = map(int, Path(f"/proc/{firmware.pid}/task/{firmware.pid}/children").read_text().split())
        pids = firmware.pid, recorder, worker
        while (
            json.loads(subprocess.check_output([*command, "status", "--json", "--card", card], env=environment))[
                "seconds"
            ]["pending"]
            > 1
        ):
            time.sleep(1)
        peaks = [field(pid, "status", "VmHWM") * 1024 / 1e6 for pid in pids]
        shared = shared_mb(pids)
        ticks = sum(map(int, Path(f"/proc/{recorder}/stat").read_text().split()[13:15]))
        written = sum(field(pid, "io", "write_bytes") for pid in pids)
        firmware.terminate()
    return card, peaks, shared, ticks / os.sysconf("SC_CLK_TCK"), written


def sizes(card):
    """Bytes of audio, of words, and of summaries."""
    audio = sum(path.stat().st_size for path in card.rglob("*.opus"))
    frames = [
        (r["type"], 10 + len(p))
        for log in card.rglob("words.log")
        for r, p in zip(read_records(log), payloads(log.read_bytes()), strict=True)
    ]
    return audio, *(sum(n for kind, n in frames if kind in wanted) for wanted in (["heard"], ["story", "labels"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", type=float, default=40, help="times real time")
    arguments = parser.parse_args()
    natural = [*corpus.recordings("programmes/newscast*"), *corpus.recordings("read/*.flac")]
    samples = np.concatenate([corpus.samples_of(path) for path in natural + corpus.recordings("news/*.opus")[:4]])
    seconds, rows = len(samples) / SAMPLE_RATE, []
    for model in ("tiny.en", "base.en"):
        with tempfile.TemporaryDirectory() as folder:
            card, peaks, shared, cpu_s, written = run(Path(folder), model, samples, arguments.speed)
            kept = sum(path.stat().st_size for path in card.rglob("*") if path.is_file())
            memory = [f"{sum(peaks):.0f} ({' + '.join(f'{peak:.0f}' for peak in peaks)})", f"{sum(peaks) - shared:.0f}"]
            daily = [
                f"{n * 86400 / seconds / unit:.{digits}f}"
                for n, unit, digits in zip(sizes(card), (1e6, 1e6, 1e3), (0, 2, 0), strict=True)
            ]
            rows.append([model, *memory, f"{100 * cpu_s / seconds:.2f}", *daily, f"{written / kept:.2f}"])
    header = [
        "model",
        "peak MB (supervisor + recorder + worker)",
        "counting shared pages once",
        "recorder, % of a core",
    ]
    table([*header, "audio MB a day", "words MB", "summaries KB", "written ÷ kept"], rows)


if __name__ == "__main__":
    main()
