"""Makes a headless context current for a while, in place of whatever was."""

from collections.abc import Callable

import moderngl

from gpulife.gl import linux


class Binding:
    """glcontext itself restores the previous context under WGL and CGL. On Linux it restores
    nothing under EGL, and neither EGL nor GLX will bind while the other has a context current.
    """

    def __init__(self, context: moderngl.Context) -> None:
        self._native = context.mglo
        self._interfaces = linux.interfaces()
        self._bound = False
        self._undo: list[Callable[[], object]] = []

    def bind(self) -> None:
        for interface in self._interfaces:
            if interface.context():
                interface.unbind(self._undo)
        self._bound = True
        self._native.__enter__()

    def unbind(self) -> None:
        """Undoes as much of `bind` as was done, so it may follow one that was interrupted."""
        if self._bound:
            self._bound = False
            self._native.__exit__(None, None, None)
        while self._undo:
            self._undo[-1]()
            self._undo.pop()
