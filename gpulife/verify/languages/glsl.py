"""Turns GLSL, as people write it, into GLSL that any core profile compiles.

Every edit keeps to its line, so that errors can be traced back to the file.
"""

import re
from dataclasses import dataclass

from gpulife.base.errors import Error
from gpulife.gl.sources import Line
from gpulife.verify.languages import shader, syntax
from gpulife.verify.languages.hosts import WEB
from gpulife.verify.languages.shader import (
    INSTEAD,
    LONGEST_TABLE,
    OUTPUT,
    Declarations,
    Field,
    Store,
)
from gpulife.verify.languages.source import VERTEX, Source
from gpulife.verify.languages.syntax import rewritten, same_lines, split

RENAMED = "_gpulife"
"""The end of a name that was free in old GLSL, and is not now."""
DOT = "_gpulife_"
"""Joins the name of a block to that of a member which has been taken out of it."""

_VERSION = r"#[ \t]*version[ \t]+(\d{3})([ \t]+es)?"
_VALUE = r"(?:float|u?int|bool|[biu]?vec[234])"
_TYPE = rf"(?:{_VALUE}|[iu]?(?:sampler|image)2D(?:Rect)?)"
_PRECISION = r"(?:(?:low|medium|high)p\s+)?"
_LAYOUT = r"\blayout\s*\(([^()]*)\)"
_ACCESS = r"(?:(?:readonly|writeonly|restrict|coherent|volatile|(?:low|medium|high)p)\s+)*"
_RESERVED = (
    "texture|textureSize|active|filter|sample|common|partition|smooth|flat|layout|patch|buffer"
    "|shared|resource|input|output"
)
_INPUT = re.compile(
    rf"(?:^|(?<=[;{{}}]))[ \t]*(flat\s+)?(?:smooth\s+|noperspective\s+|centroid\s+)*in\s+"
    rf"(?:[A-Z_]+\s+)?{_PRECISION}({_TYPE})\s+([\w\s,\[\]]+);",
    re.MULTILINE,
)
_OUTPUT = re.compile(
    rf"(?:\blayout\s*\([^()]*\)\s*)?\b{_PRECISION}out\s+{_PRECISION}(\w+)\s+(\w+)\s*;"
)
_BLOCK = re.compile(
    rf"(?:{_LAYOUT}\s*)?\b{_ACCESS}(uniform|in|buffer)\s+{_ACCESS}\w+\s*\{{([^{{}}]*)\}}\s*(\w*)\s*;"
)
_IMAGE = re.compile(
    rf"\b{_ACCESS}((?:{_LAYOUT}\s*)*){_ACCESS}uniform\s+(?:{_LAYOUT}\s*)?{_ACCESS}"
    r"([iu]?)image2D\s+(\w+)\s*;"
)
_OLD_NAMES = {
    r"\bvarying\b": "in",
    r"\btexture2D(Lod|Proj|)(?:EXT)?\b": r"texture\1",
    r"\b(texelFetch|textureSize)2D\b": r"\1",
    r"\bgl_TexCoord\s*\[\s*0\s*\]": "texCoord0" + RENAMED,
    r"\bgl_Color\b": "color" + RENAMED,
    r"\bgl_FragColor\b|\bgl_FragData\s*\[\s*0\s*\]": "result" + RENAMED,
    r"\bgl_FragData\s*\[\s*\d+\s*\]": "unused" + RENAMED,
    # TouchDesigner's.
    r"\bsTD2DInputs\s*\[\s*(?:(\d)|\w+)\s*\]": r"sTD2DInputs\1",
    r"\buTD\w+(?:\[\w+\])?\.res\b": "texel" + RENAMED,
    r"\bTDOutputSwizzle\b": "",
    # Vulkan's textures and samplers become one, and Godot's mark of a compute shader goes.
    r"\buniform\s+([iu]?)texture\s+(\w+)\s*;": r"uniform \1sampler2D \2;",
    r"\b[iu]?sampler2D\s*\(\s*(\w+)\s*,\s*\w+\s*\)": r"\1",
    rf"(?:{_LAYOUT}\s*)?\buniform\s+sampler\s+\w+\s*;|#\[compute\]": "",
    # Everything is bound by name, and the vertex shader is made to match by name.
    rf"{_LAYOUT}(?=\s*(?:flat\s+)?(?:const\b|uniform\b(?![^;]*image2D)|in\s+(?!;|vec4\s+gl_)))": "",
}
_SUPPLIED = {
    "texCoord0" + RENAMED: "in vec4",
    "color" + RENAMED: "in vec4",
    "unused" + RENAMED: "vec4",
    **{f"{name}{n}": "uniform sampler2D" for name in ("iChannel", "sTD2DInputs") for n in range(4)},
    "sTD2DInputs": "uniform sampler2D",
    "vUV": "in vec3",
    **dict.fromkeys(("uv", "vUv"), "in vec2"),
    **dict.fromkeys(("iTime", "iGlobalTime", "iTimeDelta", "time"), "uniform float"),
    **dict.fromkeys(("iFrameRate", "iSampleRate"), "uniform float"),
    **dict.fromkeys(("iMouse", "iDate", "love_ScreenSize", "texel" + RENAMED), "uniform vec4"),
    "iResolution": "uniform vec3",
    "iChannelResolution": "uniform vec3[4]",
    "iChannelTime": "uniform float[4]",
    "iFrame": "uniform int",
    "resolution": "uniform vec2",
}
"""What Shadertoy, three.js, TouchDesigner, LÖVE and old OpenGL declare for a shader."""
_RECTANGLES = f"""vec4 rectangle{RENAMED}(sampler2D cells, vec2 place) {{
    return texture(cells, place / vec2(textureSize(cells, 0)));
}}"""


