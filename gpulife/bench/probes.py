"""The processes that interaction.py starts. Each prints its figures as lines of JSON."""

import json
import math
import os
import random
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path
from statistics import median

from gpulife.app.editor import Editor
from gpulife.app.launch import Launch
from gpulife.bench.figures import DENSITY, SEED, Figure, Scale
from gpulife.core.camera import Camera, Size
from gpulife.core.errors import Error
from gpulife.core.jobs import Job, finish
from gpulife.core.options import Options
from gpulife.core.theme import VIEWS
from gpulife.drawing.renderer import Renderer, Shot
from gpulife.drawing.screen import Screen
from gpulife.engines.choice import counter_for
from gpulife.gl.context import headless_device
from gpulife.pattern import find_document
from gpulife.shell.clipboard import MemoryClipboard
from gpulife.shell.pace import step_budget
from gpulife.shell.settings import Settings
from gpulife.world import World

FULL_HD = (1920, 1080)


class Rig:
    """An editor, and the frames of its window; or of a framebuffer, if there is no display."""

    def __init__(self, stack: ExitStack, launch: Launch) -> None:
        shell = launch.shell(MemoryClipboard())
        try:
            from gpulife.ui.editor.workspace import EditorWorkspace
            from gpulife.ui.window import Window

            window = stack.enter_context(closing(Window(shell, deque())))
        except (Error, ImportError):
            self.where = "off screen"
            self.editor = finish(
                launch.opening(headless_device(), shell, launch.settings.window, 1)
            )
            self.frames = _offscreen(self.editor, launch.settings)
        else:
            self.where = "in the window"
            opening = launch.opening(window.device, shell, window.picture_size, window.scale)
            self.editor = stack.enter_context(closing(finish(opening)))
            self.frames = window.frames(EditorWorkspace(self.editor, window.device))
        self.settings = launch.settings

    def rate(self, seconds: float, move: Callable[[float], Camera]) -> tuple[float, float]:
        """Frames a second, and the slowest frame, while the camera follows a path from 0 to 1."""
        times = [time.perf_counter()]
        while (share := (times[-1] - times[0]) / seconds) < 1:
            self.editor.navigator.jump(move(share))
            self.editor.navigator.pan(1e-3, 0)  # Keeps the loop from sleeping.
            next(self.frames)
            times.append(time.perf_counter())
        slowest = max(after - before for before, after in pairwise(times))
        return (len(times) - 1) / (times[-1] - times[0]), slowest

    def roaming(self, seconds: float) -> tuple[float, float]:
        """From the whole world down to cells and back, panning all the way."""
        whole = self.editor.navigator.whole_world()

        def move(share: float) -> Camera:
            zoom = whole.zoom * (16 / whole.zoom) ** (1 - abs(1 - 2 * share))
            return Camera(whole.x + 900 * math.sin(12 * share) / zoom, whole.y, zoom)

        return self.rate(seconds, move)


def _offscreen(editor: Editor, settings: Settings) -> Job[None]:
    device, size, drawing = headless_device(), settings.window, 0.0
    renderer = Renderer(counter_for(editor.engine, device), device)
    with device:
        screen = Screen(device, device.target(size, 4, "f1").framebuffer)
    while True:
        editor.tick(1 / 60, step_budget(drawing))
        started = time.perf_counter()
        shot = Shot(editor.navigator.camera, size, settings.coloured(), settings.view)
        with device:
            screen.draw(renderer, shot, 1 / 60, False)
            device.gl.finish()
        drawing = time.perf_counter() - started
        yield None


@contextmanager
def _rig(side: int, pattern: str = "", size: Size = FULL_HD) -> Iterator[Rig]:
    document = find_document(pattern) if pattern else None
    options = Options(size=(side, side), soup=None if pattern else DENSITY, seed=SEED)
    settings = Settings(window=size, panel=False)
    with ExitStack() as stack:
        rig = Rig(stack, Launch(settings, document, options, running=False, autosaving=False))
        next(rig.frames)
        while rig.editor.wait() == 0:
            next(rig.frames)
        yield rig


def _peak_mib() -> float | None:
    """Linux only. getrusage would not do: it starts from the peak of the parent process."""
    if sys.platform != "linux":
        return None
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def giant(scale: Scale) -> Iterator[Figure]:
    with _rig(scale.giant) as rig:
        rig.roaming(scale.seconds)  # Compiles the shaders of each zoom.
        title = f"{scale.giant}^2 soup at 1920x1080 {rig.where}: panning and zooming, paused"
        for key, what in (("fps_paused", title), ("fps_running", "  the same, running flat out")):
            rate, slowest = rig.roaming(3 * scale.seconds)
            yield Figure(key, what, rate, "fps", f"slowest frame {slowest * 1000:.0f} ms")
            rig.editor.playback.play(math.inf)
        yield Figure("memory_window", "  peak memory of the process", _peak_mib(), "MiB")


