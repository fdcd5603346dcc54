"""The one way out of a world, for saving it, resizing it or keeping a copy."""

from dataclasses import replace

from gpulife.core import regions
from gpulife.core.document import Document, Info
from gpulife.core.engine import Engine
from gpulife.core.jobs import Job, aside
from gpulife.core.start import Start
from gpulife.core.tiles import Tiles


def describe(engine: Engine) -> Info:
    """All but the cells."""
    grid = engine.grid
    return Info(engine.rule, grid, grid.origin, engine.generation, engine.mutation, engine.seed)


def document_of(engine: Engine, info: Info | None = None) -> Document:
    """The world as a document. It reads the engine as it is read, so nothing is held twice."""
    box = regions.live_box(engine)
    return Document(info or describe(engine), box, lambda: regions.bands(engine))


def start_of(engine: Engine) -> Start:
    """What makes the same world again, for as long as this one stands still."""
    return replace(Start.like(engine), document=document_of(engine))


def copy_world(engine: Engine) -> Job[Start]:
    """`start_of`, with its cells in memory. The world may move on once the job has ended."""
    yield from aside(engine.count())
    start, bands = start_of(engine), list[Tiles]()
    assert start.document
    for band in start.document.bands():
        if bands:
            yield start.document.progress(band)
        bands.append(band)
    nbytes = sum(band.bits.nbytes for band in bands)
    return replace(start, document=replace(start.document, bands=bands.__iter__, nbytes=nbytes))
