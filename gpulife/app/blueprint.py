"""Cells that the user holds, and can turn before putting them down."""

from dataclasses import dataclass, replace
from typing import Literal

from gpulife.core.box import Box
from gpulife.core.document import Document, Info
from gpulife.core.engine import Engine
from gpulife.core.tiles import Tiles

Cell = tuple[int, int]
Turn = Literal["rotate", "flip_x", "flip_y"]


@dataclass(frozen=True)
class Blueprint:
    """Cells in a rectangle whose top-left corner is (0, 0)."""

    tiles: Tiles
    width: int
    height: int
    name: str = ""

    @staticmethod
    def of(tiles: Tiles, name: str = "") -> "Blueprint":
        return Blueprint(tiles.at_origin(), tiles.box.width, tiles.box.height, name)

    def turned(self, turn: Turn) -> "Blueprint":
        if turn == "flip_y":
            return replace(self, tiles=self.tiles.flipped().moved(0, self.height))
        if turn == "flip_x":
            return replace(self, tiles=self.tiles.mirrored().moved(self.width, 0))
        clockwise = self.tiles.flipped().moved(0, self.height).transposed()
        return Blueprint(clockwise, self.height, self.width, self.name)

    def document(self, source: Engine) -> Document:
        """Centred, under the rule of the world that it comes from, and in that rule's phase."""
        origin = -(self.width // 2), -(self.height // 2)
        phase = source.generation % len(source.rule.phases)
        return Document.of(self.tiles, Info(source.rule, origin=origin, generation=phase))

    def around(self, cell: Cell) -> Box:
        return Box(cell[0] - self.width // 2, cell[1] - self.height // 2, self.width, self.height)
