"""Which kernel one engine uses: the fastest that is known, and the plain one if that is faulty."""

from dataclasses import replace

from gpulife.core.errors import notify
from gpulife.core.grid import Grid
from gpulife.core.jobs import Job, aside
from gpulife.core.rules import Rule
from gpulife.engines.gpu.kernels import Kernel, StepShader, StepShaders
from gpulife.engines.gpu.sleep import PassKind
from gpulife.engines.gpu.tuning import CANDIDATES, Ranking
from gpulife.engines.gpu.warming import warming
from gpulife.engines.lookahead import lookahead
from gpulife.gl.device import Device
from gpulife.gl.errors import ShaderFault


class KernelChoice:
    def __init__(self, device: Device, wanted: str | Kernel, checked: bool = True) -> None:
        """`wanted` is "auto", the name of a kind of kernel, or the very kernel."""
        self._device, self._wanted, self._checked = device, wanted, checked
        self._fixed = wanted if isinstance(wanted, Kernel) else None
        self.kernel = self._best()
        self._latest: tuple[Rule, Grid] | None = None
        """What the last shader was for."""

    def race(self) -> Job[None]:
        """Take up the fastest kernel, finding it first if that was never done on this device."""
        ranking = self._device.shared(Ranking)
        if not self._fixed and not ranking.kernels:
            yield from ranking.race()
        if (best := self._best()) != self.kernel and self._latest:
            rule, grid = self._latest
            strides = {1, lookahead(rule, grid), best.stride}
            kernels = [replace(best, stride=stride) for stride in strides]
            yield from aside(warming(self._device, kernels, rule, grid.edges == "dead"))
        self.kernel = self._best()

    def shader(self, kind: PassKind, grid: Grid) -> StepShader:
        kernel, dead_edges = replace(self.kernel, stride=kind.stride), grid.edges == "dead"
        self._latest = kind.rule, grid
        try:
            shaders = self._device.shared(StepShaders)
            return shaders.get(kernel, kind.rule, kind.phase, dead_edges, self._checked)
        except ShaderFault as fault:
            if self._wanted != "auto" or self.kernel.name == "fragment":
                raise
            notify(f"{fault}. Using the fragment kernel instead")
            self.kernel = self._fixed = Kernel()
            return self.shader(kind, grid)

    def _best(self) -> Kernel:
        if self._fixed:
            return self._fixed
        kernels = *self._device.shared(Ranking).kernels, *CANDIDATES
        return next(kernel for kernel in kernels if self._wanted in ("auto", kernel.name))
