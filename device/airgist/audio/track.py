"""Reads one sound track of a file through all its links, and places its sound by the file's own times."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, groupby
from math import inf
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
from av.container import InputContainer

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.decoding import channel_blocks
from airgist.audio.downmix import Downmix
from airgist.audio.framing import wav_lengths
from airgist.audio.links import Link
from airgist.audio.sides import Block, split_sides
from airgist.audio.timestamps import Hole, Timeline

BLOCK_S = 2
_SHORTEST_GAP_S = 0.5  # a shorter hole, which drifting clocks also make, is filled with silence
# The formats that hold times of their own. FFmpeg makes up those of the others, wrongly after a change of rate.
_TIMED = {"asf", "avi", "flac", "flv", "matroska", "mov", "mpeg", "mpegts", "nut", "ogg"}
_LONGEST_SPLICE_S = 600  # where a broadcast's source changes, a longer jump is another encoder's clock
_TAGS = (b"ID3", b"TAG", b"APETAGEX")


class Piece(NamedTuple):
    """A few seconds of one track."""

    start: int  # in samples from the start of the file
    track: int
    mix: Floats
    lanes: list[Floats]  # the signals to recognise: the mix, or a side for each of two speakers

    @property
    def end(self) -> int:
        return self.start + len(self.mix)


def open_link(path: Path, link: Link | None = None) -> InputContainer:
    """Open a link, or the whole file."""
    # Only local files: a playlist in disguise must not reach the network. A clock that steps back has not wrapped.
    options = {"protocol_whitelist": "file", "correct_ts_overflow": "0"}
    address = str(path.absolute())
    if link:
        address = f"subfile,,start,{link.start},end,{link.end},,:{address}"
        options["protocol_whitelist"] = "file,subfile"
    elif wav_lengths(path).understated:
        options["ignore_length"] = "1"
    return av.open(address, options=options, metadata_errors="ignore")


def format_of(container: InputContainer) -> str:
    return container.format.name.partition(",")[0]


def sound_tracks(container: InputContainer) -> list[av.AudioStream]:
    """Return the tracks that can be decoded, with the one that a player would choose first."""
    best = container.streams.best("audio")
    streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
    return sorted(streams, key=lambda stream: stream is not best)


class Track:
    """One sound track, whose counts are complete once its pieces have been read."""

    def __init__(self, number: int, containers: Iterator[InputContainer | None]) -> None:
        """`number` is its place in `sound_tracks`. `containers` has one for each link, or None if it is unreadable."""
        self.number = number
        self.end = 0
        self.n_bad_packets = 0
        self.n_bad_links = 0
        self.is_cut_short = False
        self.most_tracks = 0  # in any link
        self._containers = containers

    def pieces(self, apart: bool) -> Iterator[Piece]:
        """Yield its sound in order. Only with `apart` are the sides of stereo ever given a lane each."""
        starts: deque[int] = deque()  # of the blocks that the splitter holds while it looks ahead

        def blocks() -> Iterator[Block]:
            downmix = Downmix()
            for channels in self._channel_blocks():
                starts.append(self.end)
                self.end += len(channels)
                yield Block(channels, downmix(channels))

        with_lanes = split_sides(blocks()) if apart else ((mix, [mix]) for _, mix in blocks())
        for mix, lanes in with_lanes:
            yield Piece(starts.popleft(), self.number, mix, lanes)

    def _channel_blocks(self) -> Iterator[Floats]:
        """Yield blocks of samples × channels, and move `end` on over each gap."""
        for kind, run in groupby(chain.from_iterable(self._links()), type):
            if kind is not Hole:
                yield from channel_blocks(cast(Iterator[av.AudioFrame], run), BLOCK_S)
            elif (seconds := sum(hole.seconds for hole in cast(Iterator[Hole], run))) < _SHORTEST_GAP_S:
                yield np.zeros((round(seconds * SAMPLE_RATE), 1), np.float32)
            else:
                self.end += round(seconds * SAMPLE_RATE)

    def _links(self) -> Iterator[Iterator[av.AudioFrame | Hole]]:
        """Yield the frames and holes of each link. Passing on each frame from here would cost a call for each."""
        timeline = None
        for container in self._containers:
            if container is None:
                self.n_bad_links += 1
                continue
            streams, name = sound_tracks(container), format_of(container)
            self.most_tracks = max(self.most_tracks, len(streams))
            if self.number >= len(streams):
                continue
            stream = streams[self.number]
            frames = self._decoded(container, stream)
            if name not in _TIMED or not stream.time_base:
                yield frames
                continue
            if name == "mpegts":
                longest_lead_s: float = _LONGEST_SPLICE_S
            else:
                longest_lead_s = inf if timeline is None and container.start_time is not None else 0
            timeline = timeline or Timeline((container.start_time or 0) / av.time_base)
            yield timeline.follow(frames, float(stream.time_base), longest_lead_s)

    def _decoded(self, container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
        last = None
        try:
            for packet in container.demux(stream):
                try:
                    for last in packet.decode():
                        yield last
                except av.FFmpegError:
                    if not bytes(packet).startswith(_TAGS):
                        self.n_bad_packets += 1
                    if last and packet.duration:
                        yield _silence_like(last, float(packet.duration * packet.time_base))
        except av.FFmpegError:
            self.is_cut_short = True
        except IndexError:  # PyAV, at the very end, if a stream appeared after the file was opened
            return


def _silence_like(frame: av.AudioFrame, seconds: float) -> av.AudioFrame:
    """Make silence to stand in for a bad packet, so that later times stay right."""
    silence = av.AudioFrame(frame.format.name, frame.layout.name, max(1, round(min(seconds, 1) * frame.sample_rate)))
    silence.sample_rate = frame.sample_rate
    for plane in silence.planes:
        plane.update(bytes(plane.buffer_size))
    return silence