@dataclass(frozen=True)
class Translation:
    lines: list[Line]
    declared: Declarations
    """But for the uniforms and the samplers, which the compiler tells."""
    inputs: dict[str, str]
    """The type of each that is used, by its name."""
    bound: list[str]
    """The buffers and images, in the order of their bindings."""
    floats: bool
    """Its textures hold floats, and not bytes."""


def plain_name(name: str) -> str:
    """As the writer knows it."""
    builtins = {"texCoord0": "gl_TexCoord[0]", "color": "gl_Color", "result": "gl_FragColor"}
    name = name.replace(DOT, ".")
    return re.sub(rf"(\w+){RENAMED}", lambda match: builtins.get(match[1], match[1]), name)


def texture_store(prefix: str, floats: bool) -> Store:
    """`prefix` is the first letter of a type, such as usampler2D or ivec4."""
    if prefix in ("u", "i"):
        return Store("texture", "i4" if prefix == "i" else "u4" if floats else "u1")
    return Store("texture", "f4" if floats else "u1", normalised=not floats)


def translate(source: Source, newest: int) -> Translation:
    """`newest` is the highest version of GLSL that the device has."""
    code = source.text
    if not re.search(r"\bmain(?:Image)?\b", code):
        raise Error(f"{source.name} has no main and no mainImage. {INSTEAD}")
    if re.search(VERTEX, code):
        raise Error(f"{source.name} is, or holds, a vertex shader: give the fragment shader alone")
    declared = _declarations(code, source.host)
    header = _header(code, bool(declared.workgroup), newest)
    text = re.sub(r"(?m)^[ \t]*#[ \t]*(?:version|extension|line)\b.*", "", code)
    text = _modernised(_without_blocks(text, declared.stores))
    text = _with_plain_images(text, declared.stores)
    bound = list(declared.stores)
    if declared.rectangles:
        text = re.sub(r"\btexture(?:2DRect)?(?=\s*\()", f"rectangle{RENAMED}", text)
        text = text.replace("sampler2DRect", "sampler2D")
        text = rewritten(text, r"\btexelFetch\s*\(", lambda call: f"texelFetch({call}, 0)")
        text = rewritten(text, r"\btextureSize\s*\(", lambda call: f"textureSize({call}, 0)")
        header += _RECTANGLES.splitlines()
    shadertoy = not re.search(r"\bvoid\s+main\s*\(", text)
    floats, footer = shadertoy or bool(declared.workgroup), []
    if not declared.workgroup:
        outputs = [] if shadertoy or f"result{RENAMED}" in text else _OUTPUT.findall(text)
        first = re.findall(r"\blocation\s*=\s*0\s*\)[\w\s]*\bout\b[\w\s]*\b(\w+)\s*;", text)
        outputs.sort(key=lambda out: (not re.search("(?i)state|next", out[1]), out[1] not in first))
        declared.output = plain_name(outputs[0][1]) if outputs[1:] else ""
        kind, name = outputs[0] if outputs else ("vec4", f"result{RENAMED}")
        header += [f"layout(location = 0) out {kind} {name};"]
        text = _OUTPUT.sub(lambda m: same_lines(f"{m[1]} {m[2]};" * (m[2] != name), m[0]), text)
        declared.stores[OUTPUT] = texture_store(kind[0], floats)._replace(read=False, written=True)
        if declared.web or shadertoy:  # WebGL starts the output at zero too.
            text = re.sub(r"\bmain(?=\s*\()", f"main{RENAMED}", _zeroed(text))
            text = re.sub(r"(\bmainImage\s*\(\s*)out\b", r"\1inout", text)
            call = f"mainImage({name}, gl_FragCoord.xy)" if shadertoy else f"main{RENAMED}()"
            footer = [f"void main() {{ {name} = {kind}(0); {call}; }}"]
    header += _missing_declarations(text)
    inputs = _inputs("\n".join([*header, text]), source.name)
    declared.inputs = list(map(plain_name, inputs))
    edited = map(Line, text.split("\n"), (line.origin for line in source.lines))
    lines = [*map(Line, header), *edited, *map(Line, footer)]
    return Translation(lines, declared, inputs, bound, floats)


