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
        self._timeline, self._scheduler, self._pace = editor.timeline, editor.scheduler, editor.pace
        self._navigator, self._follower = editor.navigator, editor.follower
        self._playback, self._setup, self._edits = editor.playback, editor.setup, editor.edits
        self._settings, self._scale = editor.shell.settings, editor.tools.scale
        self._chance = random.Random(editor.engine.seed)
        self._script, self._scene_left = self._scenes(), 0.0
        self._drift = (0.0, 0.0)
        self._found: Box | None = None
        self._quiet = False

    def tick(self, seconds: float) -> None:
        navigator = self._navigator
        if not navigator.flying and not self._follower.target:
            navigator.drag(self._drift[0] * seconds, self._drift[1] * seconds)
        # Slow enough to watch single cells, and fast enough that something moves from afar.
        self._pace.set_speed(round(min(max(70 * self._scale / navigator.camera.zoom, 10), 240)))
        self._scene_left -= seconds
        if self._scene_left <= 0 and not self._scheduler.busy:
            self._scene_left = next(self._script)

    def _scenes(self) -> Iterator[float]:
        """Starts each scene, and yields the seconds that it lasts."""
        navigator, follower, chance = self._navigator, self._follower, self._chance
        self._playback.play()
        while True:
            for dive in range(LONGEST_ROUNDS):
                far, near = ROUNDS[dive % len(ROUNDS)]
                self._settings.set_view(far)
                follower.stop()
                heading = chance.uniform(0, math.tau)
                self._drift = (math.cos(heading) * 14, math.sin(heading) * 14)
                (width, height), grid = navigator.size, navigator.grid
                filling = max(width / grid.width, height / grid.height)
                navigator.fly(replace(navigator.camera, zoom=filling), 6)
                yield 11
                for zoom in (chance.uniform(1.5, 3), chance.uniform(9, 20)):
                    self._scheduler.submit("", self._searching())
                    yield 0
                    if not self._found or self._quiet:
                        break
                    centre = Camera.fitting(self._found, navigator.size)
                    navigator.fly(replace(centre, zoom=max(zoom * self._scale, filling)), 6)
                    follower.follow(self._found, self._timeline.engine.generation, growing=False)
                    yield 6
                    self._settings.set_view(near)
                    yield 6
                if not self._found or self._quiet:
                    break
            self._reseed()
            yield 0

    def _searching(self) -> Job[None]:
        engine, follower = self._timeline.engine, self._follower
        yield from finding_changes(engine)
        changing = engine.survey(changing=True).blocks
        self._quiet = len(changing) < QUIET_SHARE * block_span(engine.grid.box).area
        self._found = follower.target or follower.next_place(engine, busiest=True)

    def _reseed(self) -> None:
        density = self._settings.density or DEFAULT_DENSITY
        soup = self._setup.soup(self._chance.randrange(1_000_000), density)
        self._scheduler.submit("", self._edits.making(soup))
        self._playback.play()
