"""Compute shaders, WGSL, shaders inside other files, and languages that are refused."""

import json
import re
from xml.etree import ElementTree

import pytest

from gpulife import Error
from gpulife.verify.languages.source import find_sources
from gpulife.verify.languages.syntax import number
from tests.command import gpulife, python
from tests.verify.shader_files import LIFE, SHADERS, checked, edited

AWKWARD = [(32, 32), (17, 13)]
WRAPPED = "(y + board.height) % board.height * board.width + (x + board.width) % board.width"
ROWS = [row for row in re.sub("//.*", "", LIFE.read_text()).splitlines() if row.strip()]
TEXT = "\n".join(ROWS)
PERCENT = TEXT.replace("%", "%%").replace("== 3", "== %d").replace("== 2", "== %d")
HOSTS = {
    "a.ts": f"// It's `here`\nconst life: string = `{TEXT}`;",
    "b.js": "const it = /'/;\nconst life = [" + ",\n".join(f"'{row}'" for row in ROWS) + "];",
    "c.js": f"a.replace(/`/g, '').split(/\\/*$/);\nconst life = `{TEXT}`;",
    "a.py": f"SIDE = 2  # it's\nlife = f'''{TEXT.replace('{', '{{').replace('}', '}}')}'''",
    "b.py": f"N, M = 3, 2\nlife = '''{PERCENT}''' % (N, M)",
    "a.rs": f"fn f<'a>(c: &'a u8) {{ '\"'; }}\nconst LIFE: &str = r#\"{TEXT}\"#;",
    "a.cpp": f'#include <map>\nauto life = R"glsl({TEXT})glsl";',
    "a.c": "\nchar *life = " + " // more\n".join(f'"{row}\\n"' for row in ROWS) + ";",
    "a.lua": f"-- It's here\nlocal life = [==[{TEXT}]==]",
    "a.rb": f"# It's here\nLIFE = <<~GLSL\n{TEXT}\n  GLSL",
    "a.zig": "const life =\n" + "".join(f"    \\\\{row}\n" for row in ROWS) + ";",
    "a.cs": f'var life = @$"{TEXT.replace("{", "{{").replace("}", "}}")}";',
    "a.go": f'var life = `{TEXT}` + "\\x00"',
    "a.nim": f'const life = """{TEXT}"""',
    "b.cpp": f'#include "app.h"\nstring life = STRINGIFY(\n{TEXT});',
    "a.html": f'<!-- <script>`void main() {{}}`</script> -->\n<script type="glsl">{TEXT}</script>',
}


@pytest.mark.parametrize(
    ("name", "pairs", "said"),
    [
        ("right-buffers.comp", ("if (x >= board.width || y >= board.height) return;", ""), "17x13"),
        ("right-buffers.wgsl", ("if id.x >= size.x * size.y { return; }", ""), "17x13"),
        ("right-buffers.comp", ("young.cells[", "old.cells["), "It steps in place"),
        ("right-buffers.wgsl", ("now.cells", "then"), "It steps in place"),
        ("right-images.comp", ("readonly", "", "Store(after", "Store(before"), "It steps in place"),
        ("right-textures.wgsl", ("- 1 + size) % size", "- 1)"), "are clamped, not wrapped"),
    ],
)
def test_missing_bounds_and_stepping_in_place_show(name, pairs, said, tmp_path):
    report = checked(edited(tmp_path, *pairs, source=SHADERS / name), sizes=AWKWARD)
    assert report.failed and said in report.text().partition("WRONG")[2]


def test_an_overhang_is_named_though_small_powers_of_two_pass(tmp_path):
    pairs = "if (x >= board.width || y >= board.height) return;", ""
    path = edited(tmp_path, *pairs, source=SHADERS / "right-buffers.comp")
    path.write_text(re.sub(r"(local_size_[xy] = )\d+", r"\g<1>16", path.read_text()))
    assert "where workgroups of 16x16 overhang" in checked(path).text()


@pytest.mark.parametrize("guard", ["if id.x >= size.x * size.y { return; }", ""])
def test_an_override_of_the_size_is_not_held_to_its_default(guard, tmp_path):
    pairs = "settings.size", "vec2(gridSize)", "override", "override gridSize = 64u;\noverride"
    pairs += "if id.x >= size.x * size.y { return; }", guard
    path = edited(tmp_path, *pairs, source=SHADERS / "right-buffers.wgsl")
    assert checked(path, sizes=[(32, 32), (17, 17)]).failed != bool(guard)