def views(scale: Scale) -> Iterator[Figure]:
    """Not flat out, where stepping would give way to drawing and hide what a view costs."""
    with _rig(scale.soup) as rig:
        for state in ("paused", "running"):
            laps: dict[str, list[float]] = {view: [] for view in VIEWS}
            for view in VIEWS * 5:
                rig.settings.view = view
                laps[view].append(rig.roaming(scale.seconds)[0])
            for view in VIEWS:
                rate, title = median(laps[view]), f"{scale.soup}^2 soup, {state}:"
                what = f"{title if view == 'cells' else ' '} {view} view"
                share = median(a / b for a, b in zip(laps[view], laps["cells"], strict=True))
                note = f"{share:.0%} of cells"
                yield Figure(f"fps_{state}_{view}", what, rate, "fps", note)
            rig.editor.playback.play(20)


def gun(scale: Scale) -> Iterator[Figure]:
    with _rig(scale.giant, "gosper-glider-gun") as rig:
        editor, started, first = rig.editor, 0.0, 0
        editor.playback.step(scale.third_of_life)
        editor.playback.play(20)
        for _ in rig.frames:
            if not started and editor.engine.generation > scale.third_of_life + 2:
                started, first = time.perf_counter(), editor.engine.generation
            if started and (seconds := time.perf_counter() - started) > 2 * scale.seconds:
                break
        rate = (editor.engine.generation - first) / seconds
        yield Figure("gun_window", f"Gosper gun in {scale.giant}^2, asked for 20", rate, "gen/s")


def rules(scale: Scale) -> Iterator[Figure]:
    """Flat out, so that each new rule is compiled and taken up while it is timed."""
    chance, slowest = random.SystemRandom(), 0.0
    with _rig(scale.soup // 2, size=(1280, 720)) as rig:
        whole = rig.editor.navigator.whole_world()
        rig.editor.playback.play(math.inf)
        rig.rate(2 * scale.seconds, lambda _: whole)
        for letters in ("", "", "-k"):
            born, kept = ("".join(chance.sample("45678", 2)) for _ in "bs")
            started = time.perf_counter()
            rig.editor.setup.set_rule(f"B3{born}/S2{letters}3{kept}")
            changing = time.perf_counter() - started
            slowest = max(slowest, changing + rig.rate(2 * scale.seconds, lambda _: whole)[1])
    what = f"Changing the rule {rig.where}: the longest frame"
    yield Figure("rule_change", what, slowest, "s")


def history(scale: Scale) -> Iterator[Figure]:
    options = Options(size=(scale.soup, scale.soup), soup=DENSITY, seed=SEED)
    launch = Launch(Settings(), None, options, running=False, autosaving=False)
    editor = finish(launch.opening(headless_device(), launch.shell(MemoryClipboard()), FULL_HD, 1))

    def seconds(action: Callable[[], object]) -> float:
        started = time.perf_counter()
        action()
        while editor.scheduler.busy:
            editor.tick(0, 0.03)
        return time.perf_counter() - started

    laps: dict[int, list[float]] = {0: [], 512: []}
    for budget in [*laps] * 15:
        editor.setup.set_history_budget(512)
        seconds(lambda: editor.setup.new_soup(SEED))
        editor.setup.set_history_budget(budget)
        laps[budget].append(seconds(lambda: editor.playback.step(scale.generations)))
    cost = median(kept / bare for bare, kept in zip(*laps.values(), strict=True)) - 1
    yield Figure(
        "history_cost", f"{scale.soup}^2 soup: keeping history slows it by", 100 * cost, "%"
    )
    steps = sorted(seconds(editor.playback.step_back) for _ in range(scale.generations // 3))
    note = f"slowest of {len(steps)}; median {steps[len(steps) // 2]:.3f} s"
    yield Figure("step_back", "  one step back", steps[-1], "s", note)


def memory(scale: Scale) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "giant.gpulife")
        with World(scale.giant) as world:
            world.randomize(DENSITY, SEED)
            world.step(6)
            population, base, started = world.population, _peak_mib(), time.perf_counter()
            yield Figure("memory", f"{scale.giant}^2 soup: peak memory of the process", base, "MiB")
            world.save(path)
        saved = time.perf_counter()
        with World.open(path) as world:
            note = f"{saved - started:.1f} s to save, {time.perf_counter() - saved:.1f} s to load"
            figure = Figure("memory_snapshot", "  more for a snapshot", None, "MiB", note)
            if base and (peak := _peak_mib()):
                figure = replace(figure, value=peak - base, agrees=world.population == population)
    yield figure


def startup(scale: Scale) -> Iterator[Figure]:
    with ExitStack() as stack:
        rig = Rig(stack, Launch(Settings(), None, Options(), autosaving=False))
        next(rig.frames)
        seconds = time.time() - float(os.environ["GPULIFE_BENCH_STARTED"])
    yield Figure("startup", f"From the command to the first frame {rig.where}", seconds, "s")


if __name__ == "__main__":
    probes = {
        probe.__name__: probe for probe in (giant, views, gun, rules, history, memory, startup)
    }
    for found in probes[sys.argv[1]](Scale(*json.loads(sys.argv[2]))):
        print(json.dumps(asdict(found)), flush=True)
