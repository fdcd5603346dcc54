"""Says what the sizes at which a Life goes wrong have in common."""

import math

from gpulife.model.camera import Size
from gpulife.verify.task import ShaderTask

MOST_LISTED = 6


def explain_sizes(wrong: list[Size], tried: list[Size], task: ShaderTask) -> str:
    workgroup, line = task.workgroup, task.linear_group
    longest, shortest = min(map(max, wrong)), max(map(min, wrong))
    overhang = "workgroups of {}x{} overhang the board"

    def traits(size: Size) -> dict[str, bool]:
        return {
            overhang.format(*workgroup): bool(size[0] % workgroup[0] or size[1] % workgroup[1]),
            f"workgroups of {line} overhang the board": size[0] * size[1] % line > 0,
            "the board is not square": size[0] != size[1],
            "a side is no power of two": any(side & side - 1 for side in size),
            f"a side is {longest} or more": max(size) >= longest,
            f"a side is {shortest} or less": min(size) <= shortest,
        } | {f"a side is no multiple of {n}": math.gcd(*size) % n > 0 for n in (2, 4, 8, 16, 32)}

    # Of the traits that all wrong sizes have, an overhang or else the rarest says the most.
    shared = [text for text in traits(wrong[0]) if all(traits(size)[text] for size in wrong)]
    having = {text: sum(traits(size)[text] for size in tried) for text in shared}
    trait = min(having, key=lambda text: ("overhang" not in text, having[text]))
    listed = ", ".join(f"{w}x{h}" for w, h in wrong[:MOST_LISTED])
    listed += " and others" * (len(wrong) > MOST_LISTED)
    count = f"{len(wrong)} of {len(tried)} sizes: {listed}"
    advice = "If it is written for some sizes only, give those."
    if not 1 < len(wrong) < len(tried) - 2 or having[trait] >= min(3 * len(wrong) + 1, len(tried)):
        return f"Wrong at {count}.\n{advice}"
    return f"Wrong only where {trait}.\nThat is {count}.\n{advice}"
