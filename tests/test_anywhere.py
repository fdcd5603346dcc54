"""The commands on whatever this machine has: any system, and a GL or none."""

from PIL import Image

from tests.command import gpulife, result


def test_a_run_can_be_saved_and_continued(tmp_path):
    saved = tmp_path / "half way.gpulife"
    gpulife("run", "acorn", "--size", 96, "-n", 10, "-o", saved)
    found = result("run", saved, "-n", 10)
    assert (found["generation"], found["population"]) == (20, 32)


def test_a_picture(tmp_path):
    gpulife("render", "glider", "--size", 16, "--resolution", "64x64", "-o", tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (64, 64) and len(picture.getcolors()) > 1


def test_the_doctor_finds_nothing_wrong():
    report = result("doctor")
    assert report["ok"] and (report["checks"] or "numpy engine" in report["advice"][0])
