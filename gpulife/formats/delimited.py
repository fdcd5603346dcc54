"""CSV, TSV and numbers between spaces."""

import csv
import io
import re
from collections.abc import Iterator

from gpulife.core.document import Document
from gpulife.core.errors import Error
from gpulife.formats import limits
from gpulife.formats.sheet import NUMBER, TRUTHS, Sheet
from gpulife.formats.text import Text, is_life_format

_VALUE = rf"(?:{NUMBER}|(?i:{'|'.join(TRUTHS)}))"


def _row_pattern(delimiter: str) -> re.Pattern[str]:
    """Two or more entries that are numbers, marks or blank; or a label and two numbers or more."""
    if delimiter == " ":
        return re.compile(rf"\s*+(?:{_VALUE}\s++)+{_VALUE}\s*+")
    value, apart = _VALUE.replace(",", "" if delimiter == "," else ","), re.escape(delimiter)
    space = " *+" if delimiter == "\t" else r"\s*+"
    entry = rf"""{space}["']?+(?:{value}|[^{apart}\s"']\ufe0f?+)?+["']?+{space}"""
    labelled = rf"[^{apart}]*+(?:{apart}{entry}){{2,}}+"
    return re.compile(rf"{entry}(?:{apart}{entry})++|{labelled}")


_ROWS = {delimiter: _row_pattern(delimiter) for delimiter in "\t;,| "}


def delimiter_of(head: bytes) -> str | None:
    """None unless the text is a table, with nothing round it that could be another pattern."""
    lines = head.decode(errors="replace").split("\n")[:5000]

    def is_row(line: str, delimiter: str) -> bool:
        entries = line.strip(f" \t{delimiter}")
        is_lone_cell = len(entries) == 1 and delimiter in line and not set(line) & {" ", "|"}
        return (delimiter in entries or is_lone_cell) and bool(_ROWS[delimiter].fullmatch(line))

    scores = {each: sum(is_row(line, each) for line in lines) for each in _ROWS}
    best = max(scores, key=scores.__getitem__)
    outside = (line.encode() for line in lines if not is_row(line, best))
    return best if scores[best] and not any(map(is_life_format, outside)) else None


def read(text: Text, delimiter: str) -> Document:
    limits.check_table(text.data.count(delimiter.encode()), len(text.data))
    limits.check_rows(text.data.count(b"\n"))
    # Excel's own way to name the delimiter, and comments. A lone # may be a cell.
    comments = rf"(?m)^(?:sep=.|[#!%] *+[^\s{re.escape(delimiter)}].*|\|?+ *+:?+---[-|: ]*+)$"
    source = re.sub(comments, "", text.data.decode(errors="replace"))
    sheet = Sheet(_rows(source, delimiter, text.first_line), text.choices)
    return sheet.document(usual="xy", gaps_part_boards=delimiter == " ")


def _rows(source: str, delimiter: str, first_line: int) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        yield from enumerate(map(str.split, io.StringIO(source)), first_line)
        return
    reader = csv.reader(
        io.StringIO(source), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        for row in reader:
            yield first_line + reader.line_num - 1, row if row != [""] else []
    except csv.Error as error:
        line = first_line + reader.line_num - 1
        raise Error(f"line {line}: {error}. Check the quotes up to there") from None
