"""numpy's own files. Nothing is ever unpickled."""

import io
import math
import warnings
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from gpulife.core.document import Document
from gpulife.core.errors import Error
from gpulife.formats import board, limits
from gpulife.formats.choices import Choices

MAGIC = b"\x93NUMPY"
_DAMAGED = "the .npy file is damaged or cut short. Save it again"


def read(data: bytes, choices: Choices) -> Document:
    file = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            is_old = npy.read_magic(file) == (1, 0)
            header = npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0
            shape, by_columns, dtype = header(file)
    except (ValueError, SyntaxError, TypeError, TokenError):
        raise Error(_DAMAGED) from None
    if dtype.kind not in "biuf":
        what = "Python objects, which are never unpickled" if dtype.hasobject else "no numbers"
        raise Error(f"its array holds {what}. Save it with `astype(np.uint8)`")
    if len(shape) not in (2, 3) or min(shape) < 1:
        raise Error(f"its array has the shape {shape[:9]}. Save the board as one of [y, x]")
    if math.prod(shape) * dtype.itemsize > len(data) - file.tell():
        raise Error(_DAMAGED)
    values = np.ndarray(shape, dtype, data, file.tell(), order="F" if by_columns else "C")
    if values.ndim == 3:
        values = (
            values[..., 0] if shape[2] == 1 else values[choices.pick(range(shape[0]), "boards")]
        )
    limits.check_table(values.size, most=limits.MAX_PICTURE)
    # An array has a type and a shape, so 0s and 1s are a board however narrow it is.
    if values.shape[1] == 2 and (choices.left or not np.isin(values, (0, 1, 255)).all()):
        asked = bool(choices.left)
        if pairs := board.as_pairs(values, choices, "matrix"):
            if not asked:
                choices.notify(
                    "was read as a list of x and y. For rows and columns, as np.argwhere gives, "
                    + choices.advice("yx")
                )
            return pairs
    return board.of_numbers(values)