def test_a_template_may_be_told_that_a_name_means_the_size(tmp_path):
    path = edited(tmp_path, "textureSize(state, 0)", "ivec2(${reach})")
    assert "all exact" in checked(path, sizes=[(32, 32), (17, 17)], reach="size").text()


def test_a_size_beyond_one_row_of_workgroups_is_refused():
    with pytest.raises(Error, match="reach only 4,194,240 cells"):
        checked(SHADERS / "right-buffers.wgsl", sizes=[(2048, 2048)])


def test_shared_memory_with_no_barrier_is_named(tmp_path):
    path = edited(tmp_path, "barrier();", "", source=SHADERS / "right-tiles.comp")
    with pytest.raises(Error, match="share memory with no barrier"):
        checked(path)


def test_a_read_beyond_a_buffer_is_not_dead(tmp_path):
    pairs = WRAPPED, "x < 0 || x >= board.width ? -1 : y * board.width + x"
    path = edited(tmp_path, *pairs, source=SHADERS / "right-buffers.comp")
    assert "WRONG    edges" in checked(path, edges="dead").text()


def test_a_dispatch_may_count_rows_first(tmp_path):
    pairs = "ID.x), y", "ID.y), y", "ID.y), total", "ID.x), total", "= 10", "= 6"
    report = checked(edited(tmp_path, *pairs, source=SHADERS / "right-buffers.comp"))
    assert "workgroups go column by column" in report.text() and not report.failed


@pytest.mark.parametrize("index", ["y * 30 + x", "x * 18 + y"])
def test_an_oblong_size_that_is_written_in_is_found(index, tmp_path):
    pairs = WRAPPED, index, "y * board.width + x", index, "board.width", "30", "board.height", "18"
    near = "x + i % 3 - 1", "y + i / 3 - 1"
    inside = "total += {0} < 0 || {0} > 29 || {1} < 0 || {1} > 17 ? 0 :".format(*near)
    path = edited(tmp_path, *pairs, "total +=", inside, source=SHADERS / "right-buffers.comp")
    text = checked(path, edges="dead").text()
    assert re.search("written for (30x18|18x30) alone", text) and "all exact" in text


def test_a_buffer_may_hold_columns(tmp_path):
    columns = "(x + board.width) % board.width * board.height + (y + board.height) % board.height"
    pairs = WRAPPED, columns, "y * board.width + x]", "at(x, y)]"
    report = checked(edited(tmp_path, *pairs, source=SHADERS / "right-buffers.comp"), sizes=AWKWARD)
    assert "column by column" in report.text() and not report.failed


@pytest.mark.parametrize("rule", ["== 3)", "== 4)"])
@pytest.mark.parametrize("name", ["right-buffers.comp", "right-buffers.wgsl"])
def test_a_cell_may_be_one_member_of_a_struct(name, rule, tmp_path):
    text = re.sub(r"((?:cells|then)\[[^]]+\])", r"\1.alive", (SHADERS / name).read_text())
    if name.endswith("wgsl"):
        text = text.replace("array<u32>", "array<Cell>")
        text += "struct Cell { age: f32, colour: vec3f, seed: i32, alive: u32 }"
    else:
        struct = "in;\nstruct Cell { float age; vec3 colour; uint seed; int alive; };"
        text = text.replace("int cells", "Cell cells").replace("in;", struct)
    (tmp_path / name).write_text(text.replace("== 3)", rule))
    report = checked(tmp_path / name, sizes=AWKWARD)
    assert ("B34/S24" if rule == "== 4)" else "all exact") in report.text()


def test_a_struct_in_which_the_cell_is_not_found_is_not_blamed(tmp_path):
    text = re.sub(
        r"((?:cells|then)\[[^]]+\])", r"\1.v", (SHADERS / "right-buffers.wgsl").read_text()
    )
    text = text.replace("array<u32>", "array<Cell>") + "struct Cell { place: vec4f, v: u32 }"
    (tmp_path / "a.wgsl").write_text(text)
    with pytest.raises(Error, match="does not write them all"):
        checked(tmp_path / "a.wgsl#2")


