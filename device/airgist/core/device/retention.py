"""Which audio goes first when there is no room for more. Text and the owner's pins never go."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    class Pin(NamedTuple):
        run: str
        start: int
        end: int
        by_owner: bool

else:  # MicroPython has no `typing`
    from collections import namedtuple

    Pin = namedtuple("Pin", ("run", "start", "end", "by_owner"))

EXPIRED, PULLED, RECOGNISED, UNRECOGNISED = range(4)
MOST_AUTOMATIC_PINS = 1000  # each keeps a segment or two, so about 150 MB
_MOST_RESERVE_BYTES = 500_000_000  # half a year of text
_RESERVES_PER_CARD = 5  # a small card keeps a fifth of itself


def reserve_bytes(total_bytes: int) -> int:
    """Return what audio must leave free."""
    return min(_MOST_RESERVE_BYTES, total_bytes // _RESERVES_PER_CARD)


def standing(age_days: float, keep_days: float, pulled: bool, recognised: bool) -> int:
    """Return a segment's standing; the lowest goes first. Age alone never takes what has not been recognised."""
    if not recognised:
        return UNRECOGNISED
    if age_days > keep_days:
        return EXPIRED
    return PULLED if pulled else RECOGNISED


def held_pins(pins: list[Pin]) -> list[Pin]:
    """Return the pins that hold even on a full card: the owner's, and the latest of the rest."""
    return [pin for pin in pins if pin.by_owner] + [pin for pin in pins if not pin.by_owner][-MOST_AUTOMATIC_PINS:]
