"""Shares the threads between Whisper's encoder and its decoder."""

from typing import NamedTuple

_ROWS_PER_ENCODER = 3  # of the decoder's, that it takes to keep one encoder busy


class ThreadPlan(NamedTuple):
    overlaps: bool  # whether windows are encoded while others are decoded
    n_encoders: int  # that run at once, each on a window of its own
    n_encoder_threads: int  # for each of those
    n_decoder_threads: int


def plan_threads(n_threads: int, n_rows: int, is_large: bool) -> ThreadPlan:
    """Overlap the two where there are threads and rows enough. Otherwise each has every thread in its turn."""
    if n_threads == 1 or n_rows < 2 * _ROWS_PER_ENCODER:
        return ThreadPlan(overlaps=False, n_encoders=1, n_encoder_threads=n_threads, n_decoder_threads=n_threads)
    # A small model's encoder is under half of the work, so it leaves a thread to the rest.
    most_encoders = n_threads if is_large else n_threads - 1
    n_encoders = min(most_encoders, n_rows // _ROWS_PER_ENCODER)
    return ThreadPlan(
        overlaps=True,
        n_encoders=n_encoders,
        n_encoder_threads=max(1, (n_threads - 1) // n_encoders),
        n_decoder_threads=max(1, n_threads - n_encoders),
    )
