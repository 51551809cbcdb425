"""The box's health, and with it the account of time."""

from pathlib import Path
from typing import Any

from airgist.box.live import ChildState, Live, RecorderState, WorkerState
from airgist.box.settings import load_settings, wrong_rate_advice
from airgist.card.account import Lost, account
from airgist.card.layout import Card
from airgist.core.device import health
from airgist.core.units import SAMPLE_RATE
from airgist.drivers import sensors
from airgist.drivers.clock import Clock
from airgist.errors import AirgistError

_NOISE_S = 45  # of nothing but noise, by the partitioner, that means the radio is off-station
_RECORDER_PATIENCE_MS = 20_000  # a process that has said nothing for this long is not at work
_WORKER_PATIENCE_MS = 1000 * health.BEHIND_S


def present_faults(live: Live, clock: Clock, system: Path = Path("/")) -> list[str]:
    """Return the faults, the worst first. A process that has not reported is one."""
    now, supervisor, worker = clock.read(), live.read("supervisor"), live.read("worker")
    recorder = live.read("recorder")
    if recorder.get("boot") != now.boot:
        recorder = RecorderState()
    present = dict.fromkeys(recorder.get("faults", ()), True)
    for child, beat_ms, patience_ms, fault in (
        (supervisor.get("recorder"), recorder.get("beat_ms"), _RECORDER_PATIENCE_MS, health.NOT_RECORDING),
        (supervisor.get("worker"), worker.get("beat_ms"), _WORKER_PATIENCE_MS, health.NOT_RECOGNISING),
    ):
        if child and (state := _child_fault(child, beat_ms, now.uptime_ms - patience_ms, fault)):
            present[state] = True
    if supervisor and recorder.get("position") == 0:  # its input has given nothing yet
        present[health.STARTING] = True
    present["behind"] = max(worker.get("backlog_s", 0), _waiting_s(recorder, worker)) > health.BEHIND_S
    present["silent"] = not present.get(health.NO_INPUT) and (
        present.get("silent", False) or worker.get("noise_s", 0) >= _NOISE_S
    )
    present["clock unset"] = not now.trusted
    present["low voltage"] = sensors.low_voltage(system)
    present["hot"] = (sensors.temperature_c(system) or 0) >= health.HOT_C
    return health.faults(present)


def _child_fault(child: ChildState, beat_ms: int | None, overdue_ms: int, fault: str) -> str | None:
    """Return `fault` if the process fails or has said nothing since `overdue_ms`."""
    if child["is_failing"] or max(child["started_ms"], beat_ms or 0) < overdue_ms:
        return fault
    return health.STARTING if beat_ms is None or beat_ms < child["started_ms"] else None


def _waiting_s(recorder: RecorderState, worker: WorkerState) -> float:
    """Work out the backlog anew, since the worker's own figure stands still if it is stuck."""
    run, position = worker.get("done") or (None, 0)
    if run != recorder.get("run") or recorder.get("gap"):
        return 0
    return (recorder.get("position", 0) - position) / SAMPLE_RATE


def is_running(live: Live, clock: Clock) -> bool:
    supervisor = live.read("supervisor")
    return supervisor.get("boot") == clock.read().boot and Path(f"/proc/{supervisor['pid']}").exists()


def health_report(live: Live, clock: Clock) -> dict[str, Any]:
    """Report the health without touching the card, so that it can say that the card has failed."""
    running = is_running(live, clock)
    recorder, worker = (live.read("recorder"), live.read("worker")) if running else (RecorderState(), WorkerState())
    faults = present_faults(live, clock) if running else []
    state = next(iter(faults), health.RECORDING) if running else health.STOPPED
    report: dict[str, Any] = {"health": state, "faults": faults}
    report |= {"running": running, "level_dbfs": recorder.get("level_dbfs"), "model": worker.get("model")}
    return report | {"keywords": worker.get("keywords", []), "hits": worker.get("hits", [])}


def status(card: Card, live: Live, clock: Clock) -> dict[str, Any]:
    if not card.root.is_dir():
        raise AirgistError(f"{card.root}: is not a card's folder.")
    report = health_report(live, clock)
    recorder = live.read("recorder") if report["running"] else RecorderState()
    mistake = load_settings(card)[1] or rate_mistake(recorder)
    report |= {"settings_mistake": mistake or None, "free_bytes": card.disk.space(card.root)[0]}
    gap = recorder.get("gap")
    return {**report, **account(card, Lost(*gap) if gap else None)}


def rate_mistake(recorder: RecorderState) -> str:
    return wrong_rate_advice(rate) if (rate := recorder.get("measured_rate")) else ""
