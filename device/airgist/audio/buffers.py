"""Large arrays that take memory only as they are used."""

import mmap
from math import prod

import numpy as np
from numpy.typing import DTypeLike

from airgist.audio import Array


def untouched(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """Return zeros. numpy's own may be cleared by hand, or lie in huge pages, and so be resident from the start."""
    pages = mmap.mmap(-1, prod(shape) * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, dtype).reshape(shape)
