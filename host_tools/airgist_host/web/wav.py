"""Presents a span of a run as a seekable WAV file, decoded only where it is read. Every browser plays WAV."""

import io
import struct
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist_host.library.runs.sound import samples_of

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class WavSpan(io.RawIOBase):
    def __init__(self, files: list[Path], start: int, end: int) -> None:
        n_bytes = 2 * (end - start)
        # The chunk's size, PCM, one channel, samples and bytes a second, and bytes and bits a sample.
        form = 16, 1, 1, SAMPLE_RATE, 2 * SAMPLE_RATE, 2, 16
        self._header = struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 36 + n_bytes, b"WAVEfmt ", *form, b"data", n_bytes)
        self._files, self._start, self._at = files, start, 0
        self.n_bytes = len(self._header) + n_bytes

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self.n_bytes)[whence]
        return self._at

    def readinto(self, target: "WriteableBuffer") -> int:
        buffer = memoryview(target)
        n_bytes, offset = max(0, min(len(buffer), self.n_bytes - self._at)), self._at - len(self._header)
        if offset < 0:
            data = self._header[self._at : self._at + n_bytes]
        else:
            samples = samples_of(self._files, self._start + offset // 2, self._start + (offset + n_bytes + 1) // 2)
            data = (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()[offset % 2 :][:n_bytes]
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)
