"""gpulife run: advance a world with no display."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Annotated

from typer import Option

from gpulife import formats
from gpulife.analysis.settle import Settler
from gpulife.cli import options as o
from gpulife.cli.progress import Progress, complete, working
from gpulife.core import engine as engines
from gpulife.core.atomic import check_folder, replacing
from gpulife.core.checks import whole
from gpulife.core.copying import document_of
from gpulife.core.errors import Error, notify
from gpulife.core.options import Options
from gpulife.core.start import resolve
from gpulife.engines.choice import make_engine

ENDLESS = 2**62


@o.with_world_options
def run(
    pattern: o.Pattern = None,
    generations: Annotated[
        int | None, Option("-n", "--generations", metavar="N", help="Generations to advance.")
    ] = None,
    output: Annotated[
        str | None,
        Option("-o", "--output", metavar="FILE", help="Save the result; - prints it as RLE."),
    ] = None,
    until_settled: Annotated[
        bool, Option("--until-settled", help="Stop when the world repeats, or else at N.")
    ] = False,
    log: Annotated[
        str | None, Option(metavar="FILE.csv", help="Write the population over time.")
    ] = None,
    every: Annotated[
        int | None, Option(metavar="N", help="Generations between rows of the log (default 1).")
    ] = None,
    as_json: o.Json = False,
    *,
    options: Options,
    engine: o.Engine = "auto",
) -> None:
    """Advance N generations with no display."""
    if generations is None and not until_settled:
        raise Error("say how far to run: give -n N, or --until-settled")
    if every is not None and not log:
        raise Error("--every sets the rows of a log: give --log FILE.csv too")
    if output == "-" and as_json:
        raise Error("-o - and --json would both print to standard output: save to a file")
    count = ENDLESS if generations is None else whole(generations, "-n", 0)
    spacing = whole(1 if every is None else every, "--every", 1)
    if output is not None and output != "-":
        formats.check_destination(output)
    if log:
        check_folder(log)
    document = o.read_pattern(pattern, options)
    start = resolve(document, options, generations=generations or 0)
    if until_settled and start.mutation:
        raise Error("a world with mutation never settles: leave out --until-settled")

    with closing(make_engine(start, engine)) as world:
        complete("Choosing a kernel", world.prepare(count))
        settler = Settler(world) if until_settled else None
        with working("Running", generations) as progress, _logging(log) as write_row:
            seconds = _run(world, count, spacing if log else ENDLESS, settler, progress, write_row)
        if progress.interrupted:
            notify(f"stopped at generation {world.generation:,}")
        period = settler.period if settler else None
        if output == "-":
            print(formats.rle_text(document_of(world)), end="")
        elif output:
            formats.write(output, document_of(world))
        result = summary(world) | {"seconds": seconds}
        if until_settled:
            result |= {"settled": period is not None, "period": period}
        if as_json:
            print(json.dumps(result))
        else:
            verdict = f", repeating with period {period:,}" if period else ", not settled"
            print(
                f"generation {world.generation:,}, population {world.population:,}"
                f"{verdict if until_settled else ''} ({world.grid.width}x{world.grid.height} "
                f"{world.grid.edges}, {world.rule}; {seconds:.3g} s on {world.device_name})",
                file=sys.stderr if output == "-" else sys.stdout,
            )
        progress.check()


def summary(world: engines.Engine) -> dict[str, object]:
    return {
        "generation": world.generation,
        "population": world.population,
        "width": world.grid.width,
        "height": world.grid.height,
        "rule": world.rule.name,
        "edges": world.grid.edges,
        "seed": world.seed,
        "mutation": world.mutation,
        "engine": world.name,
        "device": world.device_name,
    }


def _run(
    world: engines.Engine,
    count: int,
    spacing: int,
    settler: Settler | None,
    progress: Progress,
    write_row: Callable[[int, int], object],
) -> float:
    """Returns the seconds spent stepping."""
    first, seconds, rows = world.generation, 0.0, list[tuple[int, int]]()
    logged = spacing != ENDLESS
    while True:
        done = world.generation - first
        over = done >= count or progress.interrupted or bool(settler and settler.period)
        if logged and (over or done % spacing == 0):
            rows.append((world.generation, world.population))
        if over:
            break
        if not settler:  # A settler may yet turn back to where the repeat began.
            while rows:
                write_row(*rows.pop())
        leap = min(count - done, spacing - done % spacing, settler.leap if settler else ENDLESS)
        seconds += progress.step(world, leap, first)
        progress.show(world.generation - first)
        if settler and not progress.interrupted:
            for _ in settler.look(last=world.generation - first >= count):
                if progress.interrupted:
                    break
    for generation, population in dict(rows).items():
        if generation <= world.generation:
            write_row(generation, population)
    return seconds


@contextmanager
def _logging(path: str | None) -> Iterator[Callable[[int, int], object]]:
    with ExitStack() as stack:
        if path is None:
            yield lambda *_: None
            return
        file = stack.enter_context(replacing(path))
        file.write(b"generation,population\n")
        yield lambda generation, population: file.write(b"%d,%d\n" % (generation, population))
