"""From sample positions to wall-clock time, which may be wrong at first and corrected later."""

from airgist.core.units import SAMPLE_RATE

_SAMPLES_PER_MS = SAMPLE_RATE // 1000
_SLACK_MS = 120_000
_MS_PER_DRIFTED_MS = 10_000  # 100 parts in a million, twice what a cheap crystal drifts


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

    def agrees_with(self, other: "Anchor") -> bool:
        return agree(self.utc_ms, self.uptime_ms, other.utc_ms, other.uptime_ms)


def agree(utc_ms: int, uptime_ms: int, other_utc_ms: int, other_uptime_ms: int) -> bool:
    """Say whether two readings in one boot differ by no more than the drift of a crystal between them."""
    elapsed_ms = other_uptime_ms - uptime_ms
    return abs(other_utc_ms - utc_ms - elapsed_ms) <= _SLACK_MS + abs(elapsed_ms) // _MS_PER_DRIFTED_MS


def utc_at(anchors: list[Anchor], run: str, position: int) -> tuple[int, bool]:
    """Return the time in milliseconds, and whether it is known rather than an estimate.

    The nearest trusted reading of the same boot counts, even one taken days later in another run. A reading that
    the boot's last contradicts was a mistake, and does not count.
    """
    best = own = _nearest(anchors, run, position)
    uptime_ms = own.uptime_at(position)
    trusted = [anchor for anchor in reversed(anchors) if anchor.trusted and anchor.boot == own.boot]
    if trusted:
        last = max(trusted, key=lambda anchor: anchor.uptime_ms)
        believed = [a for a in trusted if a.uptime_ms == last.uptime_ms or a.agrees_with(last)]
        best = min(believed, key=lambda a: (abs(a.uptime_ms - uptime_ms), -a.uptime_ms, a.run != run))
    return best.utc_ms + uptime_ms - best.uptime_ms, best.trusted


def samples_between(anchors: list[Anchor], run: str, end: int, following: str) -> int | None:
    """Count from the end of one run to the start of the next. Return None if no clock can tell."""
    before, after = _nearest(anchors, run, end), _nearest(anchors, following, 0)
    if before.boot == after.boot:
        return max(0, after.uptime_at(0) - before.uptime_at(end)) * _SAMPLES_PER_MS
    (stopped_ms, known), (started_ms, also_known) = utc_at(anchors, run, end), utc_at(anchors, following, 0)
    return max(0, started_ms - stopped_ms) * _SAMPLES_PER_MS if known and also_known else None


def _nearest(anchors: list[Anchor], run: str, position: int) -> Anchor:
    """Return the run's nearest reading, and of two at one position the later."""
    own = [anchor for anchor in reversed(anchors) if anchor.run == run]
    return min(own, key=lambda anchor: (abs(anchor.at - position), -anchor.uptime_ms))
