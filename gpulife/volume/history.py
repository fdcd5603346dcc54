"""Copies of a volume, for undo and for stepping back."""

from typing import NamedTuple

from gpulife.volume.start import VolumeStart

MOST_CHECKPOINTS = 4


class Moment(NamedTuple):
    copy: VolumeStart
    home: VolumeStart
    """What a reset then went back to."""


class History:
    def __init__(self, budget: int) -> None:
        """The budget is in bytes."""
        self._budget = budget
        self.past: list[Moment] = []
        self.future: list[Moment] = []
        self.checkpoints: list[VolumeStart] = []
        """Since the last edit, so that stepping on from any of them leads to the present."""

    def fits(self, copy_bytes: int) -> bool:
        return 2 * copy_bytes <= self._budget

    def keep(self, moment: Moment | None) -> None:
        """Before a change. None, for too large a volume, makes all before it unreachable."""
        self.past, self.future = [*self.past, moment] if moment else [], []
        self._economise()

    def keep_checkpoint(self, copy: VolumeStart) -> None:
        earlier = [each for each in self.checkpoints if each.generation < copy.generation]
        self.checkpoints = [*earlier[:1], *earlier[1:][2 - MOST_CHECKPOINTS :], copy]
        self._economise()

    def checkpoint_for(self, generation: int) -> VolumeStart | None:
        return next((c for c in reversed(self.checkpoints) if c.generation <= generation), None)

    def _economise(self) -> None:
        while self._used() > self._budget and len(self.checkpoints) > 1:
            del self.checkpoints[1]
        while self._used() > self._budget and len(self.past) > 1:
            del self.past[0]

    def _used(self) -> int:
        moments = (each for moment in (*self.past, *self.future) for each in moment)
        return sum(each.nbytes for each in {*moments, *self.checkpoints})
