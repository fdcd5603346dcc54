"""bgolly as an oracle for stepping."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

PATTERNS = Path("/usr/share/golly/Patterns")


def bgolly(*arguments):
    assert shutil.which("bgolly"), "the tests need Golly's bgolly: run `make test`"
    done = subprocess.run(["bgolly", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def evolve(cells, rule_with_grid, generations, folder):
    """The whole grid after some generations. It shares no code with gpulife."""
    height, width = cells.shape
    left, top = -(width // 2), -(height // 2)
    body = "$\n".join("".join("bo"[cell] for cell in row) for row in cells)
    start, script = folder / "start.rle", folder / "script"
    start.write_text(
        f"#CXRLE Pos={left},{top}\nx = {width}, y = {height}, rule = {rule_with_grid}\n{body}!\n"
    )
    script.write_text(
        f"load {start}\n"
        + "step 1\n" * generations
        + f"copy {left} {top} {left + width - 1} {top + height - 1}\nshowcut\n"
    )
    result = np.zeros_like(cells)
    for x, y in re.findall(r"^(-?\d+) (-?\d+)$", bgolly("--exec", script, start), re.MULTILINE):
        result[int(y), int(x)] = 1
    return result
