"""Live cells on an unbounded plane, stored sparsely, so that memory follows content.

A tile holds the cells of one block: 64 rows of one uint64 each, with the leftmost cell in the
lowest bit. An empty block has no tile.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpulife.core.arrays import Bits, Cells, Ints
from gpulife.core.blocks import Blocks, places
from gpulife.core.box import Box
from gpulife.core.errors import Error
from gpulife.core.grid import BLOCK

MAX_TILES = 1 << 21
"""1 GiB of tiles."""
_ONES = np.array([(1 << n) - 1 for n in range(65)], np.uint64)


def span_bits(start: Ints, stop: Ints) -> Bits:
    """Rows with the cells from start up to stop alive. Either may lie outside the tile."""
    return _ONES[np.clip(stop, 0, 64)] & ~_ONES[np.clip(start, 0, 64)]


def box_bits(columns: Ints, rows: Ints, box: Box) -> Bits:
    """For each of these tiles, the cells that lie in a box."""
    across = span_bits(box.x - columns * BLOCK, box.right - columns * BLOCK)
    y = rows[:, None] * BLOCK + np.arange(BLOCK)
    return np.where((box.y <= y) & (y < box.bottom), across[:, None], np.uint64(0))


def unpack(bits: Bits) -> Cells:
    """Rows of words as rows of cells, 64 times as long."""
    return np.unpackbits(np.ascontiguousarray(bits).view(np.uint8), axis=-1, bitorder="little")


def pack(cells: Cells) -> Bits:
    """Rows of cells, a multiple of 64 long, as rows of words."""
    return np.ascontiguousarray(np.packbits(cells, axis=-1, bitorder="little")).view(np.uint64)


def check_tile_count(count: int) -> None:
    if count > MAX_TILES:
        raise Error(
            f"the pattern is too large: it touches more than {MAX_TILES:,} blocks of 64x64 cells. "
            "Use a part of it"
        )


@dataclass(frozen=True, eq=False)
class Tiles:
    """Tiles in reading order. Build them with one of the static methods."""

    columns: Ints
    rows: Ints
    bits: Bits

    @staticmethod
    def empty() -> "Tiles":
        return Tiles(np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, BLOCK), np.uint64))

    @staticmethod
    def of(columns: Ints, rows: Ints, bits: Bits) -> "Tiles":
        """From tiles in any order. Those at the same place are merged and empty ones dropped."""
        kept = np.flatnonzero(bits.any(axis=1))
        columns, rows, slots = places(columns[kept], rows[kept])
        merged = np.zeros((len(rows), BLOCK), np.uint64)
        while len(kept):
            taken, first = np.unique(slots, return_index=True)
            merged[taken] |= bits[kept[first]]
            kept, slots = np.delete(kept, first), np.delete(slots, first)
        return Tiles(columns, rows, merged)

    @staticmethod
    def from_blocks(blocks: Blocks, bits: Bits) -> "Tiles":
        """From the cells of each block, some of which may be empty."""
        tiles, alive = Tiles(blocks.columns, blocks.rows, bits), np.asarray(bits.any(axis=1))
        return tiles if alive.all() else tiles[alive]

    @staticmethod
    def from_array(cells: NDArray[Any]) -> "Tiles":
        """Nonzero entries of an array [y, x] are alive."""
        height, width = cells.shape
        down, across = -(-height // BLOCK), -(-width // BLOCK)
        packed = np.zeros((down * BLOCK, across * 8), np.uint8)
        live = cells if cells.dtype.kind in "biu" else cells != 0
        packed[:height, : -(-width // 8)] = np.packbits(live, axis=1, bitorder="little")
        bits = packed.view(np.uint64).reshape(down, BLOCK, across).swapaxes(1, 2)
        rows, columns = np.nonzero(bits.any(axis=2))
        return Tiles(columns, rows, bits[rows, columns])

    @staticmethod
    def from_runs(x: Ints, y: Ints, lengths: Ints) -> "Tiles":
        """From horizontal runs of at least one live cell, in any order."""
        spanned = (x + lengths - 1 >> 6) - (x >> 6) + 1
        total = int(spanned.sum(dtype=np.float64))
        check_tile_count(max((total - len(x)) // BLOCK, int(spanned.max(initial=0))))
        run = np.repeat(np.arange(len(x)), spanned)
        column = np.arange(total) + np.repeat((x >> 6) - (np.cumsum(spanned) - spanned), spanned)
        start = x[run] - (column << 6)
        columns, rows, slots = places(column, y[run] >> 6)
        check_tile_count(len(rows))
        bits = np.zeros((len(rows), BLOCK), np.uint64)
        words = span_bits(start, start + lengths[run])
        np.bitwise_or.at(bits.reshape(-1), slots * BLOCK + (y[run] & 63), words)
        return Tiles(columns, rows, bits)

    @staticmethod
    def union(parts: Iterable["Tiles"]) -> "Tiles":
        found = [part for part in parts if len(part)]
        if len(found) < 2:
            return found[0] if found else Tiles.empty()
        return Tiles.of(
            np.concatenate([part.columns for part in found]),
            np.concatenate([part.rows for part in found]),
            np.concatenate([part.bits for part in found]),
        )

    def __len__(self) -> int:
        return len(self.bits)

    def __getitem__(self, chosen: slice | Ints | NDArray[np.bool_]) -> "Tiles":
        return Tiles(self.columns[chosen], self.rows[chosen], self.bits[chosen])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tiles) and all(
            np.array_equal(getattr(self, name), getattr(other, name))
            for name in ("columns", "rows", "bits")
        )

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.columns, self.rows)

    @cached_property
    def population(self) -> int:
        return int(np.bitwise_count(self.bits).sum(dtype=np.int64))

    @cached_property
    def box(self) -> Box:
        """The bounding box of the live cells; all zeros if there are none."""
        if not len(self):
            return Box(0, 0, 0, 0)

        def xs(column: int) -> Ints:
            word = np.bitwise_or.reduce(self.bits[self.columns == column].ravel(), keepdims=True)
            return np.flatnonzero(unpack(word)) + column * BLOCK

        def ys(row: int) -> Ints:
            return np.flatnonzero(self.bits[self.rows == row].any(axis=0)) + row * BLOCK

        left, right = int(xs(self.columns.min())[0]), int(xs(self.columns.max())[-1])
        top, bottom = int(ys(self.rows[0])[0]), int(ys(self.rows[-1])[-1])
        return Box(left, top, right - left + 1, bottom - top + 1)

    def to_array(self, box: Box) -> Cells:
        part = self.clipped(box).moved(-box.x, -box.y)
        words = np.zeros((-(-box.height // BLOCK), BLOCK, -(-box.width // BLOCK)), np.uint64)
        words[part.rows, :, part.columns] = part.bits
        packed = words.reshape(len(words) * BLOCK, words.shape[2])[: box.height].view(np.uint8)
        if not box.area:
            return np.zeros((box.height, box.width), np.uint8)
        return np.unpackbits(packed, axis=1, count=box.width, bitorder="little")

    def points(self) -> tuple[Ints, Ints]:
        """x and y of every live cell, tile by tile."""
        tile, row = np.nonzero(self.bits)
        word, bit = np.nonzero(unpack(self.bits[tile, row, None]))
        return (self.columns[tile] * BLOCK)[word] + bit, (self.rows[tile] * BLOCK + row)[word]

    def bands(self, size: int = 4096) -> Iterator["Tiles"]:
        """From the top down, whole rows of tiles, about `size` tiles at a time."""
        return (self[band] for band in self.blocks.bands(size))

    def over(self, blocks: Blocks) -> Bits:
        """The cells of each of these blocks, empty ones too."""
        if np.array_equal(blocks.columns, self.columns) and np.array_equal(blocks.rows, self.rows):
            return self.bits
        index = self.blocks.find(blocks.columns, blocks.rows)
        bits = np.zeros((len(blocks), BLOCK), np.uint64)
        bits[index >= 0] = self.bits[index[index >= 0]]
        return bits

    def at(self, x: Ints, y: Ints) -> Cells:
        """The states of the cells at these points."""
        x, y = np.broadcast_arrays(x, y)
        if not len(self):
            return np.zeros(x.shape, np.uint8)
        columns, rows, place = places((x // BLOCK).ravel(), (y // BLOCK).ravel())
        tile = self.blocks.find(columns, rows)[place].reshape(x.shape)
        words = np.where(tile >= 0, self.bits[tile, y % BLOCK], np.uint64(0))
        return np.asarray(words >> (x % BLOCK).astype(np.uint64) & 1, np.uint8)

    def __and__(self, other: "Tiles") -> "Tiles":
        return Tiles.from_blocks(self.blocks, self.bits & other.over(self.blocks))

    def __sub__(self, other: "Tiles") -> "Tiles":
        return Tiles.from_blocks(self.blocks, self.bits & ~other.over(self.blocks))

    def __or__(self, other: "Tiles") -> "Tiles":
        return Tiles.union([self, other])

    def __xor__(self, other: "Tiles") -> "Tiles":
        return (self - other) | (other - self)

    def clipped(self, box: Box) -> "Tiles":
        if box.holds(self.box):
            return self
        x, y = self.columns * BLOCK, self.rows * BLOCK
        near = self[(x + BLOCK > box.x) & (x < box.right) & (y + BLOCK > box.y) & (y < box.bottom)]
        return Tiles.from_blocks(near.blocks, near.bits & box_bits(near.columns, near.rows, box))

    def moved(self, dx: int, dy: int) -> "Tiles":
        tiles = Tiles(self.columns + dx // BLOCK, self.rows + dy // BLOCK, self.bits)
        if right := dx % BLOCK:
            stay = Tiles(tiles.columns, tiles.rows, tiles.bits << np.uint64(right))
            spill = Tiles(tiles.columns + 1, tiles.rows, tiles.bits >> np.uint64(BLOCK - right))
            tiles = Tiles.union([stay, spill])
        if down := dy % BLOCK:
            padded = np.pad(tiles.bits, ((0, 0), (down, BLOCK - down)))
            stay = Tiles(tiles.columns, tiles.rows, padded[:, :BLOCK])
            tiles = Tiles.union([stay, Tiles(tiles.columns, tiles.rows + 1, padded[:, BLOCK:])])
        return tiles

    def at_origin(self) -> "Tiles":
        """Moved so that the bounding box starts at (0, 0)."""
        return self.moved(-self.box.x, -self.box.y)

    def flipped(self) -> "Tiles":
        """Upside down: y becomes -1 - y."""
        return Tiles.of(self.columns, -1 - self.rows, self.bits[:, ::-1])

    def mirrored(self) -> "Tiles":
        """Left to right: x becomes -1 - x."""
        return self.transposed().flipped().transposed()

    def transposed(self) -> "Tiles":
        """x and y exchanged, by swapping ever smaller off-diagonal squares of each tile."""
        bits = self.bits.copy()
        for side in (32, 16, 8, 4, 2, 1):
            pairs = bits.reshape(len(bits), BLOCK // (2 * side), 2, side)
            left = np.uint64((2**64 - 1) // (2**side + 1))
            swap = (pairs[:, :, 0] >> np.uint64(side) ^ pairs[:, :, 1]) & left
            pairs[:, :, 1] ^= swap
            pairs[:, :, 0] ^= swap << np.uint64(side)
        return Tiles.of(self.rows, self.columns, bits)
