"""Small readers and rewriters for the text of C-like languages."""

import ast
import operator
import re
from collections.abc import Callable, Iterator

_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_DEFINITION = re.compile(
    r"#[ \t]*define[ \t]+(\w+)[ \t]+(.{1,80})"
    r"|\b(\w+)[ \t]*(?::[ \t]*[\w<>]+[ \t]*)?([-+*/]?)=(?![=>])[ \t]*"
    r"((?:[^;,()\n]|\([^;()\n]*\)){1,80})"
)
_REACH = 400
"""The most letters of an operand."""
_BRACKET = re.compile(r"[][(){}]")


def words_of(name: str) -> str:
    """uTexelSize gives "u texel size"."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)).lower()


def closing(text: str, opening: int) -> int:
    """Where the bracket at `opening` closes, or the end of the text."""
    depth = 0
    for bracket in _BRACKET.finditer(text, opening):
        depth += 1 if bracket[0] in "([{" else -1
        if not depth:
            return bracket.start()
    return len(text)


def split(text: str, brackets: str = "([{)]}") -> list[str]:
    """At the commas that lie within no brackets. The first half of `brackets` open."""
    parts, depth = [""], 0
    for letter in text:
        if letter in brackets:
            depth += 1 if brackets.index(letter) < len(brackets) // 2 else -1
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return parts


def bracketed(text: str, start: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each match of a pattern that ends in an opening bracket, and where that closes."""
    return ((match, closing(text, match.end() - 1)) for match in re.finditer(start, text))


def rewritten(text: str, start: str, change: Callable[[str], str]) -> str:
    """`change` is given what is within the brackets, and replaces the whole. Lines are kept."""
    for match in reversed(list(re.finditer(start, text))):
        end = closing(text, match.end() - 1)
        new = same_lines(change(text[match.end() : end]), text[match.start() : end])
        text = text[: match.start()] + new + text[end + 1 :]
    return text


def remainders_as_calls(text: str, function: str) -> str:
    """`a * b % c` becomes `function(a * b, c)`."""
    end = 0
    while (at := text.find("%", end)) >= 0:
        near = text[max(at - _REACH, 0) : at]
        start = at - _operand(near[::-1].translate(str.maketrans("()[]", ")(][")), r"\s*[*/]\s*")
        end = at + 1 + _operand(text[at + 1 : at + _REACH], "(?!)")
        left, right = text[start:at], text[at + 1 : end]
        plain = not re.search(r"\+\+|--|\breturn\(", text[max(start - 2, 0) : end + 2])
        if plain and left.strip() and right.strip() and not re.search(r"#\s*(el)?if.*\Z", near):
            text, end = f"{text[:start]} {function}({left},{right}){text[end:]}", start
        else:
            end = at + 1
    return text


def _operand(text: str, joint: str) -> int:
    """The length of the names, calls and brackets at the start, with any `joint` between them."""
    end, part = len(text) - len(text.lstrip()), re.compile(rf"[\w.]+|[(\[]|{joint}")
    while found := part.match(text, end):
        end = closing(text, end) + 1 if found[0] in ("(", "[") else found.end()
    return end if end <= len(text) else 0


def same_lines(new: str, old: str) -> str:
    return new + "\n" * (old.count("\n") - new.count("\n"))


def array_uses(text: str, array: str) -> tuple[bool, bool]:
    """Whether elements of the array that this pattern names are read, and whether written."""
    assigned = re.compile(r"\](?:\.\w+)*\s*(=(?!=)|[-+*|&^]=|\+\+|--)?")
    read = written = False
    for match, end in bracketed(text, rf"(atomic\w+\s*\(\s*&?\s*)?(?<![\w.]){array}\s*\["):
        after = assigned.match(text, end)
        way = match[1] or (after and after[1]) or ""
        read |= way != "=" and "Store" not in way
        written |= bool(way) and "Load" not in way
    return read, written


def length_in_use(text: str, array: str) -> int:
    """Of an array whose indices are all written as numbers, and otherwise 0."""
    indices = re.findall(rf"(?<![\w.]){array}\s*\[(?!\s*\])(?:\s*(\d{{1,9}})[ui]?\s*\])?", text)
    return max(map(int, indices)) + 1 if indices and all(indices) else 0


def definitions(text: str) -> dict[str, str]:
    """The names that are given one value and never another, with the text of that value."""
    values: dict[str, set[str]] = {}
    text = re.sub(r"(?m)^[ \t]*(\w+), *(\w+) *= *(\w+), *(\w+)$", r"\1 = \3; \2 = \4", text)
    for macro, expansion, name, changed, value in _DEFINITION.findall(text):
        value = "" if changed else re.split("//|#", expansion or value)[0].strip()
        if not re.search(r"""[{"']|^%""", value):  # Such a one is a template, in a host's string.
            values.setdefault(macro or name, set()).add(value)
    return {name: found.pop() for name, found in values.items() if len(found) == 1}


def number(expression: str, names: dict[str, str]) -> float | None:
    """The value of plain arithmetic on numbers and `names`. Nothing in it is run."""
    budget = iter(range(200))

    def parsed(text: str) -> float:
        text = re.sub(r"\b(0x[\da-fA-F]+|\d+\.?\d*)[uifU]?(?!\w)", r"\1", text)
        return value(ast.parse(text.strip(), mode="eval").body)

    def value(node: ast.expr) -> float:
        next(budget)
        match node:
            case ast.Constant(value=int() | float() as found):
                return found
            case ast.Name(id=name):
                return parsed(names[name])
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -value(operand)
            case ast.BinOp(left=left, op=op, right=right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.Call(func=ast.Name(id="int" | "uint" | "float" | "u32" | "i32" | "f32")):
                return value(node.args[0])
        raise ValueError

    try:
        found = parsed(expression[:200])
    except (ArithmeticError, LookupError, StopIteration, SyntaxError, ValueError):
        return None
    return found if abs(found) < 2**32 else None
