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

_SAMPLE_BYTES, _FULL_SCALE = 2, 32767
_HEADER_BYTES_AFTER_SIZE = 36


class WavSpan(io.RawIOBase):
    def __init__(self, files: list[Path], start: int, end: int) -> None:
        n_bytes = _SAMPLE_BYTES * (end - start)
        # The chunk's size, PCM, one channel, samples and bytes a second, and bytes and bits a sample.
        form = 16, 1, 1, SAMPLE_RATE, _SAMPLE_BYTES * SAMPLE_RATE, _SAMPLE_BYTES, 8 * _SAMPLE_BYTES
        self._header = struct.pack(
            "<4sI8sIHHIIHH4sI", b"RIFF", _HEADER_BYTES_AFTER_SIZE + n_bytes, b"WAVEfmt ", *form, b"data", n_bytes
        )
        self._files, self._start, self._at = files, start, 0
        self.n_bytes = len(self._header) + n_bytes

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._at, io.SEEK_END: self.n_bytes}[whence]
        return self._at

    def readinto(self, target: "WriteableBuffer") -> int:
        buffer = memoryview(target)
        n_bytes, offset = max(0, min(len(buffer), self.n_bytes - self._at)), self._at - len(self._header)
        if offset < 0:
            data = self._header[self._at : self._at + n_bytes]
        else:
            first, n_skipped = divmod(offset, _SAMPLE_BYTES)  # a read may begin or end within a sample
            stop = (offset + n_bytes + _SAMPLE_BYTES - 1) // _SAMPLE_BYTES
            samples = samples_of(self._files, self._start + first, self._start + stop)
            data = (np.clip(samples, -1, 1) * _FULL_SCALE).astype("<i2").tobytes()[n_skipped:][:n_bytes]
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)
