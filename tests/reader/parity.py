"""Compares the built encoder with the original's recorded vectors. As a script, it can be run under an emulator."""

import json
from pathlib import Path

from airgist.analysis.reader.encoder import open_encoder
from airgist.recognition.runtime import is_saturating

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())


def lowest_cosine(encoder):
    return min(float(encoder.encode([case["text"]])[0] @ case["vector"]) for case in REFERENCE)


if __name__ == "__main__":
    print(json.dumps({"saturating": bool(is_saturating()), "lowest_cosine": lowest_cosine(open_encoder())}))
