"""Runs a WGSL compute or fragment shader, through wgpu."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gpulife.base.errors import Error, printable
from gpulife.verify.languages.shader import OUTPUT, Pass, Shader, Store, Texels, as_bytes
from gpulife.verify.languages.source import Source
from gpulife.verify.languages.wgsl import CLAMPED, Binding, Module

FEATURES = {"texture-adapter-specific-format-features", "shader-f16", "bgra8unorm-storage"}
CORNERS = np.array([[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 0, 0]])


@cache
def _device() -> Any:
    try:
        import wgpu
        from wgpu.backends.wgpu_native.extras import set_instance_extras
    except ImportError:
        raise Error('WGSL needs the extra "wgsl": pip install ".[wgsl]"') from None
    set_instance_extras(backends=["Primary"])  # Not OpenGL, whose contexts would upset ours.
    try:
        adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    except RuntimeError:
        raise Error(
            "WGSL needs Vulkan, Metal or Direct3D 12, and none was found. With no GPU, on Debian "
            "or Ubuntu: sudo apt-get install mesa-vulkan-drivers"
        ) from None
    return adapter.request_device_sync(required_features=sorted(FEATURES & adapter.features))


class _Resources(NamedTuple):
    key: object
    made: dict[str, Any]
    """By the name of a binding."""
    groups: list[Any]


class WgpuShader(Shader):
    def __init__(self, source: Source) -> None:
        assert source.entry
        self._source, self._gpu = source, _device()
        self.device_name = self._gpu.adapter.info["device"]
        self._pipelines: dict[bool, Any] = {}
        self._resources = _Resources(None, {}, [])
        with self._errors_named():
            text = re.sub(r"(<\s*storage\s*,\s*)write\b", r"\1read_write", source.text)  # Old WGSL.
            self._gpu.create_shader_module(code=text)
            self._module = Module(text, source.entry)
            self.declared = self._module.declared
            self._code = self._gpu.create_shader_module(code=self._module.text)
            count = max((each.group for each in self._module.bindings), default=-1) + 1
            self._groups = [
                [each for each in self._module.bindings if each.group == group]
                for group in range(min(count, self._gpu.limits["max-bind-groups"]))
            ]
            self._layouts = [
                self._gpu.create_bind_group_layout(entries=list(map(self._layout, group)))
                for group in self._groups
            ]

    def run(self, job: Pass) -> Texels:
        if job.wrap == "border" and self.declared.samples:
            raise Error("a sampler in WebGPU has no border: give --wrap repeat or --wrap clamp")
        with self._errors_named():
            if self._resources.key != (job.size, job.wrap):
                self._resources = self._made(job)
            self._write(job)
            self._submit(job)
            return self._read(job)

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        import wgpu

        try:
            yield
        except wgpu.GPUError as error:
            log, lines = str(error), self._source.lines
            said = [each.strip() for each in log.partition("In wgpu")[2].splitlines()[1:]]
            cause = ": ".join(each for each in said if re.match("[A-Za-z=]", each)) or log
            cause = re.sub(r"^Shader '' |(?:load_)?(\w+)_gpulife", r"\1", cause)
            place = re.search(r"┌─ \w*:(\d+)", log)
            origin = (
                lines[min(int(place[1]), len(lines)) - 1].origin if place else self._source.name
            )
            raise Error(
                f"{self._source.name} does not compile on {self.device_name}:\n"
                f"{origin}: {printable(cause, 400)}"
            ) from None

    def _layout(self, binding: Binding) -> dict[str, Any]:
        stage = "COMPUTE" if self.declared.workgroup else "FRAGMENT"
        entry: dict[str, Any] = {"binding": binding.number, "visibility": stage}
        if binding.kind == "sampler":
            return entry | {"sampler": {"type": "non-filtering"}}
        if binding.kind == "texture":
            kinds = {"f32": "unfilterable-float", "u32": "uint", "i32": "sint"}
            return entry | {"texture": {"sample_type": kinds[binding.arguments[0]]}}
        if binding.kind == "image":
            layout, access = binding.arguments
            access = "read-write" if access == "read_write" else f"{access}-only"
            return entry | {"storage_texture": {"format": layout, "access": access}}
        return entry | {"buffer": {"type": binding.kind}}

    def _pipeline(self, clamped: bool) -> Any:
        gpu, locations = self._gpu, self._module.locations.values()
        layout = gpu.create_pipeline_layout(bind_group_layouts=self._layouts)
        stage = {"module": self._code, "entry_point": self._source.entry}
        stage["constants"] = {CLAMPED: float(clamped)}
        if self.declared.workgroup:
            return gpu.create_compute_pipeline(layout=layout, compute=stage)
        kinds = {at: f"vec{count}f" if count > 1 else "f32" for at, count in locations}
        given = "".join(f"@location({at}) in{at}: {kind}, " for at, kind in kinds.items())
        code = f"""struct Out {{ @builtin(position) place: vec4f, {given} }}
            @vertex fn main(@builtin(vertex_index) corner: u32, {given}) -> Out {{
                let at = vec2f(f32(corner & 1), f32(1 - (corner >> 1)));
                return Out(vec4f(2 * at - 1, 0, 1), {"".join(f"in{at}, " for at in kinds)});
            }}"""
        attributes = [
            {"format": "float32x4", "offset": 16 * index, "shader_location": at}
            for index, at in enumerate(kinds)
        ]
        buffers = [{"array_stride": 16 * len(kinds), "attributes": attributes}] if kinds else []
        return gpu.create_render_pipeline(
            layout=layout,
            vertex={"module": gpu.create_shader_module(code=code), "buffers": buffers},
            primitive={"topology": "triangle-strip"},
            fragment=stage | {"targets": [{"format": _format(self.declared.stores[OUTPUT])}]},
        )

    def _made(self, job: Pass) -> _Resources:
        gpu, stores, made, groups = self._gpu, self.declared.stores, {}, []

        def texture(layout: str, use: str) -> Any:
            usage = f"{use}|COPY_SRC|COPY_DST"
            return gpu.create_texture(size=(*job.size, 1), format=layout, usage=usage)

        for layout, group in zip(self._layouts, self._groups, strict=True):
            entries = []
            for binding in group:
                name = binding.name
                if binding.kind == "sampler":
                    mode = "repeat" if job.wrap == "repeat" else "clamp-to-edge"
                    resource = gpu.create_sampler(address_mode_u=mode, address_mode_v=mode)
                elif binding.kind == "texture":
                    made[name] = texture(_format(stores[name]), "TEXTURE_BINDING")
                    resource = made[name].create_view()
                elif binding.kind == "image":
                    made[name] = texture(binding.arguments[0], "STORAGE_BINDING")
                    resource = made[name].create_view()
                else:
                    held = binding.store
                    cells = stores[held].size_of(job.contents[held]) if held else 0
                    size = binding.header + max(cells, binding.least)
                    usage = "UNIFORM|STORAGE|COPY_SRC|COPY_DST"
                    made[name] = gpu.create_buffer(size=size, usage=usage)
                    resource = {"buffer": made[name]}
                entries.append({"binding": binding.number, "resource": resource})
            groups.append(gpu.create_bind_group(layout=layout, entries=entries))
        if OUTPUT in stores:
            made[OUTPUT] = texture(_format(stores[OUTPUT]), "RENDER_ATTACHMENT")
        return _Resources((job.size, job.wrap), made, groups)

    def _write(self, job: Pass) -> None:
        queue, made = self._gpu.queue, self._resources.made
        for name, texels in job.contents.items():
            if self.declared.stores[name].kind != "buffer":
                rows = {"bytes_per_row": texels[0].nbytes}
                queue.write_texture({"texture": made[name]}, texels, rows, (*job.size, 1))
        for binding in self._module.bindings:
            if binding.kind.endswith(("uniform", "storage")):
                data = bytearray(binding.header)
                for name, offset, element, count, length, stride in binding.fields:
                    for index in range(length if name in job.values else 0):
                        at, values = offset + index * stride, job.values[name][index * count :]
                        data[at : at + 4 * count] = as_bytes(values[:count], element)
                if binding.store:
                    data += self.declared.stores[binding.store].packed(job.contents[binding.store])
                queue.write_buffer(made[binding.name], 0, data)

    def _submit(self, job: Pass) -> None:
        if (clamped := job.wrap != "border") not in self._pipelines:
            self._pipelines[clamped] = self._pipeline(clamped)
        encoder = self._gpu.create_command_encoder()
        if self.declared.workgroup:
            commands = encoder.begin_compute_pass()
        else:
            view = self._resources.made[OUTPUT].create_view()
            attachment = {"view": view, "load_op": "load", "store_op": "store"}
            commands = encoder.begin_render_pass(color_attachments=[attachment])
        commands.set_pipeline(self._pipelines[clamped])
        for index, group in enumerate(self._resources.groups):
            commands.set_bind_group(index, group)
        if self.declared.workgroup:
            commands.dispatch_workgroups(*job.groups)
        else:
            if values := [job.values.get(name, (0,) * 8) for name in self._module.locations]:
                corners = np.hstack([CORNERS * each[:4] + each[4:] for each in values], dtype="f4")
                buffer = self._gpu.create_buffer_with_data(data=corners, usage="VERTEX")
                commands.set_vertex_buffer(0, buffer)
            commands.draw(4)
        commands.end()
        self._gpu.queue.submit([encoder.finish()])

    def _read(self, job: Pass) -> Texels:
        queue, made, before = self._gpu.queue, self._resources.made, job.contents[job.target]
        if (store := self.declared.stores[job.target]).kind == "buffer":
            binding = next(each for each in self._module.bindings if each.store == job.target)
            data = queue.read_buffer(made[binding.name], binding.header, store.size_of(before))
        else:
            rows = {"bytes_per_row": before[0].nbytes}
            data = queue.read_texture({"texture": made[job.target]}, rows, (*job.size, 1))
        return store.unpacked(data, before)


def _format(store: Store) -> str:
    kinds = {"f": "float", "u": "uint", "i": "sint"}
    kind = "unorm" if store.normalised else kinds[store.element[0]]
    return f"{'rgba'[: store.channels]}{8 * int(store.element[1])}{kind}"
