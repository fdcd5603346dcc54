"""What every kind of shader has in common: its declarations, and one pass over a board."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured, unstructured_to_structured
from numpy.typing import NDArray

from gpulife.base.errors import Error, printable
from gpulife.model.camera import Size
from gpulife.verify.languages.syntax import definitions, number, words_of

INSTEAD = "To check it, wrap your own host in a function for gpulife.testing.check_stepper"
OUTPUT = "the output"
"""The name of what a fragment shader draws into."""
LONGEST_TABLE = 32
"""An array in a buffer that is longer than this, or has no length, holds cells."""
_CELL = r"^(is |cell )?(a?live|state|status|active|value|on)$", "colou?r"

Numbers = tuple[float, ...]
Texels = NDArray[Any]
"""[y, x, channel], in a store's own format."""


class Uniform(NamedTuple):
    name: str
    """As the writer knows it."""
    dimension: int
    length: int
    """Of an array."""
    integral: bool
    """Of integers or booleans."""
    preset: bool = False
    """The source gives it a value."""

    def as_vector(self) -> "Uniform":
        """An array of up to four numbers is taken for one."""
        short = self.dimension == 1 and self.length <= 4
        return self._replace(dimension=self.length, length=1) if short else self


class Field(NamedTuple):
    """A number, a vector or an array of them, in a buffer."""

    name: str
    offset: int
    element: str
    dimension: int
    length: int = 1
    stride: int = 0


class Store(NamedTuple):
    """A texture, an image or a buffer: something with an element for each cell."""

    kind: str
    element: str
    """As numpy names it."""
    channels: int = 4
    normalised: bool = False
    """The shader sees its integers as fractions."""
    read: bool = True
    written: bool = False
    record: np.dtype[Any] | None = None
    """A buffer's element, if it is a struct. Each of its numbers is a channel."""

    @property
    def format(self) -> tuple[str, int, bool]:
        return self.element, self.channels, self.normalised

    @property
    def integral(self) -> bool:
        return self.element[0] != "f" and not self.normalised

    @property
    def full(self) -> int:
        """The element that the shader sees as 1."""
        return int(np.iinfo(self.element).max) if self.normalised else 1

    def __str__(self) -> str:
        kind = "" if self.normalised else {"f": "F", "u": "UI", "i": "I"}[self.element[0]]
        return f"{'RGBA'[: self.channels]}{8 * int(self.element[1])}{kind}"

    def holding(self, values: NDArray[Any]) -> Texels:
        """From values as a shader sees them. Missing channels are 0, but alpha is 1."""
        rest = np.array([0, 0, 0, 1] + [0] * self.channels, np.uint8)
        rest = rest[values.shape[-1] : self.channels]
        values = np.concatenate(
            [values, np.broadcast_to(rest, (*values.shape[:-1], len(rest)))], -1
        )
        values = values[..., : self.channels]
        with np.errstate(all="ignore"):
            if self.element[0] != "f":
                values = values.clip(0, 1) * self.full if self.normalised else values
                values = values.round().astype(np.int64)
            return values.astype(self.element, order="C")

    def size_of(self, texels: Texels) -> int:
        """In bytes, once they are packed."""
        return texels[..., 0].size * self.record.itemsize if self.record else texels.nbytes

    def packed(self, texels: Texels) -> bytes:
        elements = unstructured_to_structured(texels, self.record) if self.record else texels
        return elements.tobytes()

    def unpacked(self, data: bytes, like: Texels) -> Texels:
        elements = np.frombuffer(data, self.record or like.dtype)
        texels = structured_to_unstructured(elements, like.dtype) if self.record else elements
        return texels.reshape(like.shape)


@dataclass
class Declarations:
    code: str
    """The writer's own text, with its includes and without its comments."""
    uniforms: list[Uniform] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    """From the vertex shader."""
    stores: dict[str, Store] = field(default_factory=dict)
    """Those that are used."""
    output: str = ""
    """The one that is taken for the cells, of several."""
    workgroup: Size | None = None
    """A fragment shader has none."""
    linear: bool = False
    """Its invocations are numbered along x alone, so they are laid over the board row by row."""
    web: bool = False
    """It is for WebGL or WebGPU, whose samplers have no border."""
    samples: bool = False
    """It reads through a sampler, whose wrapping matters."""
    y_down: bool = False
    """Its first row is the top one, as it is everywhere but in OpenGL's pictures."""
    rectangles: bool = False
    """Its sampler is a sampler2DRect, which takes coordinates in cells and does not wrap."""


class Pass(NamedTuple):
    contents: Mapping[str, Texels]
    """Of every store."""
    target: str
    """The store that is read back."""
    values: Mapping[str, Numbers]
    """Of the uniforms. Each input has a scale and then an offset, of four numbers each."""
    wrap: str
    border: Numbers
    groups: Size

    @property
    def size(self) -> Size:
        height, width, _ = self.contents[self.target].shape
        return width, height


class Shader(ABC):
    declared: Declarations
    device_name: str

    @abstractmethod
    def run(self, job: Pass) -> Texels:
        """What the target holds afterwards."""


def image_store(name: str, layout: str, read: bool, written: bool) -> Store:
    """`layout` is a format of GLSL, such as rgba8 or r32ui, or of WGSL, such as r32uint."""
    form = re.fullmatch(r"(r|rg|rgba|bgra)(8|16|32)(|unorm|f|float|ui|uint|i|sint)", layout)
    if not form or form[2] + form[3] in ("32", "8f"):
        raise Error(f"the image {name} has the format {printable(layout)}. {INSTEAD}")
    element = {"f": "f", "i": "i", "s": "i"}.get(form[3][:1], "u") + str(int(form[2]) // 8)
    return Store("image", element, len(form[1]), form[3] in ("", "unorm"), read, written)


def buffer_store(fields: list[Field], stride: int, read: bool, written: bool) -> Store:
    """Of the fields of an element, one that is named like a cell becomes the first channel."""
    fields = sorted(fields, key=lambda f: [not re.search(p, words_of(f.name)) for p in _CELL])
    offsets, formats = zip(
        *((f.offset + 4 * index, f.element) for f in fields for index in range(f.dimension)),
        strict=True,
    )
    names = list(map(str, offsets))
    record = np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": stride})
    element = formats[0] if len(set(formats)) == 1 else "f8"
    plain = len(fields) == 1 and stride == 4 * len(names)
    return Store("buffer", element, len(names), False, read, written, None if plain else record)


def workgroup_of(sides: list[str], code: str) -> Size:
    """From the text of up to three sides."""
    names = definitions(code)
    x, y, *_ = (*(number(side, names) for side in sides), 1, 1)
    if not x or not y or min(x, y) < 1:
        raise Error(
            f"cannot work out the workgroup's size, {printable(', '.join(sides))}: use numbers"
        )
    return int(x), int(y)


def only_x(code: str, identifiers: str) -> bool:
    """Whether the vectors that this pattern names are used for their x alone."""
    return not re.search(rf"\b(?:{identifiers})\b(?!\s*(?:\.x\b|\[0\]|:))", code)


def as_bytes(values: Numbers, element: str) -> bytes:
    """A negative number wraps round in an unsigned type, as it does in a host."""
    numbers = np.array(values, float)
    return (numbers if element[0] in "fd" else numbers.astype(np.int64)).astype(element).tobytes()