def test_a_buffer_that_is_read_only_at_fixed_places_holds_uniforms(tmp_path):
    pairs = "<uniform> settings: Settings", "<storage> dims: array<u32>", "settings.seed * ", ""
    pairs += "settings.size", "vec2(dims[0], dims[1])"
    wgsl = edited(tmp_path, *pairs, source=SHADERS / "right-buffers.wgsl")
    pairs = "uniform Board { int width, height; } board", "buffer Board { int dims[]; }"
    pairs += "board.width", "dims[0]", "board.height", "dims[1]"
    for path in (wgsl, edited(tmp_path, *pairs, source=SHADERS / "right-buffers.comp")):
        text = checked(path, sizes=AWKWARD).text()
        assert "dims is the size in cells" in text and "all exact" in text


def test_a_side_that_is_the_root_of_a_buffer_s_length_means_a_square(tmp_path):
    pairs = "settings.size", "vec2(u32(round(sqrt(f32(arrayLength(&then))))))"
    text = checked(edited(tmp_path, *pairs, source=SHADERS / "right-buffers.wgsl")).text()
    assert "boards are square" in text and "all exact" in text


def test_a_dispatch_that_is_not_one_invocation_for_each_cell_is_not_blamed(tmp_path):
    path = edited(tmp_path, "GlobalInvocation", "WorkGroup", source=SHADERS / "right-buffers.comp")
    with pytest.raises(Error, match="does not write them all"):
        checked(path)


@pytest.mark.parametrize(
    ("read", "on", "off"),
    [
        ("== 1", "1", "2 * was"),
        ("% 2 == 1", "1 + 2 * total", "2 * total"),
        ("== 255", "255", "max(old.cells[at(x, y)] - 1, 0)"),
        ("== 0xffffffff", "0xffffffff", "0xff000000"),
    ],
)
@pytest.mark.parametrize("born", [3, 4])
def test_an_integer_may_hold_more_than_the_cell(read, on, off, born, tmp_path):
    pairs = (
        "+= old.cells[at(x + i % 3 - 1, y + i / 3 - 1)]",
        "+= live(x + i % 3 - 1, y + i / 3 - 1)",
    )
    pairs += (
        "void main",
        f"int live(int x, int y) {{ return int(old.cells[at(x, y)] {read}); }} void main",
    )
    rule = f"total - was == {born} || total - was == 2 && was == 1"
    pairs += "int(total == 3 || total - old.cells[at(x, y)] == 3)", f"{rule} ? {on} : {off}"
    pairs += "total = 0;", "total = 0, was = live(x, y);"
    path = edited(tmp_path, *pairs, source=SHADERS / "right-buffers.comp")
    assert ("all exact" if born == 3 else "This is B4/S24") in checked(path, sizes=AWKWARD).text()


@pytest.mark.parametrize(("second", "right"), [("young", True), ("old", False)])
def test_a_uniform_may_say_which_way_to_step(second, right, tmp_path):
    pairs = "int width,", "int flip, width,", "old.cells[at(x + i % 3 - 1, y + i / 3 - 1)]"
    pairs += ("READ(at(x + i % 3 - 1, y + i / 3 - 1))", "old.cells[at(x, y)]", "READ(at(x, y))")
    pairs += (
        "void main",
        f"#define READ(i) (board.flip == 1 ? {second}.cells[i] : old.cells[i])\nvoid main",
    )
    pairs += "young.cells[y * board.width + x] =", "int it =", "== 3);"
    pairs += (
        "== 3); if (board.flip == 1) old.cells[at(x, y)] = it; else young.cells[at(x, y)] = it;",
    )
    path = edited(tmp_path, *pairs, source=SHADERS / "right-buffers.comp")
    assert checked(path, sizes=AWKWARD).failed != right


def test_a_buffer_with_a_rim_is_named(tmp_path):
    rim = WRAPPED, "(y + 1) * (board.width + 2) + x + 1", "y * board.width + x]", "at(x, y)]"
    with pytest.raises(Error, match="rim round the board"):
        checked(edited(tmp_path, *rim, source=SHADERS / "right-buffers.comp"))


