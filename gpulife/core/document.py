"""What passes between a file and a world: the cells, and all else that the file says."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gpulife.core.box import Box
from gpulife.core.camera import Camera
from gpulife.core.grid import BLOCK, Grid
from gpulife.core.rules import Rule
from gpulife.core.tiles import Tiles


@dataclass(frozen=True)
class Info:
    rule: Rule | None = None
    grid: Grid | None = None
    origin: tuple[int, int] = (0, 0)
    """Add this to a cell's coordinates to get Golly's, whose (0, 0) is the grid's centre."""
    generation: int = 0
    mutation: float = 0.0
    seed: int = 0
    name: str = ""
    comments: tuple[str, ...] = ()
    camera: Camera | None = None
    rule_refusal: str = ""
    """Why the rule or the grid that the file names cannot be run, and so is None here."""
    unplaced: bool = False
    """The file gives no position. `origin` centres it in a grid; on the plane, as in Golly, its
    own top-left corner is (0, 0)."""
    board: tuple[int, int] | None = None
    """The size of a matrix or a picture. It is the world's, if edges are asked for with no size."""
    stands_in: bool = False
    """The grid is a torus that nobody asked for."""


@dataclass(frozen=True)
class Document:
    """Cells that are streamed, so that a giant world is never held twice."""

    info: Info
    box: Box
    """The bounding box of the live cells."""
    bands: Callable[[], Iterator[Tiles]]
    """Whole rows of tiles, from the top down, a few MiB at a time. It can be called again."""
    nbytes: int = 0
    """The memory that its cells take, if it holds them."""

    @staticmethod
    def of(tiles: Tiles, info: Info) -> "Document":
        return Document(info, tiles.box, tiles.bands, tiles.bits.nbytes)

    def progress(self, band: Tiles) -> float:
        """How far through the document a band ends, from 0 to 1."""
        bottom = (int(band.rows[-1]) + 1) * BLOCK if len(band) else self.box.y
        return min((bottom - self.box.y) / max(self.box.height, 1), 1)

    def tiles(self) -> Tiles:
        return Tiles.union(self.bands())
