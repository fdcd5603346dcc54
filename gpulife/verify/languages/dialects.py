"""Does to a shader's text what its framework or an older compiler did. Lines keep their numbers."""

import re
from itertools import count, pairwise

from gpulife.verify.languages.syntax import bracketed, rewritten, same_lines, split

EARLY_WGSL = r"(?:\[\[|@)[^\]\n]{0,80}\bstage\s*\(\s*(?:compute|fragment)"
LOVE = r"\bvec4\s+effect\s*\("
_LOVE_WORDS = {"extern": "uniform", "number": "float", "Image": "sampler2D", "Texel": "texture"}
_LOVE_MAIN = """
#version 300 es
uniform sampler2D MainTex; in vec4 VaryingTexCoord;
void main() { gl_FragColor = effect(vec4(1), MainTex, VaryingTexCoord.xy, gl_FragCoord.xy); }"""
_NOW_RESERVED = "get|set|self|new|mod|target|active|filter|final|move|ref|from"
MOST_SHADERS = 200
"""In one file."""


def glsl_shaders(text: str) -> list[str]:
    """One text may hold several: one after another, or under #if, where the compiler picks."""
    mains = len(re.findall(r"\bmain(?:Image)?\b", text))
    if not mains and re.search(LOVE, text):
        words = rf"\b(?:{'|'.join(_LOVE_WORDS)})\b"
        return [re.sub(words, lambda word: _LOVE_WORDS[word[0]], text) + _LOVE_MAIN]
    text = re.sub(r"(?m)^[ \t]*#[ \t]*(?:shader|type|stage|vertex|fragment)\b.*", "", text)
    text = _fragment_stage(text)
    for name in ("mainImage", "main") if mains <= MOST_SHADERS else ():
        ends = [end + 1 for _, end in bracketed(text, rf"\bvoid\s+{name}\s*\([^()]*\)\s*\{{")]
        opened = re.findall(r"#[ \t]*(if|endif)", text[: ends[0]]) if ends[1:] else ["if"]
        if opened.count("if") == opened.count("endif"):
            cuts = pairwise([0, *ends[:-1], len(text)])
            return [same_lines("", text[:start]) + text[start:end] for start, end in cuts]
    return [text]


def _fragment_stage(text: str) -> str:
    """Without a branch that is a vertex shader, and with the macro of a fragment shader's set."""
    lines, opened, names = text.split("\n"), list[int](), []
    for end, line in enumerate(lines):
        if re.match(r"\s*#\s*e(lse|lif|ndif)", line) and opened:
            start = opened.pop()
            body = "" if opened[2:] else "\n".join(lines[start + 1 : end])
            if len(re.findall(r"\bvoid\s+main\b", body)) == 1:
                names += re.findall(r"\b(?!GL_)\w*FRAG\w*", lines[start])
                if "gl_Position" in body:
                    lines[start + 1 : end] = [""] * (end - start - 1)
        opened += [end] * bool(re.match(r"\s*#\s*(if|el)", line))
    text = "\n".join(lines)
    return re.sub(rf"\b{names[0]}\b", "__VERSION__", text) if names else text


def todays_wgsl(text: str) -> str:
    """From the drafts of 2021 and 2022."""

    def attributes(inside: re.Match[str]) -> str:
        return same_lines("".join(f"@{each.strip()} " for each in split(inside[1])), inside[0])

    def members(struct: re.Match[str]) -> str:
        return struct[1] + struct[2].replace(";", ",")

    text = re.sub(r"\[\[([^\[\]]*)\]\]", attributes, text)
    text = re.sub(r"@stage\s*\((\w+)\)", r"@\1", text)
    text = re.sub(r"@block\b|@stride\(\w+\)", "", text)
    text = re.sub(r"(\bstruct\b[^{}]*\{)([^{}]*)", members, text)
    text = re.sub(r"\btype(?=\s+\w+\s*=)", "alias", re.sub(r"\belseif\b", "else if", text))
    text = re.sub(rf"\b(?:{_NOW_RESERVED})\b", r"\g<0>_", text)
    text = rewritten(text, r"\btextureDimensions\s*\(", "vec2i(textureDimensions({}))".format)
    return _with_constants(re.sub(r"(?<=\d[uif])32\b", "", text))


def is_early_wgsl(text: str) -> bool:
    return bool(re.search(EARLY_WGSL, text)) or ("@" in text and _with_constants(text) != text)


def _with_constants(text: str) -> str:
    """Outside any function, they were declared with let."""
    depth = 0

    def outermost(token: re.Match[str]) -> str:
        nonlocal depth
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        return "const" if token[0] == "let" and not depth else token[0]

    return re.sub(r"[{}]|\blet\b", outermost, text)


def with_bindings(text: str) -> str:
    """Some hosts of WGSL number the bindings themselves."""
    numbers = count()
    resource = r"\bvar\s*(?:<\s*(?:uniform|storage)|\w+\s*:\s*(?:texture_|sampler))"
    if "@binding" in text:
        return text
    return re.sub(resource, lambda found: f"@group(0) @binding({next(numbers)}) {found[0]}", text)
