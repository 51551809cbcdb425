"""Signals: decoding, features, partition, pauses. All audio is mono float32 at one rate."""

import numpy as np
from numpy.typing import NDArray

from airgist.core.units import SAMPLE_RATE

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

__all__ = ["SAMPLE_RATE", "Flags", "Floats"]
