"""The step shaders, each checked against the reference before a driver is trusted with it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gpulife.core.arrays import Ints
from gpulife.core.blocks import Blocks
from gpulife.core.grid import Grid
from gpulife.core.noise import Noise
from gpulife.core.reference import next_generation
from gpulife.core.rules import FAMILIES, Rule
from gpulife.core.tiles import Tiles
from gpulife.engines.circuit import rule_circuit
from gpulife.engines.gpu.layout import Layout
from gpulife.engines.gpu.store import BLOCK_TEXELS, Store
from gpulife.gl.device import Device
from gpulife.gl.errors import ShaderFault

MAX_SHADERS = 128


@dataclass(frozen=True)
class Kernel:
    name: str = "fragment"
    stride: int = 6
    """Generations a pass while most of the world is awake."""
    words: int = 1
    """The width of a compute strip."""

    def __str__(self) -> str:
        width = f", {self.words * 32}-bit rows" if self.name == "compute" else ""
        return f"{self.name}, stride {self.stride}{width}"


class StepShader:
    """One compiled kernel, which advances blocks from the front texture into the back."""

    def __init__(
        self, device: Device, kernel: Kernel, rule: Rule, phase: int, dead_edges: bool
    ) -> None:
        self._device, self._kernel, self._rule, self._phase = device, kernel, rule, phase
        self._dead_edges = dead_edges
        self._compute = kernel.name == "compute"
        self._program = device.program(
            *(("step.comp",) if self._compute else ("blocks.vert", "step.frag")),
            generated={
                "family.glsl": f'#include "{FAMILIES[rule.family].shader}"',
                "rule.glsl": rule_circuit(rule, phase).glsl,
            },
            STRIDE=kernel.stride,
            WORDS=kernel.words,
            DEAD_EDGES=dead_edges,
            HAS_GAP=False,
        )

    def run_rows(self, store: Store, first: int, stop: int) -> None:
        """Advance whole rows of blocks."""
        width = store.grid.block_shape[1] * BLOCK_TEXELS[0]
        top, height = first * BLOCK_TEXELS[1], (stop - first) * BLOCK_TEXELS[1]
        # The list is not read, but with another texture in its place llvmpipe would recompile.
        self._program.set(front=store.front.texture, list=store.list_texture, listed=False)
        self._program.set(**store.sizes)
        if not self._compute:
            self._program.cover(store.back.framebuffer, (0, top, width, height))
            return
        # Long strips waste the least, but there must be enough of them to fill the device.
        strips = -(-width // (2 * self._kernel.words - 1))
        wanted = 512 if self._device.software else 131072
        bands = -(-height // min(max(strips * height // wanted, 4), 64))
        # Equally long, so that no core is left waiting for another.
        self._program.set(area=(0, top, width, top + height), strip_height=-(-height // bands))
        self._dispatch(store, strips * bands)

    def run_blocks(self, store: Store, blocks: Ints) -> None:
        self._program.set(front=store.front.texture, list=store.listing(blocks), **store.sizes)
        if self._compute:
            self._program.set(listed=len(blocks))
            self._dispatch(store, len(blocks) * -(-4 // (2 * self._kernel.words - 1)))
        else:
            store.draw_blocks(self._program, store.back, len(blocks))

    def _dispatch(self, store: Store, invocations: int) -> None:
        store.back.texture.bind_to_image(0, read=False, write=True)
        self._program.gl.run(-(-invocations // 64))
        self._device.gl.memory_barrier()

    def check(self) -> None:
        """Raise ShaderFault unless a small soup comes out exactly right, by rows and by blocks."""
        grid = Grid(150, 100, "dead" if self._dead_edges else "torus")
        blocks = Blocks.covering(grid.box)
        numbers, soup = Layout(grid).numbers(blocks), Noise.soup(0.4).bits(blocks)
        expected = Tiles.from_blocks(blocks, soup).to_array(grid.box)
        for generation in range(self._kernel.stride):
            expected = next_generation(expected, self._rule, grid, self._phase + generation)
        store = Store(self._device, grid)
        try:
            store.write(numbers, soup)
            if store.has_seam:
                store.join_seams()
            self.run_rows(store, 0, 1)
            self.run_blocks(store, numbers[blocks.rows > 0])
            store.swap()
            found = Tiles.from_blocks(blocks, store.read(numbers)).to_array(grid.box)
        finally:
            store.close()
        if not np.array_equal(found, expected):
            raise ShaderFault(
                f"the kernel ({self._kernel}) gives wrong cells on {self._device.name}. "
                "Update the driver or choose another engine; `gpulife verify` shows the fault"
            )


class StepShaders:
    """The step shaders lately used on a device."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.get = lru_cache(MAX_SHADERS)(self._make)

    def _make(
        self, kernel: Kernel, rule: Rule, phase: int, dead_edges: bool, checked: bool
    ) -> StepShader:
        shader = StepShader(self._device, kernel, rule, phase, dead_edges)
        if checked:
            shader.check()
        return shader
