"""What programs can rely on, read from the package. 0.1.0/surface.json is this, as released."""

import hashlib
import inspect

import numpy as np
import typer.main

import gpulife
from tests.command import result

JSON_COMMANDS = {
    "run": ("run", "glider", "-n", 1),
    "run --until-settled": ("run", "block", "--until-settled"),
    "census": ("census", "block"),
    "identify": ("identify", "glider"),
    "verify": ("verify", "--case", 1),
    "bench": ("bench", "--quick", "--only", "life"),
}


def digest(cells):
    return hashlib.sha256(repr(cells.shape).encode() + np.packbits(cells).tobytes()).hexdigest()


def state(world):
    names = ("width", "height", "rule", "edges", "generation", "population")
    return {name: getattr(world, name) for name in names} | {"cells": digest(world.read())}


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [[each.name, each.kind.name, repr(each.default)] for each in found]


def python_names():
    """Each public name, with its parameters if it can be called."""
    found = {name: [] for name in gpulife.__all__}
    found |= {name: parameters(getattr(gpulife, name)) for name in ("load", "step_in_place")}
    for kind in (gpulife.World, gpulife.Pattern):
        found[kind.__name__] = parameters(kind)
        for name, member in inspect.getmembers(kind):
            if not name.startswith("_") or name == "_repr_png_":
                found[f"{kind.__name__}.{name}"] = parameters(member) if callable(member) else []
    return found


def flags(application):
    """Each spelling of each flag, with its default."""
    return {
        f"{name} {flag}": repr(parameter.default)
        for name, command in typer.main.get_command(application).commands.items()
        for parameter in command.params
        for flag in parameter.opts
    }


def json_keys(name):
    return sorted(result(*JSON_COMMANDS[name]))
