"""What text files say besides their cells: the rule, the name, comments and numbers."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from gpulife.core.box import Box
from gpulife.core.document import Info
from gpulife.core.errors import Error
from gpulife.core.grid import Grid, parse_rule_and_grid
from gpulife.core.rules import LIFE, Rule
from gpulife.formats import limits
from gpulife.formats.text import Text, quoted

_COMMENT = re.compile(rb"(?m)^[ \t]*+([#!].*)")
_DIRECTIVE = re.compile(rb"(?i)#(?:CXRLE|Life\s*1\.0|[PRG](?![a-z]{2})|FRAMES?\b)")
_NAME = re.compile(rb"(?i)#N\s|(?-i:#N(?=[A-Z]))|(?:!|#[CD])\s*Name:")


def clean(label: str) -> str:
    """One line of bounded length, with nothing in it that a terminal would act on."""
    label = label[: limits.MAX_LABEL]
    if not label.isprintable():
        spaced = (" " if c.isspace() else c for c in label)
        label = "".join(c for c in spaced if not unicodedata.category(c).startswith("C"))
    return label.strip()


def clean_all(comments: Iterable[str]) -> tuple[str, ...]:
    return tuple(islice(filter(None, map(clean, comments)), limits.MAX_COMMENTS))


def read_labels(*parts: bytes) -> tuple[str, tuple[str, ...]]:
    """The name and the comments, from lines that start with # or !."""
    name, comments = "", []
    for part in parts:
        found = _COMMENT.finditer(part, 0, limits.MAX_PREAMBLE)
        for line in (match[1] for match in islice(found, 4 * limits.MAX_COMMENTS)):
            if not name and (mark := _NAME.match(line)):
                name = clean(line[mark.end() :].decode(errors="replace"))
            elif not _DIRECTIVE.match(line):
                words = re.sub(rb"^(?:#[CD]|#[cdOoNn](?!\S)|[#!])", b"", line)
                comments.append(words.decode(errors="replace"))
    return name, clean_all(comments)


def label_lines(info: Info, name_mark: str, comment_mark: str) -> str:
    lines = [name_mark + clean(info.name)] if clean(info.name) else []
    lines += [comment_mark + comment for comment in clean_all(info.comments)]
    return "".join(line + "\n" for line in lines)


def parse_rule_field(spelling: str, ignore_rule: bool) -> tuple[Rule | None, Grid | None]:
    """With `ignore_rule`, a rule or a grid that cannot be run is left out."""
    if not spelling.strip():
        return None, None
    try:
        return parse_rule_and_grid(spelling)
    except Error:
        if not ignore_rule:
            raise
    with suppress(Error):
        return None, parse_rule_and_grid(":" + spelling.partition(":")[2])[1]
    return None, None


def read_rule(text: Text, offset: int, spelling: bytes) -> tuple[Rule | None, Grid | None]:
    try:
        words = spelling[:1000].decode(errors="replace").strip(" \t,;\"'")
        return parse_rule_field(words, text.ignore_rule)
    except Error as error:
        raise text.error(offset, str(error)) from None


def rule_field(info: Info) -> str:
    """The rule and the grid as Golly writes them; empty if there is neither."""
    if info.rule is None and info.grid is None:
        return ""
    return f"{info.rule or LIFE}{info.grid.suffix if info.grid else ''}"


def read_number(text: Text, offset: int, digits: bytes, what: str, signed: bool = False) -> int:
    sign = rb"[-+]?" if signed else rb"\+?"
    if not re.fullmatch(rb"%s[0-9]{1,%d}" % (sign, limits.MAX_DIGITS), digits.strip()):
        raise text.error(
            offset,
            f"{what} is {quoted(digits.strip())}. Write a whole number "
            f"{'' if signed else 'from 0, '}of at most {limits.MAX_DIGITS} digits",
        )
    return int(digits)


def centred(box: Box) -> tuple[int, int]:
    """The origin that puts a box where Golly centres one."""
    return -(box.width // 2) - box.x, -(box.height // 2) - box.y
