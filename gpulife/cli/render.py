"""gpulife render: the window's picture, or a film of it, with no display."""

import os
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Option

from gpulife.cli import options as o
from gpulife.cli import signals
from gpulife.cli.framing import Framing
from gpulife.cli.progress import complete
from gpulife.cli.shooting import Look, Shooting
from gpulife.cli.worlds import chosen_device, prepared_world
from gpulife.core.atomic import check_room
from gpulife.core.checks import parse_size, real, whole
from gpulife.core.errors import Error, printable
from gpulife.core.options import Options
from gpulife.core.start import resolve
from gpulife.core.theme import DEFAULT_THEME, check_view, theme_named
from gpulife.core.wrapping import EdgeWatch
from gpulife.formats import lettering, video
from gpulife.gl.context import new_headless_device
from gpulife.gl.device import Device
from gpulife.photographer import Photographer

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
    follow: Annotated[
        bool, Option("--follow", help="A film's camera follows the pattern as it moves and grows.")
    ] = False,
    caption: Annotated[
        str | None,
        Option(metavar="TEXT", help="Show this, which may be empty, and the generation."),
    ] = None,
    *,
    options: Options,
    engine: o.Engine = "auto",
    device: o.Device = None,
    shaders: o.Shaders = None,
) -> None:
    """Draw the world after N generations, or film them, with no display."""
    is_film = video.suffix_of(output) in video.FILMS
    check_room(output)
    if follow and (center or end_center or end_zoom):
        raise Error(
            "--follow aims the camera itself: leave out --center, --end-center and --end-zoom"
        )
    if caption:
        lettering.check_letters(caption)
    camera_moves = bool(end_center or end_zoom or follow)
    if not is_film and (frames is not None or camera_moves):
        raise Error(
            "--frames, --follow, --end-center and --end-zoom make a film: write a .gif or an .mp4"
        )
    generations, skip = whole(generations, "-n", 0), whole(skip, "--skip", 0)
    if frames is None:
        frames = DEFAULT_FRAMES if camera_moves else min(generations + 1, DEFAULT_FRAMES)
    frames, fps = whole(frames, "--frames", 1, 1_000_000), real(fps, "--fps", 0.1, 240)
    view, colours = view or "cells", theme_named(theme or DEFAULT_THEME)
    check_view(view)
    framing = Framing(
        parse_size(resolution, "--resolution") if resolution else None,
        o.parse_point(center, "--center"),
        zoom,
        o.parse_point(end_center, "--end-center"),
        _parse_end_zoom(end_zoom),
        ends_on_world=end_zoom == "fit",
        follows=follow,
    )
    start = resolve(o.read_pattern(pattern, options), options, generations=skip + generations)
    framing.check()
    follows_pattern = start.document is not None and options.size is None and not start.soup

    gpu = _device_with(shaders, device) if shaders else chosen_device(device)
    with (
        prepared_world(start, engine, gpu, skip + generations) as world,
        closing(Photographer(world, gpu)) as photographer,
    ):
        start, watch = start.as_made(world), EdgeWatch.of(start, world)
        follows_pattern = follows_pattern or not world.grid.bounded
        shooting = Shooting(world, watch, photographer, framing, Look(colours, view, caption))
        if is_film:
            if follow or (follows_pattern and (not (zoom and center) or framing.ends_on_world)):
                complete("Measuring", shooting.measure_course(start, skip, generations))
            complete("Rendering", shooting.lead_in(skip, frame_pattern=False))
            writing = shooting.film(output, generations, frames, fps)
        else:
            complete("Rendering", shooting.lead_in(skip + generations, follows_pattern))
            writing = shooting.still(output)
        with signals.held() as held:
            if complete("Filming" if is_film else "Drawing", held.cancelling(writing)):
                name = printable(os.path.abspath(output), 400)
                print(f"wrote {name} (generation {world.generation:,})")


def _device_with(shaders: Path, number: int | None) -> Device:
    from gpulife.checking.programs import compile_all

    device = new_headless_device(shaders, number)
    compile_all(device, device.sources)
    return device


def _parse_end_zoom(text: str | None) -> float | None:
    if text is None or text == "fit":
        return None
    try:
        return float(text)
    except ValueError:
        raise Error(f"--end-zoom is pixels a cell, or fit, not '{printable(text)}'") from None
