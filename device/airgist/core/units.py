"""Positions are whole numbers of samples, since a 32-bit float loses count within twenty minutes."""

SAMPLE_RATE = 16000


def to_samples(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def to_seconds(n_samples: int) -> float:
    return round(n_samples / SAMPLE_RATE, 3)
