"""Whether a format can hold a world, as far as that is known before the world has run."""

import os

from gpulife.core.atomic import Path, write_error
from gpulife.core.errors import Error
from gpulife.core.start import Start
from gpulife.formats import limits


def check_capacity(path: Path, start: Start) -> None:
    """A PNG holds the whole grid. Plaintext holds the live cells' box, which a soup fills."""
    name = os.fspath(path).lower().removesuffix(".gz")
    fills_grid = 0 < start.soup < 1 or start.mutation > 0
    if name.endswith(".png") or (fills_grid and name.endswith((".cells", ".txt"))):
        try:
            limits.check_picture(
                start.grid.width, start.grid.height, "Save it as .rle, .mc or .gpulife"
            )
        except Error as error:
            raise write_error(path, str(error)) from None
