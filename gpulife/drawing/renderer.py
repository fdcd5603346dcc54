"""Draws a world into any framebuffer: the window, pictures and video all come through here."""

import math
from dataclasses import dataclass, replace

import moderngl

from gpulife.core.camera import Camera, HexCamera, Size
from gpulife.core.theme import VIEWS, Theme
from gpulife.drawing import tables
from gpulife.drawing.count_map import CountMap
from gpulife.drawing.countable import Countable
from gpulife.drawing.counts import Counts
from gpulife.drawing.drafts import Freshness
from gpulife.drawing.effects import Ages, Glow
from gpulife.gl.device import Device
from gpulife.gl.program import Program

OUTLINES_FROM = 4.0
"""The zoom from which single cells get outlines."""


@dataclass(frozen=True)
class Shot:
    camera: Camera
    size: Size
    theme: Theme
    view: str = "cells"


class _Tables:
    """The textures that hold what tables.py works out. All renderers on a device share them."""

    def __init__(self, device: Device) -> None:
        self.axes = device.texture((device.max_texture, 2), 4, "u4")
        self.palette = device.texture((tables.PALETTE_SIZE, 1), 4, "f1")


class Renderer:
    def __init__(self, world: Countable, device: Device) -> None:
        self._world, self._device = world, device
        self._counts, self._glow, self._ages = Counts(world, device), Glow(device), Ages(device)
        self._view = VIEWS[0]
        self._generation = world.generation

    @property
    def version(self) -> int:
        """Rises whenever the same shot may look different."""
        return self._world.version

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        shot: Shot,
        seconds: float | None = math.inf,
        *,
        inset: bool = False,
        opacity: float = 1.0,
    ) -> Freshness:
        """All of the picture is of one generation, though short of time that is an earlier one.

        `seconds` may be spent on a slow count, and None keeps the last counts if it can. An inset
        is a second, smaller picture, which leaves the main one's counts and ages alone. After a
        MemoryError it can be called again.
        """
        with self._device:
            camera = shot.camera.shaped(self._world.rule.hexagonal and not inset)
            shot = replace(shot, camera=camera)
            if inset:
                shot = replace(shot, view="cells")
            elif shot.view != self._view:
                self._view = shot.view
                self._glow.release()
                self._ages.release()
            counts, area, generation, mean, freshness = self._counts.for_picture(
                "inset" if inset else "main",
                shot.camera,
                shot.size,
                self._view == "activity",
                self._allowance(seconds),
            )
            if freshness.blank:
                if opacity == 1:
                    framebuffer.clear(*shot.theme.background, 1, viewport=shot.size)
                return freshness
            textures = {"counts": counts.target.texture}
            if shot.view == "age":
                textures["counts"] = self._ages.of(counts, area, generation)
            elif shot.view == "activity":
                textures["glow"] = self._glow.of(counts, area)
            program = self._shader(shot, counts, mean, textures)
            program.set(opacity=opacity)
            framebuffer.viewport = (0, 0, *shot.size)
            if opacity < 1:
                self._device.gl.enable(moderngl.BLEND)
            program.cover(framebuffer, (0, 0, *shot.size))
            self._device.gl.disable(moderngl.BLEND)
        return freshness

    def close(self) -> None:
        with self._device:
            self._counts.release()
            self._glow.release()
            self._ages.release()

    def _allowance(self, seconds: float | None) -> float | None:
        """Until the world knows what is changing, a count of that would light up the blinkers."""
        if self._view != "activity" or self._world.knows_changing:
            self._generation = self._world.generation
            return seconds
        # An edit must still show at once.
        return 0 if seconds is not None and self._generation == self._world.generation else None

    def _shader(
        self, shot: Shot, counts: CountMap, mean: float, textures: dict[str, moderngl.Texture]
    ) -> Program:
        device, grid, theme, zoom = self._device, self._world.grid, shot.theme, shot.camera.zoom
        shared = device.shared(_Tables)
        axes, palette = shared.axes, shared.palette
        camera, size, lattice = shot.camera, shot.size, {}
        if isinstance(camera, HexCamera):
            cells = camera.visible(size)
            lattice = tables.hexagons(camera, size, (cells.x, cells.bottom - 1))
            size = cells.width, cells.height
            camera = Camera.fitting(cells, size)
        axes.write(tables.axes(counts, camera, size, grid.wraps), (0, 0, max(size), 2))
        palette.write(tables.palette(theme, shot.view, zoom, mean))
        program = device.program(
            "cover.vert",
            "shade.frag",
            VIEW=VIEWS.index(shot.view),
            NEAR=zoom > OUTLINES_FROM,
            HEXAGONS=bool(lattice),
        )
        program.set(
            **textures,
            axes=axes,
            palette=palette,
            **lattice,
            to_density=1 / (65535 * min(counts.side // 2, 512)) ** 2,
            outline=tables.outline(zoom),
            background=theme.background,
            grid=theme.medium,
            ember=theme.ember,
            outside=(*theme.outside, 0.3 if grid.wraps else 0.0),
        )
        return program
