"""Rows of any two marks, such as # and . or X and -. Plaintext has a reader of its own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from gpulife.core.document import Document
from gpulife.core.errors import Error
from gpulife.formats import limits
from gpulife.formats.board import DEAD_MARKS, LIVE_MARKS
from gpulife.formats.sheet import Sheet
from gpulife.formats.text import Text, is_life_format, quoted

_PLAINTEXT_LIVE = set("Oo*Xx")
_FRAME = re.compile(
    r"^\s*+[|\u2502](.*)[|\u2502]\s*$|^\s*+[+\u250c\u2514][-\u2500]++[+\u2510\u2518]\s*$"
)


def marks_of(head: bytes) -> set[str] | None:
    """The one or two marks of which the text is rows. None if it is plaintext, or anything else."""
    lines = ["".join(line.split()) for line in _lines(head)[:5000]]
    rows = [line for line in lines if 0 < len(set(line)) <= 2 and all(map(_is_mark, set(line)))]
    if pairs := Counter(frozenset(row) for row in rows if len(set(row)) == 2):
        marks = set(pairs.most_common(1)[0][0])
    else:
        marks = set("".join(rows))
        is_even = len(set(map(len, rows))) == 1 and marks & set(DEAD_MARKS)
        if not (len(marks) == 1 or (len(marks) == 2 and is_even)):
            return None
    others = [line for line in lines if not set(line) <= marks]
    if len(marks) == 1 and (
        marks <= set(".-_~b") | _PLAINTEXT_LIVE or any(line[0] in marks for line in others)
    ):
        return None
    if marks - _PLAINTEXT_LIVE == {"."} or (
        marks <= _PLAINTEXT_LIVE
        and any("." in line for line in others if _is_slip(line, marks | {"."}))
    ):
        return None
    if marks == set("bo") and (len(rows) < 2 or len(set(map(len, rows))) > 1):
        return None
    for line in others:
        if is_life_format(line.encode()) and (re.search("[$!]", line) or not _is_slip(line, marks)):
            return None
    return marks


def read(text: Text, marks: set[str]) -> Document:
    limits.check_table(len(text.data) // 4, len(text.data))
    limits.check_rows(text.data.count(b"\n"))
    lines = _lines(text.data)
    if len(marks) == 2:  # Then spaces are no cells.
        lines = ["".join(line.split()) for line in lines]
    widths = {len(line) for line in lines if set(line) <= marks and set(line) - {"#"}}
    has_comments = any(re.match(r"#+[^\W\d_]{2}", line) for line in lines)

    def rows() -> Iterator[tuple[int, list[str]]]:
        for number, line in enumerate(lines, text.first_line):
            is_banner = has_comments and set(line) == {"#"} and {len(line)} != widths
            if set(line) <= marks | {" "} and not (is_banner and len(widths) == 1):
                yield number, list(line.rstrip())
            elif _is_slip(line, marks) and not is_banner:
                shown = " and ".join(sorted(marks))
                raise Error(
                    f"line {number}: {quoted(line.encode())} is not a row of {shown}. Correct it"
                )
            elif line[0] != "!":
                yield number, ["words"]

    return Sheet(rows(), text.choices, is_grid=True).document("matrix", gaps_part_boards=True)


def _lines(data: bytes) -> list[str]:
    source = data.decode(errors="replace").replace("\ufe0f", "")
    return [_FRAME.sub(r"\1", line) for line in source.split("\n")]


def _is_mark(character: str) -> bool:
    is_picture = unicodedata.category(character) == "So" and character != "\ufffd"
    return is_picture or character in DEAD_MARKS + LIVE_MARKS


def _is_slip(line: str, marks: set[str]) -> bool:
    """Whether a line that is no row is too much like one to be passed over as words."""
    letters = "".join(line.split())
    return 5 * sum(map(letters.count, marks)) >= 3 * len(letters) and not re.search(
        r"[^\W\d_]{3}", letters.translate(dict.fromkeys(map(ord, marks), " "))
    )
