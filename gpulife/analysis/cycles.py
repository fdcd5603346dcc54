"""Noticing that a world repeats, and with what period, from hashes of the states it passes.

Two equal hashes some generations apart suggest a cycle whose period divides the gap. The watch
then asks to see the world at each divisor in turn; the first that matches is the period.
"""

import math

MEMORY = 4096
LONGEST = 1 << 32
"""The divisors of a longer gap would take too long to find."""


class CycleWatch:
    def __init__(self, phases: int = 1) -> None:
        """Under a rule with two phases, equal cells are the same state only in the same phase."""
        self.period: int | None = None
        self._phases = phases
        self._seen: dict[tuple[int, int], int] = {}
        self._suspect: tuple[int, int] = (0, 0)
        self._stops: list[int] = []

    @property
    def next_stop(self) -> int | None:
        """A generation not to step past without showing it to `see`."""
        return self._stops[-1] if self._stops else None

    def see(self, generation: int, digest: int) -> None:
        if self.period is not None:
            return
        if self._stops:
            if generation >= self._stops[-1]:
                on_time = self._stops.pop() == generation
                since, state = self._suspect
                if on_time and digest == state:
                    self.period = generation - since
                if self.period or not on_time:
                    self._stops = []
            return
        key = (digest, generation % self._phases)
        gap = generation - self._seen.get(key, generation)
        self._seen[key] = generation
        if gap == self._phases:
            self.period = gap
        elif 0 < gap <= LONGEST:
            small = [d for d in range(1, math.isqrt(gap) + 1) if gap % d == 0]
            divisors = {d for d in (*small, *(gap // d for d in small)) if d % self._phases == 0}
            self._suspect = (generation, digest)
            self._stops = sorted((generation + d for d in divisors), reverse=True)
        elif len(self._seen) > MEMORY:
            # Thinning, not forgetting the oldest, lets a long cycle meet its own start.
            self._seen = dict(list(self._seen.items())[::2])
