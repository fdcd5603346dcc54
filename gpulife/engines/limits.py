"""What a sparse engine says when a pattern outgrows it."""

from gpulife.core.engine import NoRoom
from gpulife.core.grid import REACH


def left_the_plane() -> NoRoom:
    return NoRoom(
        f"the pattern has come to the end of the plane, {REACH:,} cells from its centre. "
        "Save it, or move it further in"
    )


def outgrown(holder: str, blocks: int) -> NoRoom:
    return NoRoom(
        f"the pattern has outgrown {holder}, which has room for {blocks:,} blocks of 64x64 cells. "
        "Save it, or clear a part of it"
    )
