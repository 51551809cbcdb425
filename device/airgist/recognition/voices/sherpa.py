"""Runs a speaker model in sherpa-onnx's form, such as WeSpeaker's or 3D-Speaker's.

Run as a program, it tries a model. That is done in a process apart, since sherpa-onnx exits on a bad one.
"""

import subprocess
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.vectors import unit
from airgist.errors import AirgistError
from airgist.recognition.sherpa.installed import require_sherpa

_SHORTEST = SAMPLE_RATE // 2  # a shorter piece is repeated, since these networks pool over many frames


class SherpaEncoder:
    def __init__(self, model: Path) -> None:
        from sherpa_onnx import SpeakerEmbeddingExtractor, SpeakerEmbeddingExtractorConfig

        self.name = f"sherpa-{zlib.crc32(model.read_bytes()):08x}"
        self._extractor = SpeakerEmbeddingExtractor(SpeakerEmbeddingExtractorConfig(model=str(model), num_threads=1))

    def encode(self, pieces: Sequence[Floats]) -> Floats:
        return unit(np.array([self._vector(piece) for piece in pieces], np.float32))

    def _vector(self, piece: Floats) -> list[float]:
        stream = self._extractor.create_stream()
        stream.accept_waveform(SAMPLE_RATE, np.resize(piece, max(len(piece), _SHORTEST)))
        stream.input_finished()
        return self._extractor.compute(stream)


def open_folder(folder: Path) -> SherpaEncoder:
    """Open the speaker model in a folder. Of a model and its int8 copy, the smaller is taken."""
    if not (models := sorted(folder.glob("*.onnx"), key=lambda path: path.stat().st_size)):
        raise AirgistError(f"{folder}: has no speaker model. Give a folder with one of sherpa-onnx's .onnx files.")
    require_sherpa(folder)
    if subprocess.run([sys.executable, "-P", "-m", __name__, models[0]], capture_output=True).returncode:
        raise AirgistError(f"{models[0]}: is not a speaker model that sherpa-onnx can run.")
    return SherpaEncoder(models[0])


if __name__ == "__main__":
    SherpaEncoder(Path(sys.argv[1])).encode([np.zeros(SAMPLE_RATE, np.float32)])
