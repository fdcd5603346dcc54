"""No reading of a shader explains a mistake away, and no doubt becomes a verdict."""

import re

import pytest

from gpulife import Error
from tests.verify.shader_files import CASES, LIFE, SHADERS, checked, edited

SMALL = [(32, 32)]


@pytest.mark.parametrize(
    ("name", "edges", "said"),
    [
        ("channel_bug.frag", None, "neighbourhoods, in r\n\n    This is B3/S2."),
        ("dead_edge_bug.frag", "dead", "the right and top edges are clamped, not dead"),
        ("off_by_one_bounds.frag", "dead", "The left column and the bottom row are never read"),
        ("reseed_bug.glsl", None, "goes wrong at generation 21"),
        ("in_block.frag", None, "all exact"),
        ("uninitialised_webgl.frag", None, "all exact"),
        ("vec2_steps.frag", None, "all exact"),
    ],
)
def test_the_verdict_is_the_one_in_the_file_s_comment(name, edges, said):
    assert said in checked(CASES / name, edges=edges).text()


def test_every_channel_that_holds_a_life_is_checked(tmp_path):
    source = CASES / "channel_bug.frag"
    path = edited(tmp_path, "n.r == 3.0) o.r", "n.b == 8.0) o.b", "me.r >", "me.b >", source=source)
    names = [check.name for check in checked(path, sizes=SMALL).checks if check.status == "passed"]
    assert {"corners, in r", "corners, in g", "corners, in b"} <= set(names)
    path = edited(tmp_path, "n.r == 3.0) o.r = 0.0", "n.b == 8.0) o.b = 1.0", source=source)
    assert "WRONG    all 512 neighbourhoods, in b" in checked(path, sizes=SMALL).text()


@pytest.mark.parametrize("order", ["grb", "rbg"])
def test_lives_that_change_channels_do_not_pass(order, tmp_path):
    pairs = "if (me.r > 0.5 && n.r == 3.0) o.r = 0.0", f"o.rgb = o.{order}"
    with pytest.raises(Error, match="passed between channels"):
        checked(edited(tmp_path, *pairs, source=CASES / "channel_bug.frag"))


def test_a_life_that_is_always_dead_does_not_pass_beside_others(tmp_path):
    pairs = "if (me.r > 0.5 && n.r == 3.0) o.r = 0.0", "o.g = float(n.g == 2.0 && n.g == 3.0)"
    with pytest.raises(Error, match="g is always dead"):
        checked(edited(tmp_path, *pairs, source=CASES / "channel_bug.frag"))


def test_two_lives_leave_the_third_channel_alone(tmp_path):
    pairs = "if (me.r > 0.5 && n.r == 3.0) o.r = 0.0", "o.z = 0.0", ".rgb", ".rgg"
    path = edited(tmp_path, *pairs, source=CASES / "channel_bug.frag")
    text = checked(path, sizes=SMALL).text()
    assert "the channels r, g each hold cells" in text and "all exact" in text


def test_a_sampler_is_never_taken_for_the_target():
    with pytest.raises(Error, match="give one of the words state, empty"):
        checked(LIFE, state="copy")


def test_a_channel_may_not_count_another_s_neighbours(tmp_path):
    pairs = (
        "if (me.r > 0.5 && n.r == 3.0) o.r = 0.0",
        "o.g = float(n.r == 3.0 || n.r == 2.0 && me.g > 0.5)",
    )
    path = edited(tmp_path, *pairs, source=CASES / "channel_bug.frag")
    assert "WRONG    all 512 neighbourhoods, in g" in checked(path, sizes=SMALL).text()


@pytest.mark.parametrize(("least", "right"), [("0.1", True), ("0.0", False)])
def test_cells_may_grow_dim_with_age_while_they_are_read_as_alive(least, right, tmp_path):
    aged = f"cell(here) == 1 ? max(texelFetch(state, here, 0).r - 0.03, {least}) : 1.0"
    path = edited(tmp_path, "> 0.5", "> 0.0", "vec3(alive)", f"vec3(alive) * ({aged})")
    assert checked(path, sizes=SMALL).failed != right


