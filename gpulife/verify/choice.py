"""Chooses, among the shaders of one file, those that step the cells."""

from collections.abc import Callable
from itertools import groupby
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
    """Only a shader that stands out in the text is blamed, since another may be a blur."""
    surest = [each for each in sources if each.rank == sources[0].rank]
    clear = not sources[1:] or (not surest[1:] and surest[0].rank < NO_SIGN)
    if surest[MOST_TRIED:]:
        raise which_of(surest)
    first: Stepper | Error | None = None
    for _, group in groupby(sources[:MOST_TRIED], lambda each: each.rank):
        lives, rivals = [], []
        for source in group:
            outcome: Stepper | Error
            try:
                filled = source.with_sizes()
                outcome = Stepper(filled, *(yield from wire(ask(filled))))
                found = grade(probe(outcome.wiring, outcome.task))
            except Error as error:
                outcome, found = error, Grade.NONSENSE
            first = first or outcome
            enough = Grade.NEAR if clear and source in surest else Grade.RIGHT
            if isinstance(outcome, Stepper) and found >= enough:
                lives.append(outcome)
            elif source in surest and not clear and (found or source.rank == 0):
                rivals.append(source)
        if rivals:
            break
        if lives:
            return lives
    if clear and isinstance(first, Stepper):
        return [first]
    raise first if clear and isinstance(first, Error) else which_of(surest)
