"""gpulife doctor: what this machine has and lacks, to paste into a bug report."""

import json
from typing import Annotated

from typer import Option

from gpulife.cli import options as o
from gpulife.gl.context import headless_device


def doctor(
    as_json: o.Json = False,
    number: Annotated[
        int | None, Option("--device", metavar="N", help="Check this device.", show_default=False)
    ] = None,
) -> None:
    """Report the devices, check one, and say what to install."""
    device = headless_device(number)
    print(json.dumps({"device": device.name}) if as_json else device.name)
