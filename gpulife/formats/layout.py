"""Finds a board in a table, among its titles, header, labels, notes and totals."""

import re

import numpy as np

from gpulife.core.arrays import Ints
from gpulife.core.errors import Error
from gpulife.formats import limits
from gpulife.formats.choices import Choices
from gpulife.formats.table import MARK, NUMERAL, WORD, Mask, Table, Values

Header = list[str]
"""The name over each column of a board. It is empty if the board has no heading."""

INDEX_NAMES = ("", "index", "idx", "id", "#", "no.", "row", "unnamed: 0")
_TOTAL_NAMES = ("total", "totals", "sum", "count")
_TOP_STATE = 255
_LEAST_COUNTED = 3
"""Fewer numbers that count up, 0 and 1, may well be cells."""
_LEAST_HEIGHT = 3
"""Of the boards that empty lines part."""


def chosen_board(table: Table, choices: Choices, gaps_part_boards: bool) -> tuple[Table, Header]:
    table = _without_notes(table)
    is_heading = _summaries(table)
    if "0" in table.words:  # Dead cells are written, so a word alone is no label of a dead row.
        is_heading |= table.is_used & ~table.is_cell.any(axis=1)
    table = _without_labels(table)
    is_heading |= _titles(table)
    for is_numeric_heading in (_is_lone_number, _is_column_numbers):
        rows = np.flatnonzero(table.is_used & ~is_heading)
        if len(rows) and is_numeric_heading(table.rows(rows)):
            is_heading[rows[0]] = True
    rows = choices.pick(boards(is_heading, table.is_used, gaps_part_boards), "boards")
    board = table.rows(rows)
    above = np.flatnonzero(table.is_used[: rows[0]])
    if len(above) and is_heading[above[-1]]:
        return board, _aligned(table.texts(above[-1]), board)
    return board, []


def boards(is_heading: Mask, is_used: Mask, gaps_part_boards: bool) -> list[Ints]:
    """The rows of each. If none has a live cell, the last stands for an empty board."""
    between = _stretches(~is_heading)
    if not between:
        raise Error("no cells follow its headings. Write 0 for dead and 1 for alive")
    found = [rows for rows in between if is_used[rows].any()] or between[-1:]
    if gaps_part_boards and len(found) == 1:
        parts = _stretches(is_used & ~is_heading)
        if len({len(part) for part in parts}) == 1 and len(parts[0]) >= _LEAST_HEIGHT:
            return parts
    return found


def without_margins(board: Table, header: Header) -> tuple[Table, Header]:
    """Without its row numbers and its totals."""
    used = board.used_columns
    start = used.start + 1 if _has_row_numbers(board, header) else 0
    is_total = header and used.stop > 1 and header[used.stop - 1].lower() in _TOTAL_NAMES
    kept = slice(start, used.stop - 1 if is_total else None)
    return _without_sums(board.columns(kept)), header[kept]


def _without_notes(table: Table) -> Table:
    """Notes stand to the right of the cells, beyond an empty column, perhaps with a figure."""
    is_word, is_cell = table.kinds == WORD, table.is_cell
    has_cell_before = np.logical_or.accumulate(is_cell, axis=1)
    for column in np.flatnonzero((is_word & has_cell_before).any(axis=0))[:1]:
        is_apart = not is_cell[:, column - 1 : column + 1].any()
        is_stray = is_cell[:, column + 1 :] & ~is_word[:, column:-1]
        # Two letters are likelier to be a mark that was typed twice.
        is_text = any(len(word) > 2 for word in table.columns([column]).counts())
        if is_apart and is_text and not is_stray.any():
            return table.columns(slice(column - 1))
    return table


def _without_labels(table: Table) -> Table:
    """Labels are words before the cells, in a column of their own, in most rows."""
    is_word, is_cell = table.kinds == WORD, table.is_cell
    first_cell = int(is_cell.any(axis=0).argmax())
    has_cells = is_cell.any(axis=1) & ~is_word[:, first_cell:].any(axis=1)
    labels = np.count_nonzero(is_word[has_cells, :first_cell], axis=0)
    columns = np.flatnonzero((labels >= 2) & (2 * labels >= np.count_nonzero(has_cells)))
    return table.columns(slice(columns[-1] + 1, None)) if len(columns) else table


def _summaries(table: Table) -> Mask:
    """The rows that start with Total, and those such as Alive,5, whose word could be a cell."""
    first = table.entries[np.arange(len(table.entries)), (table.entries > 0).argmax(axis=1)]
    names = [word.lower().rstrip(":") for word in table.words]
    is_total = np.array([name in _TOTAL_NAMES for name in names])[first]
    is_state = np.array([name in ("alive", "dead") for name in names])[first]
    for row in np.flatnonzero(is_state & (np.count_nonzero(table.entries, axis=1) == 2)).tolist():
        is_total[row] = any(map(NUMERAL.fullmatch, table.texts(row)))
    return np.asarray(is_total)


