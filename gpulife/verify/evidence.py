"""Experiments on a shader that show how it is meant to be driven."""

import re
from contextlib import closing
from dataclasses import replace
from enum import IntEnum
from itertools import islice

import numpy as np

from gpulife.base.arrays import Cells
from gpulife.base.errors import Error
from gpulife.model.camera import Size
from gpulife.rules.life import neighbourhoods
from gpulife.verify.driving import Wiring
from gpulife.verify.example import Example
from gpulife.verify.languages.shader import INSTEAD
from gpulife.verify.meanings import CLOCKS, SIZES
from gpulife.verify.rule_faults import displacement, table_of
from gpulife.verify.task import LONGEST_SIDE, ShaderTask, soup, step

SIDE, OBLONG, SAMPLES, MOST_BOARDS = (32, 32), (64, 32), 900, 30
RUN = 12
"""Generations in which what is written must be read back."""
LATER = (0, 53, 101, 401, 1009)
"""Frames at which colours that change with the time are sampled."""
INSIDE = np.s_[1:-1, 1:-1]
SIDES = (0o700, 0o007, 0o444, 0o111)
"""The bits of a neighbourhood that lie above, below, left and right."""
BY_CHANCE = 0.3
"""Births are never so well correlated with the right ones by chance."""


class Grade(IntEnum):
    """What a shader does with a soup, away from the edges."""

    NONSENSE = 0
    NEAR = 1
    """The cells are moved or flipped, or many are right."""
    SOME_RULE = 2
    """Each cell follows from the eight round it, and from no others."""
    RIGHT = 3


