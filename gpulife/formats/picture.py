"""Pictures of any kind that Pillow opens, at one pixel a cell or as magnified diagrams."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gpulife.core.box import Box
from gpulife.core.document import Document
from gpulife.core.errors import Error
from gpulife.core.grid import BLOCK
from gpulife.core.tiles import Tiles
from gpulife.formats import limits
from gpulife.formats.board import board
from gpulife.formats.choices import Choices
from gpulife.formats.lattice import Lattice, find_lattice, lattice_of

if TYPE_CHECKING:
    from PIL.Image import Image

CLEAR = 1 << 16
"""The tone of a transparent pixel, above every brightness."""
_STRIP_PIXELS = 1 << 22
_STUDIED = 2048
"""The side of the part in which cells of several pixels are looked for."""
_IN_TEXT = re.compile(rb"P[1-6]\s|#define |/\* XPM")
_LEFT_OUT = ("EPS", "WMF", "MPEG", "BUFR", "GRIB", "HDF5")
"""Pillow needs another program for these."""


def may_be_picture(start: bytes) -> bool:
    """By a file's first bytes."""
    if re.fullmatch(rb"[\t\n\r -~]*", start) and not _IN_TEXT.match(start):
        return False
    from PIL import Image

    kinds = _kinds()
    tests = (Image.OPEN[kind][1] for kind in kinds)
    with _failing_as(None):
        return any(test and test(start[:16]) for test in tests) or bool(
            Image.open(io.BytesIO(start), formats=kinds)
        )
    return False


def opened(data: bytes, choices: Choices) -> "Image | None":
    """Upright. None if it is no picture after all."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    with _failing_as("picture"):
        try:
            image: Image.Image = Image.open(io.BytesIO(data), formats=_kinds())
        except UnidentifiedImageError:
            return None
        except Image.DecompressionBombError:
            raise Error("the picture has too many pixels. Crop it or scale it down") from None
        limits.check_picture(*image.size, "Crop it or scale it down")
        image.seek(choices.pick(range(getattr(image, "n_frames", 1)), "frames"))
        image = ImageOps.exif_transpose(image) or image
        if image.mode in ("I", "F"):  # Their values have no set range.
            values = np.nan_to_num(np.asarray(image, np.float64))
            values = (values - values.min()) / (np.ptp(values) or 1)
            return Image.fromarray((values * 255).astype(np.uint8))
        return image.getchannel("L") if image.mode == "LAB" else image
    return None


def read(image: "Image", choices: Choices) -> Document:
    """Someone else's picture, with no word of what is alive."""
    shade = choices.take("alive=(light|dark)")
    live = _live_tones(image, shade and shade[1])
    tiles = tiles_of(image, live)
    left, top = max(tiles.box.x - 64, 0), max(tiles.box.y - 64, 0)
    part = Box(left, top, _STUDIED, _STUDIED).overlap(Box(0, 0, *image.size))
    tones = _tones(image.crop((left, top, part.right, part.bottom)))
    lattice = find_lattice(tones.clip(max=tones[tones < CLEAR].max(initial=0) + 255), live[tones])
    if asked := choices.take(r"cell=([1-9][0-9]{0,5}(?:\.[0-9]{1,9})?)"):
        if not (lattice and abs(lattice.pitch / float(asked[1]) - 1) < 0.01):
            lattice = lattice_of(tones, float(asked[1]))
        image = _sampled(image, lattice._replace(x=lattice.x + left, y=lattice.y + top))
        tiles = tiles_of(image, _live_tones(image, shade and shade[1]))
    elif lattice:
        choices.notify(
            f"looks magnified, at {lattice.pitch:g} pixels a cell, but was read at one pixel a "
            f"cell. For the diagram's own cells, {choices.advice(f'cell={lattice.pitch:g}')}"
        )
    document = board(tiles, *image.size)
    # PNG was read before boards had sizes of their own, and keeps the room that it was given.
    is_plain_png = image.format == "PNG"
    return replace(document, info=replace(document.info, board=None)) if is_plain_png else document


def tiles_of(image: "Image", live: NDArray[np.bool_]) -> Tiles:
    return Tiles.union(Tiles.from_array(live[tones]).moved(0, top) for top, tones in _strips(image))


def tone_counts(image: "Image") -> NDArray[np.int64]:
    counts = np.zeros(CLEAR + 1, np.int64)
    for _, tones in _strips(image):
        counts += np.bincount(tones.ravel(), minlength=CLEAR + 1)
    return counts


@contextmanager
def _failing_as(kind: str | None) -> Iterator[None]:
    """Pillow's decoders raise all manner of errors for a damaged file. With no kind, ignore it."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="PIL")
            yield
    except (Error, MemoryError):
        raise
    except Exception:
        if kind:
            raise Error(f"the {kind} is damaged or cut short. Fetch or save it again") from None


def _kinds() -> list[str]:
    from PIL import Image

    Image.init()
    return [kind for kind in Image.ID if kind not in _LEFT_OUT]


def _sampled(image: "Image", lattice: Lattice) -> "Image":
    """The middle pixel of each cell."""
    from PIL import Image

    x, y = lattice.centres(0, image.width), lattice.centres(1, image.height)
    if not (len(x) and len(y)):
        raise Error(f"a cell of {lattice.pitch:g} pixels is larger than the picture. Give less")
    pitch, (left, top) = (
        lattice.pitch,
        ((each + lattice.pitch / 2) % lattice.pitch - lattice.pitch / 2 for each in lattice[1:]),
    )
    return image.transform(
        (len(x), len(y)), Image.Transform.AFFINE, (pitch, 0, left, 0, pitch, top)
    )


def _strips(image: "Image") -> Iterator[tuple[int, NDArray[np.int32]]]:
    """The top and the tones of each strip of the image."""
    width, height = image.size
    step = max(1, _STRIP_PIXELS // width // BLOCK) * BLOCK
    for top in range(0, height, step):
        yield top, _tones(image.crop((0, top, width, min(top + step, height))))


def _tones(image: "Image") -> NDArray[np.int32]:
    if image.mode.startswith("I"):
        tones = np.asarray(image).astype(np.int32)
        tones[tones == image.info.get("transparency", -1)] = CLEAR
    elif image.has_transparency_data:
        image = image.convert("RGBA")
        tones = np.asarray(image.convert("L")).astype(np.int32)
        tones[np.asarray(image.getchannel("A")) < 128] = CLEAR
    else:
        tones = np.asarray(image.convert("L")).astype(np.int32)
    return tones


def _live_tones(image: "Image", shade: str | None) -> NDArray[np.bool_]:
    """The rarer of light and dark is alive, unless a shade is named. Clear pixels are dead."""
    counts = tone_counts(image)
    opaque = np.arange(CLEAR + 1) < CLEAR
    used = np.flatnonzero(counts[:CLEAR])
    if not len(used):
        return opaque
    darkest, lightest = int(used[0]), int(used[-1])
    # One ink on a clear ground, give or take the noise of smoothed edges.
    if counts[CLEAR] and lightest - darkest < 32:
        return opaque
    light = opaque & (2 * np.arange(CLEAR + 1) > darkest + lightest)
    dark = opaque & ~light
    if shade:
        return light if shade == "light" else dark
    return light if counts[light].sum() <= counts[dark].sum() else dark
