"""Runs a whole process and measures it from outside."""

import json
import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    results: list  # its lines of JSON
    cpu_s: float


def measure(command, n_cores=1, as_json=True):
    """The process is confined to `n_cores`, so no library's hidden threads can help it."""
    cores = sorted(os.sched_getaffinity(0))[:n_cores]
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as peak:
        timed = ["time", "-f", "%M %U %S", "-o", peak.name, *map(str, command)]
        start = time.perf_counter()
        subprocess.run(timed, stdout=output, check=True, preexec_fn=lambda: os.sched_setaffinity(0, cores))
        seconds = time.perf_counter() - start
        output.seek(0)
        peak_kb, user_s, system_s = map(float, peak.read().split())
        return Run(seconds, peak_kb * 1024 / 1e6, [json.loads(line) for line in output if as_json], user_s + system_s)


def summarize(files, *options, n_threads=1):
    command = [sys.executable, "-m", "airgist_host", "summarize", "--json", "--threads", n_threads, *options]
    return measure([*command, *files], n_threads)


def table(header, rows):
    for cells in (header, ["---"] * len(header)):
        print("| " + " | ".join(cells) + " |")
    for cells in rows:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print()