def test_a_right_picture_does_not_excuse_wrong_cells(tmp_path):
    declared = "int at(", "layout(r32f) uniform writeonly image2D shown;\nint at("
    right = "total == 3 || total - old.cells[at(x, y)] == 3"
    drawn = f"int({right});", f"int(total == 3); imageStore(shown, ivec2(x, y), vec4({right}));"
    assert checked(
        edited(tmp_path, *declared, *drawn, source=SHADERS / "right-buffers.comp")
    ).failed


def test_a_load_off_a_texture_in_wgsl_is_not_dead(tmp_path):
    path = edited(tmp_path, "- 1 + size) % size", "- 1)", source=SHADERS / "right-textures.wgsl")
    assert re.search("(?s)clamped, not dead.*--wrap border", checked(path, edges="dead").text())
    assert not checked(path, edges="dead", sizes=AWKWARD, wrap="border").failed
    with pytest.raises(Error, match="WebGPU has no border"):
        checked(SHADERS / "right-fragment.wgsl", wrap="border")


def test_wgsl_in_a_script_has_its_lines_and_its_holes(tmp_path):
    text = (SHADERS / "right-buffers.wgsl").read_text().replace("GROUP = 64", "GROUP: u32")
    path = tmp_path / "a.js"
    path.write_text(f"\n\nexport default (most) => `{text.replace('i < 9', 'i < ${most}')}`")
    with pytest.raises(Error, match=r"a\.js:20: .* --uniform most=VALUE"):
        checked(path)
    with pytest.raises(Error, match=r"a\.js:20: .*nine"):
        checked(path, GROUP="7", most="nine")
    assert not checked(path, sizes=[(17, 13)], GROUP="7", most="9").failed


def test_without_the_extra_wgsl_says_how_to_install_it():
    program = """
        import sys
        sys.modules["wgpu"] = None
        from pathlib import Path
        from gpulife import Error
        from gpulife.verify.languages import source, wgpu_shader
        try:
            wgpu_shader.WgpuShader(source.find_sources(Path(sys.argv[1]), {})[0])
        except Error as error:
            print(error)
    """
    assert 'pip install ".[wgsl]"' in python(program, SHADERS / "right-fragment.wgsl")


@pytest.mark.parametrize("name", HOSTS)
def test_a_host_gives_the_shader_s_text_and_its_own_lines(name, tmp_path):
    path = tmp_path / name
    path.write_text(HOSTS[name])
    assert find_sources(path, {})[0].text.split() == TEXT.split()
    path.write_text(HOSTS[name].replace("bool alive", "bol alive"))
    line = next(n for n, row in enumerate(HOSTS[name].split("\n"), 1) if "bool alive" in row)
    with pytest.raises(Error, match=f"{name}:{line}: error"):
        checked(path)


def test_a_template_may_have_the_name_of_its_constant(tmp_path):
    path = tmp_path / "a.js"
    path.write_text("const W = 2 * 8;\nrun(`#define W ${W}\nconst int H = ${H}; void main() {}`)")
    assert find_sources(path, {"H": 4})[0].text.startswith("#define W 16\nconst int H = 4;")
    path = tmp_path / "a.h"
    path.write_text('#define W 16\nauto life = R"(int w = )" STR(W) "; void main() {}";')
    assert find_sources(path, {})[0].text.startswith("int w = 16;")


def test_of_several_shaders_each_life_is_checked(tmp_path):
    path, drawn = tmp_path / "all.js", TEXT.replace("vec3(alive)", "vec3(cell(here))")
    drawn = drawn.replace("neighbours", "n")
    path.write_text(f"draw(`{drawn}`,\n`{TEXT}`,\n`{TEXT.replace('+ size', '')}`)")
    text = checked(path, sizes=AWKWARD).text()
    assert "ok       corners, in #2" in text and re.search("WRONG .*, in #3", text)
    assert "#1" not in text


@pytest.mark.parametrize("fault", ["== 3 && n == 2", "== 4", "== three"])
@pytest.mark.parametrize("names", [("n", "neighbours"), ("neighbours", "n")])
def test_a_right_life_neither_hides_nor_is_hidden_by_a_wrong_one(fault, names, tmp_path):
    wrong, right = (TEXT.replace("neighbours", name) for name in names)
    wrong = wrong.replace("== 3", fault.replace(" n ", f" {names[0]} "))
    (tmp_path / "a.js").write_text(f"run(`{wrong}`);\nrun(`{right}`)")
    if (fault, names[0]) != ("== three", "n"):  # That one is not like a step, and cannot be run.
        with pytest.raises(Error, match="which shader is meant"):
            checked(tmp_path / "a.js")
    assert not checked(tmp_path / "a.js#2", sizes=AWKWARD).failed


