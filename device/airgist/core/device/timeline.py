"""From sample positions to wall-clock time, which may be wrong at first and corrected later."""

from airgist.core.units import SAMPLE_RATE

_SAMPLES_PER_MS = SAMPLE_RATE // 1000


class Anchor:
    """What the clocks read at one position of a run. Times are whole milliseconds."""

    def __init__(self, run: str, at: int, utc_ms: int, trusted: bool, boot: str, uptime_ms: int) -> None:
        self.run = run
        self.at = at
        self.utc_ms = utc_ms
        self.trusted = trusted
        self.boot = boot  # within one boot, uptime relates the runs whatever the wall clock does
        self.uptime_ms = uptime_ms

    def uptime_at(self, position: int) -> int:
        return self.uptime_ms + (position - self.at) // _SAMPLES_PER_MS


def utc_at(anchors: list[Anchor], run: str, position: int) -> tuple[int, bool]:
    """The time in milliseconds, and whether it is known rather than an estimate.

    The nearest trusted reading of the same boot counts, even one taken days later in another run.
    """
    own = _nearest(anchors, run, position)
    uptime_ms = own.uptime_at(position)
    trusted = [anchor for anchor in anchors if anchor.trusted and anchor.boot == own.boot]
    best = min(trusted, key=lambda anchor: (abs(anchor.uptime_ms - uptime_ms), -anchor.uptime_ms)) if trusted else own
    return best.utc_ms + uptime_ms - best.uptime_ms, best.trusted


def samples_between(anchors: list[Anchor], run: str, end: int, following: str) -> int | None:
    """From the end of one run to the start of the next, or None if no clock can tell."""
    before, after = _nearest(anchors, run, end), _nearest(anchors, following, 0)
    if before.boot == after.boot:
        return max(0, after.uptime_at(0) - before.uptime_at(end)) * _SAMPLES_PER_MS
    (stopped_ms, known), (started_ms, also_known) = utc_at(anchors, run, end), utc_at(anchors, following, 0)
    return max(0, started_ms - stopped_ms) * _SAMPLES_PER_MS if known and also_known else None


def _nearest(anchors: list[Anchor], run: str, position: int) -> Anchor:
    return min((a for a in anchors if a.run == run), key=lambda anchor: (abs(anchor.at - position), -anchor.uptime_ms))
