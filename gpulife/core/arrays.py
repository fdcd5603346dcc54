"""The kinds of array that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Cells = NDArray[np.uint8]
"""One state a cell, as [y, x]."""
Bits = NDArray[np.uint64]
"""One bit a cell, as [block, row]. The leftmost cell of a row is its lowest bit."""