@pytest.mark.parametrize(
    ("read", "colour"),
    [
        ("texelFetch(state, at, 0).a", "vec2(here) / 32.0, 1, 1"),
        ("length(texelFetch(state, at, 0).rgb)", "cos(time * 2.0 + vec3(4.7, 2, 4)) + 0.9, 1"),
    ],
)
def test_live_cells_may_have_many_colours(read, colour, tmp_path):
    pairs = "texelFetch(state, (place + size) % size, 0).r", read, "vec4(vec3(alive), 1.0)"
    pairs += f"float(alive) * vec4({colour})", "out vec4", "uniform float time;\nout vec4"
    path = edited(tmp_path, *pairs, "state, at", "state, (place + size) % size")
    assert not checked(path, sizes=SMALL).failed


@pytest.mark.parametrize(("declared", "right"), [("width", True), ("width, height", False)])
def test_a_width_alone_means_a_square(declared, right, tmp_path):
    pairs = "textureSize(state, 0)", "ivec2(width)", "out vec4"
    assert checked(edited(tmp_path, *pairs, f"uniform int {declared};\nout vec4")).failed != right


def test_one_wrong_cell_is_not_put_down_to_another_rule(tmp_path):
    spot = "neighbours == 3", "neighbours == 3 || here == ivec2(9, 9)"
    assert "a cell depends on its place" in checked(edited(tmp_path, *spot), sizes=SMALL).text()


def test_a_rule_that_lies_in_uniforms_is_asked_for():
    values = {"liveCell1": 0, "liveCell2": 1, "liveCell3": 1, "deadCell2": 0, "deadCell3": 1}
    with pytest.raises(Error, match=" ".join(f"--uniform {name}=VALUE" for name in values)):
        checked(CASES / "rule_uniforms.frag")
    assert not checked(CASES / "rule_uniforms.frag", sizes=SMALL, **values).failed


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("neighbours == 3", "neighbours == 3 || k == 1 && neighbours == 6", "--uniform k=VALUE"),
        ("neighbours == 3", "neighbours == k", "--uniform k=VALUE"),
        ("neighbours == 3", "neighbours == 3 || k % 2 == 1", "--uniform k=VALUE"),
        ("neighbours == 3", "neighbours == 3 || here.x < rimWidth", "--uniform rimWidth=VALUE"),
        ("neighbours == 3", "neighbours == 3 || here == (mouse & 31)", "--uniform mouse=VALUE"),
        ("neighbours == 3", "neighbours == 3 || here == ivec2(brush)", "--uniform brush=VALUE"),
        ("here + ivec2(x, y)", "here + 4 * ivec2(x, y)", "drawn several pixels wide"),
        ("(place + size) % size", "(place + WIDTH) % WIDTH % size", "--size 48x48"),
        ("(place + size) % size", "(place + 512) % 512 % size", "--size 512x512"),
        ("    next = ", "    if (!alive) discard;\n next = ", "in place of the discard"),
        ("vec3(alive)", "texelFetch(state, here, 0).g, alive, 0", "passed between channels"),
        (
            "    next = ",
            "    if (frame % 2 == 1) alive = cell(here) == 1;\n next = ",
            "frame=10080",
        ),
    ],
)
def test_doubt_is_named_with_what_settles_it(old, new, cause, tmp_path):
    declared = "uniform int k, frame, rimWidth, brush; uniform ivec2 mouse;\n"
    declared += "#define WIDTH 48\nout vec4"
    with pytest.raises(Error, match=cause):
        checked(edited(tmp_path, "out vec4", declared, old, new))


def test_survivors_of_another_colour_are_not_taken_for_dead(tmp_path):
    pairs = "0).r > 0.5", "0).gb != vec2(0)", "vec3(alive)"
    pairs += ("cell(here) == 0 ? vec3(0, alive, 0) : vec3(!alive, 0, alive)",)
    with pytest.raises(Error, match="survive in a colour"):
        checked(edited(tmp_path, *pairs))


def test_noise_from_a_hash_of_the_time_shows(tmp_path):
    noise = "fract(sin(dot(gl_FragCoord.xy / 32. + time, vec2(13, 78.2))) * 43758.5) > 0.999"
    pairs = "out vec4", "uniform float time;\nout vec4", "== 3", f"== 3 || {noise}"
    assert checked(edited(tmp_path, *pairs)).failed


