"""The inputs: a sound card, a command's pipe, a stream or a file. Each yields blocks until it is lost."""

import atexit
import os
import queue
import select
import shlex
import subprocess
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

import av

from airgist.audio import Floats
from airgist.audio.decoding import mono_blocks
from airgist.audio.files import AudioFile
from airgist.drivers.source import COMMAND, FILE, STREAM, kind_of
from airgist.errors import AirgistError
from airgist.quiet import silenced

BLOCK_S = 0.5
STALL_S = 10  # an input that gives nothing for this long is opened again
_RATES = (48000, 44100, 16000)


class InputLost(AirgistError):
    """Its text is the cause of the gap."""


def blocks(source: str, pipe_rate: int) -> Generator[Floats, None, None]:
    """Only a file comes to an end."""
    kind = kind_of(source)
    if kind == FILE:
        with AudioFile(Path(source)) as audio:
            yield from audio.blocks()
        if audio.fault:
            raise InputLost(audio.fault)
        return
    frames = (
        _from_command(source, pipe_rate)
        if kind == COMMAND
        else _from_stream(source)
        if kind == STREAM
        else _from_card(source)
    )
    with closing(frames):
        yield from mono_blocks(frames, BLOCK_S)


def _frame(data: bytes, rate: int, n_channels: int) -> av.AudioFrame:
    frame = av.AudioFrame("s16", "mono" if n_channels == 1 else "stereo", len(data) // (2 * n_channels))
    frame.planes[0].update(data.ljust(frame.planes[0].buffer_size, b"\0"))
    frame.sample_rate = rate
    return frame


def _from_command(source: str, rate: int) -> Generator[av.AudioFrame, None, None]:
    """It writes mono 16-bit samples, as rtl_fm does."""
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
            held = b""
            while select.select([process.stdout], [], [], STALL_S)[0]:
                if not (data := os.read(process.stdout.fileno(), 1 << 16)):
                    raise InputLost("the command ended")
                held += data
                if len(held) > 1:
                    yield _frame(held[: len(held) // 2 * 2], rate, 1)
                    held = held[len(held) // 2 * 2 :]
            raise InputLost("the command stalled")
        finally:
            process.kill()
            atexit.unregister(process.kill)


def _from_stream(address: str) -> Generator[av.AudioFrame, None, None]:
    try:
        # Not "file": a station's playlist must not be able to name one of the box's own.
        options = {"protocol_whitelist": "http,https,tcp,tls,crypto,rtsp,rtp,udp"}
        with av.open(address, options=options, timeout=STALL_S, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise InputLost("the stream has no sound")
            yield from container.decode(audio=0)
    except (av.FFmpegError, OSError) as error:
        raise InputLost("the stream stalled or could not be reached") from error
    raise InputLost("the stream ended")


def _from_card(name: str) -> Generator[av.AudioFrame, None, None]:
    """An unplugged card just stops calling back, and comes back under a new number only to a new PyAudio."""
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


def choose_card(name: str, devices: list[dict[str, Any]]) -> dict[str, Any]:
    """By part of its name. With none given, the only real card, or else the system's default."""
    real = [device for device in devices if "(hw:" in device["name"]]
    if not name and len(real) > 1:
        raise InputLost("there are several sound cards; name one in the settings")
    exact = [device for device in devices if device["name"].lower() == (name or "default").lower()]
    fitting = exact or [d for d in devices if name.lower() in d["name"].lower()] if name else real or exact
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


def _inputs(audio: Any) -> Iterator[dict[str, Any]]:
    devices = map(audio.get_device_info_by_index, range(audio.get_device_count()))
    return (device for device in devices if device["maxInputChannels"])


def _first_rate(audio: Any, device: dict[str, Any], n_channels: int, sample_format: int) -> int:
    for rate in _RATES:
        try:
            audio.is_format_supported(rate, device["index"], n_channels, sample_format)
        except ValueError:
            continue
        return rate
    return int(device["defaultSampleRate"])
