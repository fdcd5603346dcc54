"""gpulife verify: compare shaders with the numpy reference."""

import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from gpulife.base.atomic import check_writable, replacing
from gpulife.base.checks import parse_size, real
from gpulife.base.errors import Error, printable
from gpulife.base.resources import resource_dir
from gpulife.cli import options as o
from gpulife.engines.choice import check_engine
from gpulife.runs.progress import complete

if TYPE_CHECKING:
    from gpulife.verify.report import Report

for_file = partial(Option, rich_help_panel="For a FILE")
for_ours = partial(Option, rich_help_panel="For gpulife's own shaders")


def verify(
    files: Annotated[
        list[Path] | None,
        Argument(
            metavar="FILE",
            help="Your own Life in GLSL or WGSL, or a page or script that holds it. FILE#2 picks "
            "the second shader there. With no FILE, gpulife's own shaders.",
            show_default=False,
            readable=False,
        ),
    ] = None,
    rule: Annotated[
        str | None, for_file("--rule", metavar="RULE", help="By default B3/S23.")
    ] = None,
    edges: Annotated[
        str | None,
        for_file(
            "--edges", metavar="EDGES", help="torus (the default), dead, klein, cross or sphere."
        ),
    ] = None,
    wrap: Annotated[
        str | None,
        for_file(
            "--wrap",
            metavar="WRAP",
            help="What the host's sampler gives off the board: repeat, clamp or border.",
        ),
    ] = None,
    uniform: Annotated[
        list[str] | None,
        for_file(
            metavar="NAME=VALUE",
            help="Numbers with commas between, or a word such as size, texel or state.",
        ),
    ] = None,
    size: Annotated[
        list[str] | None, for_file(metavar="WxH", help="Use only boards of this size.")
    ] = None,
    shaders: Annotated[
        Path | None, for_ours(metavar="DIR", help="Check this edited copy of shaders/.")
    ] = None,
    engine: Annotated[
        str,
        for_ours(
            "--engine", metavar="ENGINE", help="Step only on the fragment or the compute kernels."
        ),
    ] = "auto",
    case: Annotated[int | None, for_ours(metavar="N", help="Run only this case.")] = None,
    quick: Annotated[bool, Option("--quick", help="Fewer cases, in a few seconds.")] = False,
    watch: Annotated[bool, Option("--watch", help="Check again on each save.")] = False,
    as_json: o.Json = False,
    junit: Annotated[str | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    picture: Annotated[
        str | None, Option(metavar="FILE.png", help="Draw the first wrong cells there.")
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="The most that one check may take.")
    ] = None,
    number: o.Device = None,
) -> None:
    """Compare a Life shader with the numpy reference. Exits with 1 on a mismatch."""
    from gpulife.gl.sources import shown
    from gpulife.verify import own, plain, worker
    from gpulife.verify.report import Report
    from gpulife.verify.task import ShaderTask

    def checked(file: Path | None) -> Report:
        request: worker.Check
        check_engine(engine, "verify checks shaders, and it has none")
        if file is None:
            if rule or edges or wrap or uniform or size:
                raise Error(
                    "--rule, --edges, --wrap, --uniform and --size are for a FILE: give your shader"
                )
            request = own.OwnRequest(shaders, engine, case, quick, number)
        else:
            if shaders or case is not None or engine != "auto":
                raise Error(
                    "--shaders, --engine and --case are for gpulife's own shaders: leave out FILE"
                )
            if os.path.isdir(file):
                raise Error(
                    f"{printable(str(file))} is a folder: for a copy of shaders/, use --shaders"
                )
            task = ShaderTask.of(
                rule or "B3/S23", edges, [parse_size(each, "--size") for each in size or ()]
            )
            request = plain.PlainRequest(file, task, _uniforms(uniform or []), quick, number, wrap)
        if picture and not picture.lower().endswith(".png"):
            raise Error("--picture writes a PNG: end its name in .png")
        time_limit = None if timeout is None else real(timeout, "--timeout", 0.1, 1e6)
        return complete("Verifying", worker.checked(request, time_limit))

    def reported(file: Path | None) -> Report:
        try:
            for output in filter(None, (junit, picture)):
                _check_output(output, files or [])
            report = checked(file)
        except Error as error:
            report = Report(
                printable(str(file or shaders or "gpulife's shaders")), error=str(error)
            )
        if not as_json and any(check.status != "error" for check in report.checks):
            print(report.text(), flush=True)
        if report.error:
            name = shown(file or Path())
            prefix = f"{name}: " if len(files or ()) > 1 and name not in report.error else ""
            print(f"gpulife: {prefix}{report.error}", file=sys.stderr)
        return report

    def once() -> int:
        reports = list(map(reported, files)) if files else [reported(None)]
        return _delivered(reports, as_json, junit, picture, files or [])

    if watch:
        _watch(once, files or [], shaders or resource_dir("shaders"))
    raise Exit(once())


def _uniforms(given: list[str]) -> dict[str, str]:
    for each in given:
        if "=" not in each:
            raise Error(f"--uniform takes NAME=VALUE, such as speed=1, not '{printable(each, 40)}'")
    return {name.strip(): value for name, _, value in (each.partition("=") for each in given)}


def _check_output(output: str, files: list[Path]) -> None:
    from gpulife.verify.languages.source import file_and_number

    shaders = {os.path.realpath(file_and_number(file)[0]) for file in files}
    if output.endswith((".frag", ".glsl", ".comp", ".wgsl")) or os.path.realpath(output) in shaders:
        raise Error(f"a report would replace the shader {printable(output)}: give it another name")
    check_writable(output)


def _delivered(
    reports: list["Report"],
    as_json: bool,
    junit: str | None,
    picture: str | None,
    files: list[Path],
) -> int:
    """Returns the exit status."""
    from gpulife.verify.report import junit_of

    try:
        if junit:
            _check_output(junit, files)
            with replacing(junit) as file:
                file.write(junit_of(reports))
        example = next((report.example for report in reports if report.example), None)
        if picture and example:
            example.save(picture)
    except Error as error:
        if not reports[0].error:
            reports[0].error = str(error)
            print(f"gpulife: {error}", file=sys.stderr)
    status = max(report.status for report in reports)
    if as_json and len(reports) == 1:
        print(json.dumps(reports[0].json()), flush=True)
    elif as_json:
        each = [{"file": str(f)} | report.json() for f, report in zip(files, reports, strict=True)]
        first = next((report.error for report in reports if report.error), None)
        print(json.dumps({"ok": not status, "error": first, "files": each}), flush=True)
    elif len(reports) > 1:
        right, wrong, rest = (sum(report.status == n for report in reports) for n in range(3))
        print(
            f"{len(reports)} files: {right} exact, {wrong} wrong, {rest} with no verdict",
            flush=True,
        )
    return status


def _watch(once: Callable[[], int], files: list[Path], folder: Path) -> None:
    """Until a signal ends it."""
    from gpulife.gl.sources import Sources
    from gpulife.verify.languages.source import find_sources
    from gpulife.verify.saved_files import POLL_SECONDS, SavedFiles

    read = set[Path]()
    while True:
        for file in files:
            with suppress(Error):  # The check reports it.
                find_sources(file, {}, read.add)
        changes = SavedFiles(lambda: read if files else Sources(folder).files())
        once()
        print("Waiting for a change. Ctrl+C stops.\n", file=sys.stderr, flush=True)
        while not changes.poll():
            time.sleep(POLL_SECONDS)
