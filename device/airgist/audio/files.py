"""Reads any audio or video file, and says what of it was lost or left unread."""

import heapq
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.container import InputContainer

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.framing import matroska_is_cut, ogg_is_cut, wav_lengths
from airgist.audio.links import links_of
from airgist.audio.mixing import Gap, mixed
from airgist.audio.track import BLOCK_S, Piece, Track, format_of, open_link, sound_tracks
from airgist.errors import AirgistError

_SHORTFALL_S = 0.5  # encoder padding and rounded headers explain less than this
_MOST_SILENCE = 3600 * SAMPLE_RATE
_LENGTH_GUESSED = ("mpegts", "mpeg")  # from the first and last stamps, which may be of different clocks
_GUESS_SLACK = 1.01  # a length that makes the sound no larger than this, against its file, may be a guess


class AudioFile:
    """A file that can be read once. Then `fault` says whether any was lost, and `unread` names other tracks."""

    def __init__(self, path: Path) -> None:
        self.fault: str | None = None
        self.unread: list[str] = []
        self.path = path
        self._opened = ExitStack()
        try:
            self._whole = self._opened.enter_context(open_link(path))
        except av.FFmpegError as error:
            raise AirgistError(f"{path}: not audio, video or a transcript, or too damaged to open.") from error
        self._streams = sound_tracks(self._whole)
        if not self._streams:
            self._opened.close()
            raise AirgistError(f"{path}: has no sound track that can be decoded.")
        self._links = links_of(path, format_of(self._whole))
        self._is_whole_used = False
        self._n_tracks = 1  # in the first link

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @cached_property
    def stated_s(self) -> float | None:
        """Return the length that the file claims."""
        if len(self._links) == 1:
            return _stated_s(self._whole)
        return sum(_stated_s(container) or 0 for container in self._containers() if container) or None

    def pieces(self, apart: bool = True) -> Iterator[Piece]:
        """Yield the sound of each track that has speech, in order of start. With `apart`, speakers get a lane each."""
        tracks = [self._track(number) for number in self._chosen]
        end, holes = 0, []
        for piece in heapq.merge(*(track.pieces(apart) for track in tracks), key=lambda piece: piece.start):
            if 0 < end < piece.start:  # sound that starts after the picture has lost nothing
                holes.append(range(end, piece.start))
            end = max(end, piece.end)
            yield piece
        if not end:
            raise AirgistError(f"{self.path}: holds no audio.")
        if faults := list(self._faults(tracks, holes)):
            self.fault = f"{self.path}: {' '.join(faults)}"
        if tracks[0].most_tracks > self._n_tracks:
            self.unread.append(f"{self.path}: a further sound track that starts part-way was not read.")

    def mix(self, pieces: Iterator[Piece] | None = None) -> Iterator[Floats | Gap]:
        """Yield the sound as one signal, with its gaps. A caller that also wants the lanes passes its `pieces`."""
        return mixed(pieces or self.pieces(apart=False), len(self._chosen))

    def blocks(self) -> Iterator[Floats]:
        """Yield the sound as one signal, with silence for its gaps. Gaps beyond an hour in all are closed up."""
        n_allowed, n_block = _MOST_SILENCE, BLOCK_S * SAMPLE_RATE
        for item in self.mix():
            if isinstance(item, Gap):
                n_silent = min(item.n_samples, n_allowed)
                n_allowed -= n_silent
                yield from (np.zeros(min(n_block, n_silent - at), np.float32) for at in range(0, n_silent, n_block))
            else:
                yield item

    @cached_property
    def _chosen(self) -> list[int]:
        """Return the numbers of the tracks to read. Those of a file with several links are its first link's."""
        if len(self._whole.streams.audio) == 1:
            return [0]
        from airgist.audio.choosing import choose_tracks  # a single track needs no partitioner

        self._is_whole_used = True  # its streams are still needed
        with closing(self._containers()) as containers:
            first = next((found for found in containers if found and sound_tracks(found)), self._whole)
            streams = sound_tracks(first)
            names = {stream.index: _name(stream, place) for place, stream in enumerate(first.streams.audio, 1)}
            choice = choose_tracks(
                streams,
                [names.pop(stream.index) for stream in streams],
                lambda number: (piece.mix for piece in self._track(number).pieces(apart=False)),
            )
        undecodable = [f"{name} was not read: it cannot be decoded." for name in names.values()]
        self.unread += [f"{self.path}: {line}" for line in choice.unread + undecodable]
        self._n_tracks = len(streams)
        return choice.numbers

    def _track(self, number: int) -> Track:
        return Track(number, self._opened.enter_context(closing(self._containers())))

    def _containers(self) -> Generator[InputContainer | None, None, None]:
        """Open each link in turn. Nearly always there is one link, read once, and it is open already."""
        is_single = len(self._links) == 1
        if is_single and not self._is_whole_used:
            self._is_whole_used = True
            yield self._whole
            return
        for link in self._links:
            try:
                container = open_link(self.path, None if is_single else link)
            except av.FFmpegError:
                yield None
                continue
            with container:
                yield container

    def _faults(self, tracks: list[Track], holes: list[range]) -> Iterator[str]:
        read_s = max(track.end for track in tracks) / SAMPLE_RATE
        is_cut = any(track.is_cut_short for track in tracks) or wav_lengths(self.path).overstated
        if is_cut or ogg_is_cut(self.path) or matroska_is_cut(self.path) or self._falls_short(read_s):
            yield f"cut short; only its first {read_s:.1f} s could be read."
        elif n_packets := sum(track.n_bad_packets for track in tracks):
            yield f"damaged; {n_packets} packets could not be decoded."
        if n_links := tracks[0].n_bad_links:
            yield f"{n_links} of its {len(self._links)} joined parts could not be opened."
        if holes:
            missing_s, first_s = sum(map(len, holes)) / SAMPLE_RATE, holes[0].start / SAMPLE_RATE
            where = "a gap" if len(holes) == 1 else f"{len(holes)} gaps, the first"
            yield f"{missing_s:.1f} s of its sound is missing, in {where} at {first_s:.1f} s."

    def _falls_short(self, read_s: float) -> bool:
        whole, stream = self._whole, self._streams[self._chosen[0]]
        if len(self._links) > 1 or format_of(whole) in _LENGTH_GUESSED:
            return False
        if stream.duration and stream.time_base:
            stated_s = float(stream.duration * stream.time_base)
        elif whole.duration and len(whole.streams) == len(self._chosen):  # else it may be another track's length
            stated_s = (whole.duration - max(0, whole.start_time or 0)) / av.time_base
        else:
            return False
        # A length guessed from the first frames' bit rate proves nothing.
        n_stated_bytes = stated_s * (stream.bit_rate or 0) / 8
        is_guess = 0 < n_stated_bytes < _GUESS_SLACK * self._links[0].end and len(whole.streams.video) == 0
        return read_s <= stated_s - _SHORTFALL_S and not is_guess


def _stated_s(container: InputContainer) -> float | None:
    for stream in sound_tracks(container)[:1]:
        if stream.duration and stream.duration > 0 and stream.time_base:
            return float(stream.duration * stream.time_base)
    return container.duration / av.time_base if container.duration and container.duration > 0 else None


def _name(stream: av.AudioStream, place: int) -> str:
    labels = [label for label in (stream.metadata.get("title"), stream.language) if label and label != "und"]
    return f"sound track {place} ({', '.join(labels)})" if labels else f"sound track {place}"
