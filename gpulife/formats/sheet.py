"""Rows of entries, as a spreadsheet has them: finds the board among its titles and labels."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from gpulife.core.arrays import Ints
from gpulife.core.document import Document
from gpulife.core.errors import Error, printable
from gpulife.core.tiles import Tiles
from gpulife.formats import board, limits
from gpulife.formats.choices import Choices

NUMBER = r"[-+]?+(?:[0-9]++[.,]?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
TRUTHS = {"true": 1, "false": 0, "alive": 1, "dead": 0, "yes": 1, "no": 0, "wahr": 1, "falsch": 0}
TRUTHS |= {"vrai": 1, "faux": 0, "verdadero": 1, "falso": 0}
"""Spreadsheets write their truth values in their own language."""
_NAMES = {
    "x": ("x", "col", "column", "c", "j"),
    "y": ("y", "row", "r", "i"),
    "state": ("state", "alive", "live", "value", "z"),
}
_BLANK, _NUMBER, _MARK, _WORD = range(4)
_NUMBER_TEXT = re.compile(NUMBER)

Entries = NDArray[np.int32]
"""Indices into a sheet's words, as [row, column]. 0 is a blank."""


class Sheet:
    def __init__(
        self, rows: Iterable[tuple[int, Iterable[str]]], choices: Choices, is_grid: bool = False
    ) -> None:
        """Each row comes with its line's number. A grid is of characters, and may be ragged."""
        self._choices, self._is_grid = choices, is_grid
        known: dict[str, int] = defaultdict(count().__next__)
        flat, ends, lines = array("i"), array("q", [known[""]]), array("q")
        for line, row in rows:
            flat.extend(map(known.__getitem__, row))
            ends.append(len(flat))
            lines.append(line)
        self._lines, self._lengths = np.asarray(lines), np.diff(ends)
        width = int(self._lengths.max(initial=1))
        limits.check_table(len(lines) * width)
        words: dict[str, int] = defaultdict(count().__next__)
        tidied = np.array([words[word.strip(" \t\"'\ufe0f")] for word in known], np.int32)
        self._entries = np.zeros((len(lines), width), np.int32)
        self._entries[np.arange(width) < self._lengths[:, None]] = tidied[np.asarray(flat)]
        self._words = list(words)
        self._values = np.array([_value(word) for word in words])
        self._kinds = self._classified()

    def document(self, usual: str, gaps_part_boards: bool) -> Document:
        """`usual` is for `board.as_pairs`."""
        self._drop_labels()
        kinds = self._kinds[self._entries]
        used = np.count_nonzero(kinds, axis=1) > 0
        is_heading = np.zeros(len(used), bool)
        for row in np.flatnonzero((kinds == _WORD).any(axis=1))[: limits.MAX_MARKS]:
            is_heading[row] = self._is_title(self._entries[row])
        for row in np.flatnonzero(used & ~is_heading)[:1]:
            is_heading[row] = _counts_up(self._values[self._entries[row, kinds[row] > 0]], least=3)
        boards = _stretches(~is_heading)
        boards = [rows for rows in boards if used[rows].any()] or boards[-1:]
        if not boards:
            raise Error("no cells follow its headings. Write 0 for dead and 1 for alive")
        if gaps_part_boards and len(boards) == 1:
            parts = _stretches(used & ~is_heading)
            if len({len(part) for part in parts}) == 1 and len(parts[0]) > 2:
                boards = parts
        rows = self._choices.pick(boards, "boards")
        above = np.flatnonzero(used[: rows[0]])
        header = self._entries[above[-1]] if len(above) and is_heading[above[-1]] else None
        if header is not None and (listed := self._named_columns(header, rows[used[rows]])):
            return listed
        return self._board(rows, header is not None and not header[0], usual)

    def _classified(self) -> NDArray[np.uint8]:
        lengths = np.array([len(word) for word in self._words])
        kinds = np.where(np.isnan(self._values), np.where(lengths > 1, _WORD, _MARK), _NUMBER)
        kinds[0] = _BLANK
        # Letters that name columns or rows come once or twice each, unlike the marks of cells.
        seldom = np.bincount(self._entries.ravel(), minlength=len(kinds)) <= 2
        letters = (kinds == _MARK) & seldom & [word.isalpha() for word in self._words]
        if letters.sum() >= 2 and len(kinds) > 3:
            kinds[letters] = _WORD
        return kinds.astype(np.uint8)

    def _drop_labels(self) -> None:
        """Those in the first column, which name the rows."""
        first, rest = self._kinds[self._entries[:, 0]], self._kinds[self._entries[:, 1:]]
        labelled = (first == _WORD) & rest.any(axis=1) & (rest != _WORD).all(axis=1)
        if labelled.sum() >= 2 and np.isin(first, (_BLANK, _WORD)).all():
            self._entries, self._lengths = self._entries[:, 1:], self._lengths - 1

    def _is_title(self, row: Entries) -> bool:
        """Or a header, a note or a row of totals. A row of cells with a slip in it is none."""
        row = row[row > 0]
        others = row[self._kinds[row] != _WORD]
        if self._kinds[row[0]] != _WORD:
            return 2 * len(others) < len(row)
        return len(others) <= 1 or bool((self._values[others] > 1).any())

    def _named_columns(self, header: Entries, rows: Ints) -> Document | None:
        """Cells that are listed under x and y, or row and column, perhaps with their states."""
        names = [self._words[entry].lower() for entry in header]
        found = {
            meaning: names.index(name)
            for meaning, spellings in _NAMES.items()
            for name in spellings[::-1]
            if name in names
        }
        if not ("x" in found and "y" in found and np.count_nonzero(header) <= 4):
            return None
        entries = self._entries[rows][:, list(found.values())]
        values = self._values[entries]
        self._refuse(
            ~np.isfinite(values) | (values != np.floor(values)), entries, rows, "a whole number"
        )
        self._refuse(~np.isin(values[:, 2:], (0, 1)), entries[:, 2:], rows, "0 or 1")
        return board.of_pairs(*values[values[:, 2:].all(axis=1), :2].T)

    def _board(self, rows: Ints, has_blank_corner: bool, usual: str) -> Document:
        entries = self._entries[rows]
        used = np.count_nonzero(entries, axis=1) > 0
        if entries.shape[1] > 2 and entries[:, 2:].any():
            numbers = self._values[entries[used, 0]]
            if _counts_up(numbers, least=1 if has_blank_corner else 3):
                entries = entries[:, 1:]
                used = np.count_nonzero(entries, axis=1) > 0
        self._refuse(self._kinds[entries] == _WORD, entries, rows, "a cell")
        present = np.flatnonzero(np.bincount(entries.ravel()))
        present = present[present > 0]
        is_numeric = bool((self._kinds[present] == _NUMBER).all())
        columns = np.flatnonzero(entries.any(axis=0))
        full = entries[used][:, columns[0] : columns[-1] + 1] if len(columns) else entries
        if is_numeric and full.all() and not self._is_grid:
            pairs = board.as_pairs(self._values[full], self._choices, usual)
            if pairs:
                return pairs
        is_full = full.all() if self._is_grid else full.all(axis=1).mean() > 0.5
        if len(present) > 1 and is_full:
            # Dead cells are spelled out here, so what is empty is no part of the board.
            self._notify_gaps(rows, used, full)
            entries, rows = full, rows[used]
        elif (blank := self._lengths[rows] == 0)[1::2].all() and not blank[::2].any():
            entries, rows = entries[::2], rows[::2]
        else:
            inner = np.flatnonzero(~blank | blank.all())
            entries, rows = entries[inner[0] : inner[-1] + 1], rows[inner[0] : inner[-1] + 1]
        if is_numeric:
            values = np.nan_to_num(self._values).astype(np.float32)
            return board.of_numbers(values[entries], self._lines[rows])
        return self._of_marks(entries, rows)

    def _of_marks(self, entries: Entries, rows: Ints) -> Document:
        counts = np.bincount(entries.ravel())
        commonest = (
            1 + np.argsort(-counts[1:], kind="stable")[: min(np.count_nonzero(counts[1:]), 2)]
        )
        marks = {self._words[entry]: int(counts[entry]) for entry in commonest}
        if len(marks) == 2 and len({mark.lower() for mark in marks}) == 1:
            return board.board(Tiles.from_array(entries), entries.shape[1], len(entries))
        third = ~np.isin(entries, [0, *commonest])
        self._refuse(third, entries, rows, f"one of its marks, {printable(' and '.join(marks))}")
        live = board.live_mark(marks, self._choices)
        cells = entries == (-1 if live is None else self._words.index(live))
        return board.board(Tiles.from_array(cells), entries.shape[1], len(entries))

    def _notify_gaps(self, rows: Ints, used: NDArray[np.bool_], full: Entries) -> None:
        steps = np.diff(rows[used])
        if len(steps) and steps.min() != steps.max():
            line = self._lines[rows[used][np.argmax(steps > steps.min())] + 1]
            self._choices.notify(
                f"has an empty row at line {line}, which was left out. If it is a row of dead "
                "cells, write them; if it parts two boards, put a title there"
            )
        if not full.all():
            line = self._lines[rows[used][full.all(axis=1).argmin()]]
            self._choices.notify(
                f"has fewer entries in line {line} than in most. The rest were read as dead"
            )

    def _refuse(self, wrong: NDArray[np.bool_], entries: Entries, rows: Ints, what: str) -> None:
        if wrong.any():
            y, x = divmod(int(wrong.argmax()), wrong.shape[1])
            word = printable(self._words[entries[y, x]], 40)
            raise Error(f"line {self._lines[rows[y]]}: '{word}' is not {what}. Correct it")


def _value(word: str) -> float:
    if _NUMBER_TEXT.fullmatch(word):
        return max(min(float(word.replace(",", ".")), 1e30), -1e30)  # It must fit a float32.
    return TRUTHS.get(word.lower(), np.nan)


def _counts_up(values: NDArray[np.float64], least: int) -> bool:
    """Whether they number rows or columns."""
    return len(values) >= least and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _stretches(chosen: NDArray[np.bool_]) -> list[Ints]:
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    return [np.arange(*ends) for ends in edges.reshape(-1, 2)]