def test_a_period_of_sowing_is_not_tried_away(tmp_path):
    declared = "out vec4", "uniform float time, every;\nout vec4"
    sown = (
        "neighbours == 3",
        "every > 0 && mod(time, every) < 0.1 ? here.x % 7 == 0 : neighbours == 3",
    )
    with pytest.raises(Error, match="--uniform every=VALUE"):
        checked(edited(tmp_path, *declared, *sown))


@pytest.mark.parametrize(("skipped", "start"), [("0", "cleared"), ("old.cells[at(x, y)]", "copy")])
def test_cells_that_are_not_written_may_be_left_to_the_host(skipped, start, tmp_path):
    store = "young.cells[y * board.width + x] ="
    pairs = store, "int it =", "== 3);", f"== 3); if (it != {skipped}) {store} it;"
    path = edited(tmp_path, *pairs, source=SHADERS / "right-buffers.comp")
    with pytest.raises(Error, match=f"young.cells={start}, and if not, --uniform young.cells=next"):
        checked(path)
    assert not checked(path, sizes=SMALL, **{"young.cells": start}).failed
    assert checked(path, sizes=SMALL, **{"young.cells": "next"}).failed
    assert "are wrapped, not dead" in checked(path, edges="dead").text()


def test_packed_cells_are_named():
    with pytest.raises(Error, match=r"packed.*check_stepper"):
        checked(CASES / "packed32.frag")


@pytest.mark.parametrize(
    "when", ["frame % 2 == 0", "uStep % 2 == 1", "fract(time) > 0.9", "k % 100 == 99"]
)
def test_frames_and_time_advance(when, tmp_path):
    declared = "out vec4", "uniform int frame, uStep, k; uniform float time;\nout vec4"
    path = edited(tmp_path, *declared, "neighbours == 3", f"neighbours == ({when} ? 4 : 3)")
    assert "a run goes wrong" in checked(path, sizes=SMALL).text()


def test_a_flip_is_the_host_s_or_a_mistake_as_the_user_says():
    path = SHADERS / "wrong-flipped.frag"
    with pytest.raises(Error, match="--uniform uv=flipped"):
        checked(path)
    assert not checked(path, sizes=SMALL, uv="flipped").failed
    assert "flipped top to bottom" in checked(path, uv="uv").text()


def test_an_input_that_belies_its_name_is_asked_for(tmp_path):
    pairs = "vec2(uv.x, 1.0 - uv.y)", "0.5 * uv + 0.5"
    with pytest.raises(Error, match="--uniform uv=clip"):
        checked(edited(tmp_path, *pairs, source=SHADERS / "wrong-flipped.frag"))


def test_a_shader_that_wraps_by_itself_may_need_a_sampler_that_clamps(tmp_path):
    pairs = "(gl_FragCoord.xy + offset) / scale", "(mod(gl_FragCoord.xy + offset, scale)) / scale"
    pairs += "scale).r", "scale + vec2(lessThan(gl_FragCoord.xy + offset, vec2(0)))/ 9.).r"
    path = edited(tmp_path, *pairs, source=SHADERS / "right-webgl1.frag")
    report = checked(path, sizes=SMALL)
    assert "is clamped off it" in report.text() and not report.failed
    assert checked(path, sizes=SMALL, wrap="repeat").failed


def test_a_shader_with_its_own_dead_edges_may_need_a_sampler_that_clamps(tmp_path):
    inside = "int(place == clamp(place, ivec2(0), size - 1)) * texture(state, place / (size - 1.))"
    path = edited(tmp_path, "texelFetch(state, (place + size) % size, 0)", inside)
    report = checked(path, edges="dead", sizes=SMALL)
    assert "is clamped off it" in report.text() and not report.failed


def test_a_flip_does_not_excuse_another_mistake(tmp_path):
    path = edited(tmp_path, "n + me == 3.0", "n + me == 4.0", source=SHADERS / "wrong-flipped.frag")
    assert "B34/S3" in checked(path).text()


@pytest.mark.parametrize("place", ["vTexCoord", "gl_FragCoord / resolution.xyxy"])
def test_p5_flips_the_picture(place, tmp_path):
    pairs = "vec2 uv;", "vec2 vTexCoord;", "uv.x", f"({place}).x", "uv.y", f"({place}).y"
    report = checked(edited(tmp_path, *pairs, source=SHADERS / "wrong-flipped.frag"), sizes=SMALL)
    assert "upside down" in report.text() and not report.failed


