"""How far ahead every engine looks to tell which cells are changing, and which may sleep."""

from gpulife.core.grid import Grid
from gpulife.core.rules import Rule
from gpulife.engines.circuit import rule_circuit

USUAL = 6
"""Still lifes and oscillators of period 2 and 3 are the same after this many generations."""
LARGE_CIRCUIT = 80
"""Six generations of more gates than this take too long to compile, and gain little."""


def lookahead(rule: Rule, grid: Grid) -> int:
    if grid.twisted and not rule.isotropic:
        return 1  # The mirrored cells beyond the edge would not evolve as their originals do.
    return 2 if rule_circuit(rule, 0).gates > LARGE_CIRCUIT else USUAL
