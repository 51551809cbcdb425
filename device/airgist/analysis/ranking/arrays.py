"""The types of array that the ranking methods pass about."""

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float32 | np.float64]
Indices = NDArray[np.int32 | np.int64]
