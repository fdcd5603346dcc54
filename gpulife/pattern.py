"""The public Pattern, and finding one by path, name or apgcode."""

import io
import os
import re
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gpulife import formats
from gpulife.core.arrays import Cells
from gpulife.core.camera import Camera
from gpulife.core.checks import cell_array, check_array_size, whole
from gpulife.core.document import Document, Info
from gpulife.core.errors import Error, printable
from gpulife.core.picture import draw_tiles
from gpulife.core.rules import LIFE
from gpulife.core.theme import DEFAULT_THEME, THEMES
from gpulife.core.tiles import Tiles
from gpulife.formats import library

Source = str | os.PathLike[str]


class Pattern:
    """Live cells with no world round them. Its memory follows its content, not its extent."""

    def __init__(self, cells: ArrayLike) -> None:
        """From a 2-D array-like [y, x], in which all but 0 is alive."""
        self._tiles = Tiles.from_array(cell_array(cells))
        box = self._tiles.box
        self._info = Info(origin=(-box.x - box.width // 2, -box.y - box.height // 2), unplaced=True)

    @classmethod
    def from_bitboard(cls, bits: int, width: int) -> "Pattern":
        """From the bits of an integer, row by row. The bottom-right cell is the lowest bit."""
        if not isinstance(bits, int | np.integer) or bits < 0:
            raise Error("a bitboard must be a whole number that is not negative")
        width, bits = whole(width, "the width", 1), int(bits)
        height = -(-bits.bit_length() // width)
        check_array_size(width, height, "use a smaller width")
        data = np.frombuffer(bits.to_bytes(-(-width * height // 8), "little"), np.uint8)
        cells = np.unpackbits(data, count=width * height, bitorder="little")
        return cls(cells[::-1].reshape(height, width))

    def to_bitboard(self) -> int:
        """The inverse of `from_bitboard`, at this pattern's own width."""
        data = np.packbits(self.cells.ravel()[::-1], bitorder="little")
        return int.from_bytes(data.tobytes(), "little")

    @property
    def population(self) -> int:
        return self._tiles.population

    @property
    def width(self) -> int:
        """Of the live cells' bounding box."""
        return self._tiles.box.width

    @property
    def height(self) -> int:
        return self._tiles.box.height

    @property
    def rule(self) -> str:
        return (self._info.rule or LIFE).name

    @property
    def name(self) -> str:
        return self._info.name

    @property
    def cells(self) -> Cells:
        """A new uint8 array [y, x] of the bounding box."""
        check_array_size(self.width, self.height, "put the pattern in a World and read a region")
        return self._tiles.to_array(self._tiles.box)

    def save(self, path: Source) -> None:
        """In the format that the suffix names."""
        formats.write(path, self._document)

    @cached_property
    def _document(self) -> Document:
        return Document.of(self._tiles, self._info)

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return (
            f"<Pattern{name}: {self.width}x{self.height}, {self.population:,} cells, {self.rule}>"
        )

    def _repr_png_(self) -> bytes:
        from PIL import Image

        box = self._tiles.box
        zoom = Camera.fitting(box.grown(2), (640, 480), closest=16).zoom
        zoom = float(int(zoom)) if zoom > 1 else zoom
        size = max(round((box.width + 4) * zoom), 16), max(round((box.height + 4) * zoom), 16)
        camera = Camera(box.x + box.width / 2, box.y + box.height / 2, zoom)
        data = io.BytesIO()
        Image.fromarray(draw_tiles(self._tiles, camera, size, THEMES[DEFAULT_THEME])).save(
            data, "PNG"
        )
        return data.getvalue()


def load(source: Source) -> Pattern:
    """A pattern from a file of any supported format, a bundled name or an apgcode."""
    document = find_document(source)
    pattern = Pattern.__new__(Pattern)
    pattern._tiles, pattern._info = document.tiles(), document.info
    return pattern


def find_document(source: Source | Pattern, ignore_rule: bool = False) -> Document:
    """A file that exists wins over a bundled name."""
    if isinstance(source, Pattern):
        return source._document
    if not isinstance(source, str | os.PathLike):
        raise Error(f"a pattern is given by its path or name, not by a {type(source).__name__}")
    is_file = os.path.lexists(source) and not os.path.isdir(source)
    if isinstance(source, str) and source != "-" and not is_file:
        if entry := library.find(source):
            return formats.read(entry.path)
        if re.fullmatch(r"x[spq][0-9]+_\w*", source):
            return formats.parse(source, printable(source))
        if not os.path.lexists(source) and not os.path.dirname(source):
            near = library.suggestions(source)
            hint = f"Did you mean {' or '.join(near)}? " if near else ""
            raise Error(
                f"there is no file or bundled pattern named '{printable(source)}'. {hint}"
                "`gpulife patterns` lists the bundled ones"
            )
    return formats.read(source, ignore_rule=ignore_rule)
