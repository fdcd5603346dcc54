"""Faulty kernels, the race, and the cache of its result."""

import json
import os
import shutil
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from gpulife.core.errors import Notice
from gpulife.core.jobs import finish
from gpulife.core.options import Options
from gpulife.core.resources import resource_dir
from gpulife.core.rules import LIFE, parse_rule
from gpulife.core.start import resolve
from gpulife.engines.choice import make_engine
from gpulife.engines.gpu import kernel_choice, tuning, warming
from gpulife.gl.context import headless_device, new_headless_device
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


def as_in_a_window(name=None):
    return SimpleNamespace(name=name or headless_device().name, gl=SimpleNamespace(screen=object()))


def test_another_process_fills_the_shader_cache_and_stops_at_a_slow_kernel(tmp_path, monkeypatch):
    kernels = [tuning.Kernel("compute", 1, 1), *tuning.CANDIDATES]
    device = as_in_a_window()
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path))
    assert finish(warming.warming(device, kernels, LIFE, False, slow=0)) == kernels[:1]
    assert sum(path.is_file() and path.name != "index" for path in tmp_path.rglob("*")) > 1


@pytest.mark.parametrize("command", [None, ["/nonexistent"], [sys.executable, "-c", "1 / 0"]])
def test_all_kernels_are_left_to_the_window_if_the_process_cannot_help(command, monkeypatch):
    monkeypatch.setattr(warming, "COMMAND", command or warming.COMMAND)
    kernels = list(tuning.CANDIDATES)
    assert finish(warming.warming(as_in_a_window("another"), kernels, LIFE, False, 0)) == kernels


def test_the_process_ends_with_its_job(tmp_path, monkeypatch):
    code = f"import os, time; print(os.getpid(), file=open({str(tmp_path / 'pid')!r}, 'w'))"
    code += "; print('#', flush=True); time.sleep(100)"
    monkeypatch.setattr(warming, "COMMAND", [sys.executable, "-c", code])
    with closing(warming.warming(as_in_a_window(), list(tuning.CANDIDATES), LIFE, False)) as job:
        assert next(filter(None, job)) == 1 / len(tuning.CANDIDATES)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_the_race_and_then_the_winner_are_warmed_for_the_worlds_own_rule(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    asked, winner = [], tuning.CANDIDATES[1]

    def warm(device, kernels, rule, dead_edges, slow=None):
        yield asked.append(({kernel.stride for kernel in kernels}, rule, dead_edges))
        return [winner]

    for module in (tuning, kernel_choice):
        monkeypatch.setattr(module, "warming", warm)
    start = resolve(None, Options((2048, 2048), rule="HighLife", edges="dead"))
    with closing(make_engine(start, "auto", new_headless_device())) as engine:
        finish(engine.prepare(1000))
        assert engine.kernel == winner
    assert asked == [({6, 8}, LIFE, False), ({1, 6, 8}, parse_rule("HighLife"), True)]
