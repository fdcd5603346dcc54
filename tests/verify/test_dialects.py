"""Shaders that need what a framework, an older compiler or a template adds to them."""

import re

import pytest

from gpulife import Error
from tests.verify.shader_files import LIFE, SHADERS, checked, edited

AWKWARD = [(32, 32), (17, 13)]
FRAGMENT = LIFE.read_text()
TEXTURES = (SHADERS / "right-textures.wgsl").read_text()
BODY = FRAGMENT.partition("\n")[2]
VERTEX = "in vec2 corner; out vec2 place;\nvoid main() { gl_Position = vec4(corner, 0, 1); }\n"
TOTAL = """float neighbours = 0.0;
    for (int i = 0; i < 9; i++) neighbours += AT(vec2(i % 3 - 1, i / 3 - 1));
    bool alive = neighbours == 3 || neighbours - AT(vec2(0)) == 3;"""
DIALECTS = {
    "stages.shader": f"#shader vertex\n#version 330\n{VERTEX}#shader fragment\n{FRAGMENT}",
    "branches.glsl": f"#version 330\n#ifdef VERTEX\n{VERTEX}#elif defined(FRAGMENT)\n{BODY}#endif",
    "outputs.frag": FRAGMENT.replace("out vec4", "out vec4 shown;\nout vec4").replace(
        "    next = ", "    shown = vec4(1); next = "
    ),
    "plan.md": f"It's `here`:\n```glsl\n{FRAGMENT}```\n",
    "readme.md": f"```js\nrun(`{FRAGMENT}`)\n```\n",
    "header.js": "const head = 'uniform ivec2 dims;';\nrun(head, `"
    + BODY.replace("textureSize(state, 0)", "dims")
    + "`)",
    "tabs.glsl": f"""void mainImage(out vec4 O, vec2 U) {{ O = texture(iChannel0, U / 500.); }}
        #define AT(d) texture(iChannel0, (U + d) / iResolution.xy).r
        void mainImage(out vec4 O, vec2 U) {{ {TOTAL} O = vec4(alive); }}""",
    "love.lua": f"""love.graphics.newShader[[
        #define AT(d) Texel(board, at + d / vec2(width, height)).r
        extern number width, height;
        vec4 effect(vec4 tint, Image board, vec2 at, vec2 _) {{ {TOTAL} return vec4(alive); }}]]""",
    "touch.glsl": f"""out vec4 colour;
        #define AT(d) texture(sTD2DInputs[0], vUV.st + d * uTD2DInfos[0].res.xy).r
        void main() {{ {TOTAL} colour = TDOutputSwizzle(vec4(alive)); }}""",
    "unbound.wgsl": re.sub(r"@(group|binding)\(.\)", "", TEXTURES),
    "bevy.wgsl": """#import bevy_sprite::mesh2d_vertex_output::VertexOutput
        @group(2) @binding(0) var board: texture_2d<f32>;
        @group(2) @binding(1) var near: sampler;
        @fragment fn fragment(in: VertexOutput) -> @location(0) vec4f {
            var total = 0.0;
            for (var i = 0; i < 9; i++) {
                let by = vec2f(vec2(i % 3, i / 3) - 1) / vec2f(textureDimensions(board));
                total += textureSample(board, near, in.uv + by).r;
            }
            let others = total - textureSample(board, near, in.uv).r;
            return vec4(f32(total == 3 || others == 3));
        }""",
    "let.wgsl": "let NINE = 9;\n" + TEXTURES.replace("< 9", "< NINE"),
    "early.wgsl": """[[block]] struct Board { cells: [[stride(4)]] array<i32>; };
        [[group(0), binding(0)]] var<storage, read> now: Board;
        [[group(0), binding(1)]] var after: texture_storage_2d<r32sint, write>;
        let SIDE: i32 = 3;
        fn get(at: vec2<i32>) -> i32 {
            let size = textureDimensions(after);
            return now.cells[(at.y + size.y) % size.y * size.x + (at.x + size.x) % size.x];
        }
        [[stage(compute), workgroup_size(4, 4)]]
        fn main([[builtin(global_invocation_id)]] id: vec3<u32>) {
            let at = vec2<i32>(id.xy);
            var neighbours = 0; var alive = 0;
            for (var i = 0; i < 9; i = i + 1) {
                neighbours = neighbours + get(at + vec2<i32>(i % SIDE - 1, i / SIDE - 1));
            }
            if (neighbours == 3) { alive = 1; } elseif (neighbours - get(at) == 3) { alive = 1; }
            textureStore(after, at, vec4<i32>(alive));
        }""",
}


