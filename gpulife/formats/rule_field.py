"""The rule and the grid that a file names.

One that cannot be run is recorded and not refused, since the caller may have another in its place.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from gpulife.core.document import Info
from gpulife.core.errors import Error
from gpulife.core.grid import parse_rule_and_grid
from gpulife.core.rules import LIFE
from gpulife.formats.text import Text


class CellsError(Error):
    """The cells cannot be read, in a file whose rule cannot be run either."""

    def __init__(self, message: str, rule_refusal: str) -> None:
        super().__init__(message)
        self.rule_refusal = rule_refusal


@contextmanager
def reading_cells(info: Info) -> Iterator[None]:
    """Keeps the rule's refusal with any error, as the rule is the likelier cause of it."""
    try:
        yield
    except Error as error:
        if info.rule_refusal:
            raise CellsError(str(error), info.rule_refusal) from None
        raise


def parse(spelling: str) -> Info:
    """An Info with only the rule, the grid and the refusal."""
    if not spelling.strip():
        return Info()
    try:
        return Info(*parse_rule_and_grid(spelling))
    except Error as error:
        refusal = str(error)
    grid = None
    with suppress(Error):
        _, grid = parse_rule_and_grid(":" + spelling.partition(":")[2])
    return Info(grid=grid, rule_refusal=refusal)


def read(text: Text, offset: int, spelling: bytes) -> Info:
    """As `parse`, with the line's number in the refusal."""
    info = parse(spelling[:1000].decode(errors="replace").strip(" \t,;\"'"))
    if info.rule_refusal:
        return replace(info, rule_refusal=str(text.error(offset, info.rule_refusal)))
    return info


def spell(info: Info) -> str:
    """The rule and the grid as Golly writes them; empty if there is neither."""
    if info.rule is None and info.grid is None:
        return ""
    return f"{info.rule or LIFE}{info.grid.suffix if info.grid else ''}"
