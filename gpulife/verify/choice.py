"""Chooses, among the shaders of one file, those that step the cells."""

from collections.abc import Callable
from typing import NamedTuple

from gpulife.base.errors import Error
from gpulife.base.jobs import Job
from gpulife.verify.driving import Wiring
from gpulife.verify.evidence import Grade, grade, probe
from gpulife.verify.languages.source import NO_SIGN, Source, which_of
from gpulife.verify.questions import Questions
from gpulife.verify.task import ShaderTask
from gpulife.verify.wiring import wire

MOST_TRIED = 6


class Stepper(NamedTuple):
    source: Source
    wiring: Wiring
    task: ShaderTask


def steppers(sources: list[Source], ask: Callable[[Source], Questions]) -> Job[list[Stepper]]:
    """Those that are right inside, unless another may be a wrong Life; or the one plain step."""
    tried: list[tuple[Source, Stepper | Error, Grade]] = []
    for source in sources[:MOST_TRIED]:
        if source.rank >= NO_SIGN and any(found for *_, found in tried):
            break
        try:
            filled = source.with_sizes()
            stepper = Stepper(filled, *(yield from wire(ask(filled))))
            tried.append((source, stepper, grade(probe(stepper.wiring, stepper.task))))
        except Error as error:
            tried.append((source, error, Grade.NONSENSE))
    lives = [it for _, it, found in tried if isinstance(it, Stepper) and found == Grade.RIGHT]
    if lives:
        alike = {0, 2, min(lives[0].source.rank, 2)}  # As like a step, or it speaks of neighbours.
        others = [(source.rank, found) for source, _, found in tried if found < Grade.RIGHT]
        rivals = (rank in alike or found == Grade.SOME_RULE for rank, found in others)
        if not any(rivals) and all(each.rank not in alike for each in sources[MOST_TRIED:]):
            return lives
    elif not sources[1:] or sources[0].rank < min(sources[1].rank, NO_SIGN):
        if isinstance(first := tried[0][1], Error):
            raise first
        return [first]
    raise which_of(sorted(sources, key=lambda each: each.number))
