"""Writes a run's audio segments and its capture log, and finishes what a power cut left open."""

from pathlib import Path

import av

from airgist.audio import SAMPLE_RATE, Floats
from airgist.audio.encoding import as_frame
from airgist.card.capture_log import audio_record, describe_audio
from airgist.card.layout import REEL_SAMPLES, SEGMENT_SAMPLES, Card, Place, Reel, latest_end
from airgist.card.logs import read_typed
from airgist.card.records import AudioRecord, CaptureRecord, GapRecord

MISSING = "missing from the file"  # the cause of a gap in a file's own times
BIT_RATE = 24_000  # see docs/figures.md
# Whole blocks, so that none is written twice. At a constant bit rate this is 2.6 s, the most that a power
# cut can take besides the half second in the sound card's buffer and the half second of an open Ogg page.
_SYNC_BYTES = 8192


class SegmentWriter:
    def __init__(self, card: Card, place: Place, bit_rate: int = BIT_RATE) -> None:
        self.n_samples = 0
        self._card = card
        self._place = place
        self._path = card.reel_at(place).audio(place.position).with_suffix(".part")
        self._data = bytearray()
        self._n_written = 0
        muxing = {"page_duration": "500000", "flush_packets": "1", "fflags": "+bitexact"}
        self._container = av.open(self, "w", "ogg", container_options=muxing)
        coding = {"vbr": "off", "compression_level": "5"}
        stream = self._container.add_stream("libopus", SAMPLE_RATE, coding, layout="mono", bit_rate=bit_rate)
        assert isinstance(stream, av.AudioStream)
        self._stream = stream

    def write(self, data: bytes) -> int:
        """Take bytes from the muxer."""
        self._data += data
        return len(data)

    def add(self, samples: Floats) -> None:
        self._container.mux(self._stream.encode(as_frame(samples)))
        self.n_samples += len(samples)
        self._save(len(self._data) // _SYNC_BYTES * _SYNC_BYTES)

    def seal(self) -> None:
        self._container.mux(self._stream.encode(None))
        self._container.close()
        self._save(len(self._data))
        record = describe_audio(self._place.position, self._place.position + self.n_samples, bytes(self._data))
        _seal(self._card, self._card.reel_at(self._place), self._path, record)

    def _save(self, n_bytes: int) -> None:
        if n_bytes > self._n_written:
            self._card.disk.append(self._path, bytes(self._data[self._n_written : n_bytes]))
            self._n_written = n_bytes


class RunWriter:
    """Cuts a run's audio into segments and its gaps at the ends of reels. Its caller logs the clocks."""

    def __init__(self, card: Card, run: str) -> None:
        self._card, self._run = card, run
        self._segment: SegmentWriter | None = None
        self.position = 0  # of the next sample. A gap moves it on, with no segment open
        self.logged = 0  # how far the capture log has come

    @property
    def is_in_segment(self) -> bool:
        return self._segment is not None

    def add(self, samples: Floats) -> Floats:
        """Write samples as far as the end of a segment, and return the rest."""
        self._segment = self._segment or SegmentWriter(self._card, Place(self._run, self.position))
        n_taken = min(len(samples), latest_end(self.position) - self.position)
        self._segment.add(samples[:n_taken])
        self.position += n_taken
        if self.position % SEGMENT_SAMPLES == 0:
            self.seal()
        return samples[n_taken:]

    def seal(self) -> None:
        if self._segment:
            self._segment.seal()
            self._segment, self.logged = None, self.position

    def log_gap(self, cause: str) -> None:
        """Log the gap before `position`, as far as the end of a reel."""
        end = min(self.position, (self.logged // REEL_SAMPLES + 1) * REEL_SAMPLES)
        self.append(GapRecord(type="gap", start=self.logged, end=end, cause=cause), self.logged)
        self.logged = end

    def append(self, record: CaptureRecord, position: int) -> None:
        """Log a record in the reel that holds a position."""
        self._card.append(self._card.reel_at(Place(self._run, position)).capture_log, record)


def _seal(card: Card, reel: Reel, path: Path, record: AudioRecord) -> None:
    if path != reel.audio(record["start"]):
        card.disk.rename(path, reel.audio(record["start"]))
    card.append(reel.capture_log, record)


def recover(card: Card) -> None:
    """Seal the segment that was open when the last run was cut off, with what it holds."""
    for reel in card.reels()[-1:]:
        logged = {record["start"] for record in read_typed(reel.capture_log, AudioRecord)}
        for start, path in sorted((reel.audio_files(".part") | reel.audio_files()).items()):
            if start in logged:
                continue
            if record := audio_record(start, path.read_bytes()):
                _seal(card, reel, path, record)
            elif path != reel.audio(start):
                card.disk.remove(path)
