"""Health is a named state, which display, status and digest all show."""

RECORDING = "recording"
STOPPED = "stopped"
CARD_FAILING, NO_INPUT, NOT_RECORDING = "card failing", "no input", "not recording"
WRONG_RATE, DROPOUTS, NOT_RECOGNISING, STARTING = "wrong rate", "dropouts", "not recognising", "starting"
# The worst first, each with what its owner should do.
FAULTS = (
    (CARD_FAILING, "Replace the card. Nothing is being saved."),
    (NO_INPUT, "Check the cable and the sound card."),
    (NOT_RECORDING, "The recorder keeps failing. Run airgist-box doctor."),
    (DROPOUTS, "The input is losing sound. Check its source."),
    (WRONG_RATE, "Set command_rate to the rate of the command."),
    ("silent", "Is the radio on, and on a station?"),
    ("card low", "Unrecognised audio will soon be deleted."),
    ("low voltage", "Use a stronger power supply."),
    ("hot", "Give the box air, or a heatsink."),
    ("clipping", "Turn the radio down."),
    (NOT_RECOGNISING, "Still recording. Run airgist-box doctor."),
    (STARTING, "Not all its parts have reported yet."),
    ("behind", "Still recording. Words will come late."),
    ("clock unset", "Still recording. Times are estimates."),
)
BEHIND_S = 600
HOT_C = 80  # where a Pi starts to throttle
WATCHED_S = 60  # how much of the input the level is judged over
_SILENT_DBFS = -65
_STEADY_DB = 0.7  # between the quartiles of its level: hiss, hum and tones vary less, any programme more
_CLIPPED = 0.003


def faults(present: dict[str, bool]) -> list[str]:
    return [name for name, _ in FAULTS if present.get(name)]


def advice(state: str) -> str:
    return dict(FAULTS).get(state, "")


def is_silent(levels_dbfs: list[float]) -> bool:
    """Judge by the levels of a minute's tenths of a second. Off-station static is as silent as no signal."""
    ordered, n = sorted(levels_dbfs), len(levels_dbfs)
    return n >= 10 * WATCHED_S and (
        ordered[n * 9 // 10] < _SILENT_DBFS or ordered[n * 3 // 4] - ordered[n // 4] < _STEADY_DB
    )


def is_clipping(clipped_shares: list[float]) -> bool:
    return len(clipped_shares) >= 50 and sum(clipped_shares) / len(clipped_shares) > _CLIPPED
