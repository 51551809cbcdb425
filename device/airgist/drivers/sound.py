"""The inputs: a sound card, a command's pipe, a stream or a file. Each yields blocks until it is lost."""

import atexit
import logging
import os
import queue
import select
import shlex
import subprocess
import time
import zlib
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import av

from airgist.audio import Floats
from airgist.audio.decoding import mono_blocks
from airgist.audio.files import AudioFile
from airgist.audio.mixing import Gap
from airgist.drivers.rate import RateMeter
from airgist.drivers.source import COMMAND, FILE, STREAM, kind_of
from airgist.errors import AirgistError
from airgist.quiet import silenced

BLOCK_S = 0.5
STALL_S = 10  # an input that gives nothing for this long is opened again
_LONGEST_BURST_S = 35  # HLS comes a segment at a time, and a command may pass such bursts on
_REMEMBERED_PACKETS = 8192  # about three minutes, and a playlist is opened three segments from its end
_RATES = (48000, 44100, 16000)
_log = logging.getLogger(__name__)


class InputLost(AirgistError):
    """The input has gone. The text is the cause of the gap."""


class Device(TypedDict):
    """What is used of PortAudio's description of a sound card."""

    index: int
    name: str
    maxInputChannels: int
    defaultSampleRate: float


class _Packet(NamedTuple):
    """What is remembered of a stream's packet. Its time can differ by a frame from one opening to the next."""

    checksum: int
    second: int


class Input:
    """A source of sound. What is learnt of it is kept from one opening to the next."""

    def __init__(self, source: str, command_rate: int) -> None:
        self.kind = kind_of(source)
        self._source = source
        self._command_rate = command_rate
        self._meter = RateMeter(command_rate)
        self._packets: deque[_Packet] = deque(maxlen=_REMEMBERED_PACKETS)

    @property
    def measured_rate(self) -> int | None:
        """Return the rate of a command, if it has proved not to be the one given."""
        return self._meter.rate if self._meter.rate != self._command_rate else None

    @property
    def patience_s(self) -> int:
        """Return the longest that it can go without giving a block or being lost, unless its driver hangs."""
        return STALL_S + _LONGEST_BURST_S if self.kind in (COMMAND, STREAM) else STALL_S

    def blocks(self) -> Generator[Floats | Gap, None, None]:
        """Yield blocks until the input is lost. Only a file comes to an end, or knows of its own gaps."""
        if self.kind == FILE:
            yield from _from_file(Path(self._source))
            return
        if self.kind == COMMAND:
            frames = _from_command(self._source, self._meter)
        elif self.kind == STREAM:
            frames = _from_stream(self._source, self._packets)
        else:
            frames = _from_card(self._source)
        with closing(frames):
            yield from _blocks_until_lost(frames)


def _from_file(path: Path) -> Iterator[Floats | Gap]:
    with AudioFile(path) as audio:
        yield from audio.mix()
    for line in audio.unread:
        _log.warning(line)
    if audio.fault:
        raise InputLost(audio.fault)


def _blocks_until_lost(frames: Iterator[av.AudioFrame]) -> Iterator[Floats]:
    """Yield the last part of a block too, before passing the loss on."""
    losses = []

    def until_lost() -> Iterator[av.AudioFrame]:
        try:
            yield from frames
        except InputLost as loss:
            losses.append(loss)

    yield from mono_blocks(until_lost(), BLOCK_S)
    raise losses[0]


