"""Which audio goes first when there is no room for more. Text and pinned audio never go."""

EXPIRED, PULLED, RECOGNISED, UNRECOGNISED = range(4)
MOST_AUTOMATIC_PINS = 1000  # each keeps a segment or two, so about 150 MB
_MOST_RESERVE_BYTES = 500_000_000  # half a year of text


def reserve_bytes(total_bytes: int) -> int:
    """What audio must leave free."""
    return min(_MOST_RESERVE_BYTES, total_bytes // 5)


def standing(age_days: float, keep_days: float, pulled: bool, recognised: bool) -> int:
    """Audio of a lower standing goes first. Age alone never takes what has not been recognised."""
    if not recognised:
        return UNRECOGNISED
    return EXPIRED if age_days > keep_days else PULLED if pulled else RECOGNISED


def held_pins(pins: list[tuple[str, int, int, bool]]) -> list[tuple[str, int, int, bool]]:
    """Pins are (run, start, end, by the owner), oldest first. All the owner's hold, and the latest of the rest."""
    return [pin for pin in pins if pin[3]] + [pin for pin in pins if not pin[3]][-MOST_AUTOMATIC_PINS:]
