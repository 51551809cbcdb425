"""Thirty simulated days on replayed posteriors, beside twelve hours with the real recogniser."""

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.soak.hours import hours
from tests.soak.month import FIRST_DAY, month

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--hours", type=int, default=12, help="with the real recogniser")
parser.add_argument("--minutes", type=float, default=20, help="on air on each of the thirty days, up to 200")
parser.add_argument("--keep", type=Path, help="a new folder in which to leave the cards and libraries")
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as pool:
    os.environ |= {"RUNTIME_DIRECTORY": scratch, "OPENBLAS_NUM_THREADS": "1"}
    # A desktop that kept to UTC would differ from the box only after the clocks change, and then make its own digests.
    os.environ["TZ"] = str(FIRST_DAY.tzinfo)
    time.tzset()
    folders = [(arguments.keep or Path(scratch)) / name for name in ("month", "hours")]
    for folder in folders:
        folder.mkdir(parents=True)
    real = pool.submit(list, hours(folders[1], arguments.hours))
    findings = [*month(folders[0], arguments.minutes, until_quiet=real.result), *real.result()]
for finding, passes in findings:
    print("ok  " if passes else "FAIL", finding)
sys.exit(not all(passes for _, passes in findings))
