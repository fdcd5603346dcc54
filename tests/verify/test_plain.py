"""`verify FILE` and `check_shader`, on shaders as people write them."""

import json
import re
import signal
import subprocess
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from gpulife import Error
from gpulife.gl.context import headless_device
from gpulife.testing import check_shader
from gpulife.verify.example import COLOURS
from gpulife.verify.plain import PlainRequest
from gpulife.verify.report import Report
from gpulife.verify.task import ShaderTask
from tests.command import COMMAND, NO_GL, gpulife, python, result
from tests.verify.shader_files import LIFE, SHADERS, checked, edited

DOCS = (Path(__file__).parents[2] / "docs" / "shaders.md").read_text("utf-8")
WRONG = {
    "wrong-counts-itself.frag": "This is B3/S12, so the cell may be counting itself",
    "wrong-thresholds.glsl": "This is B3/S34, so the cell may be counting itself",
    "wrong-dead-edges.frag": "Right inside, but the edges are dead, not wrapped",
    "wrong-mask.frag": "Wrong only where a side is no power of two",
    "wrong-aspect.frag": "Wrong only where the board is not square",
    "wrong-neighbour.frag": "never reads the north-east neighbour, and counts the south-east one",
    "wrong-dim.frag": "does not read back what it wrote.*writes a live cell as 0.8,0.8,0.8,1",
}


@pytest.fixture
def changed(tmp_path):
    return partial(edited, tmp_path)


@pytest.mark.parametrize("path", [LIFE, *sorted(SHADERS.glob("right-*"))], ids=lambda p: p.name)
@pytest.mark.sampled
def test_a_right_shader_passes_with_no_help_and_only_as_its_own_rule(path):
    assert [check.status for check in checked(path).checks] == ["passed"] * 6
    assert "This is B3/S23 (Life)" in checked(path, "HighLife").text()


@pytest.mark.parametrize("path", [SHADERS / name for name in WRONG], ids=lambda path: path.name)
def test_a_classic_mistake_is_explained_on_a_few_cells(path):
    report = checked(path)
    assert report.failed and re.search(WRONG[path.name], report.text())
    assert report.example.before.sum() <= 6


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("(place + size) % size", "clamp(place, ivec2(0), size - 1)", "edges are clamped, not"),
        ("(place + size) % size", "min(place, place % size)", "left and bottom edges are dead"),
        ("ivec2(gl_FragCoord.xy)", "ivec2(gl_FragCoord.xy + 0.5)", "moves 1 left and 1 down"),
        ("here + ivec2(x, y)", "here + ivec2(x, y + x * y)", "other cells than the eight"),
        ("neighbours == 2 &&", "neighbours % 6 == 2 &&", "This is B3/S238"),
        (
            "neighbours += ",
            "if (x != 1 || y != 0) neighbours += ",
            "never reads the east neighbour.",
        ),
        ("vec3(alive)", "vec3(!alive)", "Alive and dead are swapped"),
        (".r > 0.5", ".r > 1.0", "Every cell comes out dead"),
        ("cell(here) == 1", "false", "B3/S3, so the cell's own state is not read"),
    ],
)
def test_more_mistakes(old, new, said, changed):
    assert said in checked(changed(old, new)).text()


def test_a_shader_that_needs_its_target_cleared_gets_no_verdict(changed):
    with pytest.raises(Error, match="only if the host clears the target"):
        checked(changed("    next = ", "    if (!alive) discard;\n    next = "))


def test_the_rule_the_edges_the_size_and_uniforms_can_be_given(changed):
    assert not checked(SHADERS / "wrong-thresholds.glsl", "B3/S34").failed
    assert not checked(SHADERS / "wrong-dead-edges.frag", edges="dead").failed
    assert "are wrapped, not dead" in checked(LIFE, edges="dead").text()
    assert not checked(SHADERS / "wrong-mask.frag", sizes=[(64, 16), (8, 8)]).failed
    assert not checked(SHADERS / "wrong-mask.frag", "B3/S23:T16,16").failed
    assert not checked(changed("neighbours == 3", "neighbours % 3 == 0"), "B036/S0236").failed
    hexagons = changed("neighbours += ", "if (x != -y || x == 0) neighbours += ")
    assert "y runs down" in checked(hexagons, "B3/S23H").assumed