def vertex_shader(translation: Translation) -> str:
    """Covers the board. Each input is the position from 0 to 1, scaled and moved by a uniform."""
    parts = {"float": "x", "vec2": "xy", "vec3": "xyz", "vec4": "xyzw"}
    declarations, statements = [translation.lines[0].text], []
    for name, kind in translation.inputs.items():
        declarations.append(f"out {kind} {name}; uniform vec4 scale_{name}, offset_{name};")
        statements.append(
            f"{name} = (vec4(at, 0, 0) * scale_{name} + offset_{name}).{parts[kind]};"
        )
    return (
        "\n".join(declarations)
        + f"""
void main() {{
    vec2 at = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * at - 1.0, 0, 1);
    {" ".join(statements)}
}}"""
    )


def _declarations(code: str, host: str) -> Declarations:
    sides = dict(re.findall(r"\blocal_size_([xy])\s*=\s*([^,;]+?)\s*(?:,|\)\s*in\b)", code))
    compute = sides or re.search(r"\blocal_size_|\bgl_GlobalInvocationID\b", code)
    version = re.search(_VERSION, code)
    native = host not in ("", *WEB)
    desktop = re.search(r"gl_TexCoord|2DRect|sTD2D", code) or (native and "precision" not in code)
    return Declarations(
        code,
        workgroup=shader.workgroup_of([sides.get(axis, "1") for axis in "xy"], code)
        if compute
        else None,
        linear=bool(compute) and shader.only_x(code, "gl_GlobalInvocationID|gl_WorkGroupID"),
        web=not compute and (bool(version[2]) or version[1] == "100" if version else not desktop),
        y_down=bool(compute),
        samples=bool(re.search(r"\btexture(?!Size)\w*\s*\(", code)),
        rectangles="sampler2DRect" in code,
    )


def _header(code: str, compute: bool, newest: int) -> list[str]:
    if compute and newest < 430:
        raise Error(f"compute shaders need OpenGL 4.3, and this device has {newest / 100:.1f}")
    version = re.search(_VERSION, code)
    wanted = 330 if not version else 430 if version[2] and version[1] > "300" else int(version[1])
    extensions = re.findall(r"#[ \t]*extension[ \t]+(GL_\w+)", code)
    return [
        f"#version {min(max(wanted, 440 if compute else 330), newest)} core",
        *(f"#extension {name} : enable" for name in extensions),
        # GLSL leaves % open for negative numbers. This is C's, and still takes only integers.
        f"#define remainder{RENAMED}(a, b) ((a) - (a) / (b) * (b) + ((a) % (b) - (a) % (b)))",
        # glslCanvas puts the step and the picture in one file, under these.
        *(f"#define {name}" for name in re.findall(r"\b(?:DOUBLE_)?BUFFER_0\b", code)[:1]),
    ]


