"""From a table to the cells of its board, which may be a matrix of numbers or marks, or a list."""

import numpy as np

from gpulife.core.document import Document
from gpulife.core.errors import printable
from gpulife.core.tiles import Tiles
from gpulife.formats import board, layout, lists
from gpulife.formats.choices import Choices
from gpulife.formats.table import FAILED_FORMULA, MARK, WORD, Table

_INITIALS = {"f": "t", "n": "y", "d": "a"}
"""Of false and true, no and yes, dead and alive."""


def read(
    table: Table, choices: Choices, source: lists.Source, gaps_part_boards: bool = False
) -> Document:
    table.refuse(table.is_any_of(filter(FAILED_FORMULA.fullmatch, table.words)), "a cell")
    return read_board(*layout.chosen_board(table, choices, gaps_part_boards), choices, source)


def read_board(
    table: Table, header: layout.Header, choices: Choices, source: lists.Source
) -> Document:
    """Of a table that has no titles, and whose header is apart."""
    if listed := lists.named(table, header, choices):
        return listed
    table, header = layout.without_margins(table, header)
    table.refuse(table.kinds == WORD, "a cell")
    if listed := lists.unnamed(table, header, choices, source):
        return listed
    rows = table.cropped().entries
    full_rows = int(np.count_nonzero(rows.all(axis=1)))
    return read_matrix(table, choices, is_full=2 * full_rows > len(rows))


def read_matrix(table: Table, choices: Choices, is_full: bool) -> Document:
    """If the rows are full, of two kinds of entry, then what is blank is no part of the board."""
    if is_full and len(table.counts()) > 1:
        _notify_gaps(table, choices)
        table = table.cropped()
    else:
        table = _without_spacing(table)
    if (table.kinds == MARK).any():
        return _of_marks(table, choices)
    values = np.nan_to_num(table.word_values).astype(np.float32)
    return board.of_numbers(values[table.entries], table.lines)


def _without_spacing(table: Table) -> Table:
    """Without the empty lines of double spacing, or else those above and below the board."""
    if table.is_bare[1::2].all() and not table.is_bare[::2].any():
        return table.rows(slice(None, None, 2))
    written = np.flatnonzero(~table.is_bare)
    return table.rows(slice(written[0], written[-1] + 1)) if len(written) else table


def _notify_gaps(table: Table, choices: Choices) -> None:
    rows = np.flatnonzero(table.is_used)
    steps = np.diff(rows)
    if len(steps) and steps.min() != steps.max():
        line = table.lines[rows[np.argmax(steps > steps.min())] + 1]
        choices.notify(
            f"has an empty row at line {line}, which was left out. If it is a row of dead "
            "cells, write them; if it parts two boards, put a title there"
        )
    is_full = table.cropped().entries.all(axis=1)
    if not is_full.all():
        line = table.lines[rows[is_full.argmin()]]
        choices.notify(f"has fewer entries in line {line} than in most. The rest were read as dead")


def _of_marks(table: Table, choices: Choices) -> Document:
    marks = dict(list(table.counts().items())[:2])
    table.refuse(
        ~table.is_any_of(["", *marks]), f"one of its marks, {printable(' and '.join(marks))}"
    )
    cells = table.is_any_of(_live_marks(marks, choices))
    return board.board(Tiles.from_array(cells), cells.shape[1], len(cells))


def _live_marks(marks: dict[str, int], choices: Choices) -> list[str]:
    letters = {mark.lower() for mark in marks}
    if not any(word.startswith("alive=") for word in choices.left):
        for dead, live in _INITIALS.items():
            if letters <= {dead, live}:
                return [mark for mark in marks if mark.lower() == live]
        if len(marks) == 2 and len(letters) == 1:
            return list(marks)  # They are one mark, typed as x and as X.
    chosen = board.live_mark(marks, choices)
    return [] if chosen is None else [chosen]
