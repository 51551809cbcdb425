import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from airgist.audio import SAMPLE_RATE
from airgist.audio.partition.partitioner import Partitioner
from airgist.audio.windows import WindowCutter
from airgist.lexicon.words import make_word
from airgist.recognition.recogniser import Recogniser
from tests.inputs import DATA, ROOT, needs_data, read_samples

MICROPYTHON = shutil.which("micropython")
pytestmark = pytest.mark.skipif(not MICROPYTHON and not os.environ.get("CI"), reason="micropython is not on PATH")


def micropython(*arguments):
    command = [MICROPYTHON, "-X", "heapsize=512k", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env={"MICROPYPATH": f"{ROOT}/device:{ROOT}"})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("path", sorted((ROOT / "tests/core").glob("test_*.py")), ids=lambda path: path.stem)
def test_the_cores_tests_pass(path):
    passed = micropython(ROOT / "tests/micropython/run_tests.py", f"tests.core.{path.stem}").split()
    assert passed == sorted(re.findall(r"^def (test_\w+)", path.read_text(), re.MULTILINE))


def test_every_core_module_imports():
    modules = [
        ".".join(p.relative_to(ROOT / "device").with_suffix("").parts)
        for p in (ROOT / "device/airgist/core").rglob("[a-z]*.py")
    ]
    assert micropython("-c", f"import {', '.join(modules)}; print('imported')") == "imported\n"


@needs_data
def test_ten_minutes_of_posteriors_give_the_same_summary_in_512_kb(engine, tmp_path):
    fast_talk = [
        DATA / "audio/programmes/newscast-20231002.opus",
        *sorted((DATA / "audio/read").glob("*.flac")),
    ]
    cutter, recogniser = WindowCutter(0, Partitioner()), Recogniser(engine)
    windows = (
        cutter.feed(np.concatenate([read_samples(path) for path in fast_talk])[: 660 * SAMPLE_RATE]) + cutter.flush()
    )
    with open(tmp_path / "posteriors", "w") as file:
        jobs = [recogniser.submit(each.window) for each in windows]
        for at, _, hypothesis, *_ in (result for job in jobs for result in recogniser.finish(job)):
            for text, start, end, log_posteriors, _ in hypothesis.words:
                w = make_word(text, at + start, at + end)
                print(
                    json.dumps([w.text, w.stem, w.background, w.flags, w.start, w.end, log_posteriors]),
                    file=file,
                )
    arguments = [ROOT / "tests/micropython/summarise_posteriors.py", tmp_path / "posteriors"]
    expected = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout
    assert int(expected.split()[0]) > 1400
    assert micropython(*arguments) == expected
