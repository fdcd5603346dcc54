"""The ways in which a shader may store a live and a dead cell."""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from gpulife.verify.languages.shader import Numbers, Store
from gpulife.verify.languages.syntax import definitions, number

WHITE, BLACK, CLEAR = (1, 1, 1, 1), (0, 0, 0, 1), (0, 0, 0, 0)


class Encoding(NamedTuple):
    alive: Numbers = WHITE
    dead: Numbers = BLACK
    channel: int = 0
    threshold: float = 0.5
    """How far from dead to alive that channel must be for a cell to count as alive."""
    any_colour: bool = False
    """Any of red, green and blue may pass that limit."""
    alternates: bool = False
    """The cells are written to red and to green in turn, first to that channel."""
    test: str = ""
    """In place of a limit, a live cell is "odd", or is "just that" of `alive`."""

    @property
    def limit(self) -> float:
        low, high = self.dead[self.channel], self.alive[self.channel]
        return low + self.threshold * (high - low)

    @property
    def rising(self) -> bool:
        return self.alive[self.channel] > self.dead[self.channel]

    def text(self, channels: int) -> str:
        alive, dead = (",".join(f"{part:.10g}" for part in each[:channels]) for each in self[:2])
        name = "it" if channels == 1 else "any colour" if self.any_colour else "rgba"[self.channel]
        name = "r and g in turn" if self.alternates else name
        test = f"is {self.test}" if self.test else f"{'<>'[self.rising]} {self.limit:g}"
        return f"alive is {alive} and dead is {dead}, and a result is alive if {name} {test}"


def encodings(code: str, store: Store, clocked: bool) -> list[Encoding]:
    """The usual ones, and those that the source names. The likeliest is first."""
    count = store.channels
    if store.integral:
        usual = [Encoding(WHITE, CLEAR, channel) for channel in range(4)]
        literals = {int(each, 16): None for each in re.findall(r"(?i)\b0x([\da-f]{8})u?\b", code)}
        pairs = (1, 0), (255, 0), (1, 2), (2, 1), (0, 1), *permutations(list(literals)[:3], 2)
        usual += [Encoding((on,) * 4, (off,) * 4, test="just that") for on, off in pairs]
        usual += [Encoding((255,) * 4, CLEAR), Encoding(WHITE, CLEAR, test="odd")]
    else:
        usual = [
            *(Encoding(channel=channel) for channel in range(3)),
            *(Encoding(WHITE, CLEAR, channel) for channel in (3, 0)),
            Encoding(BLACK, WHITE),
            # Dead cells may fade, or live ones grow dim with age.
            *(Encoding(channel=c, threshold=t) for t in (0.998, 0.002) for c in range(3)),
            *(Encoding((c == 0, c == 1, c == 2, 1), BLACK, c) for c in range(3)),
            *[Encoding(test="just that"), Encoding(dead=(-1, -1, -1, 1))] * (not store.normalised),
            Encoding(threshold=0.002, any_colour=True),
            *[Encoding((1 / 255,) * 4, CLEAR)] * ("255" in code),
            *[Encoding(channel=c, alternates=True) for c in (1, 0)] * clocked * (count > 1),
            *_colours(code),
        ]
    distinct: dict[object, Encoding] = {}
    for each in (*_named(code, store), *usual):
        if each.channel < count and each.alive[each.channel] != each.dead[each.channel]:
            distinct.setdefault((each.alive[:count], each.dead[:count], each[2:]), each)
    return list(distinct.values())


def _named(code: str, store: Store) -> Iterator[Encoding]:
    """From constants such as ALIVE = 2."""
    names = definitions(code)
    alive, dead = (
        [number(name, names) for name in names if re.fullmatch(f"(?i)(cell_)?{word}", name)]
        for word in ("a?live", "dead")
    )
    if alive and dead and alive[0] is not None and dead[0] is not None:
        alpha = () if store.integral else (1,)
        yield Encoding(*((*[each] * 3, *alpha, each)[:4] for each in (alive[0], dead[0])))  # type: ignore[arg-type]


def _colours(code: str) -> Iterator[Encoding]:
    """For a shader that knows its cells by their colours."""
    colours: dict[Numbers, None] = {}
    literal = r"\bvec[34](?:f|<f32>)?\s*\(((?:\s*(?:\d++\.?\d*+|\.\d++)f?\s*,?){1,4})\)"
    for inside in re.findall(literal, code[:20_000]):
        parts = [float(each) for each in re.findall(r"\d+\.?\d*|\.\d+", inside)]
        if max(parts) <= 1 and len(parts) != 2:
            colours[(*(parts * 3)[:3], *(parts[3:] or [1]))[:4]] = None
    for alive, dead in permutations(list(colours)[:5], 2):
        yield Encoding(alive, dead, int(np.argmax(abs(np.subtract(alive, dead)))))
