"""Tries a folder, and prints its layout as JSON. It is a process apart, since sherpa-onnx exits on a bad model."""

import json
import sys
from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.errors import AirgistError
from airgist.recognition.sherpa.engine import decode, open_recogniser
from airgist.recognition.sherpa.layout import recognise

try:
    layout = recognise(Path(sys.argv[1]))
except AirgistError as error:
    print(json.dumps({"error": str(error)}))
else:
    print(json.dumps(layout._asdict()), flush=True)
    decode(open_recogniser(layout, 1, "en"), np.zeros(SAMPLE_RATE, np.float32))
