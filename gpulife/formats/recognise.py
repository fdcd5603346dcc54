"""Which text format this is, and where it starts among whatever words surround it."""

import re
from collections.abc import Callable

from gpulife.core.document import Document
from gpulife.core.errors import Error
from gpulife.formats import apgcode, life105, life106, limits, macrocell, plaintext, rle
from gpulife.formats.text import Text, is_prose

Reader = Callable[[Text, int], Document]

URL_ADVICE = (
    "a web address, and gpulife downloads nothing. Save the file with a browser or curl and open "
    "that, or paste the pattern's text"
)
# pathlib leaves only one of the two slashes.
_URL = re.compile(r"(?i)(?:(?:https?|ftps?):[/\\]|www\.[^\s/]+/)\S+")
_JSON = re.compile(rb'[\[\s]*+\{\s*+"|\[\s*+"|".*",?\Z')


def _refusing(what: str) -> Reader:
    def refuse(text: Text, start: int) -> Document:
        raise text.error(start, what)

    return refuse


def _read_life(text: Text, start: int) -> Document:
    """The two versions are told by their cells, since files are often labelled wrongly."""
    lines = text.lines(start, limits.MAX_PREAMBLE)
    first = next((line for _, line in lines if not line.startswith(b"#")), b"")
    reader = life106.read if re.match(rb"[-+0-9]", first) else life105.read
    return reader(text, start)


_SIZE = rb"x[ \t]*+=[ \t]*+[0-9]++[\s,;]*+y[ \t]*+=[ \t]*+[0-9]++"
_ENDED_SIZE = _SIZE + rb"[ \t,;]*+(?:$|rule)"

# Each pattern matches from the start of a line, and its group marks where the reader starts.
_SIGNATURES: tuple[tuple[bytes, Reader], ...] = (
    (rb"(\[M2\])", macrocell.read),
    (rb"(#MCell)", _refusing("MCell files are not supported. Save it from Golly as RLE")),
    (rb"(%s)" % _ENDED_SIZE, rle.read),
    (rb"(#Life[ \t]*+1\.0[56])", _read_life),
    (rb"(@RULE)\b", _refusing("this is a rule table, not a pattern. Open it in Golly")),
    (rb"(%s)" % _SIZE, rle.read),
    (rb"[^#!\n][^\n]{0,200}?\b(%s)" % _ENDED_SIZE, rle.read),
    (rb"((?:x|y|rule)[ \t]*+=)", rle.read),
    (rb"(<!doctype html|<html)", _refusing("this is a web page. Save the pattern's own file")),
)


def is_url(text: str) -> bool:
    return bool(_URL.fullmatch(text))


def read_text(text: Text) -> Document:
    try:
        return _recognised(text)
    except Error:
        # Text that only holds a pattern, or points to one, fails in ways that would mislead.
        head = text.data[: limits.MAX_PREAMBLE].strip()
        if is_url(head.decode(errors="replace")):
            raise Error(f"it is {URL_ADVICE}") from None
        if _JSON.match(head) or rle.ESCAPED_ROWS.search(head.partition(b"\n")[0]):
            raise Error(
                "it is JSON or a quoted string. Take the pattern out, with no quotes and with "
                "real line ends for \\n, as `jq -r` does"
            ) from None
        raise


def _recognised(text: Text) -> Document:
    head = text.data[: limits.MAX_PREAMBLE]
    for signature, reader in _SIGNATURES:
        if match := re.search(rb"(?im)^[ \t]*+" + signature, head):
            return reader(text, match.start(1))
    block = None
    for offset, line in text.lines(0, limits.MAX_PREAMBLE):
        if line[0] in b"#!":
            if block is None and re.match(rb"#P(?:\s++[-+]?[0-9]|$)", line):
                block = offset
        elif apgcode.CODE.fullmatch(line):
            return apgcode.read(text, offset)
        elif life106.PAIR.fullmatch(line):
            return life106.read(text, offset)
        elif is_prose(line):
            continue
        elif re.search(rb"[$b]|!$", line) or re.match(rb"[0-9BO]*B|[0-9o]*[0-9]o", line):
            return rle.read(text, offset)
        else:
            return plaintext.read(text, offset) if block is None else life105.read(text, block)
    if len(text.data) > len(head):
        raise Error("no pattern starts in its first MiB. Remove the text before the pattern")
    raise Error(
        ("there is no pattern in it" if head.strip() else "it is empty")
        + ". Give RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode, a PNG or a snapshot"
    )
