"""Compares the shaders of three dimensions with numpy, for `gpulife verify`."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import product

import numpy as np

from gpulife.base.jobs import finish
from gpulife.gl.device import Device
from gpulife.gl.program import Recipe
from gpulife.model.theme import THEMES
from gpulife.verify.report import Outcomes
from gpulife.volume import rays
from gpulife.volume.cameraman import VolumeRenderer
from gpulife.volume.engine import NumpyVolume, VolumeEngine, read_box, write_box
from gpulife.volume.gpu import GpuVolume, recipe, step_recipe
from gpulife.volume.orbit import Cut, Orbit
from gpulife.volume.presets import parse_rule
from gpulife.volume.shot import VolumeShot, view_for
from gpulife.volume.voxels import Space

SIZES = ((1, 1, 1), (2, 3, 2), (31, 5, 3), (33, 7, 18), (70, 18, 5))
WORLDS = (
    *(("4555", Space(size)) for size in (*SIZES, (64, 8, 9), (32, 4, 1))),
    *(("3D0,2..9,26/1,5..7,26", Space(size, "dead")) for size in SIZES),
    ("445", Space((64, 20, 17))),
    ("Crystal", Space((33, 7, 6))),
    ("1-3/2,6/128/N", Space((64, 8, 5), "dead")),
    ("10-26/13-25/3/M", Space((35, 9, 9))),
)
PICTURE, TOLERANCE, OUTLIERS = (96, 72), 4, 0.005
"""A few rays graze a cell's edge, where either cell would be right."""


def recipes(device: Device) -> Iterator[Recipe]:
    for rule, space in (WORLDS[0], WORLDS[-2]):
        for deep in (0, 1, 2) if device.has_compute else (0,):
            yield step_recipe(parse_rule(rule), space, deep)
    for states in (2, 5):
        yield from (recipe(name, states) for name in ("blocks.frag", "bricks.frag", "march.frag"))


def stepping(device: Device) -> Outcomes:
    for (text, space), compute in product(WORLDS, sorted({False, device.has_compute})):
        rule, fault = parse_rule(text), None
        with closing(_soup(GpuVolume(device, space, rule, compute))) as engine:
            reference = _soup(NumpyVolume(space, rule))
            for generations in (0, 1, 1, 3):
                for each in (engine, reference):
                    finish(each.advance(generations))
                found, expected = (
                    read_box(each, (0, 0, 0), space.size) for each in (engine, reference)
                )
                if (wrong := np.argwhere(found != expected)).size:
                    first = tuple(wrong[0, ::-1].tolist())
                    fault = f"{len(wrong)} wrong cells, the first at {first}"
                elif engine.population != reference.population:
                    fault = f"counted {engine.population} cells of {reference.population}"
                if fault:
                    break
            case = f"{rule} on {space}, with the {engine.name} kernel"
            yield (case, f"{case}, at generation {engine.generation}: {fault}.") if fault else None


def drawing(device: Device) -> Outcomes:
    size = (70, 45, 50)
    outside = Orbit.fitting((0, 0, 0), size, (31.3, 22.7))
    inside = replace(outside, distance=11.3, yaw=200.4, pitch=-40.6)
    for text, orbit, cut in (
        ("4555", outside, None),
        ("4555", inside, Cut(0, 31)),
        ("445", replace(outside, distance=70), Cut(2, 20)),
        ("445", inside, None),
    ):
        rule = parse_rule(text)
        scene = VolumeShot(orbit, PICTURE, THEMES["night"], view_for(None, rule.states), cut)
        with (
            closing(_soup(GpuVolume(device, Space(size), rule), patchy=True)) as engine,
            closing(VolumeRenderer(engine, device)) as renderer,
        ):
            expected = rays.draw(read_box(engine, (0, 0, 0), size), rule.states, scene) * 255
            wrong = float((abs(renderer.take(scene, 1) - expected).max(axis=2) > TOLERANCE).mean())
        text = f"A picture of a volume differs from rays cast in numpy in {wrong:.1%} of pixels."
        yield ("march.frag", text) if wrong > OUTLIERS else None


def _soup(engine: VolumeEngine, patchy: bool = False) -> VolumeEngine:
    """Of every density along x, and every state. If it is patchy, it has gaps of every size."""
    chance, shape = np.random.default_rng(1), engine.space.size[::-1]
    states = np.where(chance.random(shape) < 0.8, 1, chance.integers(1, engine.rule.states, shape))
    states *= chance.random(shape) < np.linspace(0.15, 1, shape[2]) ** 2 + 0.1
    for side in (2, 4, 8, 16) if patchy else ():
        kept = chance.random([-(-length // side) for length in shape]) < 0.62
        states *= kept[np.ix_(*(np.arange(length) // side for length in shape))]
    write_box(engine, (0, 0, 0), states.astype(np.uint8))
    return engine
