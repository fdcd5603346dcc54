"""Boards in brackets: JSON, and arrays as Python, numpy, C and the like print them."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from gpulife.core.document import Document
from gpulife.core.errors import Error, printable
from gpulife.core.tiles import Tiles
from gpulife.formats import labels, limits, rule_field
from gpulife.formats.sheet import Sheet
from gpulife.formats.text import Text, is_life_format, is_prose, tidy

START = re.compile(
    rb"""(?mx)^[ \t]*+(?:[^\n=#!]{0,60}=[ \t]*+)?+(?:[\w.]*+(?<=array)\(|tensor\(|set\()?+
    ((?:[\[({]\s*+)++(?:[-+0-9"']|[Tt]rue|[Ff]alse)|\[\s*+\]\s*+\Z)"""
)
JSON_START = re.compile(rb'\s*+(?:[\[\s]*+\{\s*+"|"[^\n]*"\s*+\Z)')
_KEYS = ("rle", "board", "grid", "cells", "matrix", "pattern", "points", "coordinates", "alive")
_GROUP = re.compile(r"([\[({])([^\[\](){}]*+)[\])}]")
_COMMENT = re.compile(r"""(?m)(?://|(?<!["'.#])\#\ ).*""")

Nested = Callable[[Text], Document]
"""Reads the text that a string holds."""


def start_of(head: bytes) -> int | None:
    """Where the brackets begin, if only words come before them and no other pattern after."""
    if JSON_START.match(head):
        return 0
    if not (match := START.search(head)):
        return None
    if any(map(is_life_format, head.split(b"\n", 5000)[:5000])):
        return None
    before = head[: match.start()].split(b"\n")
    is_words = all(not line.strip() or line[0] in b"#!/" or is_prose(line) for line in before)
    return match.start(1) if is_words else None


def read(text: Text, start: int, nested: Nested) -> Document:
    body = text.part(start)
    limits.check_table(body.data.count(b","), len(body.data))
    limits.check_rows(sum(map(body.data.count, b"[({")))
    try:
        value = json.loads(body.data)
    except (ValueError, RecursionError) as error:
        if JSON_START.match(body.data):
            raise Error(f"its JSON is not valid: {printable(str(error))}. Correct it") from None
        return _printed(body)
    return _of_value(value, text, nested, depth=0)


def _of_value(value: Any, text: Text, nested: Nested, depth: int) -> Document:
    kinds = set(map(type, value)) if isinstance(value, list) else {None}
    if depth > 8:
        raise Error("its JSON is nested too deeply. Give just the rows, as [[0, 1], [1, 1]]")
    if isinstance(value, str) or kinds == {str}:
        lines = value if isinstance(value, str) else "\n".join(value)
        return nested(replace(text, data=tidy(lines), first_line=1))
    if isinstance(value, dict):
        return _of_object(value, text, nested, depth)
    if not kinds:
        return Document.of(Tiles.empty(), rule_field.parse(""))
    if kinds == {dict} and {"x", "row"} & set(map(str.lower, value[0])):
        names = list(value[0])
        value = [names, *([cell.get(name) for name in names] for cell in value)]
    elif kinds == {dict} or (kinds == {list} and value[0] and isinstance(value[0][0], list | dict)):
        return _of_value(text.choices.pick(value), text, nested, depth + 1)
    elif kinds != {list}:
        raise Error("its JSON has no rows. Give a list for each, as [[0, 1], [1, 1]]")
    rows = (["" if entry is None else str(entry) for entry in row] for row in value)
    try:
        return Sheet(enumerate(rows, 1), text.choices).document("matrix", gaps_part_boards=False)
    except Error as error:
        raise Error(re.sub("^line", "row", str(error))) from None


def _of_object(value: dict[str, Any], text: Text, nested: Nested, depth: int) -> Document:
    fields = {key.lower(): field for key, field in value.items()}
    holders = {key: field for key, field in fields.items() if isinstance(field, list | dict)}
    keys = [key for key in _KEYS if isinstance(fields.get(key), list | dict | str)]
    if not (keys or holders):
        raise Error('its JSON has no board. Put the rows under "board", or RLE under "rle"')
    cells, width = (
        fields[keys[0] if keys else text.choices.pick(list(holders))],
        fields.get("width"),
    )
    is_flat = isinstance(cells, list) and all(isinstance(cell, int) for cell in cells)
    if is_flat and isinstance(width, int) and width > 0 and len(cells) % width == 0:
        cells = [cells[first : first + width] for first in range(0, len(cells), width)]
    document = _of_value(cells, text, nested, depth + 1)
    info = document.info
    if isinstance(name := fields.get("name"), str):
        info = replace(info, name=labels.clean(name))
    if isinstance(rule := fields.get("rule"), str) and not info.rule:
        named = rule_field.parse(rule[:1000])
        info = replace(info, rule=named.rule, grid=named.grid, rule_refusal=named.rule_refusal)
    return replace(document, info=info)


def _printed(text: Text) -> Document:
    """Each innermost pair of brackets is a row."""
    source = _COMMENT.sub("", text.data.decode(errors="replace"))
    if sum(map(source.count, "[({")) > sum(map(source.count, "])}")):
        raise Error("a bracket is not closed, so it may be cut short. Copy all of it")
    if "..." in source and re.search(r"[0-9],? \.\.\.", source):
        raise Error("its ... stands for cells that were not printed. Save the array as .npy")
    groups = list(_GROUP.finditer(source))
    if all(
        re.fullmatch(r"""(?:\s*+(["'])[^"']{2,}+\1\s*+,?+)++\s*+""", each[2]) for each in groups
    ):
        rows = [list(row) for row in re.findall(r"""["']([^"']++)["']""", source)]
        return Sheet(enumerate(rows, text.first_line), text.choices).document("matrix", False)

    def numbered() -> Iterator[tuple[int, list[str]]]:
        line, counted = text.first_line, 0
        for group in groups:
            line += source.count("\n", counted, group.start())
            if re.search(r"[\]}]\s*+[\]}]", source[max(counted - 1, 0) : group.start()]):
                yield line, ["the next board"]
            counted = group.start()
            yield line, re.findall(r"""[^\s,;"']++|" ?"|' ?'""", group[2])

    sheet = Sheet(numbered(), text.choices)
    if (
        groups[0][1] == "("
        and not text.choices.left
        and len(re.split(r"[\s,]+", groups[0][2].strip())) == 2
    ):
        text.choices.left.append("xy")  # Nobody writes a narrow matrix as tuples.
    return sheet.document("matrix", gaps_part_boards=False)