def probe(wiring: Wiring, task: ShaderTask, size: Size = SIDE) -> list[Example]:
    """One step of enough soups to meet most neighbourhoods."""
    width, height = size = task.fitting(size)
    count = min(-(-SAMPLES // ((width - 2) * (height - 2))), MOST_BOARDS)
    boards = [soup(size, seed) for seed in range(count)]
    return [Example(each, task.expected(each), step(wiring.run, each)) for each in boards]


def grade(results: list[Example]) -> Grade:
    if all(np.array_equal(each.expected[INSIDE], each.got[INSIDE]) for each in results):
        return Grade.RIGHT
    if _is_automaton(results):
        return Grade.SOME_RULE
    near = likeness(results, only_births=True) > BY_CHANCE or displacement(results)
    return Grade.NEAR if near else Grade.NONSENSE


def is_exact(results: list[Example]) -> bool:
    """At the edges too."""
    return all(np.array_equal(each.expected, each.got) for each in results)


def has_right_edges(wiring: Wiring, task: ShaderTask) -> bool:
    """On enough soups to try the corners too."""
    size = task.fitting(SIDE)
    boards = (soup(size, seed) for seed in range(min(20, 1 + 2**21 // (size[0] * size[1]))))
    return all(np.array_equal(task.expected(each), step(wiring.run, each)) for each in boards)


def ever_an_automaton(wiring: Wiring, task: ShaderTask) -> bool:
    """In some frames at least, as with a period at which the board is sown again."""
    clocked = any(each in CLOCKS for each in wiring.meanings.values())
    later = (replace(wiring, frame=wiring.frame + each) for each in LATER[: 1 + 2 * clocked])
    return any(grade(probe(each, task)) >= Grade.SOME_RULE for each in later)


def coherence(wiring: Wiring, task: ShaderTask) -> tuple[bool, bool]:
    """Whether an empty board fares as the rule says, and whether two steps follow one rule."""
    cells = soup(task.fitting(SIDE))
    first, second = islice(wiring.run(cells), 2)
    steady = table_of([Example(cells, first, first), Example(first, second, second)]) is not None
    return bool((step(wiring.run, 0 * cells)[INSIDE] == task.table[0]).all()), steady


def likeness(results: list[Example], only_births: bool = False) -> float:
    """The correlation of its cells with the right ones."""
    expected, got, before = np.hstack(
        [
            [cells[INSIDE].ravel() for cells in (each.expected, each.got, each.before)]
            for each in results
            if each.before is not None
        ]
    )
    pair = np.array([expected, got])[:, (before == 0) | (not only_births)]
    varied = all(each.any() and not each.all() for each in pair)
    return float(np.corrcoef(pair)[0, 1]) if varied else 0


def _is_automaton(results: list[Example]) -> bool:
    if (table := table_of(results)) is None:
        return False
    met, every = np.zeros(512, bool), np.arange(512)
    for each in results:
        assert each.before is not None
        met[neighbourhoods(each.before)] = True
    others = {1 << place: every ^ 1 << place for place in range(9)}
    heeded = sum(bit for bit, at in others.items() if (met & met[at] & (table != table[at])).any())
    return all(heeded & side for side in SIDES)


def run_length(wiring: Wiring, task: ShaderTask) -> tuple[int, bool]:
    """For how many generations it is right inside, up to RUN, and whether it then stands still."""
    cells = soup(task.fitting(SIDE))
    with closing(wiring.run(cells)) as generations:
        for count, got in enumerate(islice(generations, RUN)):
            if not np.array_equal(task.expected(cells)[INSIDE], got[INSIDE]):
                return count, np.array_equal(cells, got)
            cells = got
    return RUN, False


def with_margin(wiring: Wiring, task: ShaderTask) -> Wiring:
    """If cells age, fade or change colour, they are told apart in a way that will last."""
    usual, start = wiring.encoding, wiring.encoded(soup(task.fitting(SIDE)))
    runs = (replace(wiring, frame=wiring.frame + later).passes(start) for later in LATER)
    texels = np.array([each for run in runs for each in islice(run, 2)])
    plain = [each for each in range(texels.shape[-1])[:4] if len(np.unique(texels[..., each])) == 2]
    ways = (
        *(usual._replace(channel=each) for each in plain),
        *(usual._replace(threshold=0, any_colour=each) for each in (True, False)),
        usual._replace(threshold=0.998),
    )
    wirings = (replace(wiring, encoding=each) for each in ways if usual.channel not in plain)
    return next((each for each in wirings if run_length(each, task)[0] == RUN), wiring)


def with_order(wiring: Wiring, task: ShaderTask) -> Wiring:
    """A buffer or a dispatch may go column by column, which only an oblong board shows."""
    buffer = wiring.shader.declared.stores[wiring.state].kind == "buffer"
    if not buffer and not wiring.shader.declared.workgroup:
        return wiring
    task = replace(task, sizes=tuple(s for s in task.sizes if s[0] != s[1]) or task.sizes)
    ways = wiring, replace(wiring, by_columns=buffer), replace(wiring, rows_first=True)
    return next((each for each in ways if grade(probe(each, task, OBLONG)) > Grade.NEAR), wiring)


def hides_survivors(wiring: Wiring, task: ShaderTask) -> bool:
    """Whether some are read as dead early in a run, and yet nothing else ever goes wrong."""
    cells = soup(task.fitting((64, 64)))
    unseen = []
    for got in islice(wiring.run(cells), min(200, 2**22 // cells.size)):
        before, cells = cells, task.expected(cells)
        if (got > cells).any() or (got < cells)[before == 0].any():
            return False
        unseen.append((got < cells).any())
    return any(unseen[: len(unseen) // 2])


def measured_tile(wiring: Wiring, task: ShaderTask) -> Size | None:
    """The cells that one workgroup writes, if some of its invocations only load a rim for it."""
    declared = wiring.shader.declared
    tiled = re.search("gl_WorkGroupID|workgroup_id", declared.code) and "arrier" in declared.code
    if not declared.workgroup or declared.linear or not tiled:
        return None
    rows, columns = np.nonzero(_written(wiring, soup(task.fitting((64, 64))), (1, 1)))
    tile = int(columns.max(initial=0)) + 1, int(rows.max(initial=0)) + 1
    rim = np.subtract(declared.workgroup, tile)
    return tile if rim[0] == rim[1] == 2 else None


def sows(wiring: Wiring, task: ShaderTask) -> bool:
    """Whether it draws one pattern, whatever the board holds."""
    first, second = (step(wiring.run, soup(task.fitting(SIDE), seed)) for seed in (0, 1))
    return np.array_equal(first, second) and 0 < first.mean() < 1


def stirs(wiring: Wiring, task: ShaderTask) -> bool:
    """Whether many cells are born and many die, as they do not if it writes beyond the board."""
    cells = soup(task.fitting(SIDE))
    got = step(wiring.run, cells)
    return bool(min((got > cells).mean(), (got < cells).mean()) > 0.02)


def leaves_cells_out(wiring: Wiring, task: ShaderTask) -> bool:
    """Whether most are never written, whatever the board holds."""
    boards = (soup(task.fitting(SIDE), seed) for seed in range(3))
    return bool(np.any([_written(wiring, each) for each in boards], 0).mean() <= 0.5)


def _written(wiring: Wiring, cells: Cells, groups: Size | None = None) -> Cells:
    front, store = wiring.encoded(cells), wiring.shader.declared.stores[wiring.target]
    first, second = (
        wiring.one_pass(front, store.holding(np.full(front.shape, fill)), wiring.frame, groups)
        for fill in (0, 1)
    )
    return np.asarray((first == second)[..., wiring.encoding.channel], np.uint8)


def separate_lives(wiring: Wiring, task: ShaderTask) -> list[Wiring]:
    """A wiring for each channel, if several follow a rule when each is given its own soup."""
    stores = wiring.shader.declared.stores
    count = min(stores[wiring.state].channels, stores[wiring.target].channels, 4)
    usual = wiring.encoding

    def apart(channel: int, channels: list[int]) -> Wiring:
        alive, dead = (
            tuple(colour[usual.channel if each in channels else each] for each in range(4))
            for colour in (usual.alive, usual.dead)
        )
        encoding = usual._replace(alive=alive, dead=dead, channel=channel, any_colour=False)
        return replace(wiring, encoding=encoding, others=tuple(set(channels) - {channel}))

    for channels in dict.fromkeys((range(count), range(min(count, 3)))):
        if count == 1 or usual.channel not in channels:
            break
        ways = {each: apart(each, [*channels]) for each in channels}
        results = {each: probe(ways[each], task) for each in channels}
        grades = {each: grade(results[each]) for each in channels}
        lives = [each for each in channels if grades[each]]
        stepped = {each for each in channels if _steps_into(ways[each], [*ways.values()], task)}
        if len(stepped) > 1 and stepped - set(lives):
            raise Error(f"it holds several Lives, which are passed between channels. {INSTEAD}")
        if lives[1:] and max(grades.values()) >= Grade.SOME_RULE:
            named = "".join(re.findall(r"\.([rgba]{1,3})\b", wiring.shader.declared.code))
            for channel, name in zip(channels, "rgb", strict=False):
                if name in named and not any(each.got.any() for each in results[channel]):
                    raise Error(f"it holds several Lives, but {name} is always dead. {INSTEAD}")
            # One that is a Life only while all have the same soup reads another's neighbours.
            alike = {each: replace(ways[each], others=()) for each in channels[:3]}
            lives = sorted({*lives, *(c for c in alike if is_exact(probe(alike[c], task)))})
            return [apart(each, lives) for each in lives]
    return []


def _steps_into(wiring: Wiring, readers: list[Wiring], task: ShaderTask) -> bool:
    """Whether any of those finds the next generation of the cells that it gives."""
    cells = soup(task.fitting(SIDE))
    texels, expected = next(wiring.passes(wiring.encoded(cells))), task.expected(cells)[INSIDE]
    return any(np.array_equal(each.decoded(texels)[INSIDE], expected) for each in readers)


def other_channels_matter(wiring: Wiring, task: ShaderTask) -> bool:
    """Whether the cells that it writes depend on another channel than their own."""
    count = wiring.shader.declared.stores[wiring.state].channels
    plain = replace(wiring, primed=False, others=())
    mixed = replace(plain, others=tuple(set(range(count)) - {wiring.encoding.channel}))
    cells = soup(task.fitting(SIDE))
    return not np.array_equal(step(plain.run, cells), step(mixed.run, cells))


def has_rim(wiring: Wiring, task: ShaderTask) -> bool:
    """Whether it is right when it is told a size that leaves out the outermost cells."""
    width, height = task.fitting(SIDE)
    inner = {
        name: SIZES[meaning](width - 2, height - 2)
        for name, meaning in wiring.meanings.items()
        if meaning in ("size", "width", "height", "area") and isinstance(meaning, str)
    }
    is_buffer = wiring.shader.declared.stores[wiring.state].kind == "buffer"
    return is_buffer and grade(probe(wiring.told(inner), task)) == Grade.RIGHT


def has_wide_cells(wiring: Wiring, task: ShaderTask) -> bool:
    """Whether it is right on a board whose cells are several texels wide."""
    rows, widths = wiring.rows, (2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 32)
    for width in (each for each in widths if (20 * each) ** 2 <= task.most_cells):
        size = task.fitting((20 * width, 20 * width))
        cells = soup((-(-size[0] // width), -(-size[1] // width)))
        board: Cells = cells.repeat(width, 0).repeat(width, 1)[: size[1], : size[0]]
        got = step(wiring.run, board[rows])[rows][width // 2 :: width, width // 2 :: width]
        cells = cells[: got.shape[0], : got.shape[1]]
        if min(got.shape) > 8 and np.array_equal(task.expected(cells)[INSIDE], got[INSIDE]):
            return True
    return False


def stretches(wiring: Wiring, size: Size) -> bool:
    """Whether it makes blocks of 3x3 texels from any soup on a board of thrice that size."""
    if 3 * max(size) > LONGEST_SIDE:
        return False
    got = step(wiring.run, soup((3 * size[0], 3 * size[1])))
    cells = got[::3, ::3]
    blocks = np.array_equal(cells.repeat(3, 0).repeat(3, 1), got)
    return blocks and bool((cells[1:] != cells[:-1]).any() and (cells.T[1:] != cells.T[:-1]).any())
