"""Contexts with no window."""

import itertools
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

import moderngl

from gpulife.core.errors import Error
from gpulife.gl.device import Device
from gpulife.gl.errors import GL_REMEDY, NoGL


@cache
def headless_device(number: int | None = None) -> Device:
    """The one context that all worlds without a window share."""
    return new_headless_device(number=number)


def new_headless_device(shaders: Path | None = None, number: int | None = None) -> Device:
    attempts: list[dict[str, Any]] = [{}]
    if sys.platform == "linux":
        attempts = [{"backend": "egl"}, *(attempts if os.environ.get("DISPLAY") else ())]
    if number is not None:
        attempts = [{"backend": "egl", "device_index": number}]
    reasons = []
    # Some drivers give exactly the version asked for, and compute shaders need 4.3.
    for settings, version in itertools.product(attempts, (430, 330)):
        try:
            context = moderngl.create_standalone_context(require=version, **settings)
        except Exception as error:  # glcontext raises nothing more specific.
            reasons.append(str(error).strip())
            continue
        device = Device(context, headless=True, shaders=shaders)
        context.__exit__(None, None, None)  # type: ignore[no-untyped-call]
        return device
    if number is not None:
        raise Error(f"there is no device {number}: `gpulife doctor` lists the devices")
    raise NoGL(f"no usable OpenGL ({reasons[1]}). {GL_REMEDY}")
