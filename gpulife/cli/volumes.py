"""The commands in three dimensions. Each takes the flags that mean anything there."""

import hashlib
import inspect
import json
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any

from typer import Exit

from gpulife.cli import checkpoints, saving, signals, streams
from gpulife.cli import options as o
from gpulife.cli.population_log import PopulationLog
from gpulife.cli.worlds import chosen_device, device_with
from gpulife.core.checks import parse_size, whole
from gpulife.core.errors import Error, IsVolume, notify, printable
from gpulife.core.jobs import Job, aside
from gpulife.core.rules import parse_rule
from gpulife.core.rules.volume import parse as parse_volume_rule
from gpulife.progress import complete, working
from gpulife.stepping import ENDLESS
from gpulife.volume import files, rle3, start
from gpulife.volume.engine import VolumeEngine, state_counts, voxels_of
from gpulife.volume.filming import Film, Look, Studio
from gpulife.volume.start import VolumeStart

WORLD_FLAGS = ("pattern", "size", "rule", "edges", "soup", "seed")
Command = Callable[..., None]


def or_else(in_3d: Callable[..., None]) -> Callable[[Command], Command]:
    """Has a command hand over to `in_3d` once its rule, size or file proves to be a volume's.

    That takes a function which gives the start, and the other flags that it can use.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def in_either(**given: Any) -> None:
            try:
                _check_flat(given)
                command(**given)
                return
            except IsVolume as error:
                found = error
            taken = inspect.signature(in_3d).parameters
            for name, flag in inspect.signature(command).parameters.items():
                if name not in (*taken, *WORLD_FLAGS) and given[name] != flag.default:
                    raise Error(f"--{name.replace('_', '-')} has no meaning in 3-D: leave it out")
            begin = partial(_start_of, found, given)
            given["source"] = given["pattern"] or found.name
            in_3d(begin, **{name: given[name] for name in taken if name in given})

        return in_either

    return decorate


def _check_flat(given: dict[str, Any]) -> None:
    """Raise IsVolume if the flags alone tell. With --resume, only the autosave does."""
    if given.get("resume") and not given["pattern"]:
        return
    has_depth = len(re.split("[xX\u00d7]", given["size"] or "")) == 3
    if has_depth or files.is_named_as_volume(given["pattern"] or ""):
        raise IsVolume("")
    if given["rule"] and len(given["rule"]) < 1000 and parse_volume_rule(given["rule"]):
        parse_rule(given["rule"])  # Amoeba has a namesake in two dimensions, and so may a file.


def _start_of(found: IsVolume, given: dict[str, Any], seed: int = 0) -> VolumeStart:
    """From the world's flags, and the file that may have been read already."""
    pattern, size, rule, edges, soup, own_seed = (given[name] for name in WORLD_FLAGS)
    content = None
    if found.data is not None:
        content = files.parse(found.data, found.name, ignore_rule=rule is not None)
    elif pattern is not None:
        content = files.read(pattern, ignore_rule=rule is not None)
    size = None if size is None else start.parse_size(size, "--size")
    return start.resolve(content, size, rule, edges, soup, seed if own_seed is None else own_seed)


def run(
    begin: Callable[[], VolumeStart],
    generations: int | None,
    output: str | None,
    until_settled: bool,
    log: str | None,
    every: int | None,
    to: int | None,
    checkpoint_every: float | None,
    as_json: bool,
    engine: str,
    device: int | None,
) -> None:
    every = saving.check_run(generations, to, until_settled, output, log, every, as_json)
    checkpoints.check(checkpoint_every, output)
    if output is not None:
        saving.check_output(output, files.check_destination)
    with working("Reading"):
        first = begin()
    with (
        closing(
            complete("Making the volume", first.making(engine, chosen_device(device)))
        ) as volume,
        PopulationLog(log, every, with_mass=False) if log else nullcontext() as rows,
        signals.held() as held,
    ):
        course, started = _Course(volume, rows, until_settled), time.perf_counter()
        write, count = partial(_write, volume), saving.run_length(generations, to, first.generation)
        saves = checkpoints.Checkpoints(checkpoint_every, write, output, ".gpulife3")
        job = held.cancelling(course.stepping(count, saves.keep_up))
        with suppress(checkpoints.NotSaved):
            if not complete("Running", job, lambda: f"generation {volume.generation:,}"):
                notify(f"stopped at generation {volume.generation:,}")
        seconds = time.perf_counter() - started
        saved = saves.finish()
        if rows:
            rows.add(volume.generation, volume.population)
        logged = not rows or rows.commit()
        if as_json:
            settled = {"settled": course.period is not None, "period": course.period}
            found = _summary(volume) | {"seed": first.seed, "seconds": seconds}
            print(json.dumps(found | settled if until_settled else found))
        else:
            verdict = (
                f", repeating with period {course.period:,}" if course.period else ", not settled"
            )
            print(
                f"generation {volume.generation:,}, population {volume.population:,}"
                f"{verdict if until_settled else ''} ({volume.space}, {volume.rule}; "
                f"{seconds:.3g} s on {volume.device_name})",
                file=sys.stderr if output == saving.STANDARD_OUTPUT else sys.stdout,
            )
        if not (saved and logged):
            raise Exit(2)


