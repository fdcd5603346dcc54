"""Plays a shader's host: gives it cells and values, and reads the next generation back."""

import math
from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from gpulife.base.arrays import Cells
from gpulife.model.camera import Size
from gpulife.verify.encodings import Encoding
from gpulife.verify.languages.shader import Numbers, Pass, Shader, Texels
from gpulife.verify.meanings import CLOCKS, COORDINATES, SIZES, Meaning
from gpulife.verify.task import soup

LATE = 10_080
"""A frame after any seeding, with many divisors. Far later, a hash of the time would be flat."""


@dataclass(frozen=True)
class Wiring:
    """All that a host decides for a shader."""

    shader: Shader
    state: str
    target: str
    """The stores of this generation and of the next. The others are empty."""
    meanings: Mapping[str, Meaning]
    """By the writer's names for its uniforms and inputs."""
    encoding: Encoding
    wrap: str
    """What a sampler gives off the board: "repeat", "clamp" or "border"."""
    y_up: bool = True
    primed: bool = False
    """The channels that hold no cells are filled by a pass, for a shader that keeps notes there."""
    frame: int = LATE
    """The first."""
    tile: Size | None = None
    """The cells that a workgroup writes, where they are fewer than its invocations."""
    others: tuple[int, ...] = ()
    """The channels that are given soups of their own."""
    by_columns: bool = False
    """Of its buffers."""
    rows_first: bool = False
    """Its invocations' x counts the rows."""
    turned_over: bool = False
    """The host draws each result upside down."""
    start: str = "next"
    """What the target holds before a step, as a word of STARTS."""

    def told(self, meanings: Mapping[str, Meaning]) -> "Wiring":
        return replace(self, meanings={**self.meanings, **meanings})

    def run(self, cells: Cells) -> Generator[Cells, None, None]:
        for index, texels in enumerate(self.passes(self.encoded(cells))):
            yield self.decoded(texels, self.encoding.alternates and index % 2 == 1)

    def encoded(self, cells: Cells) -> Texels:
        encoding, store = self.encoding, self.shader.declared.stores[self.state]
        colours = store.holding(np.array([encoding.dead, encoding.alive], float))
        texels = colours.take(cells[self.rows], axis=0)
        for channel in self.others:
            other = soup((cells.shape[1], cells.shape[0]), 300 + 3 * channel)
            texels[..., channel] = colours[:, encoding.channel].take(other)
        if self.primed:
            notes = self._as_state(next(self.passes(texels))).copy()
            notes[..., encoding.channel] = texels[..., encoding.channel]
            return notes
        return texels

    def decoded(self, texels: Texels, in_the_other: bool = False) -> Cells:
        encoding, store = self.encoding, self.shader.declared.stores[self.target]
        channels = np.s_[:3] if encoding.any_colour else [encoding.channel ^ in_the_other]
        values, limit = texels[self.rows, :, channels], encoding.limit * store.full
        alive = values > limit if encoding.rising else values < limit
        if encoding.test:
            wanted = store.holding(np.array(encoding.alive, float))[0]
            alive = (values % 2 if encoding.test == "odd" else values) == wanted
        return np.asarray(alive.any(2), np.uint8)

    def passes(self, front: Texels) -> Generator[Texels, None, None]:
        """As in any ping-pong, the target still holds the generation before the last."""
        state, target = (self.shader.declared.stores[name] for name in (self.state, self.target))
        back = np.zeros((*front.shape[:2], target.channels), target.element)
        older = front if state.format == target.format else None
        for frame in count(self.frame):
            if self.start != "next":
                back = target.holding(front / state.full * (self.start == "copy"))
            texels = self.one_pass(front, back, frame)
            yield texels
            front = self._as_state(texels)
            back, older = back if older is None else older, texels

    def one_pass(
        self, front: Texels, back: Texels, frame: int, groups: Size | None = None
    ) -> Texels:
        (height, width, _), declared = front.shape, self.shader.declared
        state, target = self.state, self.target
        if declared.stores[state].written and "parity" in self.meanings.values():
            state, target = (target, state) if (frame - self.frame) % 2 else (state, target)
        contents = {
            name: np.zeros((height, width, store.channels), store.element)
            for name, store in declared.stores.items()
        } | {target: back, state: front}
        if self.by_columns:
            contents = {n: c.swapaxes(0, 1).reshape(c.shape) for n, c in contents.items()}
        across, down = self.tile or declared.workgroup or (1, 1)
        if declared.linear:
            groups = groups or (math.ceil(width * height / across), 1)
        first, second = (height, width) if self.rows_first else (width, height)
        groups = groups or (math.ceil(first / across), math.ceil(second / down))
        values = self._values((width, height), frame)
        texels = self.shader.run(
            Pass(contents, target, values, self.wrap, self.encoding.dead, groups)
        )
        texels = np.ascontiguousarray(texels[::-1]) if self.turned_over else texels
        return texels.reshape(width, height, -1).swapaxes(0, 1) if self.by_columns else texels

    @property
    def rows(self) -> slice:
        """Puts a board's rows in the order of the texels, or back again."""
        return np.s_[:: -1 if self.y_up else 1]

    def _as_state(self, texels: Texels) -> Texels:
        state, target = (self.shader.declared.stores[name] for name in (self.state, self.target))
        return texels if state.format == target.format else state.holding(texels / target.full)

    def _values(self, size: Size, frame: int) -> dict[str, Numbers]:
        declared, values = self.shader.declared, {}
        for name in declared.inputs:
            scale, offset = COORDINATES[str(self.meanings[name])](*size)
            values[name] = (*scale, *offset)
        for name, dimension, length, *_ in declared.uniforms:
            if (meaning := self.meanings.get(name)) is None:
                continue  # It has a value in the source.
            if meaning in CLOCKS:
                meaning = CLOCKS[meaning](frame)
            elif isinstance(meaning, str):
                colours = {"alive": self.encoding.alive, "dead": self.encoding.dead}
                meaning = colours.get(meaning) or SIZES[meaning](*size)
            if len(meaning) != dimension * length:
                meaning = (meaning * dimension)[:dimension] * length
            values[name] = meaning
        return values
