"""Keeps the recorder, the worker and any notifier running, and the display up to date. It never waits on the card."""

import fcntl
import json
import logging
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Literal

from airgist.box.live import ChildState, Live, Options, SupervisorState
from airgist.box.settings import load_settings
from airgist.box.supervisor.panel import Panel
from airgist.card.layout import Card
from airgist.drivers import systemd
from airgist.drivers.clock import Clock
from airgist.errors import AirgistError

Role = Literal["recorder", "worker", "notifier"]
# A worker's first start builds the model, and a Pi's digest takes minutes.
_STALL_MS = {"recorder": 60_000, "worker": 1_800_000, "notifier": 300_000}
_FIRST_WAIT_MS, _LONGEST_WAIT_MS, _HEALTHY_MS = 1000, 60_000, 300_000
_MOST_FAILURES = 5  # of the worker on a file, without progress, before the firmware gives up
_PROVEN_MS = 60_000  # a child that failed twice running is failing until it has lived this long
_MOST_DOUBLINGS = 10  # by which the wait is long past its longest
_STOP_S = 10
_TICK_S = 0.2
_SETTINGS_S = 5  # between looks at whether a notifier is wanted
_log = logging.getLogger(__name__)


class Child:
    """A process that is restarted when it dies or stalls, each time after twice the wait."""

    def __init__(
        self, role: Role, command: list[str], live: Live, inherited: tuple[int, ...] = (), must_progress: bool = False
    ) -> None:
        """Earlier failures are forgiven after progress or, unless it `must_progress`, after a long life."""
        self.role = role
        self.exit_code: int | None = None  # of its last life
        self.n_failures = 0
        self._command, self._live, self._inherited = command, live, inherited
        self._must_progress = must_progress
        self._process: subprocess.Popen[bytes] | None = None
        self._started_ms = self._due_ms = 0
        self._done: object = None

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def state(self, now_ms: int) -> ChildState:
        is_unproven = self.n_failures > 1 and now_ms - self._started_ms < _PROVEN_MS
        return ChildState(started_ms=self._started_ms, is_failing=bool(self.exit_code) or is_unproven)

    def tend(self, now_ms: int, may_start: bool = True) -> None:
        if not self._process:
            if may_start and now_ms >= self._due_ms:
                environment = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
                self._process = subprocess.Popen(self._command, pass_fds=self._inherited, env=environment)
                self._started_ms, self.exit_code = now_ms, None
            return
        state = self._live.read(self.role)
        if self._process.poll() is not None:
            self.exit_code, self._process = self._process.returncode, None
            done = state.get("done")
            lived_long = now_ms - self._started_ms > _HEALTHY_MS
            did_well = done != self._done or (lived_long and not self._must_progress)
            if did_well or not self.exit_code:
                self.n_failures = 0
            self._done = done
            if self.exit_code:
                self.n_failures += 1
                _log.warning("the %s ended with code %d", self.role, self.exit_code)
                self._due_ms = now_ms + min(
                    _FIRST_WAIT_MS << min(self.n_failures - 1, _MOST_DOUBLINGS), _LONGEST_WAIT_MS
                )
        elif now_ms - max(self._started_ms, min(now_ms, state.get("beat_ms", 0))) > _STALL_MS[self.role]:
            _log.warning("the %s has stalled", self.role)
            self._process.kill()

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            try:
                self._process.wait(_STOP_S)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()


def supervise(options: Options, clock: Clock, panel: Panel, stopping: threading.Event) -> int:
    """Run the box, and return the exit code. With a file as the input, return once the file has been recognised."""
    root, is_file = Path(options["card"]), options["is_file"]
    lock, live = _claim(root), Live(root)
    for name in ("worker", "notifier", "panel"):
        live.write(name, {})
    command = [sys.executable, "-P", "-m", "airgist.box.child"]
    recorder = Child("recorder", [*command, "recorder", json.dumps(options)], live, (lock,))
    worker = Child("worker", [*command, "worker", json.dumps(options)], live, (lock,), must_progress=is_file)
    notifier = Child("notifier", [*command, "notifier", json.dumps(options)], live, (lock,))
    has_addresses = threading.Event()
    threading.Thread(target=_watch_addresses, args=(Card(root), has_addresses, stopping), daemon=True).start()
    systemd.notify("READY=1")
    fed_ms, told = 0, None
    try:
        while not stopping.is_set():
            now_ms = clock.uptime_ms()
            finishing = is_file and recorder.exit_code is not None
            recorder.tend(now_ms, may_start=not finishing)
            worker.tend(now_ms, may_start=not (finishing and worker.exit_code == 0))
            notifier.tend(now_ms, may_start=has_addresses.is_set())  # it ends by itself once there are none
            state = SupervisorState(
                pid=os.getpid(),
                boot=clock.read().boot,
                finishing=finishing,
                recorder=recorder.state(now_ms),
                worker=worker.state(now_ms),
            )
            if state != told:
                live.write("supervisor", state)
                told = state
            panel.update(now_ms)
            if finishing and not worker.is_running and (worker.exit_code == 0 or worker.n_failures >= _MOST_FAILURES):
                panel.update(now_ms, at_once=True)
                if worker.exit_code:
                    _log.error("the file is given up, since the worker crashed %d times at one place", _MOST_FAILURES)
                return 1 if recorder.exit_code or worker.exit_code else 0
            # Only the recorder's progress feeds the watchdog: a loop that merely turns proves nothing.
            if (beat_ms := live.read("recorder").get("beat_ms", 0)) != fed_ms:
                systemd.notify("WATCHDOG=1")
                fed_ms = beat_ms
            stopping.wait(_TICK_S)
        return 0
    finally:
        recorder.stop()
        worker.stop()
        notifier.stop()
        live.write("supervisor", {})


def _watch_addresses(card: Card, has_addresses: threading.Event, stopping: threading.Event) -> None:
    while not stopping.is_set():
        if load_settings(card)[0].notify:
            has_addresses.set()
        else:
            has_addresses.clear()
        stopping.wait(_SETTINGS_S)


def _claim(root: Path) -> int:
    """Lock the folder itself, which a read-only card allows too. The children share the lock."""
    root.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(root, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise AirgistError(f"{root}: another airgist-box is running on this card. Stop it first.") from None
    return descriptor
