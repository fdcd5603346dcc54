"""Which blocks a pass must compute in a sparse world, and so which need slots.

The argument of sleep.py holds, since a block with no slot is empty in both textures. But "all" is
never awake: at most the blocks that hold cells, and a ring round them, good for 64 generations.
"""

import numpy as np

from gpulife.core.arrays import Ints, resized
from gpulife.core.grid import BLOCK
from gpulife.engines.gpu.layout import DENSE_SHARE
from gpulife.engines.gpu.parts import Part
from gpulife.engines.gpu.pool import Pool
from gpulife.engines.gpu.sleep import PassKind, Sleep, State
from gpulife.engines.gpu.tally import Tally

_ROWS, _COLUMNS = np.array([0xF, 0xFFFFFFFF, 0xF0000000]), np.array([1, 15, 8]) * 0x11111111
_BORDERING = (_ROWS[:, None] & _COLUMNS).ravel().astype(np.uint32)
"""For each neighbour of a block, the texels from which a pass of the usual stride reaches it."""
SOLID_SHARE = 0.7
"""If this much of what is awake is changing, little is gained by trimming it."""


class PoolSleep(Sleep):
    def __init__(self, pool: Pool) -> None:
        super().__init__(pool, all_awake=False)
        self._pool = pool

    def resize(self, count: int) -> None:
        self._edited = resized(self._edited, count)

    def wake(self, blocks: Ints) -> None:
        """The next plan finds them, so that only plans take slots for what is empty."""
        self._awake = Part(blocks[:0])
        self.forget()

    def was_dense(self, kind: PassKind) -> bool:
        return False  # The ring has to be renewed, however dense it stays.

    def plan(self, kind: PassKind, tally: Tally, cheap: int, longest: int) -> None:
        pool, awake = self._pool, self.awake
        assert awake is not None
        self._planned_kind = kind
        if kind != self._last_kind:
            used = self._used(tally)
            self._state, self._passes_left = State.PROBING, 1
            self._awake = Part(pool.beside(used, tally.occupied[used, None] & _BORDERING > 0))
            return
        changing = awake[(tally.quarters[awake] > 0) | self._edited[awake]]
        solid = len(changing) > SOLID_SHARE * len(awake) and 2 * len(changing) > cheap
        if solid and len(changing) > DENSE_SHARE * len(used := self._used(tally)):
            # The last pass has the usual stride, for the next plan to go by.
            passes = (BLOCK - kind.stride) // longest + 1
            self._awake, self._state = Part(pool.around(used)), State.DENSE
        elif 2 * len(changing) > cheap:
            columns = np.where(self._edited[changing], np.uint8(255), tally.columns[changing])
            passes = BLOCK // 2 // kind.stride
            self._awake, self._state = pool.near(changing, columns), State.SPARSE
        else:
            passes = BLOCK // kind.stride
            self._awake, self._state = Part(pool.around(changing)), State.SPARSE
        self._passes_left = passes

    def idle(self, tally: Tally) -> Ints:
        """The slots that could be given back, by a tally that is up to date."""
        taken, needed = self._pool.taken, (tally.live | tally.quarters) > 0
        needed[self.awake] = True
        return taken[~needed[taken]]

    @property
    def _serves_all_kinds(self) -> bool:
        return self._state is State.DENSE

    def _used(self, tally: Tally) -> Ints:
        """The blocks that are not empty in both textures."""
        taken = self._pool.taken
        return taken[(tally.live[taken] | tally.quarters[taken]) > 0]