def _modernised(text: str) -> str:
    for name in set(re.findall(rf"\b{_TYPE}\s+({_RESERVED})\b(?!\s*\()", text)):
        text = re.sub(rf"\b{name}\b(?!\s*\(|\s+\w)", name + RENAMED, text)
    for old, new in _OLD_NAMES.items():
        text = re.sub(old, lambda m, new=new: same_lines(m.expand(new), m[0]), text)  # type: ignore[misc]
    text = rewritten(text, r"\btextureOffset\s*\(", _with_any_offset)
    return syntax.remainders_as_calls(text, f"remainder{RENAMED}")


def _with_any_offset(arguments: str) -> str:
    """GLSL wants a constant offset, but some drivers take a loop's."""
    if len(parts := split(arguments)) != 3:
        return f"textureOffset({arguments})"
    name = parts[0].strip()
    return f"texture({parts[0]}, {parts[1]} + vec2({parts[2]}) / vec2(textureSize({name}, 0)))"


def _without_blocks(text: str, stores: dict[str, Store]) -> str:
    """Declares each member of a block by itself, and adds each array of cells to `stores`."""
    for block in list(_BLOCK.finditer(text)):
        _, qualifier, members, instance = block.groups()
        prefix = instance and instance + DOT
        text = text.replace(block[0], same_lines("\0", block[0]), 1)
        text = re.sub(rf"(?<![\w.]){instance}\s*?\.", prefix, text) if instance else text
        loose = []
        for member in re.sub(rf"{_LAYOUT}|\b{_ACCESS}", "", members).split(";"):
            parts = re.fullmatch(r"(?s)\s*((?:(?:flat|smooth)\s+)?)(\w+)(\[\w*\]|\s)(.*)", member)
            if not parts:
                loose.append(" ".join(member.split()))  # The compiler says what is wrong with it.
                continue
            for declarator in parts[4].split(","):
                name, bracket, rest = re.sub(r"\s", "", declarator + parts[3]).partition("[")
                name = prefix + re.sub(r"\W", "", name)
                length = syntax.number(rest[:-1], syntax.definitions(text))
                if rest == "]" and (length := syntax.length_in_use(text, name)):
                    rest = f"{length}]"
                if qualifier == "buffer" and bracket and not 0 < (length or 0) <= LONGEST_TABLE:
                    text, declaration = _buffer(text, name, parts[2], rest, stores)
                else:
                    written = rf"\b{name}\b\s*(?:[-+]?=(?!=)|\+\+)|atomic\w+\s*\(\s*{name}\b"
                    kept = qualifier == "buffer" and re.search(written, text)
                    kind = "shared" if kept else "in" if qualifier == "in" else "uniform"
                    declaration = f"{parts[1].strip()} {kind} {parts[2]} {name}{bracket}{rest};"
                loose.append(declaration)
        text = text.replace("\0", " ".join(loose))
    return text


def _buffer(
    text: str, name: str, kind: str, lengths: str, stores: dict[str, Store]
) -> tuple[str, str]:
    """The text, in which an index beyond the array goes to its end; and the array's declaration."""
    if "[" in lengths:
        raise Error(f"{plain_name(name)} is an array of arrays. {INSTEAD}")
    struct = re.search(rf"\bstruct\s+{kind}\s*\{{([^{{}}]*)", text)
    fields, end, widest = [], 0, 4
    members = struct[1] if struct else f"{kind} cell"
    for first, *names in filter(None, map(str.split, re.sub(_PRECISION, "", members).split(";"))):
        if not re.fullmatch(_VALUE, first) or "[" in "".join(names):
            raise Error(f"the elements of {plain_name(name)} hold more than numbers. {INSTEAD}")
        element = {"u": "u4", "b": "u4", "i": "i4"}.get(first[0], "f4")
        count = int(first[-1]) if "vec" in first else 1
        align = {1: 4, 2: 8}.get(count, 16)
        for member in "".join(names).split(","):
            fields.append(Field(member, end := end + -end % align, element, count))
            end, widest = end + 4 * count, max(widest, align)
    if not fields:
        raise Error(f"the elements of {plain_name(name)} hold nothing")
    binding, uses = len(stores), syntax.array_uses(text, name)
    stores[plain_name(name)] = shader.buffer_store(fields, end + -end % widest, *uses)
    last = f"uint({name}.length() - 1)"
    text = rewritten(text, rf"(?<![\w.]){name}\s*\[", lambda at: f"{name}[min(uint({at}), {last})]")
    layout = f"layout(std430, binding = {binding})"
    return text, f"{layout} buffer B{binding}{RENAMED} {{ {kind} {name}[]; }};"


