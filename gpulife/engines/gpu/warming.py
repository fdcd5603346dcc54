"""Has another process compile kernels first, so that a window does not freeze meanwhile.

A compile holds up its thread for seconds, but drivers keep the result on disk, and the window then
only loads it. Nothing depends on that: if the process fails, the window compiles for itself.
"""

import json
import math
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from gpulife.core.jobs import Job
from gpulife.core.rules import Rule, parse_rule
from gpulife.engines.gpu.kernels import Kernel, StepShaders
from gpulife.gl.context import headless_device, list_devices
from gpulife.gl.device import Device
from gpulife.gl.errors import ShaderFault

COMMAND = (sys.executable, "-m", "gpulife.engines.gpu.warming")
POLL_SECONDS, PATIENCE_SECONDS = 0.002, 180


def warming(
    device: Device, kernels: list[Kernel], rule: Rule, dead_edges: bool, slow: float = math.inf
) -> Job[list[Kernel]]:
    """Returns the kernels, less those after a compute kernel that took `slow` seconds."""
    if device.gl.screen is None:  # With no window, nobody minds a wait.
        return kernels
    request = [device.name, [astuple(kernel) for kernel in kernels], rule.name, dead_edges, slow]
    try:
        # Python imports from its current folder, so that must be ours and not the user's.
        process = subprocess.Popen(
            [*COMMAND, json.dumps(request)],
            cwd=Path(__file__).parents[3],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        return kernels
    deadline = time.monotonic() + PATIENCE_SECONDS
    with process:
        try:
            while time.monotonic() < deadline:
                try:
                    marks = process.communicate(timeout=POLL_SECONDS)[0].count(b"#")
                except subprocess.TimeoutExpired as unfinished:
                    yield (unfinished.output or b"").count(b"#") / len(kernels)
                else:
                    return kernels[:marks] if marks and process.returncode == 0 else kernels
        finally:
            process.kill()
    return kernels


def _compile(request: str) -> None:
    """Prints a mark for each kernel. If the window has been killed, that fails and ends this."""
    name, kernels, rule_name, dead_edges, slow = json.loads(request)
    numbers = [listing.number for listing in list_devices() if listing.name == name]
    if not numbers:
        return
    device, rule = headless_device(numbers[0]), parse_rule(rule_name)
    for kernel in (Kernel(*fields) for fields in kernels):
        started = time.process_time()  # The window keeps the processors busy meanwhile.
        with device, suppress(ShaderFault):  # The window meets the fault too, and reports it.
            for phase in range(len(rule.phases)):
                device.shared(StepShaders).get(kernel, rule, phase, dead_edges, True)
        print("#", flush=True)
        if kernel.name == "compute" and time.process_time() - started > slow:
            return


if __name__ == "__main__":
    _compile(sys.argv[1])
