"""The engine contract and the stored pictures, on each stand-in for another machine."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.gl.stand_ins import STAND_INS, VARIABLE

PICTURES = "stored and fragment"
FRAGMENT = "test_contract and fragment"
SELECTIONS = {name: f"({FRAGMENT}) or ({PICTURES})" for name in STAND_INS}


@pytest.mark.parametrize("name", STAND_INS)
def test_the_contract_and_the_pictures_hold(name, bare_display):
    files = "tests/engines/test_contract.py", "tests/drawing/test_pictures.py"
    environment = {VARIABLE: name, f"{VARIABLE}_DISPLAY": bare_display}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", "--durations=6", "-p", "tests.gl.stand_ins", "-p", "no:cacheprovider", *files, "-k", SELECTIONS[name]],
        cwd=Path(__file__).parents[2],
        env=os.environ | environment | STAND_INS[name].environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    print(done.stdout)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) >= 5
