"""From a Document to a file. The suffix picks the format."""

import gzip
import os
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

from gpulife.core.atomic import Path, check_folder, replacing, write_error
from gpulife.core.document import Document, Info
from gpulife.core.errors import Error, notify, printable
from gpulife.core.rules import LIFE
from gpulife.formats import (
    life106,
    limits,
    macrocell,
    matrices,
    plaintext,
    png,
    rle,
    snapshot,
)


class _Format(NamedTuple):
    label: str
    encode: Callable[[Document], Iterator[bytes]]
    is_text: bool = True
    keeps_rule: bool = True
    keeps_mutation: bool = False
    keeps_states: bool = True
    keeps_tables: bool = True


_PLAINTEXT = _Format("plaintext", plaintext.encode, keeps_rule=False, keeps_states=False)
_LIFE_106 = _Format("Life 1.06", life106.encode, keeps_rule=False, keeps_states=False)
_SNAPSHOT = _Format("gpulife snapshot", snapshot.encode, is_text=False, keeps_mutation=True)
_FORMATS = {
    ".rle": _Format("RLE", rle.encode),
    ".cells": _PLAINTEXT,
    ".txt": _PLAINTEXT,
    ".lif": _LIFE_106,
    ".life": _LIFE_106,
    ".mc": _Format("macrocell", macrocell.encode, keeps_tables=False),
    ".csv": _Format("CSV", partial(matrices.encode_delimited, delimiter=b","), keeps_rule=False),
    ".tsv": _Format("TSV", partial(matrices.encode_delimited, delimiter=b"\t"), keeps_rule=False),
    ".json": _Format("JSON", matrices.encode_json, keeps_rule=False),
    ".npy": _Format("numpy array", matrices.encode_npy, keeps_rule=False),
    ".png": _Format("PNG image", png.encode, is_text=False, keeps_mutation=True),
    ".gpulife": _SNAPSHOT,
}

SUFFIXES = {suffix: kind.label for suffix, kind in _FORMATS.items()}
"""What can be written. Any text format may be followed by .gz."""


def check_destination(path: Path) -> None:
    """Raise Error now if `write` could not save here, so that a long run fails before it starts."""
    check_folder(path)
    _format_of(path)


def write(path: Path, document: Document) -> None:
    check_destination(path)
    kind, zipped = _format_of(path)
    if (
        document.top_state > 1
        and not kind.keeps_states
        and any(band.top_state > 1 for band in document.bands())
    ):
        raise _too_many_states(path, kind)
    size = 0
    with replacing(path) as file:
        # With no name and no time in its header, the same cells give the same bytes.
        with gzip.GzipFile("", "wb", 4, file, mtime=0) if zipped else nullcontext(file) as out:
            try:
                for chunk in kind.encode(document):
                    size += out.write(chunk)
            except Error as error:
                raise write_error(path, str(error)) from None
        stored = file.tell() if zipped and file.seekable() else size
    name = printable(os.fspath(path), 200)
    _notify_losses(name, kind, document.info)
    if kind is not _SNAPSHOT and size > limits.most_unpacked(stored):
        notify(f"{name} is too large for gpulife to read back. Save as .gpulife to continue it")


def check_states(path: Path, states: int) -> None:
    if states > 2 and not (kind := _format_of(path)[0]).keeps_states:
        raise _too_many_states(path, kind)


def _too_many_states(path: Path, kind: _Format) -> Error:
    return write_error(path, f"{kind.label} has only two states. Save it as .rle, .mc or .gpulife")


def rle_text(document: Document) -> str:
    return b"".join(rle.encode(document)).decode()


def _format_of(path: Path) -> tuple[_Format, bool]:
    name = os.path.basename(path).lower()
    stem = name.removesuffix(".gz")
    kind = _FORMATS.get(stem[stem.rfind(".") :])
    if kind is None:
        raise write_error(path, f"its suffix names no format. End it in {', '.join(SUFFIXES)}")
    if stem != name and not kind.is_text:
        raise write_error(path, f"a {kind.label} is compressed already. Leave out the .gz")
    return kind, stem != name


def _notify_losses(name: str, kind: _Format, info: Info) -> None:
    if not kind.keeps_rule and info.rule and info.rule.identity != LIFE.identity:
        notify(f"{name} does not record the rule {info.rule}. Save as .rle to keep it")
    if not kind.keeps_tables and info.rule and info.rule.text:
        notify(f"{name} records only the name of the rule {info.rule}. Save as .rle for its table")
    if not kind.keeps_mutation and info.rule and info.rule.is_random:
        notify(
            f"{name} does not record the seed of the rule's chances. Save as .gpulife to keep it"
        )
    if not kind.keeps_mutation and info.mutation:
        notify(f"{name} does not record the mutation rate. Save as .gpulife to keep it")
