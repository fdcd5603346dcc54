"""The engine on the GPU. It decides which passes to make, and its parts do the rest."""

import math
import time
from typing import NamedTuple

import numpy as np

from gpulife.core.arrays import Ints
from gpulife.core.blocks import Blocks
from gpulife.core.box import Box
from gpulife.core.engine import Survey
from gpulife.core.grid import BLOCK, Grid
from gpulife.core.jobs import Job, aside, finish, portion
from gpulife.core.noise import Flips, Noise
from gpulife.core.rules import LIFE, Rule
from gpulife.core.shapes import Shape
from gpulife.core.tiles import Tiles
from gpulife.engines.gpu.changes import Changes
from gpulife.engines.gpu.counter import GpuCounter
from gpulife.engines.gpu.kernel_choice import KernelChoice
from gpulife.engines.gpu.kernels import Kernel
from gpulife.engines.gpu.layout import Layout
from gpulife.engines.gpu.mutating import MutationSchedule
from gpulife.engines.gpu.passes import Passes
from gpulife.engines.gpu.sleep import PassKind, Sleep
from gpulife.engines.gpu.slicing import Slicer
from gpulife.engines.gpu.store import Store
from gpulife.engines.gpu.tally import Tally
from gpulife.engines.lookahead import USUAL, lookahead
from gpulife.engines.surveys import digest_of, survey_of
from gpulife.gl.device import Device

LAUNCH_COST = 64
"""Starting a draw counts as this many blocks of work."""
LARGE_WORLD, LONG_RUN = 1 << 22, 1 << 30
"""Below this many cells, or cell updates, the choice of kernel is not worth a race."""


class Policy(NamedTuple):
    """Choices that never change a cell, for benchmarks and tests to make otherwise."""

    sleep: bool = True
    cheap_blocks: int | None = None
    """A world of fewer blocks is all awake or all asleep. None goes by the measured rate."""
    slice_blocks: int | None = None
    """None sizes slices by the clock."""


USUAL_POLICY = Policy()


