"""gpulife run: advance a world with no display."""

import json
import os
import sys
from contextlib import nullcontext
from typing import Annotated

from typer import Exit, Option

from gpulife.analysis.settle import Settler
from gpulife.cli import options as o
from gpulife.cli import saving, signals
from gpulife.cli.population_log import PopulationLog
from gpulife.cli.saving import STANDARD_OUTPUT
from gpulife.cli.worlds import chosen_device, prepared_world, summary
from gpulife.core.atomic import check_room
from gpulife.core.checks import whole
from gpulife.core.engine import Engine, NoRoom, amount_of
from gpulife.core.errors import Error, notify
from gpulife.core.options import Options
from gpulife.core.start import resolve
from gpulife.core.wrapping import EdgeWatch
from gpulife.formats.capacity import check_capacity
from gpulife.progress import complete
from gpulife.stepping import ENDLESS, Stepping, check_can_settle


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
    device: o.Device = None,
) -> None:
    """Advance N generations with no display."""
    if generations is None and not until_settled:
        raise Error("say how far to run: give -n N, or --until-settled")
    if every is not None and not log:
        raise Error("--every sets the rows of a log: give --log FILE.csv too")
    if output == STANDARD_OUTPUT and as_json:
        raise Error("-o - and --json would both print to standard output: save to a file")
    count = ENDLESS if generations is None else whole(generations, "-n", 0)
    every = whole(1 if every is None else every, "--every", 1)
    _check_files(output, log)
    start = resolve(o.read_pattern(pattern, options), options, generations=generations or 0)
    if until_settled:
        check_can_settle(start.rule, start.mutation, "leave out --until-settled")
    if output and not start.unasked:
        check_capacity(output, start)

    with (
        prepared_world(start, engine, chosen_device(device), count) as world,
        PopulationLog(log, every, start.rule.continuous) if log else nullcontext() as rows,
        signals.held() as held,
    ):
        if output and start.unasked:  # Only now is it known whether it has a torus or the plane.
            check_capacity(output, start.as_made(world))
        limit = None if generations is None else world.generation + count
        settler = Settler(world, limit) if until_settled else None
        watch = EdgeWatch.of(start, world)
        stepping = Stepping(world, watch, count, settler, rows)
        had_memory = _step(world, stepping, settler, held)
        # The world comes first, in case the disk has room for only one of them.
        saved = output is None or saving.save(world, output, watch.stands_in)
        logged = stepping.end_log()
        if as_json:
            print(json.dumps(_result(world, watch, stepping.seconds, settler)))
        else:
            stream = sys.stderr if output == STANDARD_OUTPUT else sys.stdout
            print(_sentence(world, stepping.seconds, settler), file=stream)
        if not (had_memory and saved and logged):
            raise Exit(2)


def _check_files(output: str | None, log: str | None) -> None:
    if output is not None:
        saving.check_output(output)
    if log:
        check_room(log)
    if output and log and os.path.realpath(output) == os.path.realpath(log):
        raise Error("-o and --log name the same file: give each its own")


def _step(world: Engine, stepping: Stepping, settler: Settler | None, held: signals.Held) -> bool:
    """False if memory ran out. That or a signal stops it early, at a whole generation."""
    ended, problem = False, ""
    try:
        job = held.cancelling(stepping.settle() if settler else stepping.advance())
        ended = complete("Running", job, lambda: f"generation {world.generation:,}")
    except MemoryError:
        problem = "out of memory, so it "
    except NoRoom as error:
        problem = f"{error}. It "
    if problem or not ended:
        notify(f"{problem}stopped at generation {world.generation:,}")
    return not problem


def _result(
    world: Engine, watch: EdgeWatch, seconds: float, settler: Settler | None
) -> dict[str, object]:
    result = summary(world, watch) | {"seconds": seconds}
    if settler:
        result |= {"settled": settler.period is not None, "period": settler.period}
        result |= {"escaping": settler.escaping}
    return result


def _sentence(world: Engine, seconds: float, settler: Settler | None) -> str:
    verdict = ""
    if settler:
        period = settler.period
        verdict = f", repeating with period {period:,}" if period else ", not settled"
        if ships := settler.escaping:
            verdict += f", {ships:,} {'spaceships' if ships > 1 else 'spaceship'} escaping"
    return (
        f"generation {world.generation:,}, {amount_of(world)}{verdict} "
        f"({world.grid}, {world.rule}; "
        f"{seconds:.3g} s on {world.device_name})"
    )
