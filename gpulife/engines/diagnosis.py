"""What `gpulife doctor` and `gpulife bench` ask of the engines."""

from gpulife.engines.gpu.kernel_choice import KernelChoice
from gpulife.engines.gpu.kernels import possible_kernels
from gpulife.engines.gpu.store import TEXEL
from gpulife.engines.gpu.tuning import Ranking
from gpulife.gl.device import Device


def largest_world(max_texture: int) -> tuple[int, int]:
    """By the size of a texture alone. Memory may run out sooner."""
    return max_texture * TEXEL[0], max_texture * TEXEL[1]


def kernel_kinds(device: Device) -> list[str]:
    return list(dict.fromkeys(kernel.name for kernel in possible_kernels(device)))


def kernel_in_use(device: Device) -> tuple[str, bool]:
    """The kernel that a new world gets, and whether it won a race. This never starts one."""
    return str(KernelChoice(device, "auto").kernel), bool(device.shared(Ranking).entries)