@pytest.mark.parametrize("name", DIALECTS)
def test_a_dialect_is_judged_and_keeps_its_lines(name, tmp_path):
    path, text = tmp_path / name, DIALECTS[name]
    path.write_text(text)
    assert not checked(path, sizes=AWKWARD).failed
    path.write_text(text.replace("== 3", "== 3 + 1"))
    assert "This is B4/" in checked(path).text()
    path.write_text(text.replace("== 3", "== three"))
    line = text.count("\n", 0, text.index("== 3")) + 1
    with pytest.raises(Error, match=f"{name}:{line}: .*three"):
        checked(path)


def test_love_s_sampler_has_no_border(tmp_path):
    (tmp_path / "a.lua").write_text(DIALECTS["love.lua"])
    assert "clamped, not dead" in checked(tmp_path / "a.lua", edges="dead").text()


@pytest.mark.parametrize(("name", "right"), [("a.cpp", True), ("a.js", False)])
def test_glsl_with_no_version_is_for_the_web_unless_its_host_is_native(name, right, tmp_path):
    pairs = "texelFetch(state, (place + size) % size, 0)", "texture(state, (place + .5) / size)"
    body = BODY.replace(*pairs)
    (tmp_path / name).write_text(f'auto life = R"({body})";' if name == "a.cpp" else f"`{body}`")
    assert checked(tmp_path / name, edges="dead", sizes=AWKWARD).failed != right


@pytest.mark.parametrize(
    ("width", "height"),
    [("WIDTH", "HEIGHT"), ("${this.w}", "${String(rows * 1)}"), ("{{cols}}", "#{CELLS_Y}")],
)
def test_a_size_that_the_host_writes_in_is_checked_at_every_size(width, height, tmp_path):
    pairs = "textureSize(state, 0)", f"ivec2({width}, {height})"
    assert not checked(edited(tmp_path, *pairs), sizes=AWKWARD).failed
    path = edited(tmp_path, *pairs, "(place + size) % size", "place & size - 1")
    assert "1 of 2 sizes: 17x13" in checked(path, sizes=AWKWARD).text()


def test_the_host_may_define_a_workgroup_and_the_length_of_a_buffer(tmp_path):
    pairs = "= 10", "= WX", "= 6", "= WY", "cells[]", "cells[${ROWS * COLS}]"
    text = checked(edited(tmp_path, *pairs, source=SHADERS / "right-buffers.comp")).text()
    assert "each with 8x8 cells" in text and "all exact" in text


def test_another_constant_that_is_missing_can_be_given(tmp_path):
    path = edited(tmp_path, "== 3", "== BORN")
    with pytest.raises(Error, match="BORN' undeclared"):
        checked(path)
    assert not checked(path, sizes=AWKWARD, BORN=3).failed


@pytest.mark.parametrize(
    ("before", "rule"),
    [
        ("#define INVERTED\n#ifdef INVERTED\n#define BORN 3\n#endif", "BORN"),
        ("#ifdef DEBUG_FRAG\n#define BORN 2\n#else\n#define BORN 3\n#endif", "BORN"),
        ("#if defined(GRID_SIZE)\n#error\n#endif\n#define SAME(SIZE) SIZE", "SAME(3)"),
        ("const int\nWIDTH = 4;", "7 %WIDTH%WIDTH"),
    ],
)
def test_a_whole_shader_is_left_as_it_is(before, rule, tmp_path):
    path = edited(tmp_path, "void main", f"{before}\nvoid main", "== 3", f"== {rule}")
    assert not checked(path, sizes=AWKWARD).failed


def test_a_macro_that_the_host_may_define_is_asked_for(tmp_path):
    text = FRAGMENT.replace(
        "    next = ", "#ifdef HIGH\nalive = alive || neighbours == 6;\n#endif\nnext = "
    )
    path = tmp_path / "a.js"
    path.write_text(f"material({{ defines: {{ HIGH: on }}, fragment: `{text}` }})")
    with pytest.raises(Error, match="--uniform HIGH=VALUE"):
        checked(path)
    assert checked(path, HIGH=1).failed and not checked(path, sizes=AWKWARD, HIGH=0).failed


def test_a_hole_that_may_be_no_size_is_not_blamed(tmp_path):
    with pytest.raises(Error, match="--uniform n=VALUE"):
        checked(edited(tmp_path, "== 2", "== ${n}"))
