"""Checks someone's own plain Life shader."""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from gpulife.base.errors import Error
from gpulife.base.jobs import Job
from gpulife.gl.context import new_headless_device
from gpulife.gl.device import Device
from gpulife.gl.sources import shown
from gpulife.verify.choice import steppers
from gpulife.verify.driving import Wiring
from gpulife.verify.evidence import SIDE, separate_lives
from gpulife.verify.languages.gl_shader import GlShader
from gpulife.verify.languages.shader import OUTPUT, Shader
from gpulife.verify.languages.source import Source, find_sources
from gpulife.verify.languages.templates import Template
from gpulife.verify.languages.wgpu_shader import WgpuShader
from gpulife.verify.meanings import phrase
from gpulife.verify.questions import Questions
from gpulife.verify.report import Report
from gpulife.verify.task import ShaderTask, soup
from gpulife.verify.trials import Hints, trials

TIME_LIMIT, USUAL_CELLS = 15.0, 2**21
"""The seconds that one check may take on boards of up to so many cells. Larger ones get more."""
WRAPS = {"repeat": "repeats", "clamp": "is clamped", "border": "is dead"}


@dataclass(frozen=True)
class PlainRequest:
    path: Path
    task: ShaderTask
    uniforms: Mapping[str, object] = field(default_factory=dict)
    quick: bool = False
    device: int | None = None
    wrap: str | None = None

    def __post_init__(self) -> None:
        if self.wrap not in (None, *WRAPS):
            raise Error("a sampler's wrap is repeat, clamp or border")

    def __str__(self) -> str:
        return f"{shown(self.path)}, as {self.task}"

    def checking(self, report: Report) -> Job[None]:
        sources = find_sources(self.path, self.uniforms)
        wgsl = all(each.entry for each in sources)
        device = None if wgsl else new_headless_device(number=self.device)
        with device or nullcontext():
            yield from self._checking(sources, device, report)

    def checking_on(self, device: Device, report: Report) -> Job[None]:
        return self._checking(find_sources(self.path, self.uniforms), device, report)

    def _checking(self, sources: list[Source], device: Device | None, report: Report) -> Job[None]:
        ways: dict[str, tuple[Wiring, ShaderTask]] = {}
        report.time_limit = TIME_LIMIT
        with report.checking("it compiles and runs"):
            yield None
            chosen = yield from steppers(sources, partial(self._questions, device, report))
            for source, wiring, task in chosen:
                report.device, variants = wiring.shader.device_name, self._variants(wiring, task)
                report.assumed += [*source.assumed, *self._assumptions([*variants.values()], task)]
                which = f", in #{source.number}" if chosen[1:] else ""
                ways |= {which + name: (each, task) for name, each in variants.items()}
        for name, (each, task) in ways.items():
            if not report.failed:
                yield from trials(each.run, task, report, self.quick, _hints(each, task), name)

    def _questions(self, device: Device | None, report: Report, source: Source) -> Questions:
        def compiled(sizes: Mapping[str, float]) -> Shader:
            filled = source.with_values(sizes)
            return GlShader(device, filled) if device and not source.entry else WgpuShader(filled)

        shader = Template(source.sizes, compiled)
        questions = Questions(source, shader, self.task, dict(self.uniforms), self.wrap)
        for width, height in filter(None, (*self.task.sizes, *questions.choices["#size"])):
            report.time_limit = max(report.time_limit, TIME_LIMIT * width * height // USUAL_CELLS)
        return questions

    def _variants(self, wiring: Wiring, task: ShaderTask) -> dict[str, Wiring]:
        """All the ways in which it must be right, by the words that tell their checks apart."""
        declared = wiring.shader.declared
        lives = separate_lives(wiring, task)
        variants = {f", in {'rgba'[each.encoding.channel]}": each for each in lives} or {"": wiring}
        if self.wrap or task.grid.joined or not (declared.web and declared.samples):
            return variants
        return variants | {
            f"{name}, if the sampler repeats": replace(each, wrap="repeat")
            for name, each in variants.items()
        }

    def _assumptions(self, variants: list[Wiring], task: ShaderTask) -> Iterator[str]:
        wiring, declared = variants[0], variants[0].shader.declared
        roles = {name: "empty" for name, store in declared.stores.items() if store.read}
        roles |= {wiring.target: wiring.start, wiring.state: "state"}
        for name, meaning in {**roles, **wiring.meanings}.items():
            if name not in self.uniforms and name != OUTPUT:
                yield f"{name} is {phrase(meaning)}"
        store = declared.stores[wiring.state]
        if store.kind == "texture" and declared.samples:
            beyond = " or ".join(dict.fromkeys(WRAPS[each.wrap] for each in variants))
            yield f"the texture is {store}, is not filtered, and {beyond} off it"
        elif store.kind == "texture":
            yield f"the texture is {store}"
        if wiring.others:
            held = ", ".join("rgba"[at] for at in sorted((wiring.encoding.channel, *wiring.others)))
            yield f"the channels {held} each hold cells of their own, and no other does"
        yield wiring.encoding.text(store.channels)
        if declared.workgroup:
            across, down = wiring.tile or declared.workgroup
            covered = f"{across} cells, row by row" if declared.linear else f"{across}x{down} cells"
            yield f"enough workgroups run to cover the board, each with {covered}"
        if declared.output:
            yield f"{declared.output} is the next generation"
        if wiring.turned_over:
            yield "the host draws each result upside down, as p5 and raylib do"
        if wiring.by_columns or wiring.rows_first:
            yield f"the {'buffers' if wiring.by_columns else 'workgroups'} go column by column"
        if wiring.primed:
            yield "the other channels begin as the shader's own first pass leaves them"
        if not wiring.y_up and task.oriented:
            yield "y runs down"
        if task.sizes != self.task.sizes:
            yield "it is written for {}x{} alone".format(*task.sizes[0])
        elif task.square != self.task.square:
            yield "boards are square, since it has one number for their size"
        if task.whole_groups:
            yield "workgroups fill the board exactly, since it finds the size from their number"


def _hints(wiring: Wiring, task: ShaderTask) -> Hints:
    declared = wiring.shader.declared
    texels = next(wiring.passes(wiring.encoded(soup(task.fitting(SIDE)))))
    cells = wiring.decoded(texels)[wiring.rows]
    alive, dead = (
        ",".join(f"{part / declared.stores[wiring.target].full:.3g}" for part in texels[at])
        for at in (np.unravel_index(each, cells.shape) for each in (cells.argmax(), cells.argmin()))
    )
    inside = "If something was assumed wrongly, give it with --uniform."
    if wiring.state == wiring.target:
        inside = (
            f"It steps in place: it writes into {wiring.state} while other invocations still read "
            "it. Write into a second board."
        )
    edges = ""
    if declared.web and declared.samples and not task.grid.joined:
        edges = "A sampler on the web has no border colour. --wrap says what the host's does."
        inside = edges if wiring.wrap == "repeat" else inside
    elif declared.web and "textureLoad" in declared.code and not task.grid.joined:
        edges = (
            "In WGSL a load from off a texture may give any texel, and Chrome on macOS gives the "
            "nearest. Test the bounds, or give --wrap border for a device that gives zero."
        )
    return Hints(inside, edges, f"It writes a live cell as {alive} and a dead one as {dead}.")
