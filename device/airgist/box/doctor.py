"""Checks the set-up, and says how to put each fault right."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.files import AudioFile
from airgist.box.alert_checks import check_alerts
from airgist.box.live import Live
from airgist.box.settings import Settings, load_settings, wrong_rate_advice
from airgist.box.status import is_running, present_faults, rate_mistake
from airgist.box.worker.pace import BATCH_ROWS
from airgist.card.capture import BIT_RATE
from airgist.card.layout import Card
from airgist.core.device import health
from airgist.drivers import sensors, sound
from airgist.drivers.clock import Clock
from airgist.errors import AirgistError
from airgist.pipeline.pipeline import Pipeline
from airgist.recognition.catalogue import (
    MODELS,
    READER,
    VOICES,
    companion_folder,
    model_folder,
    open_engine,
    smaller_models,
)

_SPEECH = Path(__file__).with_name("speech.opus")  # the demonstration bulletin's opening
_SERVICE = Path("/etc/systemd/system/airgist.service")
_HIDDEN_FROM_SERVICE = ("/home", "/root", "/tmp", "/var/tmp")
_TRIAL_BLOCKS = 8  # of the input, by which its level is judged
_TRIAL_BYTES = 8192  # written to the card
_BYTES_A_DAY = BIT_RATE / 8 * 86400
_QUIET_DBFS = -45
_INPUT_FAULTS = (health.CARD_FAILING, health.NO_INPUT, health.DROPOUTS, health.SILENT, health.CLIPPING)
_LOG_FIX = "`journalctl -u airgist` says why."
_DISPLAY_FIX = 'Check its wires and that I2C is on, or set display = "none".'
_MOST_LOAD = 0.8  # of real time, which leaves some over to catch up in


class Finding(NamedTuple):
    subject: str
    fine: bool
    text: str
    model: str | None = None  # the one that this board should use


def examine(card: Card, clock: Clock, settings: Settings, n_threads: int, sends_test: bool = True) -> Iterator[Finding]:
    live = Live(card.root)
    running = is_running(live, clock)
    mistake = load_settings(card)[1]
    yield Finding("settings", not mistake, f"{mistake} Correct {card.settings}." if mistake else "no mistakes")
    yield _input_in_use(live, clock) if running else _input(settings, clock)
    yield _sound_cards()
    if settings.watch_command:
        yield _watch_command(settings.watch_command[0], is_installed=_SERVICE.exists())
    yield from (Finding("notify", *check) for check in check_alerts(card, settings, sends_test))
    yield _card(card)
    fix = "unset, so times are estimates. Run `airgist pull`, which also sets a battery clock if one is fitted."
    yield Finding("clock", clock.read().trusted, "set" if clock.read().trusted else fix)
    yield _display_in_use(live) if running else _display(settings.display)
    if _SERVICE.exists():
        yield _link(sensors.usb_gadget())
    yield _board()
    yield _reader()
    yield _models(settings)
    yield _backlog(live, clock) if running else _speed(settings, n_threads)


def _input_in_use(live: Live, clock: Clock) -> Finding:
    faults, recorder = present_faults(live, clock), live.read("recorder")
    if fault := next((fault for fault in faults if fault in _INPUT_FAULTS), None):
        if fault == health.NO_INPUT and (gap := recorder.get("gap")):
            *_, cause = gap
            return Finding("input", False, f"{fault}: {cause}. Check it, and `input` in the settings.")
        return Finding("input", False, f"{fault}. {health.advice(fault)}")
    if health.NOT_RECORDING in faults:
        return Finding("input", False, f"not recording: the recorder keeps failing. {_LOG_FIX}")
    if mistake := rate_mistake(recorder):
        return Finding("input", False, f"wrong rate. {mistake}")
    if not recorder.get("position") or (health.STARTING in faults and live.read("worker")):
        return Finding("input", False, "nothing has come yet. Ask again in a minute.")
    return Finding("input", True, "being recorded")


def _display_in_use(live: Live) -> Finding:
    fault = live.read("panel").get("fault")
    return Finding("display", not fault, f"{fault}. {_DISPLAY_FIX}" if fault else "in use")


def _backlog(live: Live, clock: Clock) -> Finding:
    """Judge by the running worker: a second model might not fit beside its own, and would be timed against it."""
    faults, worker = present_faults(live, clock), live.read("worker")
    if health.NOT_RECOGNISING in faults:
        return Finding("speed", False, f"not recognising: the worker keeps failing. {_LOG_FIX}")
    if not worker:
        return Finding("speed", False, "the worker has not reported yet. Ask again in a minute.")
    text = f"{worker['model']}, with {worker['backlog_s'] / 60:.0f} min waiting"
    if health.BEHIND in faults:
        return Finding("speed", False, f"{text}. Choose a smaller model in the settings.")
    return Finding("speed", True, text)


def _input(settings: Settings, clock: Clock) -> Finding:
    station = settings.schedule().station_at(settings.local(clock.read().utc_ms)) or settings.schedule().timed[0]
    source = sound.Input(station.source)
    try:
        with closing(source.blocks()) as blocks:
            sounds = (block for block in blocks if isinstance(block, np.ndarray))
            samples = np.concatenate(list(islice(sounds, _TRIAL_BLOCKS)))
    except (AirgistError, OSError) as error:
        return Finding("input", False, f"{error}. Check it, and `input` in the settings.")
    if source.measured_rate:
        return Finding("input", False, f"wrong rate. {wrong_rate_advice(source.measured_rate)}")
    if station.source.is_squelched:  # its level cannot be judged until someone transmits
        return Finding("input", True, "listening")
    level = 10 * np.log10(samples.var() + 1e-12)
    if (np.abs(samples) > health.FULL_SCALE).mean() > health.CLIPPED_SHARE:
        return Finding("input", False, f"clipping at {level:.0f} dBFS. Turn the radio down.")
    advice = "" if level > _QUIET_DBFS else ", which is too quiet. Turn the radio up, or raise the gain in alsamixer."
    return Finding("input", not advice, f"{level:.0f} dBFS{advice}")


def _sound_cards() -> Finding:
    names = sensors.sound_cards()
    with suppress(AirgistError):  # a desktop may have only a sound server's inputs, which the kernel does not list
        names = names or [f'"{name}"' for name in sound.card_names()]
    return Finding("sound", True, f"cards: {', '.join(names) or 'none'}")


def _watch_command(program: str, is_installed: bool) -> Finding:
    path = shutil.which(program)
    if not path:
        problem = "is not a program that the box can run. Give watch_command its whole path, and chmod +x it."
    elif is_installed and any(map(Path(path).resolve().is_relative_to, _HIDDEN_FROM_SERVICE)):
        problem = "is in a folder that the box cannot see. Move it to /usr/local/bin."
    else:
        return Finding("watch", True, path)
    return Finding("watch", False, f"{program} {problem}")


def _link(gadget: str | None) -> Finding:
    if gadget == "airgist":
        return Finding("link", True, "the USB port is ready for `airgist pull`")
    if gadget is None:
        return Finding("link", False, "the USB port is not a device port yet. Reboot once after installing.")
    problem = f"{gadget} has the USB port" if gadget else "the USB port is not set up"
    return Finding("link", False, f"{problem}. Reboot; if it stays so, `journalctl -u airgist-gadget` says why.")


def _card(card: Card) -> Finding:
    trial = card.root / "doctor.part"
    try:
        card.disk.append(trial, bytes(_TRIAL_BYTES))
        card.disk.remove(trial)
    except OSError as error:
        return Finding(
            "card",
            False,
            f"{card.root} cannot be written ({error.strerror}). Check its mount and owner, or replace it.",
        )
    days = card.disk.free_bytes(card.root) / _BYTES_A_DAY
    advice = "" if days >= 1 else ". Use a larger card."
    return Finding("card", not advice, f"room for {days:.1f} more days of audio{advice}")


def _display(name: str) -> Finding:
    if name == "none":
        return Finding("display", True, "none is wanted")
    try:
        from airgist.drivers.display import draw, open_display

        open_display(name)(draw([]), True)
    except Exception as error:  # luma and the bus raise errors of their own
        return Finding("display", False, f"{error}. {_DISPLAY_FIX}")
    return Finding("display", True, name)


def _board() -> Finding:
    celsius = sensors.temperature_c()
    faults = health.faults({health.HOT: (celsius or 0) >= health.HOT_C, health.LOW_VOLTAGE: sensors.low_voltage()})
    fine = "no sensors" if celsius is None else f"{celsius:.0f} °C"
    return Finding("board", not faults, f"{faults[0]}. {health.advice(faults[0])}" if faults else fine)


def _reader() -> Finding:
    if companion_folder(READER).exists():
        return Finding("reader", True, "installed")
    return Finding("reader", False, "missing, so adverts are not marked. Run the installer again, with a network.")


def _models(settings: Settings) -> Finding:
    """Look for the model of each station's language, and the one that tells speakers apart."""
    folders = {name: model_folder(name) for name in settings.models() if name in MODELS}
    if not settings.voices:
        folders[VOICES] = companion_folder(VOICES)
    if missing := [name for name, folder in folders.items() if not folder.exists()]:
        return Finding("models", False, f"missing: {', '.join(missing)}. Run the installer again, with a network.")
    return Finding("models", True, ", ".join(folders) or "your own")