@pytest.mark.parametrize(
    ("declared", "old", "new", "right"),
    [
        ("ivec2 drawingBufferSize", "textureSize(state, 0)", "drawingBufferSize", True),
        ("vec2 normalRes", "textureSize(state, 0)", "ivec2(1.0 / normalRes + 0.5)", True),
        ("vec2 uGridSize", "textureSize(state, 0)", "ivec2(1.0 / uGridSize + 0.5)", False),
        ("float cutoff", ".r > 0.5", ".r >= cutoff", True),
        ("int birth", "neighbours == 3", "(birth >> neighbours & 1) > 0", True),
        ("bool paused", "vec3(alive)", "vec3(paused ? cell(here) == 1 : alive)", True),
        ("bool go", "vec3(alive)", "vec3(go ? alive : cell(here) == 1)", True),
        ("int cellSize", "ivec2(x, y)", "cellSize * ivec2(x, y)", True),
        ("int unused", "vec3(alive)", "alive && texelFetch(state, here, 0).b < 0.3, 0, 0.2", True),
    ],
)
@pytest.mark.sampled
def test_guesses_help_a_right_shader_and_excuse_no_wrong_one(declared, old, new, right, changed):
    assert checked(changed("out vec4", f"uniform {declared};\nout vec4", old, new)).failed != right


