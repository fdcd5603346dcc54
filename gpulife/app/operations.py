"""Everything but stepping that can happen to a world, as values that can be replayed exactly."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gpulife.core import regions
from gpulife.core.blocks import Blocks
from gpulife.core.copying import document_of
from gpulife.core.document import Document
from gpulife.core.engine import Engine
from gpulife.core.grid import Grid
from gpulife.core.noise import Noise
from gpulife.core.rules import Rule
from gpulife.core.shapes import Shape
from gpulife.core.start import Start
from gpulife.core.tiles import Tiles


@dataclass(frozen=True, eq=False)
class Fill:
    shape: Shape
    noise: Noise


@dataclass(frozen=True, eq=False)
class Paste:
    """Brings cells to life, and leaves the rest as they are."""

    tiles: Tiles
    x: int
    y: int


@dataclass(frozen=True)
class SetRule:
    rule: Rule


@dataclass(frozen=True)
class SetMutation:
    probability: float


@dataclass(frozen=True)
class Reshape:
    """Another size or other edges. The cells keep their place relative to the centre."""

    grid: Grid


@dataclass(frozen=True, eq=False)
class Restart:
    """A new beginning, which owes nothing to what came before."""

    start: Start
    before: "Restart | None" = None
    then: "Operation | None" = None
    """If these are set, it is that beginning followed by one more operation."""
    unread: bool = False
    """The start streams from a file, which may yet turn out to be damaged."""

    def followed_by(self, operation: "Operation") -> "Restart":
        return Restart(self.start, self, operation)

    def operations(self) -> Iterator["Operation"]:
        found, link = [], self
        while link.before and link.then:
            found.append(link.then)
            link = link.before
        return reversed(found)


Operation = Fill | Paste | SetRule | SetMutation | Reshape | Restart


def cost(operation: Operation) -> int:
    """Roughly the bytes that remembering it takes."""
    match operation:
        case Fill(shape):
            return 600 + (2 * shape.starts.nbytes if shape.starts.strides[0] else 0)
        case Paste(tiles):
            return 600 + tiles.bits.nbytes
        case Restart(start, None) if start.document:
            return 600 + start.document.nbytes
    return 600


def touched(operation: Operation, grid: Grid, most: int) -> Blocks | None:
    """The blocks that an edit changes; None if they are too many, or it is no mere edit."""
    if isinstance(operation, Fill):
        parts = [piece.blocks() for piece in operation.shape.pieces(grid)]
    elif isinstance(operation, Paste) and len(operation.tiles) <= most:
        parts = [regions.placed(grid, operation.tiles, operation.x, operation.y).blocks]
    else:
        return None
    return Blocks.union(parts) if sum(map(len, parts)) <= most else None


def reshaped(engine: Engine, grid: Grid) -> Start:
    """The engine's world on another grid, for as long as that world stands still."""
    dx, dy = (engine.grid.origin[axis] - grid.origin[axis] for axis in (0, 1))
    kept, whole = grid.box.moved(-dx, -dy), document_of(engine)
    clipped = Document(whole.info, kept, lambda: (band.clipped(kept) for band in whole.bands()))
    return replace(Start.like(engine), grid=grid, document=clipped, offset=(dx, dy))
