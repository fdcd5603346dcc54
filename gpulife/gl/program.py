"""Shader programs."""

from typing import Any

import moderngl


class Program:
    """A shader program. Uniforms that the compiler dropped are ignored."""

    def __init__(self, program: moderngl.Program | moderngl.ComputeShader) -> None:
        self.gl: Any = program
        self._uniforms: dict[str, Any] = {name: self.gl[name] for name in self.gl}
        self._values: dict[str, object] = {}
        if isinstance(program, moderngl.Program):
            self.array = program.ctx.vertex_array(program, [])

    def set(self, **values: object) -> None:
        """Textures take units in the order given."""
        unit = 0
        for name, value in values.items():
            if isinstance(value, moderngl.Texture):
                value.use(unit)
                value, unit = unit, unit + 1
            if self._values.get(name) != value and name in self._uniforms:
                self._uniforms[name].value = self._values[name] = value

    def cover(
        self, framebuffer: moderngl.Framebuffer, area: tuple[int, int, int, int] | None = None
    ) -> None:
        """Shade every pixel of the area (x, y, width, height), or of the whole framebuffer."""
        framebuffer.use()
        framebuffer.scissor = area  # type: ignore[assignment]
        self.array.render(vertices=3)
        framebuffer.scissor = None  # type: ignore[assignment]
