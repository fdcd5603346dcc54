"""Runs a GLSL fragment or compute shader, through OpenGL."""

import re
from contextlib import ExitStack
from typing import Any

import moderngl

from gpulife.base.errors import Error
from gpulife.gl.device import Device
from gpulife.gl.sources import faults, text_of
from gpulife.verify.languages.glsl import plain_name, texture_store, translate, vertex_shader
from gpulife.verify.languages.shader import OUTPUT, Pass, Shader, Texels, Uniform, as_bytes
from gpulife.verify.languages.source import Source

SAMPLERS = {0x8B5E: "", 0x8DD2: "u", 0x8DCA: "i"}
"""The GL types sampler2D, usampler2D and isampler2D."""


class GlShader(Shader):
    """Use it inside `with device:`."""

    def __init__(self, device: Device, source: Source) -> None:
        self._device, self.device_name = device, device.name
        self._translation = translation = translate(source, device.gl.version_code)
        self.declared = declared = translation.declared
        text = text_of(translation.lines)
        try:
            if declared.workgroup:
                self._program: Any = device.gl.compute_shader(text)
            else:
                self._program = device.gl.program(vertex_shader(translation), text)
                self._array = device.gl.vertex_array(self._program, [])
        except moderngl.Error as error:
            log = faults(plain_name(str(error)), translation.lines)
            raise Error(f"{source.name} does not compile on {device.name}:\n{log}") from None
        ours = {f"{part}_{name}" for name in translation.inputs for part in ("scale", "offset")}
        self._members: dict[str, Any] = {
            plain_name(name): self._program[name]
            for name in self._program
            if name not in ours and isinstance(self._program[name], moderngl.Uniform)
        }
        for name, member in self._members.items():
            if member.gl_type in SAMPLERS:
                declared.stores[name] = texture_store(SAMPLERS[member.gl_type], translation.floats)
            elif name not in declared.stores:
                preset = rf"\buniform\b[^;(]*\b{re.escape(name)}\b\s*(\[\w*\])?\s*="
                shape = member.dimension, member.array_length, not member.fmt.endswith(("f", "d"))
                declared.uniforms.append(
                    Uniform(name, *shape, bool(re.search(preset, declared.code))).as_vector()
                )
        declared.stores = {
            name: store
            for name, store in declared.stores.items()
            if (store.read or store.written) and (store.kind != "image" or name in self._members)
        }

    def run(self, job: Pass) -> Texels:
        gl = self._device.gl
        names = sorted(self.declared.stores, key=OUTPUT.__ne__)  # Making a target may draw.
        self._set(job)
        with ExitStack() as stack:
            made = {name: self._bound(name, unit, job, stack) for unit, name in enumerate(names)}
            if self.declared.workgroup:
                self._program.run(*job.groups)
            else:
                self._array.render(moderngl.TRIANGLE_STRIP, 4)
            if gl.version_code >= 420:
                gl.memory_barrier()
            store = self.declared.stores[job.target]
            return store.unpacked(made[job.target].read(), job.contents[job.target])

    def _bound(self, name: str, unit: int, job: Pass, stack: ExitStack) -> Any:
        gl, store, texels = self._device.gl, self.declared.stores[name], job.contents[name]
        if store.kind == "buffer":
            buffer = gl.buffer(store.packed(texels))
            stack.callback(buffer.release)
            buffer.bind_to_storage_buffer(self._translation.bound.index(name))
            return buffer
        kind = {"u1": "f1", "u2": "nu2"}[store.element] if store.normalised else store.element
        if name == OUTPUT:
            target = self._device.target(job.size, store.channels, kind)
            stack.callback(target.release)
            target.texture.write(texels)
            target.framebuffer.use()
            return target.texture
        texture = self._device.texture(job.size, store.channels, kind, texels)
        stack.callback(texture.release)
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        if store.kind == "image":
            texture.bind_to_image(self._translation.bound.index(name))
        elif member := self._members.get(name):
            member.write(as_bytes((unit,) * member.array_length, "i4"))
            sampler = gl.sampler(filter=texture.filter, texture=texture)
            stack.callback(sampler.release)
            stack.callback(sampler.clear, unit)
            sampler.repeat_x = sampler.repeat_y = job.wrap == "repeat"
            if job.wrap == "border":
                sampler.border_color = (0, 0, 0, 0) if store.integral else job.border  # type: ignore[assignment]
            sampler.use(unit)
        return texture

    def _set(self, job: Pass) -> None:
        for name in self._translation.inputs:
            values = job.values[plain_name(name)]
            for part, value in (("scale", values[:4]), ("offset", values[4:])):
                if member := self._program.get(f"{part}_{name}", None):
                    member.value = value
        for name, member in self._members.items():
            if name in job.values:
                member.write(as_bytes(job.values[name], member.fmt[-1]))
