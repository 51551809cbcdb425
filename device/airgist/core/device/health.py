"""Health is a named state, which the display, `status` and `doctor` all show."""

RECORDING = "recording"
STOPPED = "stopped"
CARD_FAILING, NO_INPUT, NOT_RECORDING = "card failing", "no input", "not recording"
WRONG_RATE, DROPOUTS, NOT_RECOGNISING, STARTING = "wrong rate", "dropouts", "not recognising", "starting"
SILENT, CLIPPING, CARD_LOW, LOW_VOLTAGE = "silent", "clipping", "card low", "low voltage"
HOT, BEHIND, CLOCK_UNSET = "hot", "behind", "clock unset"
# The worst first, each with what its owner should do.
FAULTS = (
    (CARD_FAILING, "Replace the card. Nothing is being saved."),
    (NO_INPUT, "Check the cable and the sound card."),
    (NOT_RECORDING, "The recorder keeps failing. Run airgist-box doctor."),
    (DROPOUTS, "The input is losing sound. Check its source."),
    (WRONG_RATE, "Set command_rate to the rate of the command."),
    (SILENT, "Is the radio on, and on a station?"),
    (CARD_LOW, "Unrecognised audio will soon be deleted."),
    (LOW_VOLTAGE, "Use a stronger power supply."),
    (HOT, "Give the box air, or a heatsink."),
    (CLIPPING, "Turn the radio down."),
    (NOT_RECOGNISING, "Still recording. Run airgist-box doctor."),
    (STARTING, "Not all its parts have reported yet."),
    (BEHIND, "Still recording. Words will come late."),
    (CLOCK_UNSET, "Still recording. Times are estimates."),
)
BEHIND_S = 600
HOT_C = 80  # where a Pi starts to throttle
WATCHED_S = 60  # how much of the input the level is judged over
STEPS_PER_S = 10  # in which it is measured
FULL_SCALE = 0.97  # a louder sample counts as clipped
CLIPPED_SHARE = 0.003
_FEWEST_CLIPPED_STEPS = 5 * STEPS_PER_S
_SILENT_DBFS = -65
_STEADY_DB = 0.7  # between the quartiles of its level: hiss, hum and tones vary less, any programme more


def faults(present: dict[str, bool]) -> list[str]:
    return [name for name, _ in FAULTS if present.get(name)]


def advice(state: str) -> str:
    return dict(FAULTS).get(state, "")


def is_silent(levels_dbfs: list[float]) -> bool:
    """Say whether a minute's levels are too low or too steady for a programme. Off-station static is silent too."""
    ordered, n = sorted(levels_dbfs), len(levels_dbfs)
    if n < STEPS_PER_S * WATCHED_S:
        return False
    loud_dbfs, spread_db = ordered[n * 9 // 10], ordered[n * 3 // 4] - ordered[n // 4]
    return loud_dbfs < _SILENT_DBFS or spread_db < _STEADY_DB


def is_clipping(clipped_shares: list[float]) -> bool:
    n = len(clipped_shares)
    return n >= _FEWEST_CLIPPED_STEPS and sum(clipped_shares) / n > CLIPPED_SHARE