def test_a_life_is_found_by_running_it_where_the_text_misleads(tmp_path):
    path, rule = tmp_path / "all.js", "neighbours == 3 || (neighbours == 2 && cell(here) == 1)"
    masked = TEXT.replace(rule, "(8 + 4 * cell(here) >> n & 1) > 0").replace("neighbours", "n")
    drawn = TEXT.replace(rule, "here.x < 2").replace("neighbours", "n")
    path.write_text(f"draw(`{drawn}`,\n`{masked}`)")
    report = checked(path, sizes=AWKWARD)
    assert "the shader is #2 of 2" in report.text() and not report.failed


def test_a_shader_that_its_host_may_change_is_not_blamed_for_doing_nothing(tmp_path):
    copying, path = TEXT.replace("vec3(alive)", "vec3(cell(here))"), tmp_path / "a.frag"
    path.write_text(copying)
    assert "Nothing changes" in checked(path).text()
    path.with_suffix(".js").write_text(f"run(`{copying}`.replace(a, b))")
    with pytest.raises(Error, match="no reading of it"):
        checked(path.with_suffix(".js"))


def test_one_of_several_is_picked_by_its_number(tmp_path):
    path = tmp_path / "two.js"
    path.write_text(f"draw(`{TEXT}`,\n`{TEXT.replace('== 2', '== 4')}`)")
    for suffix in ("", "#0", "#3"):
        with pytest.raises(
            Error, match=r"which shader is meant: give .*js#1 \(line 8\), or .*js#2 \(line 23\)"
        ):
            checked(f"{path}{suffix}")
    assert not checked(f"{path}#1", sizes=[(9, 9)]).failed
    assert "B3/S34" in checked(f"{path}#2").text()


@pytest.mark.parametrize(
    "expression", ["__import__('os').getpid()", "9 ** 9 ** 9", "1 / 0", "loop", "(" * 300, "1e99"]
)
def test_a_host_s_constant_is_only_ever_arithmetic(expression):
    assert number("2 * (side + 1u)", {"side": "3"}) == 8
    assert number(expression, {"loop": "loop + loop"}) is None


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("a.compute", '#include "x.cginc"\n[numthreads(8, 8, 1)] void Step() {}', "HLSL"),
        ("a.py", "step = 'float4 main(float2 p : TEXCOORD) : SV_Target {}'", "HLSL"),
        ("a.txt", "#include <metal_stdlib>\nkernel void step() {}", "Metal"),
        ("a.shader", "shader_type canvas_item;\nvoid fragment() {}", "Godot"),
        ("a.fs", '/*{ "PASSES": [] }*/\nvoid main() {}', "ISF"),
    ],
)
def test_other_languages_are_refused_by_name(name, text, language, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(Error, match=f"{language}.*check_stepper"):
        find_sources(tmp_path / name, {})


@pytest.mark.slow
def test_several_files_make_one_report_with_the_worst_status(tmp_path):
    odd = tmp_path / "<\x1b>.wgsl"
    odd.write_text("@compute @workgroup_size(1) fn main() { \x1b }")
    files = SHADERS / "right-fragment.wgsl", odd, SHADERS / "wrong-neighbour.frag"
    options = "--quick", "--size", "16x16", "--junit", tmp_path / "a.xml"
    done = gpulife("verify", *files, *options, "--json", status=2)
    found = json.loads(done.stdout)
    assert [each["ok"] for each in found["files"]] == [True, False, False] and not found["ok"]
    assert "\x1b" not in done.stderr
    suites = ElementTree.parse(tmp_path / "a.xml").findall("testsuite")
    assert [each.get("failures") + each.get("errors") for each in suites] == ["00", "01", "10"]
    done = gpulife("verify", files[2], LIFE, *options, status=1)
    assert done.stdout.endswith("2 files: 1 exact, 1 wrong, 0 with no verdict\n")
