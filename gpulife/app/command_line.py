"""The command that makes the window's soup and picture again."""

import shlex

from gpulife.app.timeline import Timeline
from gpulife.core.camera import Camera
from gpulife.core.grid import Grid

NOT_A_SOUP = "only an unedited soup can be made again by a command: save this instead"


def has_command(timeline: Timeline) -> bool:
    return not timeline.edited and timeline.start.document is None


def command_for(timeline: Timeline, camera: Camera, view: str) -> str:
    start, generation = timeline.start, timeline.engine.generation
    grid, words = start.grid, ["gpulife", "--rule"]
    if grid == Grid(grid.width, grid.height, grid.edges):
        words += [start.rule.name, "--size", f"{grid.width}x{grid.height}"]
        if grid.edges != "torus":
            words += ["--edges", grid.edges]
    else:
        words.append(start.rule.name + grid.suffix)
    words += ["--soup", repr(start.soup), "--seed", str(start.seed)]
    if start.mutation:
        words += ["--mutation", repr(start.mutation)]
    words += ["-n", str(generation), "--center", f"{camera.x:.3f},{camera.y:.3f}"]
    words += ["--zoom", f"{camera.zoom:.7g}", "--view", view, "--paused"]
    return shlex.join(words)