def test_a_page_without_p5_does_not_flip_the_picture(tmp_path):
    text = re.sub(r"\buv\b", "vTexCoord", (SHADERS / "wrong-flipped.frag").read_text())
    (tmp_path / "a.js").write_text(f"compile(`{text}`)")
    with pytest.raises(Error, match="flipped top to bottom"):
        checked(tmp_path / "a.js")


@pytest.mark.parametrize(("lag", "right"), [("1", True), ("0", False)])
def test_cells_may_pass_between_red_and_green(lag, right, tmp_path):
    pairs = "out vec4", "uniform int frame;\nout vec4", "0).r", "0)[frame % 2]"
    pairs += "vec4(vec3(alive), 1.0)", f"vec4(cell(here)); next[(frame + {lag}) % 2] = float(alive)"
    assert checked(edited(tmp_path, *pairs), sizes=SMALL).failed != right


@pytest.mark.parametrize(
    ("declared", "rule"),
    [
        ("int rule[18]", "rule[9 * cell(here) + neighbours] > 0"),
        ("int surviveMin", "neighbours == 3 || neighbours == surviveMin && cell(here) > 0"),
        ("ivec2 rule", "(rule[cell(here)] >> neighbours & 1) > 0"),
        ("int rule", "(rule >> 9 * cell(here) + neighbours & 1) > 0"),
        ("int born, stay", "(1 << neighbours & (cell(here) == 1 ? stay : born)) > 0"),
        ("int birth, underpop", "neighbours == birth || neighbours == underpop && cell(here) > 0"),
    ],
)
def test_a_rule_in_uniforms_has_its_usual_form_or_is_asked_for(declared, rule, tmp_path):
    pairs = "out vec4", f"uniform {declared};\nout vec4"
    pairs += ("neighbours == 3 || (neighbours == 2 && cell(here) == 1)",)
    assert not checked(edited(tmp_path, *pairs, rule), sizes=SMALL).failed
    with pytest.raises(Error, match="cannot guess the uniform"):
        checked(edited(tmp_path, *pairs, rule.replace("neighbours", "(neighbours + 1) % 9")))


def test_a_grid_that_is_stretched_over_the_picture_is_checked_at_its_own_size(tmp_path):
    pairs = "(gl_FragCoord.xy + offset) / scale", "(floor(40. * uv) + .5 + offset) / 40."
    pairs += (
        "uniform vec2 scale;",
        "uniform vec2 res;\n#define uv gl_FragCoord.xy / res",
    )
    report = checked(edited(tmp_path, *pairs, source=SHADERS / "right-webgl1.frag"))
    assert "written for 40x40 alone" in report.text() and not report.failed


def test_a_sampler_of_vulkan_may_take_cells(tmp_path):
    pairs = "texelFetch(state, (place + size) % size, 0)", "texture(state, place + .5 + 0 * size)"
    assert checked(edited(tmp_path, *pairs)).failed
    with pytest.raises(Error, match="no reading of it"):
        checked(edited(tmp_path, *pairs, "uniform sampler", "layout(set = 0) uniform sampler"))


def test_dead_edges_on_the_web_hold_however_the_outside_is_sampled(tmp_path):
    source = CASES / "dead_edge_bug.frag"
    assert not checked(source, edges="dead", sizes=SMALL, wrap="border").failed
    assert "are wrapped, not dead" in checked(source, edges="dead", wrap="repeat").text()
    assert "are clamped, not wrapped" in checked(SHADERS / "right-webgl1.frag", wrap="clamp").text()
    mended = "p.y < 0.0", "p.y < 0.0 || p.x > resolution.x || p.y > resolution.y"
    report = checked(edited(tmp_path, *mended, source=source), edges="dead", sizes=SMALL)
    assert "ok       edges, if the sampler repeats" in report.text() and not report.failed
    with pytest.raises(Error, match="repeat, clamp or border"):
        checked(source, wrap="mirror")


@pytest.mark.parametrize(
    ("wrapped", "right"),
    [("(place % size + size) % size", True), ("place % size", False)],
)
def test_a_remainder_is_as_in_c(wrapped, right, tmp_path):
    path = edited(tmp_path, "(place + size) % size", wrapped)
    assert checked(path, sizes=[(16, 16), (17, 19)]).failed != right
