"""Takes the strings out of a page or a program, as text. None of it is ever run."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from gpulife.base.errors import Error
from gpulife.gl.sources import MOST_LINES
from gpulife.verify.languages.syntax import bracketed, number, same_lines

PAGES = (".html", ".htm", ".vue", ".svelte")
WEB = (*PAGES, ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".json", ".md")
_C = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".m", ".mm")
_OTHERS = (".py", ".rs", ".cs", ".go", ".java", ".kt", ".swift", ".dart", ".lua", ".zig", ".rb")
SUFFIXES = (*WEB, *_C, *_OTHERS)
_COMMENT = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"
_LINE = r"""(?P<quote>["'])(?P<line>(?:\\[\s\S]|(?!(?P=quote))[^\\\n])*+)(?P=quote)"""
_BLOCK = r"""(?P<fence>\"\"\"|'''|`)(?P<block>(?:\\[\s\S]|(?!(?P=fence))[^\\])*+)(?P=fence)"""
_VERBATIM = r'(?:(?<=@)|(?<=@\$))"(?P<raw>[^"]*)"'
_TOKENS = {
    ".cs": rf"""{_COMMENT}|(?P<prefix>@?\$@?)?(?:{_BLOCK}|{_VERBATIM}|{_LINE})""",
    ".md": r"^```.*(?P<raw>[\s\S]*?)(?:^```|\Z)",
    ".lua": rf"--.*|\[(?P<end>=*)\[(?P<raw>[\s\S]*?)(?:\](?P=end)\]|\Z)|{_LINE}",
    ".rb": rf"#.*|<<[~-]?'?(?P<end>[A-Z_]+)'?(?P<raw>[\s\S]*?)(?:^\s*(?P=end)$|\Z)|{_LINE}",
    ".zig": rf"{_COMMENT}|\\\\(?P<raw>.*\n)|{_LINE}",
    ".py": rf"#.*|(?P<prefix>\b[rRfFbB]{{1,2}})?(?:{_BLOCK}|{_LINE})",
    ".rs": rf"""{_COMMENT}|'\\?.'|(?P<prefix>format!\(\s*)?"""
    r"""(?:r(?P<end>#*)"(?P<raw>[\s\S]*?)(?:"(?P=end)|\Z)|"(?P<block>(?:\\[\s\S]|[^\\"])*+)")""",
}
_REGEX = r"[(=,] ?/(?![/*])(?:\\.|[^/\\\n]){1,200}+/"
_RAW = r"""R"(?P<end>\w*)\((?P<raw>[\s\S]*?)(?:\)(?P=end)"|\Z)"""
_OTHER_TOKENS = f"{_COMMENT}|{_REGEX}|{_RAW}|{_BLOCK}|{_LINE}"
_BETWEEN = r"\+(?:\s*+([\w.()][\w.()*/ -]{0,80}?)\s*\+)?|[A-Z_]+\((\w+)\)"
_JOINT = re.compile(rf"(?:\s|\\\n|{_COMMENT})*+(?:(,)|{_BETWEEN})?(?:\s|//.*)*+")
"""What may join two parts of one string: nothing, a comma, a plus, `+ name +` or `STR(name)`."""
_PERCENT = re.compile(r"\s*%\s*(?:\(([^()]*)\)|([\w.]+))?")
_ESCAPES = {"n": "\n", "t": " ", "r": "", "\n": "", "0": ""}
HOLE = re.compile(r"\$\{([^{}]*)\}")
"""Where the host puts a value into a string. Each language's way is brought to this form."""


class Piece(NamedTuple):
    text: str
    line: int
    """Of the host."""


@dataclass
class String:
    name: str = ""
    """Of the variable that it is given to."""
    pieces: list[Piece] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def line_numbers(self) -> list[int]:
        """The host's line for each line of the text."""
        numbers, blank = [self.pieces[0].line], True
        for text, line in self.pieces:
            for index, part in enumerate(text.split("\n")):
                if index:
                    numbers.append(line)
                    blank = True
                if blank and part.strip():
                    numbers[-1], blank = line, False
        return numbers


def whole(text: str, line: int = 1) -> String:
    return String(pieces=_pieces(text, line, escaped=False))


def strings(host: str, suffix: str) -> list[String]:
    if suffix == ".md":
        return [each for block in _literals(host, suffix, 1) for each in _held(block) or [block]]
    if suffix not in PAGES:
        return [*_literals(host, suffix, 1), *(_stringified(host) if suffix in _C else ())]
    found = []
    for script in re.finditer(
        r"(?is)<!--.*?(?:-->|\Z)|<script\b([^<>]*)>(.*?)(?:</script|\Z)", host
    ):
        if script[2]:
            line = host.count("\n", 0, script.start(2)) + 1
            if re.search(r"(?i)\btype\s*=(?!\W*(module|\w+/(javascript|babel)))", script[1]):
                found.append(whole(script[2], line))
            else:
                found += _literals(script[2], suffix, line)
    return found


def hole_name(inside: str) -> str:
    return inside.partition(".toFixed(")[0].strip()


def as_written(value: float, hole: str) -> str:
    return str(float(value) if ".toFixed(" in hole or value % 1 else int(value))


def filled(
    string: String, others: list[String], constants: dict[str, str], given: Mapping[str, object]
) -> String:
    """With each hole filled that the user, or a constant or another string of the host, settles."""
    pieces = []
    for piece in string.pieces:
        for index, part in enumerate(HOLE.split(piece.text)):
            if index % 2 == 0:
                pieces.append(Piece(part, piece.line))
                continue
            name = hole_name(part)
            named = [each for each in others if each.name == name]
            value = number(name, constants)
            if name in given:
                pieces.append(Piece(str(given[name]), piece.line))
            elif value is not None:
                pieces.append(Piece(as_written(value, part), piece.line))
            elif len(named) == 1:
                pieces += filled(named[0], [], constants, given).pieces
            else:
                pieces.append(Piece(f"${{{part.strip()}}}", piece.line))
            if len(pieces) > 2 * MOST_LINES:
                raise Error(f"the shader has over {MOST_LINES:,} lines, with what is put into it")
    return String(string.name, pieces)


def _literals(code: str, suffix: str, line: int) -> Iterator[String]:
    string, end, counted, was_line = None, 0, 0, False
    for token in re.finditer(_TOKENS.get(suffix, _OTHER_TOKENS), code, re.MULTILINE):
        parts = token.groupdict()
        kind = next((k for k in ("line", "block", "raw") if parts.get(k) is not None), "")
        if not kind:
            continue
        line, counted = line + code.count("\n", counted, token.start(kind)), token.start(kind)
        joint = _JOINT.fullmatch(code, end, token.start())
        if string and joint and (not joint[1] or (was_line and kind == "line")):
            hole = joint[2] or joint[3]
            between = "\n" if joint[1] else f"${{{hole}}}" if hole else ""
            string.pieces.append(Piece(between, line))
        else:
            if string:
                yield string
            before = code[max(token.start() - 80, 0) : token.start()]
            name = re.search(r"(\w+)\s*(?::[^=\n]*)?=\s*(?:/\*.*\*/\s*|\w+)?$", before)
            string = String(name[1] if name else "")
        text, prefix = parts[kind], (parts.get("prefix") or "").lower()
        if "f" in prefix or "$" in prefix or code.startswith(".format(", token.end()):
            text = re.sub(r"\{\{|\}\}|\{[^{}]*\}", _brace, text)
        elif suffix == ".py" and (values := _PERCENT.match(code, token.end())):
            text = _percent_holes(text, (values[1] or values[2] or "").split(","))
        string.pieces += _pieces(
            text, line, kind in ("line", "block") and prefix not in ("r", "rf")
        )
        end, was_line = token.end(), kind == "line"
    if string:
        yield string


def _held(block: String) -> list[String]:
    """A block of code in a document may be a program that holds shaders."""
    return [each for each in _literals(block.text, "", block.pieces[0].line) if "main" in each.text]


def _stringified(code: str) -> Iterator[String]:
    """What a macro of C turns into a string, as in GLSL(330, void main() {})."""
    start = r"=[^;=()\"]{0,40}?\b[A-Z][A-Z_\d]{2,}[ \t]*\((?=\s*+(?:\d{3}|[#/@]|\w+\s+\w|layout))"
    for call, end in islice(bracketed(code, start), 40):
        text = re.sub(r"^\s*\d{3}[ a-z]*,", lambda m: same_lines("", m[0]), code[call.end() : end])
        if not re.search(r"[\"`]", re.sub(_COMMENT, "", text)):
            yield whole(text, code.count("\n", 0, call.end()) + 1)


def _brace(match: re.Match[str]) -> str:
    return match[0][0] if match[0] in ("{{", "}}") else f"${match[0]}"


def _percent_holes(text: str, names: list[str]) -> str:
    left = iter(names)

    def hole(match: re.Match[str]) -> str:
        return "%" if match[0] == "%%" else f"${{{match[1] or next(left, '')}}}"

    return re.sub(r"%%|%(?:\((\w+)\))?[\d.]*[dfis]", hole, text)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)).strip("\0") if escape[1] else _ESCAPES.get(escape[2], escape[2])


def _pieces(text: str, line: int, escaped: bool) -> list[Piece]:
    rows = re.split(r"(?<=\n)", text)
    if escaped:
        rows = [re.sub(r"(?s)\\(?:(?:x|u00)([\da-fA-F]{2})|(.))", _unescaped, row) for row in rows]
    return [Piece(row, line + index) for index, row in enumerate(rows)]
