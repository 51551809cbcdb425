"""Signals: decoding, features, partition, pauses. All audio is mono float32 at one rate."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from airgist.core.units import SAMPLE_RATE

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Array = NDArray[Any]  # whose type of element is known only at run time
NATS_PER_DB = 0.23  # of power: ln(10) / 10, near enough

__all__ = ["NATS_PER_DB", "SAMPLE_RATE", "Array", "Flags", "Floats"]
