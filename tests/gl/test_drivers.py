"""Other drivers, and missing ones."""

import json
import subprocess

import pytest

from gpulife.core.resources import resource_dir
from gpulife.core.rules import parse_rule
from gpulife.engines.gpu.kernels import CANDIDATES, TABLE_KERNELS
from gpulife.gl.sources import shader_source
from tests.command import NO_GL, gpulife, result

SOUP = ("run", "--size", "70x50", "-n", 20)
GL_33 = {
    "MESA_GL_VERSION_OVERRIDE": "3.3",
    "MESA_GLSL_VERSION_OVERRIDE": "330",
}
SOFTPIPE = {"GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": "1"}


@pytest.mark.parametrize("driver", [GL_33, SOFTPIPE], ids=["3.3", "softpipe"])
def test_plain_gl_33_is_enough(driver):
    found = result(*SOUP, **driver)
    assert found["engine"] == "fragment"
    assert found["population"] == result(*SOUP, "--engine", "numpy")["population"]


def test_compute_is_refused_without_gl_43():
    assert "OpenGL 4.3" in gpulife(*SOUP, "--engine", "compute", status=2, **GL_33).stderr


def test_without_gl(tmp_path):
    done = gpulife(*SOUP, "--json", **NO_GL)
    assert json.loads(done.stdout)["engine"] == "numpy" and "numpy engine" in done.stderr
    assert "libegl1" in gpulife(*SOUP, "--engine", "fragment", status=2, **NO_GL).stderr
    assert "libegl1" in gpulife("verify", status=2, **NO_GL).stderr
    gpulife("render", "glider", "-o", tmp_path / "glider.png", **NO_GL)
    assert (tmp_path / "glider.png").stat().st_size > 100


@pytest.mark.parametrize("value", [0, 1, 2])
def test_the_shaders_meet_the_specification(value, tmp_path):
    """Mesa accepts GLSL that other drivers refuse."""
    folder = resource_dir("shaders")
    flags = ("HAS_GAP", "DEAD_EDGES", "ACTIVITY", "BLUR", "NEAR", "FILL", "MOVED")
    defines = dict.fromkeys(flags, value % 2) | {"MUTATE": value == 2, "VIEW": value, "ROUNDS": 2}
    defines |= {"LEVEL": (0, 3, 5)[value]}
    painted = {"painted.glsl": f'#include "{("survey", "gather", "seam")[value]}.glsl"'}
    sources = [
        (path.name, shader_source(folder, path.name, defines, painted))
        for path in folder.glob("*/*")
        if path.suffix != ".glsl" and path.parent.name != "step"
    ]
    rule = parse_rule(("Life", "B03/S23", "Day & Night")[value])
    for kernel in (*CANDIDATES, *TABLE_KERNELS.values()):
        given = kernel.defines(dead_edges=value == 1), kernel.includes(rule, 0)
        sources.append((kernel.shader, shader_source(folder, kernel.shader, *given)))
    for name, source in sources:
        (tmp_path / name).write_text(source)
        done = subprocess.run(["glslangValidator", tmp_path / name], capture_output=True)
        assert done.returncode == 0, done.stdout.decode()
