"""Faulty kernels, the race, and the cache of its result."""

import json
import shutil
from contextlib import closing

import pytest

from gpulife.core.errors import Notice
from gpulife.core.jobs import finish
from gpulife.core.options import Options
from gpulife.core.resources import resource_dir
from gpulife.core.start import resolve
from gpulife.engines.choice import make_engine
from gpulife.engines.gpu import tuning
from gpulife.gl.context import new_headless_device
from gpulife.gl.errors import ShaderFault


def broken_device(tmp_path, name, old, new):
    shutil.copytree(resource_dir("shaders"), tmp_path / "shaders")
    text = (tmp_path / "shaders" / name).read_text()
    assert old in text
    (tmp_path / "shaders" / name).write_text(text.replace(old, new))
    return new_headless_device(tmp_path / "shaders")


@pytest.mark.parametrize("new", ["here = above; }", "nonsense; }"])
def test_a_faulty_kernel_is_dropped_with_a_warning(new, tmp_path):
    device = broken_device(tmp_path, "step/step.comp", "here = below; }", new)
    device.shared(tuning.Ranking).kernels = tuning.CANDIDATES[::-1]
    start = resolve(None, Options((90, 90)))
    with pytest.warns(Notice, match="fragment kernel instead"):
        engine = make_engine(start, "auto", device)
    reference = make_engine(start, "numpy")
    for each in (engine, reference):
        finish(each.advance(20))
    assert engine.population == reference.population
    with pytest.raises(ShaderFault):
        make_engine(start, "compute", device)


@pytest.mark.parametrize("damage", [None, b"{not json", b"[]", "wrong", "folder"])
def test_the_choice_is_remembered_and_damage_is_harmless(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    races = []

    def race(_):
        yield races.append(1)
        return [tuning.CANDIDATES[1]]

    monkeypatch.setattr(tuning, "_race", race)
    device, path = new_headless_device(), tuning.cache_path()
    path.parent.mkdir()
    if damage == "folder":
        path.mkdir()
    elif damage:
        wrong = json.dumps({tuning._key(device): [["compute", 99, 0], 7]}).encode()
        path.write_bytes(wrong if damage == "wrong" else damage)
    for _ in range(2):
        ranking = tuning.Ranking(device)
        if not ranking.kernels:
            finish(ranking.race())
        assert ranking.kernels == [tuning.CANDIDATES[1]]
    assert len(races) == (2 if damage == "folder" else 1)


def test_a_world_opens_on_the_plain_kernel_and_races_only_for_a_long_run(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    start = resolve(None, Options((2048, 2048)))
    with closing(make_engine(start, "auto", new_headless_device())) as engine:
        finish(engine.prepare(10))
        assert engine.name == "fragment" and not tuning.cache_path().exists()
        progress = list(engine.prepare(1000))
        assert len(set(progress)) >= len(tuning.CANDIDATES) and tuning.cache_path().exists()
