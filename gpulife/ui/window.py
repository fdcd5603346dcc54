"""The window and its loop, which sleeps whenever there is nothing to do."""

import os
import sys
import time
from collections import deque
from contextlib import ExitStack
from typing import Any, TypeVar

import glfw
from moderngl_window.context.glfw import Window as GlfwWindow

from gpulife.core.camera import Size
from gpulife.core.errors import Error
from gpulife.core.jobs import Job
from gpulife.gl.device import Device
from gpulife.gl.errors import GL_REMEDY
from gpulife.shell.pace import step_budget
from gpulife.shell.state import Shell
from gpulife.ui.events import Events
from gpulife.ui.interface import Interface, picture_size, widget_context
from gpulife.ui.opening import Opening
from gpulife.ui.workspace import Workspace

Result = TypeVar("Result")

FASTEST_FRAME = 1 / 125
SIGNAL_SECONDS = 0.5
"""Python sees a signal only when GLFW returns, so no wait is longer than this."""


def _open(size: Size, fullscreen: bool) -> Any:
    glfw.ERROR_REPORTING = "ignore"
    if not glfw.init():
        shown = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
        cause = f"cannot open the display {shown}" if shown else "there is no display"
        raise Error(
            f"{cause}, so no window can open. Run this on a desktop, or make a picture instead: "
            "gpulife render -o life.png"
        )
    # Some drivers give exactly the version asked for, and compute shaders need 4.3.
    for version in ((3, 3),) if sys.platform == "darwin" else ((4, 3), (3, 3)):
        try:
            window = GlfwWindow(title="gpulife", size=size, gl_version=version, vsync=True)
        except Exception:  # Neither moderngl-window nor glcontext is more specific.
            continue
        window.exit_key = window.fullscreen_key = None
        if fullscreen:
            window.fullscreen = True
        return window
    raise Error(f"cannot open a window with OpenGL 3.3. {GL_REMEDY}")


class Window:
    def __init__(self, shell: Shell, notices: deque[str]) -> None:
        """`notices` are shown as messages, whenever any are added."""
        self._shell, self._notices = shell, notices
        self._window = _open(shell.settings.window, shell.fullscreen)
        self._handle = self._window._window
        self.device = Device(self._window.ctx, headless=False)
        self._draw_seconds = 0.0
        self._closing = ExitStack()
        self._closing.callback(self._window.destroy)
        self._closing.enter_context(widget_context(shell.clipboard))
        self._closing.callback(shell.recorder.close)

    @property
    def scale(self) -> float:
        """Framebuffer pixels to a pixel of the interface."""
        chosen = self._shell.settings.ui_scale
        return chosen or float(glfw.get_window_content_scale(self._handle)[0])

    @property
    def picture_size(self) -> Size:
        glfw.poll_events()
        width, height = glfw.get_framebuffer_size(self._handle)
        return picture_size((max(width, 1), max(height, 1)), self.scale, self._shell.panel)

    def wait_for(self, label: str, job: Job[Result]) -> Result | None:
        """Show a job's progress until it is done. None if the user quits first."""
        opening = Opening(label, job, self._shell, self.device)
        for _ in self.frames(opening):
            if opening.result is not None:
                break
        return opening.result

    def frames(self, workspace: Workspace) -> Job[None]:
        """Yields after each frame, until the user quits."""
        interface = Interface(workspace, self._shell, self.device)
        events = Events(self._handle, workspace, self._shell, interface.over_widget)
        last = time.perf_counter()
        self._fit(interface)
        while not self._quitting():
            idle = self._wait(interface, events, last)
            now = time.perf_counter()
            seconds, last = now - last, now
            if events.queue:
                interface.request_frames()
            events.dispatch()
            while self._notices:
                self._shell.say(self._notices.popleft(), trouble=True)
            # A move that begins after a rest must not skip the time that the rest took.
            moved = min(seconds, 1 / 60) if idle else seconds
            workspace.tick(moved, step_budget(self._draw_seconds))
            if self._fit(interface):
                self._draw(interface, seconds)
            if (title := workspace.title()) != self._window.title:
                self._window.title = title
            yield None

    def close(self) -> None:
        self._closing.close()

    def _quitting(self) -> bool:
        return self._shell.quitting or bool(glfw.window_should_close(self._handle))

    def _wait(self, interface: Interface, events: Events, last: float) -> bool:
        """Sleep until a frame is needed. True if nothing was under way."""
        glfw.poll_events()
        rest = interface.wait()
        wake = time.perf_counter() + rest
        while not (events.queue or self._quitting()):
            if (left := wake - time.perf_counter()) <= 0:
                break
            glfw.wait_events_timeout(min(left, SIGNAL_SECONDS))
        # Without vertical sync, nothing else would limit the frame rate.
        time.sleep(max(last + FASTEST_FRAME - time.perf_counter(), 0))
        return rest > 0

    def _fit(self, interface: Interface) -> bool:
        """Follow the window's size. False while it is minimised."""
        if self._window.fullscreen != self._shell.fullscreen:
            if self._shell.fullscreen:
                self._window._width, self._window._height = glfw.get_window_size(self._handle)
            self._window.fullscreen = self._shell.fullscreen
            glfw.set_window_attrib(self._handle, glfw.RESIZABLE, True)
        size, pixels = glfw.get_window_size(self._handle), glfw.get_framebuffer_size(self._handle)
        if 0 in (*size, *pixels):
            return False
        interface.resize(size, pixels, self.scale)
        return True

    def _draw(self, interface: Interface, seconds: float) -> None:
        started = time.perf_counter()
        with self.device:
            interface.draw(seconds)
        if self.device.software:
            glfw.swap_buffers(self._handle)
        self.device.gl.finish()
        self._draw_seconds += 0.3 * (time.perf_counter() - started - self._draw_seconds)
        if not self.device.software:  # Waiting for the display is no part of drawing's cost.
            glfw.swap_buffers(self._handle)
