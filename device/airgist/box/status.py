"""The box's health, and with it the account of time."""

from pathlib import Path
from typing import Any

from airgist.box.live import Live
from airgist.box.settings import load_settings
from airgist.card.account import Lost, account
from airgist.card.layout import Card
from airgist.core.device import health
from airgist.core.units import SAMPLE_RATE
from airgist.drivers import sensors
from airgist.drivers.clock import Clock
from airgist.errors import AirgistError

_NOISE_S = 45  # of nothing but noise, by the partitioner, that means the radio is off-station
_UNHEARD_MS = 20_000  # a recorder that has said nothing for this long is not recording


def present_faults(live: Live, clock: Clock, system: Path = Path("/")) -> list[str]:
    """The worst first."""
    recorder, worker, now = live.read("recorder"), live.read("worker"), clock.read()
    present = dict.fromkeys(recorder.get("faults", ()) if recorder.get("boot") == now.boot else (), True)
    if recorder.get("boot") == now.boot and now.uptime_ms - recorder["beat_ms"] > _UNHEARD_MS:
        present["no input"] = True
    # The worker's own figure is from its last round, and stands still if it has died or is stuck.
    run, position = worker.get("done") or (None, 0)
    waiting_s = (
        (recorder.get("position", 0) - position) / SAMPLE_RATE
        if run == recorder.get("run") and not recorder.get("gap")
        else 0
    )
    failing = live.read("supervisor").get("worker_failing", False)
    present["behind"] = failing or max(worker.get("backlog_s", 0), waiting_s) > health.BEHIND_S
    present["silent"] = not present.get("no input") and (
        present.get("silent", False) or worker.get("noise_s", 0) >= _NOISE_S
    )
    present["clock unset"] = not now.trusted
    present["low voltage"] = sensors.low_voltage(system)
    present["hot"] = (sensors.temperature_c(system) or 0) >= health.HOT_C
    return health.faults(present)


def is_running(live: Live, clock: Clock) -> bool:
    supervisor = live.read("supervisor")
    return supervisor.get("boot") == clock.read().boot and Path(f"/proc/{supervisor['pid']}").exists()


def health_report(live: Live, clock: Clock) -> dict[str, Any]:
    """It does not touch the card, so it can say that the card has failed."""
    running = is_running(live, clock)
    recorder, worker = (live.read(name) if running else {} for name in ("recorder", "worker"))
    faults = present_faults(live, clock) if running else []
    report: dict[str, Any] = {
        "health": faults[0] if faults else health.RECORDING if running else health.STOPPED,
        "faults": faults,
    }
    report |= {"running": running, "level_dbfs": recorder.get("level_dbfs"), "model": worker.get("model")}
    return report | {"keywords": worker.get("keywords", []), "hits": worker.get("hits", [])}


def status(card: Card, live: Live, clock: Clock) -> dict[str, Any]:
    if not card.root.is_dir():
        raise AirgistError(f"{card.root}: is not a card's folder.")
    report = health_report(live, clock)
    ongoing = report["running"] and live.read("recorder").get("gap")
    report |= {"settings_mistake": load_settings(card)[1] or None, "free_bytes": card.disk.space(card.root)[0]}
    return report | account(card, Lost(*ongoing) if ongoing else None)
