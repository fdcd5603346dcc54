"""Finds the board in a JSON value: rows, a string, records, or columns as pandas writes them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from gpulife.core.document import Document, Info
from gpulife.core.errors import Error
from gpulife.core.tiles import Tiles
from gpulife.formats import creatures, labels, limits, lists, rule_field, sheet, titles
from gpulife.formats.table import Table
from gpulife.formats.text import Text, tidy

Nested = Callable[[Text], Document]
"""Reads the text that a string holds."""

_KEYS = ("rle", "board", "grid", "cells", "matrix", "pattern", "points", "coordinates", "alive")
_MOST_NESTED = 8


def read(value: Any, text: Text, nested: Nested, depth: int = 0) -> Document:
    if depth > _MOST_NESTED:
        raise Error("its JSON is nested too deeply. Give just the rows, as [[0, 1], [1, 1]]")
    if found := creatures.found_in(value):
        return creatures.read(found, text)
    if isinstance(value, dict):
        return _of_object(value, text, nested, depth)
    if value == []:
        return Document.of(Tiles.empty(), Info())
    if isinstance(value, str) or _is_list_of(value, str):
        lines = value if isinstance(value, str) else "\n".join(value)
        return nested(replace(text, data=tidy(lines), first_line=1))
    if _is_list_of(value, dict) and _is_record(value[0]):
        names = list(value[0])
        limits.check_table(len(names) * len(value))
        return _of_rows((map(record.get, names) for record in value), names, text)
    is_rows = _is_list_of(value, list)
    if _is_list_of(value, dict) or (is_rows and _is_list_of(value[0][:1], list, dict)):
        return read(text.choices.pick(value), text, nested, depth + 1)
    if not is_rows:
        raise Error("its JSON has no rows. Give a list for each, as [[0, 1], [1, 1]]")
    return _of_rows(value, [], text)


def _of_object(value: dict[str, Any], text: Text, nested: Nested, depth: int) -> Document:
    fields = {key.lower(): field for key, field in value.items()}
    name, rule = fields.get("name"), fields.pop("rule", None) or fields.pop("rules", None)
    holders = {key: field for key, field in fields.items() if isinstance(field, list | dict)}
    keys = [key for key in _KEYS if isinstance(fields.get(key), list | dict | str)]
    if columns := _columns(holders):
        document = _of_rows(zip(*columns, strict=True), list(holders), text)
    elif _is_list_of(fields.get("data"), list) and isinstance(fields.get("columns"), list):
        document = _of_rows(fields["data"], fields["columns"], text)
    elif keys or holders:
        cells = fields[keys[0] if keys else text.choices.pick(list(holders))]
        document = read(_folded(cells, fields.get("width")), text, nested, depth + 1)
    else:
        raise Error('its JSON has no board. Put the rows under "board", or RLE under "rle"')
    if isinstance(name, str):
        document = replace(document, info=replace(document.info, name=labels.clean(name)))
    return titles.with_rule(document, _rule(rule)) if rule and not document.info.rule else document


def _of_rows(rows: Iterable[Iterable[Any]], names: list[Any], text: Text) -> Document:
    # None is spelled as a word that a table takes for a blank.
    table = Table.of(enumerate((map(str, row) for row in rows), 1))
    try:
        if len(names) == table.entries.shape[1]:
            return sheet.read_board(table, list(map(str, names)), text.choices, "array")
        return sheet.read(table, text.choices, "array")
    except Error as error:
        raise Error(re.sub("^line", "row", str(error))) from None


def _is_list_of(value: Any, *kinds: type) -> bool:
    return isinstance(value, list) and bool(value) and set(map(type, value)) <= set(kinds)


def _is_record(fields: dict[str, Any]) -> bool:
    """Whether an object is one cell or one row of cells, and not a whole pattern."""
    if any(isinstance(fields.get(key), list | dict | str) for key in _KEYS if key != "alive"):
        return False
    return _is_cells(list(fields.values())) or lists.axes(list(fields)) is not None


def _is_cells(values: Any) -> bool:
    return _is_list_of(values, int, float, bool, type(None))


def _columns(holders: dict[str, Any]) -> list[list[Any]] | None:
    """Lists under x and y, or objects of cells by their row numbers, if they are equally long."""
    columns = [list(each.values()) if isinstance(each, dict) else each for each in holders.values()]
    is_numbered = all(
        isinstance(each, dict) and all(map(str.isdecimal, each)) and _is_cells(list(each.values()))
        for each in holders.values()
    )
    if not (is_numbered or lists.axes(list(holders))):
        return None
    if len(set(map(len, columns))) > 1:
        raise Error("its JSON has columns of different lengths. Give each an entry for every row")
    return columns if any(columns) else None


def _folded(cells: Any, width: Any) -> Any:
    """A flat list as rows of this width. Anything else is left as it is."""
    if _is_cells(cells) and isinstance(width, int) and width > 0 and len(cells) % width == 0:
        return [cells[first : first + width] for first in range(0, len(cells), width)]
    return cells


def _rule(rule: Any) -> Info:
    """It is a string, or the counts under keys such as b and s, or birth and survival."""
    if isinstance(rule, str):
        return rule_field.parse(rule[:1000])
    parts = {key[:1].lower(): part for key, part in rule.items()} if isinstance(rule, dict) else {}
    if parts.keys() == {"b", "s"} and all(map(_is_counts, parts.values())):
        births, survivals = ("".join(map(str, parts[key])) for key in "bs")
        return rule_field.parse(f"B{births}/S{survivals}"[:1000])
    return Info(rule_refusal='its rule is in an unknown form. Write it as "rule": "B3/S23"')


def _is_counts(part: Any) -> bool:
    return isinstance(part, list) and all(type(count) is int and 0 <= count <= 8 for count in part)
