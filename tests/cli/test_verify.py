import shlex
import shutil

import pytest

from gpulife.core.resources import resource_dir
from tests.command import gpulife, result


def edited(tmp_path, name, old, new):
    folder = shutil.copytree(resource_dir("shaders"), tmp_path / "my shaders")
    (path,) = folder.glob(f"*/{name}")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return folder


def test_the_shaders_are_exact():
    found = result("verify")
    assert found["ok"] and found["cases"] > 400 and found["kernels"] == ["compute", "fragment"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("life.glsl", "sides_2 = west & east", "sides_2 = west | east"),
        ("rows.glsl", "uint(y) < uint(world.y)", "uint(y) <= uint(world.y)"),
        ("texel.glsl", "if (g < STRIDE)", "if (g < min(STRIDE, 5))"),
        ("step.comp", "y - (g)", "y"),
        ("seam.glsl", "copy.yx * shift", "copy.yx * 0"),
        ("survey.glsl", "live += ", "live |= "),
        ("noise.glsl", "3u * mix32", "5u * mix32"),
    ],
)
def test_a_broken_shader_is_caught(name, old, new, tmp_path):
    folder, engine = edited(tmp_path, name, old, new), "compute" if "comp" in name else "fragment"
    found = result("verify", "--shaders", folder, "--engine", engine, status=1)
    assert not found["ok"] and found["mismatches"]
    if name == "texel.glsl":
        first = found["mismatches"][0]
        assert first["generation"] == 1 + 1 + 2 + 3 + 5 + 6
        report = gpulife(*shlex.split(first["reproduce"])[1:], status=1).stdout
        assert first["case"] in report and "first wrong generation: 18" in report
        assert all(row in report for row in first["picture"])
        assert {"+", "-"} & set("".join(first["picture"]))


def test_a_shader_that_does_not_compile_is_bad_input(tmp_path):
    folder = edited(tmp_path, "step.frag", "void main", "viod main")
    assert "step.frag does not compile" in gpulife("verify", "--shaders", folder, status=2).stderr
    assert "whole copy" in gpulife("verify", "--shaders", tmp_path, status=2).stderr