def _speed(settings: Settings, n_threads: int) -> Finding:
    """Time each size that is installed, from the smallest up, until one is too slow or too large."""
    model, language = settings.recogniser()
    loads: dict[str, float] = {}
    try:
        for name in _sizes(model):
            if name == model or (model_folder(name).exists() and MODELS[name].memory_mb < sensors.available_mb()):
                loads[name] = _load(name, language, n_threads) if max(loads.values(), default=0) <= _MOST_LOAD else inf
    except AirgistError as error:
        return Finding("speed", False, f"{error} Run `airgist models {model}`, or the installer, with a network.")
    best = next((name for name in reversed(loads) if loads[name] <= _MOST_LOAD), None)
    text = ", ".join(f"{name} takes {load:.0%}" for name, load in loads.items() if load < inf) + " of real time"
    advice = "Use a faster board." if not best else f"The largest that keeps up is {best}; `doctor --choose` sets it."
    return Finding("speed", loads[model] <= _MOST_LOAD, text if best == model else f"{text}. {advice}", best)


def _sizes(model: str) -> list[str]:
    sizes = [*reversed(smaller_models(model)), model]
    while sizes[-1] in MODELS and (larger := MODELS[sizes[-1]].larger):
        sizes.append(larger)
    return sizes


def _load(model: str, language: str | None, n_threads: int) -> float:
    pipeline = Pipeline(open_engine(model, n_threads, BATCH_ROWS, language))
    start = time.perf_counter()
    with AudioFile(_SPEECH) as audio:
        for block in audio.blocks():
            pipeline.feed(block)
    pipeline.flush()
    return (time.perf_counter() - start) / (pipeline.checkpoint / SAMPLE_RATE)
