"""PNG images with one pixel a cell."""

import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gpulife.core.box import Box
from gpulife.core.document import Document, Info
from gpulife.core.errors import Error
from gpulife.core.grid import BLOCK
from gpulife.core.tiles import Tiles
from gpulife.formats import bands, labels, limits, metadata
from gpulife.formats.rule_field import CellsError

if TYPE_CHECKING:
    from PIL.Image import Image

MAGIC = b"\x89PNG\r\n\x1a\n"

_KEYWORD = "gpulife"
_STRIP_PIXELS = 1 << 22
_CLEAR = 1 << 16
"""The tone of a transparent pixel, above every brightness."""


def read(data: bytes) -> Document:
    image = _open(data)
    note = image.info.get(_KEYWORD)
    if not isinstance(note, str):
        tiles = _tiles(image, _live_tones(image))
        return Document.of(
            tiles, Info(origin=labels.centred(Box(0, 0, *image.size)), unplaced=True)
        )
    info, fields = metadata.load(note.encode(errors="replace"))
    if info.rule_refusal and np.count_nonzero(_tone_counts(image)) > 2:
        raise CellsError("its tones are more than two states. Use its own rule", info.rule_refusal)
    white = np.arange(_CLEAR + 1) >= (1 << 15 if image.mode.startswith("I") else 1 << 7)
    white[_CLEAR] = False
    tiles = _tiles(image, white)
    if list(image.size) != metadata.integers(fields, "size", 2):
        # An editor has cropped or scaled it and kept the note, whose geometry no longer holds.
        info = replace(info, grid=None, origin=labels.centred(Box(0, 0, *image.size)), camera=None)
    return Document.of(tiles, info)


def _open(data: bytes) -> "Image":
    # Not Image.open, whose own limit on pixels is lower than ours and is a global setting.
    from PIL.PngImagePlugin import PngImageFile

    try:
        image = PngImageFile(io.BytesIO(data))
        limits.check_picture(*image.size, "Crop it or scale it down")
        # Loading checks no CRC of the pixel data.
        image.verify()
        image = PngImageFile(io.BytesIO(data))
        image.load()
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error, zlib.error):
        raise Error("the PNG image is damaged or cut short. Fetch or save it again") from None
    return image


def _tones(image: "Image") -> Iterator[tuple[int, NDArray[np.int32]]]:
    """The top and the tones of each strip of the image."""
    width, height = image.size
    step = max(1, _STRIP_PIXELS // width // BLOCK) * BLOCK
    for top in range(0, height, step):
        strip = image.crop((0, top, width, min(top + step, height)))
        if strip.mode.startswith("I"):
            tones = np.asarray(strip).astype(np.int32)
            tones[tones == strip.info.get("transparency", -1)] = _CLEAR
        elif strip.has_transparency_data:
            strip = strip.convert("RGBA")
            tones = np.asarray(strip.convert("L")).astype(np.int32)
            tones[np.asarray(strip.getchannel("A")) < 128] = _CLEAR
        else:
            tones = np.asarray(strip.convert("L")).astype(np.int32)
        yield top, tones


def _tone_counts(image: "Image") -> NDArray[np.int64]:
    counts = np.zeros(_CLEAR + 1, np.int64)
    for _, tones in _tones(image):
        counts += np.bincount(tones.ravel(), minlength=_CLEAR + 1)
    return counts


def _live_tones(image: "Image") -> NDArray[np.bool_]:
    """In someone else's image, the rarer of light and dark is alive, and clear pixels are dead."""
    counts = _tone_counts(image)
    opaque = np.arange(_CLEAR + 1) < _CLEAR
    used = np.flatnonzero(counts[:_CLEAR])
    if not len(used):
        return opaque
    darkest, lightest = int(used[0]), int(used[-1])
    # One ink on a clear ground, give or take the noise of smoothed edges.
    if counts[_CLEAR] and lightest - darkest < 32:
        return opaque
    light = opaque & (2 * np.arange(_CLEAR + 1) > darkest + lightest)
    dark = opaque & ~light
    return light if counts[light].sum() <= counts[dark].sum() else dark


def _tiles(image: "Image", live: NDArray[np.bool_]) -> Tiles:
    return Tiles.union(Tiles.from_array(live[tones]).moved(0, top) for top, tones in _tones(image))


def encode(document: Document) -> Iterator[bytes]:
    from PIL import Image, PngImagePlugin

    info = document.info
    box = _frame(document)
    limits.check_picture(box.width, box.height, "Save it as .rle, .mc or .gpulife")
    dx, dy = info.origin
    camera = info.camera and info.camera.moved(-box.x, -box.y)
    info = replace(info, origin=(box.x + dx, box.y + dy), camera=camera)
    note = PngImagePlugin.PngInfo()
    note.add_itxt(_KEYWORD, metadata.dump(info, size=[box.width, box.height]))
    image, top = Image.new("1", (box.width, box.height)), 0
    for cells in bands.strips(document, box):
        image.paste(Image.fromarray(cells.view(bool)), (0, top))
        top += len(cells)
    file = io.BytesIO()
    image.save(file, "PNG", pnginfo=note, compress_level=4)
    yield file.getvalue()


def _frame(document: Document) -> Box:
    """The whole grid if it is finite and holds the cells, else their box."""
    grid, (dx, dy), live = document.info.grid, document.info.origin, document.box
    if grid and grid.bounded and grid.box.area:
        whole = grid.box.moved(grid.origin[0] - dx, grid.origin[1] - dy)
        if whole.holds(live) or not live.area:
            return whole
    return live if live.area else Box(0, 0, 1, 1)
