"""An endless show: the camera dives to wherever life goes on, and rises to see the whole."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from gpulife.app.follower import finding_changes
from gpulife.core.blocks import block_span
from gpulife.core.box import Box
from gpulife.core.camera import Camera
from gpulife.core.jobs import Job
from gpulife.core.start import DEFAULT_DENSITY

if TYPE_CHECKING:
    from gpulife.app.editor import Editor

QUIET_SHARE = 0.01
"""With fewer of the blocks than this still changing, things have died down."""
LONGEST_ROUNDS = 12
"""A rule that never dies down is reseeded after this many dives."""
ROUNDS = (("cells", "age"), ("activity", "activity"), ("activity", "age"), ("age", "cells"))
"""The views from above and from close by."""


class Tour:
    def __init__(self, editor: "Editor") -> None:
        self._editor, self._scale = editor, editor.tools.scale
        self._settings = editor.shell.settings
        self._chance = random.Random(editor.engine.seed)
        self._script, self._rest = self._scenes(), 0.0
        self._drift = (0.0, 0.0)
        self._found: Box | None = None
        self._quiet = False

    def tick(self, seconds: float) -> None:
        editor, navigator = self._editor, self._editor.navigator
        if not navigator.flying and not editor.follower.target:
            navigator.drag(self._drift[0] * seconds, self._drift[1] * seconds)
        # Slow enough to watch single cells, and fast enough that something moves from afar.
        editor.pace.set_speed(round(min(max(70 * self._scale / navigator.camera.zoom, 10), 240)))
        self._rest -= seconds
        if self._rest <= 0 and not editor.scheduler.busy:
            self._rest = next(self._script)

    def _scenes(self) -> Iterator[float]:
        """Starts each scene, and yields the seconds that it lasts."""
        editor, navigator, chance = self._editor, self._editor.navigator, self._chance
        editor.playback.play()
        while True:
            for dive in range(LONGEST_ROUNDS):
                far, near = ROUNDS[dive % len(ROUNDS)]
                self._settings.set_view(far)
                editor.follower.stop()
                heading = chance.uniform(0, math.tau)
                self._drift = (math.cos(heading) * 14, math.sin(heading) * 14)
                (width, height), grid = navigator.size, editor.engine.grid
                filling = max(width / grid.width, height / grid.height)
                navigator.fly(replace(navigator.camera, zoom=filling), 6)
                yield 11
                for zoom in (chance.uniform(1.5, 3), chance.uniform(9, 20)):
                    editor.scheduler.submit("", self._searching())
                    yield 0
                    if not self._found or self._quiet:
                        break
                    centre = Camera.fitting(self._found, navigator.size)
                    navigator.fly(replace(centre, zoom=max(zoom * self._scale, filling)), 6)
                    editor.follower.follow(self._found, editor.engine.generation, growing=False)
                    yield 6
                    self._settings.set_view(near)
                    yield 6
                if not self._found or self._quiet:
                    break
            self._reseed()
            yield 0

    def _searching(self) -> Job[None]:
        engine, follower = self._editor.engine, self._editor.follower
        yield from finding_changes(engine)
        changing = engine.survey(changing=True).blocks
        self._quiet = len(changing) < QUIET_SHARE * block_span(engine.grid.box).area
        self._found = follower.target or follower.next_place(engine, busiest=True)

    def _reseed(self) -> None:
        editor, density = self._editor, self._settings.density or DEFAULT_DENSITY
        soup = editor.setup.soup(self._chance.randrange(1_000_000), density)
        editor.scheduler.submit("", editor.edits.making(soup))
        editor.playback.play()
