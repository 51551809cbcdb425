"""Steps the decoder for several windows at once, so that its weights are read once for all of them.

Each window has a row in buffers that onnxruntime reads and updates in place. The rows in use are
always the first ones, so a batch that is not full costs only what it holds.
"""

from typing import NamedTuple

import numpy as np

from airgist.audio import Array, Floats
from airgist.audio.buffers import untouched
from airgist.recognition.runtime import Binding, Port
from airgist.recognition.whisper.encoder import Encoding
from airgist.recognition.whisper.folder import ModelFolder

MOST_TOKENS = 224  # half of Whisper's context; 30 s of fast speech has about 150
_NO_FRAME = -1e4  # the log size of a place that holds no frame, which softmax turns to zero
_TYPES = {"tensor(float)": np.float32, "tensor(int8)": np.int8, "tensor(int32)": np.int32}


class Step(NamedTuple):
    """The graph's outputs, by their names there, with a row for each window."""

    posteriors: Floats  # of the next token
    alignment: Floats  # the attention that the alignment heads paid to each frame


class Decoder:
    def __init__(self, folder: ModelFolder, n_threads: int, n_rows: int, most_frames: int) -> None:
        self._folder = folder
        self._session = folder.session("step", n_threads)
        self._positions = folder.array("token_positions")[:MOST_TOKENS].copy()
        lengths = {"rows": n_rows, "frames": most_frames, "tokens": MOST_TOKENS}

        def buffer_for(port: Port) -> Array:
            return untouched(tuple(lengths.get(n, n) for n in port.shape), _TYPES[port.type])

        self._buffers = {port.name: buffer_for(port) for port in self._session.get_inputs()}
        # Its other outputs, the keys and values, are written over their inputs.
        self._outputs = {
            port.name: buffer_for(port) for port in self._session.get_outputs() if port.name in Step._fields
        }
        self._bindings = {n: self._bind(n) for n in range(1, n_rows + 1)}

    def load(self, row: int, encoding: Encoding) -> None:
        for name, array in encoding.memory.items():
            self._buffers[name][row][tuple(map(slice, array.shape))] = array
        log_sizes = self._buffers["log_sizes"][row, 0, 0]
        log_sizes[:] = _NO_FRAME
        log_sizes[: len(encoding.sizes)] = np.log(encoding.sizes)

    def move(self, source: int, row: int) -> None:
        n_tokens = self._buffers["positions"][source] + 1
        for name, buffer in self._buffers.items():
            if name.startswith("past_"):
                buffer[row, :, :n_tokens] = buffer[source, :, :n_tokens]
            elif buffer.ndim:
                buffer[row] = buffer[source]

    def step(self, tokens: list[int], positions: list[int]) -> Step:
        """Give each row its token. What is returned holds only until the next step overwrites it."""
        n_rows = len(tokens)
        self._buffers["embeddings"][:n_rows] = self._folder.embeddings(tokens) + self._positions[positions]
        self._buffers["positions"][:n_rows] = positions
        self._buffers["longest"][...] = max(positions) + 1
        self._session.run_with_iobinding(self._bindings[n_rows])
        return Step(posteriors=self._outputs["posteriors"][:n_rows], alignment=self._outputs["alignment"][:n_rows])

    def _bind(self, n_rows: int) -> Binding:
        binding = self._session.io_binding()
        for name, buffer in (self._buffers | self._outputs).items():
            rows = buffer[:n_rows] if buffer.ndim else buffer
            place = ("cpu", 0, rows.dtype, rows.shape, rows.ctypes.data)
            if name in self._buffers:
                binding.bind_input(name, *place)
            if name in self._outputs or name.startswith("past_"):
                binding.bind_output(name.replace("past_", "present_"), *place)
        return binding
