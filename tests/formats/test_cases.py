"""The small files of tests/cases, whose right answers are known."""

import json
from pathlib import Path

import numpy as np
import pytest

from gpulife import formats
from gpulife.core.rules import LIFE
from tests.formats.samples import GLIDER, placed, shape
from tests.golly import evolve

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize("path", sorted((CASES / "syntax").iterdir()), ids=lambda path: path.name)
def test_every_spelling_of_the_glider(path):
    document = formats.read(path)
    assert shape(document) == GLIDER
    assert document.info.rule in (None, LIFE)


@pytest.mark.parametrize(
    "case", json.loads((CASES / "expected.json").read_text()), ids=lambda case: case["file"]
)
def test_what_is_read_evolves_to_the_known_answer(case, tmp_path):
    document = formats.read(CASES / case["file"])
    info, expected = document.info, {tuple(cell) for cell in case["cells"]}
    if not case["generations"]:
        assert shape(document) == expected
        return
    suffix = info.grid.suffix if info.grid else ":P16,16"
    cells = np.zeros((info.grid.height, info.grid.width) if info.grid else (16, 16), np.uint8)
    for x, y in placed(document):
        cells[y + len(cells) // 2, x + cells.shape[1] // 2] = 1
    found = np.argwhere(evolve(cells, f"{info.rule}{suffix}", case["generations"], tmp_path))
    if case["origin"] == "box":
        found -= found.min(axis=0)
    assert {(x, y) for y, x in found.tolist()} == expected