class GpuEngine:
    def __init__(
        self, device: Device, grid: Grid, choice: KernelChoice, policy: Policy = USUAL_POLICY
    ) -> None:
        self.device, self.grid, self.rule = device, grid, LIFE
        self.mutation, self.seed, self.generation = 0.0, 0, 0
        self.computed = 0
        self._choice, self._policy = choice, policy
        with device:
            self._store = Store(device, grid)
        self._layout = layout = Layout(grid)
        self._slicer = Slicer(device, policy.slice_blocks)
        self._changes = Changes(layout.count)
        self._tally = Tally(self._store, self._changes, layout.count)
        self._sleep = Sleep(layout)
        self._passes = Passes(self._store, layout, self._slicer)
        self._mutations = MutationSchedule(grid)
        self._lookahead = lookahead(self.rule, grid)
        self._ahead: PassKind | None = None
        """The pass whose result the back texture holds, if that is still to be swapped in."""

    @property
    def kernel(self) -> Kernel:
        return self._choice.kernel

    @property
    def name(self) -> str:
        return self.kernel.name

    @property
    def device_name(self) -> str:
        return self.device.name

    @property
    def version(self) -> int:
        return self._changes.version

    @property
    def population(self) -> int:
        return self._counted().population

    @property
    def looked_ahead(self) -> bool:
        return self._ahead == self._kind(self._lookahead)

    def counter(self) -> GpuCounter:
        return GpuCounter(self, self._store, self._layout, self._changes, self._tally)

    def set_rule(self, rule: Rule) -> None:
        with self.device:  # A driver that cannot run it is found out now.
            self._choice.shader(PassKind(1, rule, self.generation % len(rule.phases)), self.grid)
        self.rule, self._lookahead = rule, lookahead(rule, self.grid)
        self._changes.mark(np.empty(0, np.int64))

    def prepare(self, generations: int) -> Job[None]:
        return self.device.run(self._prepare(generations))

    def advance(self, generations: int, until: float = math.inf) -> Job[None]:
        return self._run_passes(self._advance(generations, until))

    def look_ahead(self) -> Job[None]:
        return self._run_passes(self._look_ahead())

    def count(self) -> Job[None]:
        return self.device.run(self._tally.update(self._slicer))

    def digest(self) -> int:
        tally = self._counted()
        return digest_of(tally.live, tally.checksums)

    def survey(self, within: Box | None = None, changing: bool = False) -> Survey:
        if changing:
            finish(self.look_ahead())
        cells = self._counted().differing if changing else self._counted().live
        return survey_of(cells.reshape(self.grid.block_shape), within)

    def read(self, blocks: Blocks, changing: bool = False) -> Tiles:
        numbers = self._layout.numbers(blocks)
        with self.device:
            bits = self._store.read(numbers)
            if changing:
                finish(self.look_ahead())
                bits &= ~self._store.read(numbers, self._store.back)
        return Tiles.from_blocks(blocks, bits)

    def write(self, blocks: Blocks, tiles: Tiles) -> None:
        numbers = self._layout.numbers(blocks)
        self._note_edit(numbers)
        with self.device:
            self._store.write(numbers, tiles.over(blocks))

    def fill(self, shape: Shape, noise: Noise) -> None:
        blocks = self._layout.numbers(shape.blocks())
        if not noise.threshold:  # What is known to be empty needs no clearing.
            blocks = blocks[(self._tally.live[blocks] > 0) | self._changes.uncounted()[blocks]]
        if len(blocks):
            self._note_edit(blocks)
            with self.device:
                self._store.fill(blocks, shape, noise)
                self.device.gl.finish()

    def close(self) -> None:
        with self.device:
            self._store.close()

    def _run_passes(self, job: Job[None]) -> Job[None]:
        try:
            yield from self.device.run(job)
        except (Exception, KeyboardInterrupt):
            # The front texture is whole wherever it stopped, but nothing else can be relied on.
            self._ahead = None
            self._sleep.forget()
            self._changes.mark(None)
            raise

    def _counted(self) -> Tally:
        if not self._tally.current:
            finish(self.count())
        return self._tally

    def _note_edit(self, blocks: Ints) -> None:
        if len(blocks):
            self._ahead = None
            self._sleep.wake(blocks)
            self._changes.mark(blocks)
            self._passes.note_edit(blocks)

    def _kind(self, stride: int) -> PassKind:
        return PassKind(stride, self.rule, self.generation % len(self.rule.phases))

    def _prepare(self, generations: int) -> Job[None]:
        area = self.grid.box.area
        if area >= LARGE_WORLD and area * generations >= LONG_RUN:
            awake = self._sleep.awake
            if awake is None or len(awake) * BLOCK**2 * generations >= LONG_RUN:
                yield from portion(self._choice.race(), 0, 0.8)
        strides = [stride for stride in (1, self._lookahead) if stride <= generations]
        if generations > 60 and self._lookahead == USUAL:
            strides.append(self.kernel.stride)
        for index, stride in enumerate(strides):
            if index:
                yield None
            self._choice.shader(self._kind(stride), self.grid)

    def _advance(self, generations: int, until: float) -> Job[None]:
        self._slicer.begin()
        left, sleep, slicer = generations, self._sleep, self._slicer
        while left:
            stride, flips = self._stride(left), None
            if self.mutation:
                now = self.mutation, self.seed, self.generation
                stride, flips = self._mutations.next_pass(*now, stride)
            kind = self._kind(stride)
            if kind != self._ahead or flips is not None:
                while not (yield from self._fill_back(kind, flips)):
                    pass
            awake = sleep.awake
            if awake is not None and not len(awake) and not self.mutation:
                stride = left - left % stride  # All is asleep, so no later pass would differ.
            sleep.end_pass(kind)
            self._changes.mark(awake)
            if flips is not None:
                sleep.wake(self._layout.numbers(flips.blocks))
            self._store.swap()
            self.generation, self._ahead = self.generation + stride, None
            left -= stride
            if left and time.perf_counter() > until:
                # Blocks fall asleep only after a pass of the usual stride, so end on one.
                left = min(left, self._lookahead) if kind.stride > self._lookahead else 0
            slicer.add(LAUNCH_COST)
            if left and slicer.full(self._layout.across):
                yield from slicer.pause(1 - left / generations)

    def _stride(self, left: int) -> int:
        """The generations that the next pass should take."""
        if left < self._lookahead:
            return 1
        usual, longest = self._kind(self._lookahead), self.kernel.stride
        self._sleep.probe_if_new(usual)
        dense = self._sleep.stays_dense(usual) or not self._policy.sleep
        if dense and usual.stride == USUAL and left >= longest + USUAL and usual != self._ahead:
            return longest
        return usual.stride

    def _look_ahead(self) -> Job[None]:
        self._slicer.begin()
        while not self.looked_ahead:
            kind = self._kind(self._lookahead)
            if (yield from self._fill_back(kind, None)):
                self._cancel_pass()
                self._ahead = kind

    def _cancel_pass(self) -> None:
        self._sleep.cancel_pass()
        self._changes.mark(self._sleep.awake)

    def _fill_back(self, kind: PassKind, flips: Flips | None) -> Job[bool]:
        """Returns False if another job took the back texture over before it was full."""
        sleep, policy = self._sleep, self._policy
        if self._passes.abandon():
            self._cancel_pass()
        if policy.sleep and sleep.needs_plan(kind):
            yield from aside(self._tally.update(self._slicer))
            cheap = self._slicer.cheap if policy.cheap_blocks is None else policy.cheap_blocks
            sleep.plan(kind, self._tally, cheap)
        if flips is not None:
            sleep.wake(self._layout.numbers(flips.blocks))
        awake = sleep.awake
        blocks = self._layout.count if awake is None else len(awake)
        if not blocks:
            return True
        shader, self._ahead = self._choice.shader(kind, self.grid), None
        self.computed += blocks * BLOCK**2 * kind.stride
        return (yield from self._passes.run(shader, awake, flips))
