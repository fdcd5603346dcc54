"""The ways to a context with no window: EGL or GLX on Linux, CGL on macOS and WGL on Windows."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import moderngl

from gpulife.gl import linux
from gpulife.gl.device import Device
from gpulife.gl.errors import NoGL

INDEX_VARIABLE = "GLCONTEXT_DEVICE_INDEX"


@dataclass(frozen=True)
class Adapter:
    interface: str
    index: int = 0
    """Only EGL has more than one."""

    def open(self, shaders: Path | None) -> Device:
        """Afterwards no context is current on this thread."""
        with _without_side_effects():
            context = self._best_context()
            linux.guard_forked_exits()
            try:
                return Device(context, headless=True, shaders=shaders)
            except (moderngl.Error, MemoryError) as error:
                raise NoGL(str(error) or "it has no free memory") from None
            finally:
                if self.interface == "EGL":
                    context.mglo.__exit__(None, None, None)
                else:
                    # There, leaving a context that was never entered follows an unset pointer.
                    # Releasing a second one also leaves none current.
                    self._context(330).release()

    def _best_context(self) -> moderngl.Context:
        # Some drivers give exactly the version asked for, and compute shaders need 4.3. CGL gives
        # its highest whatever is asked, and that is 4.1 at most.
        if self.interface == "CGL":
            return self._context(330)
        try:
            return self._context(430)
        except NoGL:
            return self._context(330)

    def _context(self, version: int) -> moderngl.Context:
        settings: dict[str, Any] = {}
        if self.interface == "EGL":
            settings = {"backend": "egl", "device_index": self.index, **linux.LIBRARIES}
        try:
            return moderngl.create_standalone_context(require=version, **settings)
        except Exception as error:  # glcontext raises nothing more specific.
            raise NoGL(str(error).strip()) from None


def adapters() -> list[Adapter]:
    """A device's number is its place in this list."""
    if sys.platform == "darwin":
        return [Adapter("CGL")]
    if sys.platform == "win32":
        return [Adapter("WGL")]
    found = [Adapter("EGL", index) for index in range(linux.count_egl_devices())]
    return [*found, Adapter("GLX")] if os.environ.get("DISPLAY") else found


@contextmanager
def _without_side_effects() -> Iterator[None]:
    """glcontext lets the variable overrule the index that it is given, and moderngl would hand our
    context to the caller's next `moderngl.get_context()`.
    """
    store = moderngl._store  # type: ignore[attr-defined]
    default, index = store.default_context, os.environ.pop(INDEX_VARIABLE, None)
    try:
        yield
    finally:
        store.default_context = default
        if index is not None:
            os.environ[INDEX_VARIABLE] = index
