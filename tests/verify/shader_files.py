"""Shaders to check, and a quick way to check them."""

from pathlib import Path

from gpulife.base.jobs import finish
from gpulife.base.resources import resource_dir
from gpulife.gl.context import headless_device
from gpulife.verify.plain import PlainRequest
from gpulife.verify.report import Report
from gpulife.verify.task import ShaderTask

SHADERS, CASES = (Path(__file__).parent / name for name in ("shaders", "cases"))
LIFE = resource_dir("shaders") / "life.frag"


def checked(path, rule="Life", edges=None, sizes=(), wrap=None, quick=True, **uniforms):
    """In this process, which is quicker."""
    report, device = Report("shader"), headless_device()
    with device:
        task = ShaderTask.of(rule, edges, sizes)
        request = PlainRequest(Path(path), task, uniforms, quick, wrap=wrap)
        finish(request.checking_on(device, report))
    return report


def edited(folder, *pairs, source=LIFE):
    """A copy in which the first text of each pair is replaced by the second."""
    text = source.read_text()
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    path = folder / f"life{source.suffix}"
    path.write_text(text)
    return path