def _titles(table: Table) -> Mask:
    """Or headers, or remarks. A row of cells with a slip in it is none."""
    is_title = np.zeros(len(table.entries), bool)
    for row in np.flatnonzero((table.kinds == WORD).any(axis=1))[: limits.MAX_MARKS]:
        entries = table.entries[row, table.entries[row] > 0]
        is_word = table.word_kinds[entries] == WORD
        figures = table.word_values[entries[~is_word]]
        if is_word[0]:
            is_title[row] = len(figures) <= 1 or (figures > 1).any()
        else:
            is_title[row] = 2 * len(figures) < len(entries)
    return is_title


def _is_lone_number(table: Table) -> bool:
    """Whether the first row is a year, or the count of what follows, and not one live cell."""
    first, rest = table.entries[0, table.entries[0] > 0], table.rows(slice(1, None))
    if len(first) > 1 or not len(rest.entries):
        return False
    number = table.word_values[first[0]]
    if number == len(rest.entries) and rest.cropped().entries.shape[1] == 2:
        return bool(rest.cropped().entries.all())
    is_no_state = number > _TOP_STATE or (number > 1 and "0" in rest.counts())
    return bool(is_no_state and first[0] not in rest.entries)


def _is_column_numbers(table: Table) -> bool:
    """Whether the first row numbers the columns, as pandas does."""
    columns = np.flatnonzero(table.entries[0])
    numbers = table.word_values[table.entries[0, columns]]
    if columns[0] and _counts_up(table.word_values[table.entries[1:, columns[0] - 1]], least=2):
        return _counts_up(numbers, least=2)  # The row numbers under its blank corner bear it out.
    return _counts_up(numbers, _LEAST_COUNTED)


def _aligned(header: Header, board: Table) -> Header:
    """R and pandas print nothing over the row numbers, so their names start a column early."""
    width = board.used_columns.stop
    is_one_short = width > 2 and all(header[: width - 1]) and not header[width - 1]
    least = 1 if _are_numbered(header) else _LEAST_COUNTED
    if is_one_short and _counts_up(_column(board, 0), least):
        return ["", *header[:-1]]
    return header


def _has_row_numbers(board: Table, header: Header) -> bool:
    first = board.used_columns.start
    if not board.entries[:, first + 2 :].any():
        return False  # Two columns may be x and y, with x counting up.
    corner, *names = header[first:] or [""]
    is_announced = sum(map(bool, names)) >= 2 and (
        corner.lower() in INDEX_NAMES or (_are_numbered(names) and not re.search("[0-9]", corner))
    )
    return _counts_up(_column(board, first), least=1 if is_announced else _LEAST_COUNTED)


def _without_sums(board: Table) -> Table:
    """Without a last row, a last column or both, if they count the live cells of the others."""
    full = board.cropped()
    edges = np.concatenate([full.entries[-1:].ravel(), full.entries[:, -1:].ravel()])
    if not (board.word_values[edges] > 1).any():
        return board  # Sums of no more than 1 cannot be told from cells.
    cells = np.where(full.kinds == MARK, 1, np.nan_to_num(full.values))
    has_both = _ends_in_sums(cells[:, :-1]) and _ends_in_sums(cells[:-1].T)
    if has_both or _ends_in_sums(cells):
        board = board.rows(slice(np.flatnonzero(board.is_used)[-1]))
    if has_both or _ends_in_sums(cells.T):
        board = board.columns(slice(board.used_columns.stop - 1))
    return board


def _ends_in_sums(values: Values) -> bool:
    if min(values.shape) < _LEAST_COUNTED:
        return False  # So few numbers may add up by chance.
    cells, sums = values[:-1], values[-1]
    return bool(np.isin(cells, (0, 1)).all() and sums.max() > 1 and (cells.sum(0) == sums).all())


def _column(board: Table, index: int) -> Values:
    return board.word_values[board.entries[board.is_used, index]]


def _are_numbered(header: Header) -> bool:
    """As V1, V2 and V3 are."""
    endings = [re.search(r"[0-9]{1,9}$", name) for name in header if name]
    return _counts_up(np.array([int(each[0]) if each else np.nan for each in endings]), least=2)


def _counts_up(values: Values, least: int) -> bool:
    return len(values) >= least and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _stretches(chosen: Mask) -> list[Ints]:
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    return [np.arange(*ends) for ends in edges.reshape(-1, 2)]
