"""gpulife view: the live window."""

import os
import sys
import warnings
from collections import deque
from contextlib import closing
from functools import partial
from typing import Annotated, Any

from typer import Option

from gpulife.cli import options as o
from gpulife.cli import signals
from gpulife.core.checks import whole
from gpulife.core.errors import Error, printable
from gpulife.core.jobs import finish
from gpulife.core.options import Options
from gpulife.core.theme import check_view, theme_named
from gpulife.engines.choice import check_engine


@o.with_world_options
def view(
    pattern: o.Pattern = None,
    fullscreen: Annotated[bool, Option("--fullscreen", help="Fill the screen.")] = False,
    window: Annotated[str | None, Option(metavar="WxH", help="The window's size.")] = None,
    speed: Annotated[
        str | None, Option(metavar="N|max", help="Run, at this many generations a second.")
    ] = None,
    paused: Annotated[bool, Option("--paused", help="Open paused.")] = False,
    resume: Annotated[bool, Option("--resume", help="Reopen the last window's world.")] = False,
    tour: Annotated[bool, Option("--tour", help="An endless fullscreen show.")] = False,
    generations: o.Generations = 0,
    center: o.Center = None,
    zoom: o.Zoom = None,
    view: o.View = None,
    theme: o.Theme = None,
    shaders: o.Shaders = None,
    *,
    options: Options,
    engine: o.Engine = "auto",
) -> None:
    """Open the live window. This is the default command."""
    from gpulife.app.launch import Launch, new_shell
    from gpulife.app.loading import Loading, Resuming
    from gpulife.shell.frame_log import frame_log
    from gpulife.shell.pace import parse_speed
    from gpulife.shell.settings import load_settings, window_size

    notices = _echo_notices()
    settings = load_settings()
    settings.view, settings.theme = view or settings.view, theme or settings.theme
    settings.flagged = {name for name, given in (("view", view), ("theme", theme)) if given}
    settings.chosen |= settings.flagged
    settings.window = settings.window if window is None else window_size(window)
    settings.speed = settings.speed if speed is None else parse_speed(speed)
    check_view(settings.view)
    theme_named(settings.theme)
    check_engine(engine)
    name = printable(os.path.basename(pattern or ""))
    if resume and pattern:
        raise Error("--resume reopens the last world, so it takes no PATTERN: leave one out")
    fullscreen = fullscreen or (tour and not window)
    make = partial(
        Launch,
        settings,
        options=options,
        engine=engine,
        name=name,
        generations=whole(generations, "-n", 0),
        center=o.parse_point(center, "--center"),
        zoom=zoom,
        running=False if paused else True if speed else None,
        fullscreen=fullscreen,
        tour=tour,
        autosaving=frame_log() is None,
    )

    # These come before the reading thread starts, since it would slow them down.
    from gpulife.ui.editor.workspace import EditorWorkspace
    from gpulife.ui.events import GlfwClipboard
    from gpulife.ui.window import Window

    if resume:
        loading = Loading(Resuming(make, options.rule is not None).next_launch, "the autosave")
    else:
        source = "standard input" if pattern == "-" else name
        loading = Loading(lambda: make(o.read_pattern(pattern, options)), source, pattern)
    shell = new_shell(settings, GlfwClipboard(), fullscreen, tour)
    with (
        signals.handled_by(lambda _: shell.quit()),
        closing(Window(shell, notices, shaders)) as screen,
    ):
        opening = loading.opening(
            lambda launch: launch.opening(screen.device, shell, screen.picture_size, screen.scale)
        )
        if (editor := screen.wait_for(opening, loading.caption)) is None:
            return
        try:
            finish(screen.frames(EditorWorkspace(editor, screen.device)))
        finally:  # However the loop ends, the world is autosaved.
            resumable = editor.close()
    if resumable:
        print("gpulife: `gpulife --resume` brings this world back", file=sys.stderr)


def _echo_notices() -> deque[str]:
    """From now on, notices are queued for the window as well as printed."""
    notices, show = deque[str](), warnings.showwarning

    def echo(message: Warning | str, *more: Any, **named: Any) -> None:
        show(message, *more, **named)
        notices.append(str(message))

    warnings.showwarning = echo
    return notices
