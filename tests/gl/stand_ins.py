"""Other people's machines, as far as Mesa can imitate them.

It is also the pytest plugin that makes a run of the tests check which one it is on.
"""

import os
from typing import NamedTuple

import pytest

from gpulife.gl import device, linux
from gpulife.gl.context import headless_device

VARIABLE = "GPULIFE_STAND_IN"
ONLY_GLX = {"GLCONTEXT_DEVICE_INDEX": "99"}


class StandIn(NamedTuple):
    environment: dict[str, str]
    renderer: str = "llvmpipe"
    version: int | None = None
    """None is any with compute shaders."""
    glx: bool = False
    software: bool = True


def gallium(driver):
    return {"GALLIUM_DRIVER": driver, "LIBGL_ALWAYS_SOFTWARE": "1"}


def capped(version, glsl):
    return {"MESA_GL_VERSION_OVERRIDE": version, "MESA_GLSL_VERSION_OVERRIDE": glsl}


STAND_INS = {
    "glx": StandIn(gallium("llvmpipe") | ONLY_GLX, glx=True),
    "gl-3.3": StandIn(gallium("llvmpipe") | capped("3.3", "330"), version=330),
    "gl-4.1": StandIn(gallium("llvmpipe") | capped("4.1", "410"), version=410),
    "softpipe": StandIn(gallium("softpipe"), "softpipe", 330),
    "zink": StandIn(gallium("zink"), "zink"),
    "hardware-path": StandIn(gallium("llvmpipe"), software=False),
}


@pytest.fixture(scope="session", autouse=True)
def stand_in(cache_home, gl_log):
    meant = STAND_INS[os.environ[VARIABLE]]
    with pytest.MonkeyPatch.context() as patch:
        if not meant.software:
            patch.setattr(device, "SOFTWARE", ())
        if meant.glx:
            patch.setenv("DISPLAY", os.environ[f"{VARIABLE}_DISPLAY"])
        found = headless_device()
        assert found.name.startswith(meant.renderer) and found.software == meant.software
        assert found.has_compute == (meant.version is None)
        assert meant.version in (None, found.gl.version_code)
        with found:
            egl, glx = (bool(each.context()) for each in linux.interfaces())
        assert (egl, glx) == (not meant.glx, meant.glx)
        yield