def _with_plain_images(text: str, stores: dict[str, Store]) -> str:
    """Each image is declared with just its format and a new binding, and added to `stores`."""

    def plain(image: re.Match[str]) -> str:
        *_, prefix, name = image.groups()
        named = re.search(r"\br(?:g|gba?)?\d\w*", f"{image[1]} {image[3]}")
        layout = named[0] if named else "rgba32" + {"u": "ui", "i": "i", "": "f"}[prefix]
        written = bool(re.search(rf"\bimage(?:Store|Atomic\w+)\s*\(\s*{name}\b", text))
        read = not written or bool(re.search(rf"\bimageLoad\s*\(\s*{name}\b", text))
        stores[plain_name(name)] = shader.image_store(plain_name(name), layout, read, written)
        access = " ".join(re.findall(r"\b(?:readonly|writeonly|coherent)\b", image[0]))
        layout += f", binding = {len(stores) - 1}"
        return same_lines(f"layout({layout}) {access} uniform {prefix}image2D {name};", image[0])

    return _IMAGE.sub(plain, text)


def _zeroed(text: str) -> str:
    """Each variable that is given no value starts at zero, as in WebGL."""

    def zeroed(statement: re.Match[str]) -> str:
        start, kind, names = statement.groups()
        if not kind:
            return statement[0]
        declarators = split(names)
        for index, each in enumerate(declarators):
            if bare := re.fullmatch(r"\s*\w+\s*(?:\[(\d{1,3})\]\s*)?", each):
                zeros = ", ".join([f"{kind}(0)"] * int(bare[1] or 1))
                declarators[index] += f" = {kind}[]({zeros})" if bare[1] else f" = {zeros}"
        return f"{start}{kind} {','.join(declarators)};"

    start = rf"(?:(?<=[;{{}}])|\bfor\s*\(|^[ \t]*#.*\n)\s*+{_PRECISION}"
    statement = rf"({start})({_VALUE})[ \t](?!\s*\w+\s*\()([^;{{}}]*);"
    return re.sub(rf"(?m)\bstruct\b[^{{}}]*\{{[^{{}}]*|{statement}", zeroed, text)


def _missing_declarations(text: str) -> list[str]:
    words = set(re.findall(r"(?<![.\w])\w+", text))
    declared = {
        name
        for names in re.findall(rf"\b{_TYPE}(?:\[\d\])?\s+(\w+(?:\s*,\s*\w+)*)", text)
        for name in re.findall(r"\w+", names)
    } | set(re.findall(r"#[ \t]*define[ \t]+(\w+)", text))
    supplied = dict(_SUPPLIED)
    if not re.search("sampler|iChannel|sTD2D", text):
        sampled = re.findall(r"\b(?:texture|texelFetch)\s*\(\s*(\w+)\s*,", text)
        supplied |= dict.fromkeys(sampled[:1], "uniform sampler2D")
    return [f"{kind} {name};" for name, kind in supplied.items() if name in words - declared]


def _inputs(text: str, file: str) -> dict[str, str]:
    inputs = {}
    for flat, kind, names in _INPUT.findall(text):
        for declared in names.split(","):
            name = declared.partition("[")[0].strip()
            if name == "gl_FragCoord" or len(re.findall(rf"\b{name}\b", text)) < 2:
                continue
            if flat or "[" in declared or kind not in ("float", "vec2", "vec3", "vec4"):
                raise Error(
                    f"{file} needs its own vertex shader to work out {plain_name(name)}. {INSTEAD}"
                )
            inputs[name] = kind
    return inputs
