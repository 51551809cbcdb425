"""The box's case: one window by itself on a Cortex-A72, with the instructions counted under qemu.

It needs what `processors` does, with qemu 7 or 8, and a C compiler. It takes a minute, and several for a peer.
"""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path

import jiwer
import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.condition import measure, normalised
from airgist.audio.encoding import write_audio
from airgist.audio.partition.partitioner import AllSpeech
from airgist.audio.windows import WindowCutter
from airgist.recognition.catalogue import DEFAULT_MODEL
from tests.bench import corpus
from tests.bench.peers import peer_model
from tests.bench.processes import python_at, sources_at, table
from tests.bench.processors import arm_python
from tests.bench.speed import EARLIER
from tests.inputs import ROOT, normalise

HERE = Path(__file__).parent
ENGINE_WHEELS = ("engine", "-c", ROOT / "constraints.txt", "onnxruntime", "numpy", "pystemmer", "msgpack")
PEER_WHEELS = ("peers", "-c", HERE / "peer-requirements.txt", "faster-whisper", "sherpa-onnx")
PEERS = ("faster_whisper", "sherpa_onnx")
# One core's instructions a second, and bytes a second from memory. The first are guesses from the clocks: 0.6 a cycle
# for the A53, 1 for the A72, and 3 of the A72's for the A76, whose dot product does the work of several.
BOARDS = {"Zero 2 W": (0.6e9, 1.3e9), "Pi 4": (1.5e9, 2.5e9), "Pi 5": (7.2e9, 4.6e9)}


def third_window(path):
    window = WindowCutter(0, AllSpeech()).feed(corpus.samples_of(path))[2].window
    return normalised(window, measure(window, np.zeros(0), False)).samples


def count(who, model, file, plugin):
    """Return what `counted` printed, with its instructions. `who` is airgist, a commit of it, or a peer."""
    if who in PEERS:
        path, wheels, arguments = [], PEER_WHEELS, [who, peer_model(who, model)]
    else:
        commit = None if who == "airgist" else who
        code = f"from airgist.recognition.catalogue import obtain; print(obtain({model!r}))"
        folder = subprocess.check_output([*python_at(commit), "-c", code], text=True).strip()
        path, wheels, arguments = sources_at(commit), ENGINE_WHEELS, ["airgist", folder]
    python = arm_python("cortex-a72", path, wheels, ["-plugin", plugin])
    done = subprocess.run([*python, HERE / "counted.py", *arguments, file], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    before, after = map(int, re.findall(r"^instructions (\d+)", done.stderr, re.MULTILINE)[-2:])
    return json.loads(done.stdout) | {"instructions": after - before}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("who", nargs="*", default=["airgist", EARLIER, *PEERS], help="airgist, commits of it, or peers")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    samples = third_window(corpus.recordings("programmes/newscast*.opus")[0])
    seconds, texts = len(samples) / SAMPLE_RATE, []

    def row(who):
        result = count(who, arguments.model, file, plugin)
        texts.append(normalise(result["text"]))
        cells = [who, f"{result['instructions'] / seconds / 1e6:.0f}", f"{100 * jiwer.wer(texts[0], texts[-1]):.1f}"]
        if who in PEERS:
            return cells + [""] * (1 + len(BOARDS))
        n_bytes = result["token_bytes"] * result["n_tokens"]
        factors = (
            (result["instructions"] / rate + n_bytes / bandwidth) / seconds for rate, bandwidth in BOARDS.values()
        )
        return [*cells, f"{result['token_bytes'] / 1e6:.1f}", *(f"{factor:.2f}" for factor in factors)]

    with tempfile.TemporaryDirectory() as folder:
        file, plugin = Path(folder, "window.wav"), Path(folder, "count.so")
        write_audio(file, samples.clip(-1, 1), "pcm_s16le")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", plugin, HERE / "count_instructions.c"], check=True)
        title = f"`{arguments.model}`, {seconds:.0f} s"
        header = [title, "million instructions a second", "words unlike the first's, %", "MB a token", *BOARDS]
        table(header, map(row, arguments.who))


if __name__ == "__main__":
    main()
