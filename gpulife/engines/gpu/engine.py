"""The engine on the GPU: a Stepper whose cells can be counted, read and written."""

import time

import numpy as np

from gpulife.core.arrays import Ints
from gpulife.core.blocks import Blocks
from gpulife.core.box import Box
from gpulife.core.engine import Survey
from gpulife.core.jobs import Job, finish
from gpulife.core.noise import Noise
from gpulife.core.shapes import Shape
from gpulife.core.tiles import Tiles
from gpulife.engines.gpu.counter import GpuCounter
from gpulife.engines.gpu.recording import Recorder
from gpulife.engines.gpu.slicing import SLICE_SECONDS
from gpulife.engines.gpu.stepper import Stepper
from gpulife.engines.gpu.table import table_cost
from gpulife.engines.gpu.tally import Tally
from gpulife.engines.surveys import digest_of, record_by_steps


class GpuEngine(Stepper):
    @property
    def name(self) -> str:
        return self.kernel.name

    @property
    def device_name(self) -> str:
        return self.device.name

    @property
    def room(self) -> int | None:
        return None

    @property
    def version(self) -> int:
        return self._changes.version

    @property
    def population(self) -> int:
        return self._counted().population

    def counter(self) -> GpuCounter:
        return GpuCounter(self, self._store, self._changes, self._tally)

    def record(self, generations: int, populations: list[int]) -> Job[None]:
        """Where a pass of the table kernel fits a slice, starting passes is most of the cost."""
        small = self._layout.count * table_cost(self.rule) <= self._slicer.size
        if small and self.room is None and not self.mutation:
            return self._run_passes(self._record(generations, populations))
        return record_by_steps(self, generations, populations)

    def count(self) -> Job[None]:
        return self.device.run(self._tally.update(self._slicer))

    def digest(self) -> int:
        tally = self._counted()
        live = np.flatnonzero(tally.live)
        return digest_of(self._layout.places(live), tally.live[live], tally.checksums[live])

    def survey(self, within: Box | None = None, changing: bool = False) -> Survey:
        if changing:
            finish(self.look_ahead())
        cells = self._counted().differing if changing else self._counted().live
        return self._layout.survey(cells, within)

    def read(self, blocks: Blocks, changing: bool = False) -> Tiles:
        if changing:
            finish(self.look_ahead())
        numbers = self._layout.numbers(blocks)
        with self.device:
            bits = self._store.read(numbers)
            if changing:
                bits &= ~self._store.read(numbers, self._store.back)
        return Tiles.from_blocks(blocks, bits)

    def write(self, blocks: Blocks, tiles: Tiles) -> None:
        numbers = self._layout.claim(blocks)
        self._note_edit(numbers)
        with self.device:
            self._store.write(numbers, tiles.over(blocks))

    def fill(self, shape: Shape, noise: Noise) -> None:
        blocks = self._layout.claim(shape.blocks())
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

    def _record(self, generations: int, populations: list[int]) -> Job[None]:
        goal, recorder = self.generation + generations, Recorder(self._store)
        try:
            while self.generation < goal:
                self._note_edit(np.arange(self._layout.count))
                self._passes.abandon()
                until = time.perf_counter() + SLICE_SECONDS
                while self.generation < goal and time.perf_counter() < until:
                    stride = min(goal - self.generation, self._lookahead)
                    found = recorder.fill_back(self.rule, self.generation, stride)
                    self._store.swap()
                    self.generation += stride
                    populations += found
                self._sleep.forget()
                yield 1 - (goal - self.generation) / generations
        finally:
            with self.device:
                recorder.release()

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
