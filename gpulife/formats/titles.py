"""The lines over a board that is no Life format: its title, its size and its rule."""

import re
from dataclasses import replace

from gpulife.core.document import Document, Info
from gpulife.formats import life106, limits, rule_field
from gpulife.formats.text import Text, is_life_format

_SIZE = re.compile(rb"(?m)^ *+([0-9]{1,7}+)[ \t,x]++([0-9]{1,7}+) *+(?=\n(.++)\n(.++))")
"""Two numbers, and the two lines under them."""
_RULE = re.compile(
    rb"""(?imx)^[\#"'\ \t,;|]*+ rule
    (?: ["']?+\ *+[:,;|\t][\ \t,;|]*+ | \ ++(?=\w++/) )
    ("[^"\n]++" | [^,;|\t\n]++)"""
)


def is_other_pattern(line: bytes) -> bool:
    """Whether a line is cells of a Life format, and not a title such as Bob that spells some."""
    is_word = line.strip().isalpha() and line.strip().strip(b"OoXx")
    return not is_word and is_life_format(line)


def without_sizes(text: Text) -> Text:
    """With the line emptied that gives a board's height and width, as in programming exercises."""
    head = text.data[: limits.MAX_PREAMBLE]

    def emptied(match: re.Match[bytes]) -> bytes:
        width = _width(match[3])
        fits = width in (int(match[1]), int(match[2])) and width == _width(match[4])
        above = head.rfind(b"\n", 0, max(match.start() - 1, 0)) + 1
        is_in_list = width <= 2 or (above < match.start() and life106.PAIR.match(head, above))
        return b"" if fits and not is_in_list else match[0]

    shorter = _SIZE.sub(emptied, head)
    return text if shorter == head else replace(text, data=shorter + text.data[len(head) :])


def with_titled_rule(document: Document, text: Text) -> Document:
    """With the rule of a line such as Rule,B36/S23."""
    if found := _RULE.search(text.data, 0, limits.MAX_PREAMBLE):
        return with_rule(document, rule_field.read(text, found.start(), found[1]))
    return document


def with_rule(document: Document, named: Info) -> Document:
    info = replace(document.info, rule=named.rule, grid=named.grid, rule_refusal=named.rule_refusal)
    return replace(document, info=info)


def _width(line: bytes) -> int:
    """Of a row of at most two kinds of entry or character. 0 for any other line."""
    entries = re.findall(r"[^\s,;]+", line.decode(errors="replace"))
    cells = entries if len(entries) != 1 else list(entries[0])
    return len(cells) if len(set(cells)) <= 2 else 0