def _frame(data: bytes, rate: int, n_channels: int) -> av.AudioFrame:
    frame = av.AudioFrame("s16", "mono" if n_channels == 1 else "stereo", len(data) // (2 * n_channels))
    frame.planes[0].update(data.ljust(frame.planes[0].buffer_size, b"\0"))
    frame.sample_rate = rate
    return frame


def _from_command(source: str, meter: RateMeter) -> Generator[av.AudioFrame, None, None]:
    """Run a command that writes mono 16-bit samples, as rtl_fm does."""
    try:
        process = subprocess.Popen(
            shlex.split(source.partition(":")[2]), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
        )
    except (OSError, ValueError, IndexError) as error:
        raise InputLost("the command could not be started") from error
    assert process.stdout
    atexit.register(process.kill)  # the thread that reads it may be left waiting when the recorder ends
    with process:
        try:
            yield from _from_pipe(process.stdout.fileno(), meter)
        finally:
            process.kill()
            atexit.unregister(process.kill)


def _from_pipe(descriptor: int, meter: RateMeter) -> Iterator[av.AudioFrame]:
    """Hold the first moments back until their rate is known. A command that runs ahead may pause for longer."""
    held, cause = bytearray(), None
    plays_until_s = time.monotonic()
    meter.restart()
    while not cause:
        deadline_s = meter.deadline_s or plays_until_s + STALL_S
        if select.select([descriptor], [], [], max(0, deadline_s - time.monotonic()))[0]:
            data, now_s = os.read(descriptor, 1 << 16), time.monotonic()
            held += data
            meter.add(len(data) / 2, now_s)
            plays_until_s = min(max(plays_until_s, now_s) + len(data) / 2 / meter.rate, now_s + _LONGEST_BURST_S)
            cause = None if data else "the command ended"
        elif meter.deadline_s:
            meter.deadline_s = None
        else:
            cause = "the command stalled"
        if len(held) > 1 and (cause or not meter.deadline_s):
            n_bytes = len(held) // 2 * 2
            yield _frame(bytes(held[:n_bytes]), meter.usable_rate, 1)
            del held[:n_bytes]
    raise InputLost(cause)


def _from_stream(address: str, recorded: deque[_Packet]) -> Generator[av.AudioFrame, None, None]:
    """Read a stream. A playlist that is opened again starts with packets already `recorded`, which are skipped."""
    options = {
        # Not "file": a station's playlist must not be able to name one of the box's own.
        "protocol_whitelist": "http,https,tcp,tls,crypto,rtsp,rtp,udp",
        "rw_timeout": str(STALL_S * 10**6),  # for a socket, which leaves a playlist longer to grow
        "max_reload": "1000",
    }
    try:
        with av.open(
            address, options=options, timeout=STALL_S + _LONGEST_BURST_S, metadata_errors="ignore"
        ) as container:
            if not container.streams.audio:
                raise InputLost("the stream has no sound")
            repeats = set(recorded) if "hls" in container.format.name else set()
            for packet in container.demux(container.streams.audio[0]):
                checksum, second = zlib.crc32(bytes(packet)), int((packet.pts or 0) * (packet.time_base or 0))
                if repeats.isdisjoint(_Packet(checksum, second + offset) for offset in (-1, 0, 1)):
                    repeats.clear()
                    recorded.append(_Packet(checksum, second))
                    yield from packet.decode()
    except (av.FFmpegError, OSError) as error:
        raise InputLost("the stream stalled or could not be reached") from error
    raise InputLost("the stream ended")


def _from_card(name: str) -> Generator[av.AudioFrame, None, None]:
    """Read a sound card. Unplugged, it just stops calling back, and only a new PyAudio finds it again."""
    pyaudio = _pyaudio()
    buffers: queue.SimpleQueue[tuple[bytes, int]] = queue.SimpleQueue()

    def callback(data: bytes, _n_frames: int, _times: object, flags: int) -> tuple[None, int]:
        buffers.put((data, flags))
        return None, pyaudio.paContinue

    audio = _started()
    try:
        device = choose_card(name, list(_inputs(audio)))
        n_channels = min(2, device["maxInputChannels"])
        rate = _first_rate(audio, device, n_channels, pyaudio.paInt16)
        form = {
            "rate": rate,
            "channels": n_channels,
            "format": pyaudio.paInt16,
            "frames_per_buffer": int(BLOCK_S * rate),
        }
        audio.open(**form, input=True, input_device_index=device["index"], stream_callback=callback)
        for n_buffers in count():
            data, flags = buffers.get(timeout=STALL_S / 2)
            if n_buffers and flags & pyaudio.paInputOverflow:  # samples were dropped, and must count as a gap
                raise InputLost("the sound card overran")
            yield _frame(data, rate, n_channels)
    except queue.Empty:
        raise InputLost("the sound card stopped") from None
    except OSError as error:
        raise InputLost("the sound card could not be opened") from error
    finally:
        audio.terminate()


def choose_card(name: str, devices: list[Device]) -> Device:
    """Choose by part of its name. With none given, take the only real card, or else the system's default."""
    real = [device for device in devices if "(hw:" in device["name"]]
    if not name and len(real) > 1:
        raise InputLost("there are several sound cards; name one in the settings")
    exact = [device for device in devices if device["name"].lower() == (name or "default").lower()]
    partial = [device for device in devices if name.lower() in device["name"].lower()]
    fitting = (exact or partial) if name else (real or exact)
    if len(fitting) != 1:
        raise InputLost("several sound cards have that name" if fitting else "the sound card is missing")
    return fitting[0]


def card_names() -> list[str]:
    audio = _started()
    try:
        return [device["name"] for device in _inputs(audio)]
    finally:
        audio.terminate()


def _started() -> Any:
    with silenced(2):  # ALSA and JACK complain of every device that they might have had
        return _pyaudio().PyAudio()


def _pyaudio() -> Any:
    try:
        import pyaudio
    except ImportError as error:
        raise InputLost("PyAudio is not installed; install airgist[box]") from error
    return pyaudio


def _inputs(audio: Any) -> Iterator[Device]:
    devices = map(audio.get_device_info_by_index, range(audio.get_device_count()))
    return (device for device in devices if device["maxInputChannels"])


def _first_rate(audio: Any, device: Device, n_channels: int, sample_format: int) -> int:
    for rate in _RATES:
        try:
            audio.is_format_supported(rate, device["index"], n_channels, sample_format)
        except ValueError:
            continue
        return rate
    return int(device["defaultSampleRate"])
