"""Whether a format can hold a world, as far as that is known before the world has run."""

import os

from gpulife.core.atomic import Path, write_error
from gpulife.core.errors import Error
from gpulife.core.start import Start
from gpulife.formats import limits


def check_capacity(path: Path, start: Start) -> None:
    """A PNG holds all of a bounded grid. Else it is the live cells' box, which a soup fills."""
    name = os.fspath(path).lower().removesuffix(".gz")
    has_soup = 0 < start.soup < 1 or start.mutation > 0
    whole_grid = name.endswith(".png") and start.grid.bounded
    if whole_grid or (has_soup and name.endswith((".png", ".cells", ".txt"))):
        box = start.grid.box if whole_grid else start.soup_box
        try:
            limits.check_picture(box.width, box.height, "Save it as .rle, .mc or .gpulife")
        except Error as error:
            raise write_error(path, str(error)) from None
