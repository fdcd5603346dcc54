"""The scripts of docs/examples, as they stand."""

import runpy
from pathlib import Path

import pytest
from PIL import Image

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
SAID = {
    "density": "0.9,0.0000",
    "rules": "B38/S23: ",
    "census": "is the commonest of",
    "lecture": "a still life of 8 cells",
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_it_runs(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(path))
    assert SAID[path.stem] in capsys.readouterr().out
    pictures = [Image.open(each) for each in tmp_path.iterdir()]
    assert len(pictures) == (path.stem in ("census", "lecture"))
