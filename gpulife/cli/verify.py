"""gpulife verify: compare the shaders with the numpy reference."""

import json
import shlex
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from gpulife.cli import options as o
from gpulife.cli.progress import working
from gpulife.core.checks import whole
from gpulife.core.errors import Error, printable
from gpulife.engines import old_shaders, verification
from gpulife.engines.choice import check_engine
from gpulife.gl.context import new_headless_device
from gpulife.gl.device import Device

MOST_SHOWN = 3


def verify(
    shaders: Annotated[
        Path | None, Option(metavar="DIR", help="Check this edited copy of shaders/.")
    ] = None,
    as_json: o.Json = False,
    engine: Annotated[
        str, Option("--engine", metavar="ENGINE", help="Check only fragment or compute.")
    ] = "auto",
    case: Annotated[int | None, Option(metavar="N", help="Run only this case.")] = None,
    number: o.Device = None,
) -> None:
    """Compare the shaders with the numpy reference. Exits with 1 on a mismatch."""
    check_engine(engine)
    if shaders and not shaders.is_dir():
        raise Error(f"there is no folder {printable(str(shaders), 200)}: give a copy of shaders/")
    given = [] if number is None else ["--device", str(number)]
    if shaders:
        given += ["--shaders", str(shaders)]
    if shaders and old_shaders.is_old(shaders):
        with old_shaders.upgraded(shaders) as folder:
            device = new_headless_device(folder, number)
            listed = filter(old_shaders.has_kernel_for, verification.cases(device))
            _verify(device, listed, given, as_json, engine, case)
    else:
        device = new_headless_device(shaders, number)
        _verify(device, verification.cases(device), given, as_json, engine, case)


def _verify(
    device: Device,
    listed: Iterable[verification.Case],
    given: list[str],
    as_json: bool,
    engine: str,
    case: int | None,
) -> None:
    """`given` are the flags that a command to reproduce a case needs too."""
    started, cases = time.perf_counter(), dict(enumerate(listed, start=1))
    if case is not None:
        cases = {case: cases[whole(case, "--case", 1, len(cases))]}
    cases = {n: each for n, each in cases.items() if engine in ("auto", each.kernel.name)}
    if not cases:
        raise Error(f"{device.name} has no {engine} kernel to check: leave out --engine")
    failures: list[dict[str, Any]] = []
    with working("Verifying") as report:
        for checked, (index, each) in enumerate(cases.items(), start=1):
            if mismatch := verification.check(device, each):
                again = ["gpulife", "verify", "--case", str(index), *given]
                failures.append(_describe(each, mismatch) | {"reproduce": shlex.join(again)})
            report(checked / len(cases))
            if len(failures) == MOST_SHOWN:
                break
    kernels = sorted({each.kernel.name for each in cases.values()})
    seconds = time.perf_counter() - started
    if as_json:
        result = {"ok": not failures, "device": device.name, "kernels": kernels, "cases": checked}
        print(json.dumps(result | {"seconds": seconds, "mismatches": failures}))
    else:
        for failure in failures:
            _print(failure)
        verdict = f"{len(failures)} mismatches" if failures else "all exact"
        print(
            f"{checked} cases on {device.name} ({', '.join(kernels)}), {seconds:.0f} s: {verdict}"
        )
    if failures:
        raise Exit(1)


def _describe(case: verification.Case, mismatch: verification.Mismatch) -> dict[str, Any]:
    return {
        "case": str(case),
        "generation": mismatch.generation,
        "wrong_cells": mismatch.wrong,
        "first_wrong_cell": mismatch.first_wrong if mismatch.wrong else None,
        "population": mismatch.counted,
        "expected_population": int(mismatch.expected.sum()),
        "picture": mismatch.picture(),
    }


def _print(failure: dict[str, Any]) -> None:
    print(f"MISMATCH: {failure['case']}")
    print(f"  first wrong generation: {failure['generation']}")
    if failure["wrong_cells"]:
        print(f"  {failure['wrong_cells']} wrong cells, the first at {failure['first_wrong_cell']}")
        print("  (# alive, . dead, + wrongly alive, - wrongly dead)")
        print("\n".join(f"    {row}" for row in failure["picture"]))
    else:
        print(f"  counted {failure['population']} cells of {failure['expected_population']}")
    print(f"  reproduce: {failure['reproduce']}\n")
