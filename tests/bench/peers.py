"""Sets up the peers, in an environment of their own under .tools/, and runs them."""

import subprocess
import venv

from tests.bench.processes import measure
from tests.inputs import ROOT

ENVIRONMENT = ROOT / ".tools/peer"
MODELS = ROOT / ".tools/peer-models"


def faster_whisper(files, model, n_threads=1):
    if not (ENVIRONMENT / "bin/ct2-transformers-converter").exists():
        venv.create(ENVIRONMENT, with_pip=True)
        requirements = ROOT / "tests/bench/peer-requirements.txt"
        subprocess.run([ENVIRONMENT / "bin/pip", "install", "-q", "-r", requirements], check=True)
    if not (MODELS / model / "model.bin").exists():
        converter = [ENVIRONMENT / "bin/ct2-transformers-converter", "--model", f"openai/whisper-{model}"]
        options = ["--output_dir", MODELS / model, "--quantization", "int8", "--copy_files", "tokenizer.json"]
        subprocess.run([*converter, *options, "--force"], check=True)
    script = ROOT / "tests/bench/peer_faster_whisper.py"
    return measure([ENVIRONMENT / "bin/python", script, MODELS / model, n_threads, *files], n_threads)
