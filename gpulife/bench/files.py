"""Saving, loading and counting objects."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from gpulife import formats
from gpulife.analysis.census import census
from gpulife.bench.figures import Figure, Scale
from gpulife.bench.stepping import cells, soup
from gpulife.core.copying import document_of
from gpulife.core.jobs import finish
from gpulife.engines.choice import metered_engine


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def files(scale: Scale) -> Iterator[Figure]:
    with (
        closing(metered_engine(soup(scale.soup))) as engine,
        tempfile.TemporaryDirectory() as folder,
    ):
        path = Path(folder, "soup.rle")
        seconds = _seconds(lambda: formats.write(path, document_of(engine)))
        yield Figure("rle_write", f"{scale.soup}^2 soup, writing RLE", seconds, "s")
        seconds = _seconds(lambda: formats.read(path).tiles())
        same = formats.read(path).tiles().at_origin() == cells(engine)
        yield Figure("rle_read", "  reading it", seconds, "s", agrees=same)
        finish(engine.advance(3 * scale.third_of_life))
        started, found = time.perf_counter(), finish(census(engine))
        seconds, note = time.perf_counter() - started, f"{sum(found.objects.values()):,} objects"
        yield Figure("census", f"  census at generation {engine.generation:,}", seconds, "s", note)