def test_a_uniform_that_cannot_be_guessed_is_named(changed):
    path = changed("out vec4", "uniform int born[2];\nout vec4", "== 3", "== born[0] + born[1]")
    with pytest.raises(Error, match="cannot guess the uniform born: give --uniform born=VALUE"):
        checked(path)
    assert not checked(path, born="1, 2").failed and checked(path, born="2,2").failed
    for given, cause in (
        ({"born": "1,2,3"}, "give 2 numbers"),
        ({"bron": "1"}, "uses state, born"),
    ):
        with pytest.raises(Error, match=cause):
            checked(path, **given)
    check_shader(path, uniforms={"born": np.array([0, 3])}, quick=True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"], ids=repr)
def test_however_it_was_saved_it_runs_and_errors_have_their_lines(encoding, newline, tmp_path):
    path, text = tmp_path / "a.glsl", "// café\n" + (SHADERS / "right-shadertoy.glsl").read_text()
    path.write_text(text, encoding, newline=newline)
    assert not checked(path).failed
    path.write_text(text.replace("float old", "flaot old"), encoding, newline=newline)
    with pytest.raises(Error, match=r"a\.glsl:9: error"):
        checked(path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no main"),
        ("void main() { gl_Position = vec4(0); }", "vertex shader"),
        ("layout(local_size_x = 8) in; void main() {}", "reads no sampler2D, image or buffer"),
        ("void main() { gl_FragColor = vec4(1); }", "reads no sampler2D"),
        ("varying vec2 at[9];\nvoid main() { gl_FragColor.xy = at[0]; }", "own vertex shader"),
        ('#include "a.frag"', "includes itself"),
        ('#include "gone.glsl"', "cannot read the shader .*gone.glsl"),
        ('#include "b.glsl"\nvoid main() {}', r"b\.glsl:2: error"),
        ("void main() {}\n#error \x1b[31m", r"a\.frag:2: .*error"),
        (" " * (1 << 20) + "x", "over 1 MiB"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_used_says_why(text, cause, tmp_path):
    (tmp_path / "a.frag").write_text(text)
    (tmp_path / "b.glsl").write_text("float right;\nfloat wrong = nothing;")
    with pytest.raises(Error, match=cause) as refusal:
        checked(tmp_path / "a.frag")
    assert "\x1b" not in str(refusal.value)


def reported(*arguments, status, folder, **environment):
    outputs = "--junit", folder / "out.xml", "--picture", folder / "out.png"
    found = result("verify", *arguments, *outputs, status=status, **environment)
    suite = ElementTree.parse(folder / "out.xml").find("testsuite")
    assert found["ok"] == (status == 0) and bool(found["error"]) == (status == 2)
    assert (suite.get("failures"), suite.get("errors")) == (str(status % 2), str(status // 2))
    assert int(suite.get("tests")) == len(suite.findall("testcase")) > 0
    return found, suite


@pytest.mark.slow
def test_the_command_reports_every_outcome(changed, tmp_path):
    assert len(reported(LIFE, status=0, folder=tmp_path)[0]["checks"]) == 6
    broken = reported(changed("bool alive", "bol alive"), status=2, folder=tmp_path)[1]
    assert "life.frag:20: error" in broken.find("testcase/error").text
    assert "cannot read" in reported(tmp_path / "no.frag", status=2, folder=tmp_path)[0]["error"]
    assert "libegl1" in reported(LIFE, status=2, folder=tmp_path, **NO_GL)[0]["error"]
    assert (
        "has edges" in reported(LIFE, "--edges", "unbounded", status=2, folder=tmp_path)[0]["error"]
    )
    assert not (tmp_path / "out.png").exists()
    _, suite = reported(changed("= -cell(here)", "= 0"), status=1, folder=tmp_path)
    assert suite.find("testcase/failure").text.startswith(
        re.search(r"```\n(This is.*?)```", DOCS, re.S)[1]
    )
    colours = {colour for _, colour in Image.open(tmp_path / "out.png").getcolors(9999)}
    assert set(COLOURS[:3]) <= colours


def test_a_report_never_replaces_the_shader(changed):
    path = changed()
    assert "would replace" in gpulife("verify", "--junit", path, status=2).stderr
    assert path.read_text() == LIFE.read_text()


def test_a_shader_that_never_ends_is_stopped(changed):
    path = changed(
        "    // A cell", "    while (neighbours >= 0) neighbours ^= cell(here + neighbours);\n//"
    )
    assert "time limit of 0.5 s" in gpulife("verify", path, "--timeout", 0.5, status=2).stderr


@pytest.mark.parametrize(("side", "seconds"), [(1024, 15), (2048, 30), (4096, 120)])
def test_a_large_board_has_longer_from_its_first_pass(side, seconds):
    request, report = PlainRequest(LIFE, ShaderTask.of("Life", None, [(side, side)])), Report("")
    with (device := headless_device()):
        next(done for done in request.checking_on(device, report) if done is not None)
    assert report.time_limit == seconds


@pytest.mark.slow
def test_watch_checks_again_on_each_save(changed, tmp_path):
    path, included = changed("void main", '#include "more.glsl"\nvoid main'), tmp_path / "more.glsl"
    command = [*COMMAND, "verify", path, "--quick", "--watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert "more.glsl" in json.loads(process.stdout.readline())["error"]
            included.write_text("")
            assert json.loads(process.stdout.readline())["ok"]
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130 and b"Traceback" not in process.stderr.read()


def test_check_shader_raises_and_leaves_the_caller_s_context_alone(tmp_path):
    program = """
        import sys, threading
        from gpulife.testing import check_shader
        assert threading.active_count() == 1 and "libEGL" not in open("/proc/self/maps").read()
        import moderngl
        context = moderngl.create_context(standalone=True, backend="egl")
        target = context.simple_framebuffer((1, 1))
        target.use()
        try:
            check_shader(sys.argv[1], picture=sys.argv[2])
        except AssertionError as error:
            print(error)
        context.clear(1, 0, 1)
        print(list(target.read()), context.error)
    """
    said = python(program, SHADERS / "wrong-neighbour.frag", tmp_path / "wrong.png")
    assert "never reads" in said and said.endswith("[255, 0, 255] GL_NO_ERROR\n")
    assert (tmp_path / "wrong.png").exists()
    with pytest.raises(Error, match="not its text"):
        check_shader(LIFE.read_text())


def test_the_manual_s_example_runs(monkeypatch):
    monkeypatch.chdir(LIFE.parent)
    exec(re.search(r"```python\n(.*?)```", DOCS, re.S)[1], names := {})
    assert names["test_life"]() is None
