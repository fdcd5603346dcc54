"""Checks gpulife's own shaders, or an edited copy of them."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gpulife.base.checks import check_int
from gpulife.base.errors import Error
from gpulife.base.jobs import Job, without_progress
from gpulife.gl.context import new_headless_device
from gpulife.gl.device import Device
from gpulife.gl.sources import shown
from gpulife.verify import pictures, programs, volume_cases, world_cases
from gpulife.verify.example import LEGEND
from gpulife.verify.plain import PlainRequest
from gpulife.verify.report import LATER, Report
from gpulife.verify.task import ShaderTask
from gpulife.verify.world_cases import Case, Mismatch

MOST_MISMATCHES = 3
OTHER_CHECKS = {
    "counting for pictures against numpy: count.frag and its kin": pictures.counting,
    "halving counts against numpy: coarsen.frag": pictures.coarsening,
    "laying out HashLife's counts against numpy: atlas.frag": pictures.laying_out,
    "the cells view of the plane against numpy: dots.frag, shade.frag": pictures.shading,
    "three dimensions against numpy: volume.glsl, blocks.frag": volume_cases.stepping,
    "their pictures against rays cast in numpy: bricks.frag, march.frag": volume_cases.drawing,
}


@dataclass(frozen=True)
class OwnRequest:
    folder: Path | None = None
    engine: str = "auto"
    case: int | None = None
    quick: bool = False
    device: int | None = None

    def __str__(self) -> str:
        return shown(self.folder) if self.folder else "gpulife's shaders"

    def checking(self, report: Report) -> Job[None]:
        if self.folder and not self.folder.is_dir():
            raise Error(f"there is no folder {shown(self.folder)}: give a copy of shaders/")
        device = new_headless_device(self.folder, self.device)
        report.device = device.name
        if self.case is not None:
            yield from self._cells(device, report)
            return
        yield from _compiling(device, report)
        yield from self._cells(device, report)
        if report.failed:
            report.skip("the rest", LATER)
            return
        with device:
            yield from self._others(device, report)
            yield from self._plain(device, report)

    def _cells(self, device: Device, report: Report) -> Job[None]:
        cases = list(enumerate(world_cases.cases(device), start=1))
        if self.case is not None:
            cases = [cases[check_int(self.case, "--case", 1, len(cases)) - 1]]
        cases = [each for each in cases if self.engine in ("auto", each[1].kernel.name)]
        if not cases:
            raise Error(f"{device.name} has no {self.engine} kernel to check: leave out --engine")
        if self.quick and self.case is None:
            first = cases[0][1].kernel
            report.skip("cells on the other kernels", "not with --quick")
            cases = [
                each for each in cases if each[1].kernel == first and world_cases.is_quick(each[1])
            ]
        report.kernels, done = sorted({case.kernel.name for _, case in cases}), 0
        for kernel in dict.fromkeys(case.kernel for _, case in cases):
            group = [(index, case) for index, case in cases if case.kernel == kernel]
            name = f"cells on the kernel ({kernel}): {len(group)} case{'s' * (len(group) > 1)}"
            if report.failed:
                report.skip(name, LATER)
                continue
            with report.checking(name) as check:
                for index, case in group:
                    yield done / len(cases)
                    done, report.cases = done + 1, report.cases + 1
                    if mismatch := world_cases.check(device, case):
                        facts = _facts(case, mismatch) | {"reproduce": self._command(index)}
                        report.mismatches.append(facts)
                        report.example = report.example or mismatch.example
                        check.message += _described(facts)
                    if len(report.mismatches) == MOST_MISMATCHES:
                        break

    def _others(self, device: Device, report: Report) -> Job[None]:
        for name, outcomes in OTHER_CHECKS.items():
            if self.quick and outcomes not in (pictures.coarsening, pictures.shading):
                report.skip(name, "not with --quick")
                continue
            with report.checking(name) as check:
                yield None
                found: dict[str, str] = {}
                for mismatch in outcomes(device):
                    report.cases += 1
                    if mismatch:
                        found.setdefault(*mismatch)
                    yield None
                check.message = "\n".join(found.values())
            report.mismatches += [{"case": key, "explanation": text} for key, text in found.items()]

    def _plain(self, device: Device, report: Report) -> Job[None]:
        path = device.sources.folder / programs.PLAIN_SHADER
        with report.checking(f"{path.name}, as a plain shader") as check:
            its = Report(path.name)
            yield from without_progress(
                PlainRequest(path, ShaderTask.of("Life", None), quick=self.quick).checking_on(
                    device, its
                )
            )
            check.message = "".join(each.message for each in its.checks if each.status == "failed")
        report.cases += its.cases
        report.mismatches += its.mismatches
        report.example = its.example

    def _command(self, case: int) -> str:
        words = ["gpulife", "verify", "--case", str(case)]
        for flag, value in (("--device", self.device), ("--shaders", self.folder)):
            if value is not None:
                words += [flag, str(value)]
        return shlex.join(words)


def _compiling(device: Device, report: Report) -> Job[None]:
    with report.checking("every shader compiles") as check:
        yield None
        programs.compile_all(device, device.sources)
        untried = programs.compile_added(device)
        check.name = f"{len(device.sources.texts)} files compile"
    if untried:
        names = ", ".join(shown(Path(path.name)) for path in untried)
        report.skip(f"compiling {names}", "no shader that this device can run includes them")


def _facts(case: Case, mismatch: Mismatch) -> dict[str, Any]:
    return {
        "case": str(case),
        "generation": mismatch.generation,
        "population": mismatch.counted,
        "expected_population": int(mismatch.example.expected.sum()),
        **mismatch.example.facts(),
    }


def _described(facts: dict[str, Any]) -> str:
    lines = [f"first wrong generation: {facts['generation']}"]
    if facts["wrong_cells"]:
        lines += [f"{facts['wrong_cells']} wrong cells, the first at {facts['first_wrong_cell']}"]
        lines += [f"({LEGEND})", *(f"  {row}" for row in facts["picture"])]
    else:
        lines += [f"counted {facts['population']} cells of {facts['expected_population']}"]
    lines += [f"reproduce: {facts['reproduce']}"]
    return f"MISMATCH: {facts['case']}\n" + "".join(f"  {line}\n" for line in lines)
