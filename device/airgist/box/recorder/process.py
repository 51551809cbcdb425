"""The recorder's process: a thread reads the input, so that a slow card never makes it wait."""

import logging
import queue
import threading
from typing import Any

from airgist.box.live import Live
from airgist.box.recorder.recorder import Recorder
from airgist.box.settings import load_settings
from airgist.card.layout import Card
from airgist.drivers import sound
from airgist.drivers.clock import Clock
from airgist.drivers.source import FILE, kind_of
from airgist.errors import AirgistError

CARD_FAILING = "card failing"
_HELD_BLOCKS = 240  # two minutes
_LONGEST_RETRY_S = 15
_HUNG, _HUNG_S = "the input hung", 60
_log = logging.getLogger(__name__)


def record(
    card: Card, live: Live, clock: Clock, source: str | None, needs_mount: bool, stopping: threading.Event
) -> int:
    """Returns the exit code. `source` overrides the settings' input."""
    before = live.read("recorder")
    after = None
    if before.get("boot") == clock.read().boot:
        after = CARD_FAILING if CARD_FAILING in before["faults"] else "the recorder was restarted"

    def report(state: dict[str, Any]) -> None:
        live.write("recorder", state | {"boot": clock.read().boot, "beat_ms": clock.uptime_ms()})

    try:
        if needs_mount and not card.root.is_mount():
            raise OSError(f"nothing is mounted on {card.root}")
        settings = load_settings(card)[0]
        opened = settings.input if source is None else source, settings.command_rate
        is_file = kind_of(opened[0]) == FILE
        recorder = Recorder(card, clock, after, paced=not is_file)
        blocks: queue.Queue[Any] = queue.Queue(4 if is_file else _HELD_BLOCKS)
        threading.Thread(target=_read, args=(*opened, is_file, blocks, clock, stopping), daemon=True).start()
        reported_ms, item_ms = 0, clock.uptime_ms()
        while not (stopping.is_set() and (is_file or blocks.empty())):
            try:
                item = blocks.get(timeout=1)
            except queue.Empty:
                # A driver can hang for good on a device that has gone, and only a new process gets past that.
                quiet_s = 0 if is_file else (clock.uptime_ms() - item_ms) / 1000
                recorder.lose(_HUNG) if quiet_s > sound.STALL_S + 2 and not recorder.has_no_input else recorder.wait()
                if quiet_s > _HUNG_S:
                    recorder.stop(_HUNG)
                    return 1
            else:
                item_ms = clock.uptime_ms()
                if is_file and not isinstance(item, tuple):
                    recorder.stop("the file ended")
                    report(recorder.state())
                    if item:
                        _log.error(item)
                    return int(bool(item))
                recorder.hear(*item) if isinstance(item, tuple) else recorder.lose(item)
            if clock.uptime_ms() - reported_ms >= 450:
                report(recorder.state())
                reported_ms = clock.uptime_ms()
            if source is None and (recorder.settings.input, recorder.settings.command_rate) != opened:
                recorder.stop("the input was changed")
                return 0
        recorder.stop("the box was stopped")
    except OSError as error:
        _log.error("the card is failing: %s", error)
        report({"faults": [CARD_FAILING]})
        return 1
    return 0


def _read(
    source: str, rate: int, is_file: bool, blocks: queue.Queue[Any], clock: Clock, stopping: threading.Event
) -> None:
    """Puts blocks with their times, the cause of each loss, and None at the end of a file."""
    retry_s, last_cause = 1.0, ""
    while not stopping.is_set():
        try:
            for block in sound.blocks(source, rate):
                blocks.put((block, clock.uptime_ms()))
                retry_s, last_cause = 1.0, ""
                if stopping.is_set():
                    return
            blocks.put(None)
        except Exception as error:  # whatever it was, the recorder must hear of it and the input be tried again
            cause = (
                str(error)
                if isinstance(error, AirgistError | OSError)
                else f"the input failed ({type(error).__name__})"
            )
            if cause != last_cause and not is_file:
                _log.warning("no input: %s", cause)
            blocks.put(last_cause := cause)
        if is_file:
            return
        stopping.wait(retry_s)
        retry_s = min(2 * retry_s, _LONGEST_RETRY_S)
