"""Steps the decoder for several windows at once, so that its weights are read once for all of them.

Each window has a row in buffers that onnxruntime reads and updates in place. The rows in use are
always the first ones, so a batch that is not full costs only what it holds.
"""

import platform
from typing import NamedTuple

import numpy as np

from airgist.audio import Array, Floats
from airgist.audio.buffers import untouched
from airgist.recognition.runtime import Binding, Port
from airgist.recognition.whisper.encoder import Encoding
from airgist.recognition.whisper.folder import ModelFolder
from airgist.recognition.whisper.shortlist import Posteriors, Shortlist

MOST_TOKENS = 224  # half of Whisper's context; 30 s of fast speech has about 150
_NO_FRAME = -1e4  # the log size of a place that holds no frame, which softmax turns to zero
_IS_ARM = platform.machine().lower() in ("aarch64", "arm64")
_TYPES = {"tensor(float)": np.float32, "tensor(int8)": np.int8, "tensor(int32)": np.int32}


class Step(NamedTuple):
    """What a step gives, with a row for each window."""

    posteriors: list[Posteriors]  # of the next token
    alignment: Floats  # the attention that the alignment heads paid to each frame


class Decoder:
    def __init__(
        self, folder: ModelFolder, n_threads: int, n_rows: int, most_frames: int, turned: bool = _IS_ARM
    ) -> None:
        """With `turned`, keys and values are held transposed, and are the left operands of their products."""
        self._folder, self._turned = folder, turned
        self._session = folder.session("turned_step" if turned else "step", n_threads)
        self._shortlist = Shortlist(folder)
        self._positions = folder.array("token_positions")[:MOST_TOKENS].copy()
        lengths = {"rows": n_rows, "frames": most_frames, "tokens": MOST_TOKENS}

        def buffer_for(port: Port) -> Array:
            # Few windows fill the tokens' cache. The rest is read whole, and is quicker in the heap's huge pages.
            zeros = untouched if "tokens" in port.shape else np.zeros
            return zeros(tuple(lengths.get(n, n) for n in port.shape), _TYPES[port.type])

        self._buffers = {port.name: buffer_for(port) for port in self._session.get_inputs()}
        # Its other outputs, the keys and values, are written over their inputs.
        self._outputs = {
            port.name: buffer_for(port) for port in self._session.get_outputs() if not port.name.startswith("present_")
        }
        self._bindings = {n: self._bind(n) for n in range(1, n_rows + 1)}

    def load(self, row: int, encoding: Encoding) -> None:
        for name in encoding.memory.keys() & self._buffers.keys():
            array = encoding.memory[name]
            if self._turned and array.dtype == np.int8:
                array = array.swapaxes(1, 2)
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
        shares, best_scores, states, alignment = (
            self._outputs[name][:n_rows] for name in ("shares", "best_scores", "states", "alignment")
        )
        return Step(self._shortlist.posteriors(shares, best_scores, states), alignment)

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
