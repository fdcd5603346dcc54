"""Tables that list the cells, one to a row, with or without names over the columns."""

import re
from typing import Literal

import numpy as np

from gpulife.core.document import Document
from gpulife.core.errors import printable
from gpulife.formats import board
from gpulife.formats.choices import Choices
from gpulife.formats.layout import INDEX_NAMES, Header
from gpulife.formats.table import NUMBER, TRUTHS, Table

Source = Literal["text", "array", "tuples"]
"""Two columns of 0s and 1s are taken as a list in text, as a matrix in an array, and in tuples
as a list beyond doubt."""

_AXES = (("x", "y"), ("col", "row"), ("column", "row"), ("c", "r"), ("j", "i"))
_STATES = ("state", "status", "alive", "live", "living", "on", "value", "val", "z")
_TIMES = ("generation", "gen", "step", "tick", "frame", "time", "t")
_AFFIXED = re.compile(r"(?:is|cell|pos)?[\W_]*+(.+?)[\W_]*(?:index|idx|coord|coordinate|pos|s)?")
_MOST_COLUMNS = 6
"""A wider table is a matrix, though its columns' letters may run through x and y."""


def axes(header: Header) -> tuple[int, int] | None:
    """The columns of x and of y, if it names them."""
    if sum(map(bool, header)) <= _MOST_COLUMNS:
        for names in _AXES:
            x, y = (_find(header, name) for name in names)
            if x is not None and y is not None:
                return x, y
    return None


def named(table: Table, header: Header, choices: Choices) -> Document | None:
    """The cells under x and y, or row and column. None if the table is no such list."""
    places = axes(header)
    if not places or _is_lettered_matrix(table, header):
        return None
    table = table.rows(table.is_used)
    state, time = _find(header, *_STATES), _find(header, *_TIMES)
    for column, name in enumerate(header):
        is_index = name.lower() in INDEX_NAMES and (name or column < min(places))
        if column not in (*places, state, time) and not is_index and table.entries[:, column].any():
            choices.notify(
                f"has a column '{printable(name, 40)}', which was left out. If it says which "
                "cells are alive, name it alive"
            )
    if time is not None and len(times := table.entries[:, time]):
        table = table.rows(times == choices.pick(np.unique(times).tolist(), "generations"))
    return of_columns(table.columns([*places] if state is None else [*places, state]))


def of_columns(table: Table) -> Document:
    """They are x, y and perhaps the state."""
    values, states = table.values, table.columns(slice(2, None))
    states.refuse(~np.isin(states.values, (0, 1)), "0 or 1")
    table.refuse(values != np.floor(values), "a whole number")
    return board.of_pairs(*values[values[:, 2:].all(axis=1), :2].T)


def unnamed(table: Table, header: Header, choices: Choices, source: Source) -> Document | None:
    """The cells, if the table is two columns of their places. None if it is a matrix."""
    table = table.cropped()
    if table.entries.shape[1] != 2 or (table.kinds != NUMBER).any():
        return None
    if any(word.lower() in TRUTHS for word in table.counts()):
        return None
    if source == "text" and not header and table.texts(0) == ["0", "1"]:
        table = _without_pandas_header(table, choices)
    values = table.values
    if {"matrix", "xy", "yx"} & set(choices.left) or (values % 1).any():
        return board.as_pairs(values, choices, "xy")
    is_binary = np.isin(values, (0, 1)).all()
    if is_binary and source == "array":
        return board.as_pairs(values, choices, "matrix")
    if is_binary and source == "text":
        choices.notify(
            "was read as a list of x and y, but could be a matrix two cells wide. For that, "
            + choices.advice("matrix")
        )
    elif len(names := [name for name in header if name]) == 2:
        choices.notify(
            f"has the columns {printable(' and '.join(names), 80)}, which were taken as x and y. "
            f"For row and column, {choices.advice('yx')}"
        )
    return board.of_pairs(*values.T)


def _without_pandas_header(table: Table, choices: Choices) -> Table:
    """A first row of 0,1 is a cell, unless the user says that it numbers the columns."""
    if choices.take("header"):
        return table.rows(slice(1, None))
    if not np.isin(table.values, (0, 1)).all():  # Otherwise the doubt is whether it is a list.
        choices.notify(
            "starts with 0,1, which was read as a cell. If it is a header, as pandas writes, "
            + choices.advice("header")
        )
    return table


def _is_lettered_matrix(table: Table, header: Header) -> bool:
    """Whether it is 0s and 1s under letters such as X, Y and Z."""
    letters = [column for column, name in enumerate(header) if len(name) == 1]
    return len(letters) > 2 and not (table.columns(letters).values > 1).any()


def _find(header: Header, *names: str) -> int | None:
    """The first column with one of these names, or a form of it such as rows or is_alive."""
    for column, spelling in enumerate(header):
        stem = _AFFIXED.fullmatch(spelling.lower()[:40])
        if spelling.lower() in names or (stem and stem[1] in names):
            return column
    return None
