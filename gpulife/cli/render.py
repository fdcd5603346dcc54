"""gpulife render: the window's picture, or a film of it, with no display."""

import os
from contextlib import closing
from typing import Annotated

from typer import Option

from gpulife.cli import options as o
from gpulife.cli.progress import Progress, complete, working
from gpulife.core import engine as engines
from gpulife.core import regions
from gpulife.core.box import Box
from gpulife.core.camera import ease, frame
from gpulife.core.checks import parse_size, real, whole
from gpulife.core.errors import Error, printable
from gpulife.core.jobs import finish
from gpulife.core.options import Options
from gpulife.core.start import resolve
from gpulife.core.theme import DEFAULT_THEME, check_view, theme_named
from gpulife.drawing.renderer import Shot
from gpulife.engines.choice import make_engine
from gpulife.formats import video
from gpulife.photographer import Photographer

AGEING = 48
"""The age view is drawn at each of this many last generations, to build up ages and trails."""
DEFAULT_FRAMES = 100


@o.with_world_options
def render(
    output: Annotated[
        str, Option("-o", "--output", metavar="FILE", help="A .png, .jpg, .gif or .mp4.")
    ],
    pattern: o.Pattern = None,
    generations: o.Generations = 0,
    resolution: Annotated[str | None, Option(metavar="WxH", help="In pixels.")] = None,
    center: o.Center = None,
    zoom: o.Zoom = None,
    view: o.View = None,
    theme: o.Theme = None,
    frames: Annotated[
        int | None, Option(metavar="F", help="Make a film that spans the N generations.")
    ] = None,
    fps: Annotated[float, Option(metavar="F", help="A film's frames a second.")] = 25,
    skip: Annotated[int, Option(metavar="N", help="Generations to run before a film starts.")] = 0,
    end_center: Annotated[
        str | None, Option(metavar="X,Y", help="Where a film's camera ends.")
    ] = None,
    end_zoom: Annotated[
        str | None, Option(metavar="PIXELS|fit", help="Its zoom there; fit is the whole world.")
    ] = None,
    *,
    options: Options,
    engine: o.Engine = "auto",
) -> None:
    """Draw the world after N generations, or film them, with no display."""
    is_film = video.suffix_of(output) in video.FILMS
    if not is_film and (frames is not None or end_center or end_zoom):
        raise Error("--frames, --end-center and --end-zoom make a film: write a .gif or an .mp4")
    generations, skip = whole(generations, "-n", 0), whole(skip, "--skip", 0)
    if frames is None:
        frames = DEFAULT_FRAMES if end_center or end_zoom else min(generations + 1, DEFAULT_FRAMES)
    frames, fps = whole(frames, "--frames", 1, 1_000_000), real(fps, "--fps", 0.1, 240)
    mode, colours = view or "cells", theme_named(theme or DEFAULT_THEME)
    check_view(mode)
    pixels = parse_size(resolution, "--resolution") if resolution else None
    points = o.parse_point(center, "--center"), o.parse_point(end_center, "--end-center")
    last_zoom = None if end_zoom in (None, "fit") else _number(str(end_zoom))
    document = o.read_pattern(pattern, options)
    start = resolve(document, options, generations=skip + generations)
    for point, scale in zip(points, (zoom, last_zoom), strict=True):
        frame(start.grid.box, pixels, point, scale)  # Refuses bad values before the long part.

    with closing(make_engine(start, engine)) as world, closing(Photographer(world)) as camera:
        complete("Choosing a kernel", world.prepare(skip + generations))
        subject, origin = start.grid.box, world.generation
        follows_pattern = document is not None and options.size is None and not start.soup
        if follows_pattern and is_film and not (zoom and center):
            subject = _extent(world, skip + generations)
            finish(start.apply(world))
        lead = skip if is_film else skip + generations
        with working("Rendering", skip + generations) as progress:
            ageing = min(AGEING, lead) if mode == "age" else 0
            progress.step(world, lead - ageing, origin)
            progress.check()
            if follows_pattern and not is_film:
                subject = _with_room(regions.live_box(world), start.grid.box, ageing)
            first, pixels = frame(subject, pixels, points[0], zoom)
            for _ in range(ageing):
                camera.take(Shot(first, pixels, colours, mode))
                progress.step(world, 1, origin)
                progress.check()
        if not is_film:
            video.write_still(output, camera.take(Shot(first, pixels, colours, mode)))
        else:
            last = frame(subject, pixels, points[1] or (first.x, first.y), last_zoom or first.zoom)[
                0
            ]
            if end_zoom == "fit":
                last = frame(start.grid.box, pixels, points[1])[0]
            with working("Filming", frames) as progress, video.film(output, colours) as add:
                for index in range(frames):
                    share = index / (frames - 1) if frames > 1 else 1
                    _advance_to(world, origin + skip + round(generations * share), progress)
                    add(
                        camera.take(Shot(first.towards(last, ease(share)), pixels, colours, mode)),
                        1 / fps,
                    )
                    progress.show(index + 1)
        print(f"wrote {printable(os.path.abspath(output), 400)} (generation {world.generation:,})")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise Error(f"--end-zoom is pixels a cell, or fit, not '{printable(text)}'") from None


def _advance_to(world: engines.Engine, generation: int, progress: Progress) -> None:
    for _ in world.advance(generation - world.generation):
        progress.check()
    progress.check()


def _with_room(live: Box, world: Box, growth: int = 0) -> Box:
    margin = max(live.width, live.height) // 16 + 3 + growth // 2
    return live.grown(margin).overlap(world) if live.area else world


def _extent(world: engines.Engine, generations: int) -> Box:
    """A box round the pattern both now and after some generations, which this steps through."""
    before = regions.live_box(world)
    with working("Measuring", generations) as progress:
        progress.step(world, generations, world.generation)
        progress.check()
    after = regions.live_box(world)
    return _with_room(before.joined(after), world.grid.box)
