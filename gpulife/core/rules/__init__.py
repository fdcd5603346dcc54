"""The table of rule families. docs/design.md says how to add one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from gpulife.core.errors import Error
from gpulife.core.rules import life
from gpulife.core.rules.refusal import refusal

Rule = life.LifeRule
"""A rule of any family."""


class Family(NamedTuple):
    parse: Callable[[str], Rule | None]
    """None if the text is not in its notation. Raises Error if it is, and has a mistake."""
    shader: str
    """The file in shaders/step/ that computes a generation, which the kernels include."""


FAMILIES = {
    "life": Family(life.parse, "life.glsl"),
}

_NOT_RUN = {
    r"r[0-9]+,.*": "Larger than Life rules look beyond the eight nearest cells",
    r"[^/_]*[/_][^/_]*[/_][cg]?[0-9]+[hv]?|g[0-9]+[/_]?b.*": (
        "Generations rules have more than two states"
    ),
}
"""Notations of other programs that no family reads, and why."""


def parse_rule(text: str) -> Rule:
    """Read a rule that has no grid suffix."""
    if not isinstance(text, str):
        raise Error(f"a rule is text, such as 'B3/S23', not {type(text).__name__}")
    if len(text) > 400:
        raise refusal(text, "it is too long")
    for family in FAMILIES.values():
        if rule := family.parse(text):
            return rule
    for notation, reason in _NOT_RUN.items():
        if re.fullmatch(notation, "".join(text.lower().split())):
            raise refusal(text, reason)
    raise refusal(text, "it is unknown, or has more than two states")


LIFE = parse_rule("B3/S23")