class _Course:
    """Stepping that stops on the way to log the population, and to seek the first repeat."""

    def __init__(self, volume: VolumeEngine, log: PopulationLog | None, settles: bool) -> None:
        self._volume, self._log = volume, log
        self._seen: dict[bytes, int] | None = {} if settles else None
        self.period: int | None = None

    def stepping(self, generations: int, between: Callable[[], None]) -> Job[None]:
        """The last row of the log is left to the caller."""
        volume, log, first = self._volume, self._log, self._volume.generation
        while not self._repeats() and (done := volume.generation - first) < generations:
            if log and done % log.every == 0:
                log.add(volume.generation, volume.population)
            count = 1 if self._seen is not None else log.every if log else generations
            for _ in aside(volume.advance(min(count, generations - done))):
                yield None if generations == ENDLESS else (volume.generation - first) / generations
                between()
            if volume.generation - first < generations:
                yield None
                between()

    def _repeats(self) -> bool:
        if self._seen is not None:
            digest = hashlib.blake2b(voxels_of(self._volume).packed.data, digest_size=16).digest()
            generation = self._volume.generation
            self.period = generation - self._seen.setdefault(digest, generation) or None
        return self.period is not None


def _write(volume: VolumeEngine, path: str | Path) -> None:
    with working("Saving"):
        if path == saving.STANDARD_OUTPUT:
            print(b"".join(rle3.encode(files.content_of(volume))).decode(), end="")
            streams.flush_output()
        else:
            files.write(path, files.content_of(volume))


def _summary(volume: VolumeEngine) -> dict[str, object]:
    corner, size = voxels_of(volume).box()
    return {
        "generation": volume.generation,
        "population": volume.population,
        **dict(zip(("width", "height", "depth"), volume.space.size, strict=True)),
        "box": [*corner, *size],
        "rule": volume.rule.name,
        "edges": volume.space.edges,
        "engine": volume.name,
        "device": volume.device_name,
        **({"states": state_counts(volume)} if volume.rule.states > 2 else {}),
    }


def render(
    begin: Callable[[], VolumeStart],
    output: str,
    generations: int,
    resolution: str | None,
    zoom: float | None,
    view: str | None,
    theme: str | None,
    frames: int | None,
    fps: float,
    skip: int,
    caption: str | None,
    angle: str | None,
    orbit: float | None,
    cut: str | None,
    engine: str,
    device: int | None,
    shaders: Path | None,
) -> None:
    film = Film(output, generations, frames, fps, orbit, caption)
    film.check()
    size, first = parse_size(resolution, "--resolution") if resolution else None, begin()
    yaw_and_pitch = o.parse_point(angle, "--angle", "YAW,PITCH")
    scene = Look(size, yaw_and_pitch, zoom, cut, view, theme).scene(first)
    gpu, skip = device_with(shaders, device), whole(skip, "--skip", 0)
    with (
        closing(complete("Making the volume", first.making(engine, gpu))) as volume,
        closing(Studio(volume, gpu)) as studio,
    ):
        complete("Running", volume.advance(skip))
        with signals.held() as held:
            if complete("Rendering", held.cancelling(studio.shooting(scene, film))):
                name = printable(os.path.abspath(output), 400)
                print(f"wrote {name} (generation {volume.generation:,})")
