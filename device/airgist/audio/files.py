"""Reads any audio or video file as blocks of mono samples."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

import av

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.decoding import mono_blocks
from airgist.audio.framing import ogg_is_cut, wav_lengths
from airgist.errors import AirgistError

_BLOCK_S = 2
_SHORTFALL_S = 0.5  # encoder padding and rounded headers explain less than this


class AudioFile:
    """Once its blocks have been read, `fault` says whether any of the file was lost."""

    def __init__(self, path: Path) -> None:
        self.fault: str | None = None
        self._path = path
        self._n_bytes = path.stat().st_size
        wav = wav_lengths(path)
        # Only local files: a playlist in disguise must not reach the network.
        options = {"protocol_whitelist": "file"} | ({"ignore_length": "1"} if wav.understated else {})
        try:
            self._container = av.open(str(path.absolute()), options=options, metadata_errors="ignore")
        except av.FFmpegError as error:
            raise AirgistError(f"{path}: not audio, video or a transcript, or too damaged to open.") from error
        stream = self._container.streams.best("audio")
        if not isinstance(stream, av.AudioStream) or stream.codec_context is None:
            self._container.close()
            raise AirgistError(f"{path}: has no sound track that can be decoded.")
        self._stream = stream
        self._cut_short = wav.overstated or ogg_is_cut(path)
        self._n_bad_packets = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    @property
    def stated_s(self) -> float | None:
        """The length that the file claims."""
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        return self._container.duration / av.time_base if self._container.duration else None

    def blocks(self) -> Iterator[Floats]:
        n_samples = 0
        for block in mono_blocks(self._decoded(), _BLOCK_S):
            n_samples += len(block)
            yield block
        if not n_samples:
            raise AirgistError(f"{self._path}: holds no audio.")
        read_s = n_samples / SAMPLE_RATE
        if self._cut_short or self._falls_short(read_s):
            self.fault = f"{self._path}: cut short; only its first {read_s:.1f} s could be read."
        elif self._n_bad_packets:
            self.fault = f"{self._path}: damaged; {self._n_bad_packets} packets could not be decoded."

    def _decoded(self) -> Iterator[av.AudioFrame]:
        last = None
        try:
            for packet in self._container.demux(self._stream):
                try:
                    for last in packet.decode():
                        yield last
                except av.FFmpegError:
                    self._n_bad_packets += 1
                    if last and packet.duration:
                        yield _silence_like(last, float(packet.duration * packet.time_base))
        except av.FFmpegError:
            self._cut_short = True

    def _falls_short(self, read_s: float) -> bool:
        stated_s = self.stated_s
        if stated_s is None or read_s > stated_s - _SHORTFALL_S:
            return False
        # A length guessed from the first frames' bit rate, or from a longer video track, proves nothing.
        bit_rate = self._stream.bit_rate
        if bit_rate and stated_s * bit_rate / 8 < 1.01 * self._n_bytes and len(self._container.streams.video) == 0:
            return False
        return bool(self._stream.duration) or not self._container.streams.video


def _silence_like(frame: av.AudioFrame, seconds: float) -> av.AudioFrame:
    """Stands in for a bad packet, so that later times stay right."""
    silence = av.AudioFrame(frame.format.name, frame.layout.name, max(1, round(min(seconds, 1) * frame.sample_rate)))
    silence.sample_rate = frame.sample_rate
    for plane in silence.planes:
        plane.update(bytes(plane.buffer_size))
    return silence
