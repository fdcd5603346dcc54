"""Settles how a shader is driven, or says what doubt remains and which flag would end it.

A reading that works is accepted only if no other reading of the uniforms also makes an automaton
of it, with other cells. One that does not work is blamed on the shader only if nothing was guessed.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from gpulife.base.errors import Error
from gpulife.base.jobs import Job
from gpulife.model.camera import Size
from gpulife.verify import evidence
from gpulife.verify.driving import Wiring
from gpulife.verify.evidence import RUN, Grade, grade, probe
from gpulife.verify.example import Example
from gpulife.verify.languages.shader import INSTEAD, OUTPUT
from gpulife.verify.meanings import (
    CLOCKS,
    FAR,
    FARTHER,
    OFF,
    SIZES,
    STARTS,
    VALUES,
    is_unusual,
    phrase,
)
from gpulife.verify.questions import Answers, Questions, cannot_guess
from gpulife.verify.task import ShaderTask
from gpulife.verify.written_sizes import literal_sizes, named_size, without_layouts

MOST_TRIES, MOST_CELLS, CLOSE = 400, 60_000_000, 0.95
AWKWARD, LONGEST_DOUBLED = (45, 27), 1024
OTHER_SIDE = (128, 128)
"""A second size, since a number in the source may suit the first by chance."""


class Score(NamedTuple):
    close: bool
    """Nearly every cell is right, or swapped. No rule that fits another reading outweighs it."""
    grade: Grade
    reads_back: bool
    edges: bool
    coherence: tuple[bool, bool]
    """It tells how the cells of a wrong rule are stored."""
    likeness: int
    """Coarse, so that chance never outweighs what is likelier."""


class Reading(NamedTuple):
    answers: Answers
    wiring: Wiring
    task: ShaderTask
    results: list[Example]
    score: Score


def wire(questions: Questions) -> Job[tuple[Wiring, ShaderTask]]:
    """The wiring, and the task for just the sizes that the shader takes."""
    best, cells = None, 0
    edges_tell = any(questions.choices[name][1:] for name in ("#size", "#y_up"))
    for answers in islice(questions.nearest_first(), MOST_TRIES):
        yield 0
        reading = _read(questions, answers)
        if best is None or reading.score > best.score:
            best = reading
        cells += reading.results[0].got.size
        if cells > MOST_CELLS or best.score[:4] >= (True, Grade.RIGHT, True, edges_tell):
            break
    assert best
    _check_inputs(questions, best)
    exact = partial(evidence.has_right_edges, task=best.task)
    if questions.may_clamp and not best.score.edges and exact(replace(best.wiring, wrap="clamp")):
        questions.wrap, questions.may_clamp = "clamp", False
        return (yield from wire(questions))
    if best.score.grade < Grade.RIGHT:
        if size := _own_grid(best):
            questions.choices["#size"] = [size]
            return (yield from wire(questions))
        _check_names(questions, best, lambda each: grade(probe(each, best.task)) == Grade.RIGHT)
        _check_layout(questions, best)
    elif not best.score.edges:
        _check_names(questions, best, exact)
    if best.score.grade == Grade.RIGHT and not best.task.sizes:
        _check_written_size(questions, best)
    _check_unwritten(questions, best)
    _check_uniforms(questions, best)
    _check_run(questions, best)
    wiring = evidence.with_order(best.wiring, best.task)
    wiring = evidence.with_margin(wiring, best.task) if best.score.reads_back else wiring
    if evidence.hides_survivors(wiring, best.task):
        raise Error(f"its cells survive in a colour that is not understood. {INSTEAD}")
    return wiring, best.task


def _read(questions: Questions, answers: Answers) -> Reading:
    wiring, task = questions.wired(answers)
    if tile := evidence.measured_tile(wiring, task):
        wiring, task = replace(wiring, tile=tile), replace(task, workgroup=tile)
    if wiring.shader.declared.workgroup and any(w != h for w, h in task.sizes[:1]):
        wiring = evidence.with_order(wiring, task)
    results = probe(wiring, task)
    found = grade(results)
    if found > Grade.NEAR and not task.sizes and questions.literal:
        results += probe(wiring, task, OTHER_SIDE)
        found = grade(results)
    reads_back = found == Grade.RIGHT and evidence.run_length(wiring, task)[0] == RUN
    # The priming pass may have done the step, and a copy may pass for cells that survive.
    if not reads_back and (wiring.primed or wiring.start != questions.choices["#start"][0]):
        found = Grade.NONSENSE
    likeness = abs(evidence.likeness(results)) if Grade.NONSENSE < found < Grade.RIGHT else 0
    close = found == Grade.RIGHT or likeness > CLOSE
    sound = evidence.coherence(wiring, task) if found == Grade.SOME_RULE else (True, True)
    edges = evidence.is_exact(results) and evidence.has_right_edges(wiring, task)
    score = Score(close, found, reads_back, edges, sound, int(4 * likeness))
    return Reading(answers, wiring, task, results, score)


def _own_grid(best: Reading) -> Size | None:
    """The size at which a cell is one texel, for one that stretches a grid over any picture."""
    code = best.wiring.shader.declared.code
    sizes = [] if best.task.sizes or "floor" not in code else literal_sizes(code, best.task.square)
    return next((each for each in sizes if evidence.stretches(best.wiring, each)), None)


def _check_inputs(questions: Questions, best: Reading) -> None:
    """One that is wrong whatever its vertex shader gives it is in no doubt."""
    for name in best.wiring.shader.declared.inputs:
        found, usual = best.answers[name], questions.choices[name][0]
        if found != usual and is_unusual(name, found) and best.score.grade == Grade.RIGHT:
            fault = "the picture is flipped top to bottom" if found == "flipped" else "it is wrong"
            raise Error(
                f"{fault}, unless {name} is {phrase(found)}. If the vertex shader makes it so, "
                f"give --uniform {name}={found}, and if not, --uniform {name}={usual}"
            )


def _check_written_size(questions: Questions, best: Reading) -> None:
    """For one that is right inside: does a number in the source tie its edges to one size?"""

    def exact(size: Size) -> bool:
        return evidence.is_exact(probe(best.wiring, replace(best.task, sizes=(size,))))

    code = best.wiring.shader.declared.code
    if not (questions.sized and best.score.edges and exact(best.task.fitting(AWKWARD))):
        named = named_size(code)
        for size in filter(None, (named, *literal_sizes(code, best.task.square))):
            if max(size) > LONGEST_DOUBLED:
                if size == named and exact(size):
                    raise _one_size(size)
            elif exact(size) and not exact((2 * size[0], 2 * size[1])):
                raise _one_size(size)


def _check_unwritten(questions: Questions, best: Reading) -> None:
    """One that is wrong whatever its target starts as is in no doubt."""
    start, name = best.wiring.start, best.wiring.target
    if start != questions.choices["#start"][0] and best.score.reads_back and best.score.edges:
        flags = f"If it does, give --uniform {name}={start}, and if not, --uniform {name}=next"
        raise Error(
            f"it leaves some cells unwritten, which is right only if the host {STARTS[start]} "
            f"before each step. {'Write them in place of the discard' if name == OUTPUT else flags}"
        )


def _check_uniforms(questions: Questions, best: Reading) -> None:
    """A uniform is in doubt if another value gives a working automaton too, with other cells."""
    doubtful, used = [], []
    for name in questions.open:
        if questions.choices[name][0] == "frame" != best.answers[name]:
            doubtful.append(name)  # To stop a counter would hide what goes wrong in some frames.
        for value in questions.choices[name]:
            rival = best.wiring.told({name: value})
            no_size = value == OFF and best.answers[name] in SIZES
            if not no_size and _differ(probe(rival, best.task), best):
                used.append(name)
                doubtful += [name] * evidence.ever_an_automaton(rival, best.task)
    if best.score.grade == Grade.NONSENSE:
        doubtful = questions.open
    elif best.score.grade < Grade.RIGHT:  # A value that gives some rule is not the wrong size.
        sizes = best.score.grade == Grade.SOME_RULE
        doubtful += [name for name in used if not (sizes and best.answers[name] in SIZES)]
    if doubtful:
        raise cannot_guess([name for name in questions.open if name in doubtful])


def _differ(results: list[Example], best: Reading) -> bool:
    return any((a.got != b.got).any() for a, b in zip(results, best.results, strict=False))


def _check_names(questions: Questions, best: Reading, right: Callable[[Wiring], bool]) -> None:
    """For one that is wrong: a name that was taken as plain must not be what spoils it."""
    if questions.of_rule and best.score.grade < Grade.RIGHT:
        raise cannot_guess(questions.of_rule + questions.open)
    holes, in_place = list(questions.source.sizes), best.wiring.state == best.wiring.target
    least = Grade.RIGHT if any(len(name) == 1 for name in holes) else Grade.SOME_RULE
    if holes and best.score.grade < least and not in_place:
        raise cannot_guess(holes + questions.open)
    for name, dimension, length, integral, _ in best.wiring.shader.declared.uniforms:
        meaning = best.wiring.meanings.get(name)
        if name in questions.given or meaning in (None, *CLOCKS):
            continue
        if meaning == FAR:
            doubt = _differ(probe(best.wiring.told({name: FARTHER}), best.task), best)
        else:
            values = *VALUES, (5000,) if integral else FAR  # Unsigned, FAR is an endless loop.
            rivals = (best.wiring.told({name: each}) for each in values)
            tried = length == 1 and (dimension == 1 or name in questions.open)
            doubt = tried and any(map(right, rivals))
        if doubt:
            raise cannot_guess(questions.open if name in questions.open else [name])


def _check_layout(questions: Questions, best: Reading) -> None:
    """For one that is wrong inside: is it written for something else than one cell to a texel?"""
    wiring, task, declared = best.wiring, best.task, best.wiring.shader.declared
    in_place, ruled = wiring.state == wiring.target, best.score.grade == Grade.SOME_RULE
    sizes = [] if questions.task.sizes or in_place else literal_sizes(declared.code, task.square)
    tiled = "arrier" in declared.code  # Then a number may be the side of a tile.
    for size in sizes if (questions.sized or task.sizes) and not (ruled or tiled) else ():
        if evidence.run_length(wiring, replace(task, sizes=(size,)))[0] == RUN:
            raise _one_size(size)
    if declared.workgroup and not in_place and evidence.leaves_cells_out(wiring, task):
        raise Error(f"one invocation for each cell does not write them all. {INSTEAD}")
    if ruled:
        return
    if evidence.has_rim(wiring, task):
        raise Error(f"its buffer has a rim round the board, which the host must fill. {INSTEAD}")
    if evidence.has_wide_cells(wiring, task):
        raise Error(
            "its neighbours lie several texels apart, so cells are drawn several pixels wide, or "
            "a step is too long. Make a cell one texel"
        )
    store = declared.stores[wiring.state]
    if best.score.grade == Grade.NEAR and (in_place or not store.record):
        if sizes and not questions.sized:
            raise Error("it is not told the board's size, and none found in it fits: give --size")
        return
    if re.search(r"\bshared\s|<\s*workgroup\b", declared.code) and not tiled:
        raise Error("its invocations share memory with no barrier, so they may race: add one")
    if store.integral and re.search(r"<<|>>|[bB]itfield|Bits", declared.code):
        raise Error(f"its cells seem to be packed, or it needs --size. {INSTEAD}")
    if not questions.open and not _nothing_guessed(questions, best):
        raise Error(
            "no reading of it makes each cell follow from the eight round it. It may not be a step "
            "of Life, or its cells may be packed, drawn several pixels wide or passed between "
            "channels. If the host gives it other values or one size, give --uniform or --size"
        )


def _one_size(size: Size) -> Error:
    return Error(
        "it works only at a size that is written into it. If that size is meant, or its cells "
        "are drawn several pixels wide, give --size {}x{}".format(*size)
    )


def _nothing_guessed(questions: Questions, best: Reading) -> bool:
    """A number above 9 in the source may be a size, a scale or a colour that was not understood.

    A sampler of Vulkan may take coordinates in cells.
    """
    declared = best.wiring.shader.declared
    code = without_layouts(declared.code)
    if declared.workgroup:  # Its dispatch and its stores are guesses, unless it has just one board.
        return best.wiring.state == best.wiring.target and evidence.stirs(best.wiring, best.task)
    return (
        (questions.sized or bool(declared.inputs) or not re.search("FragCoord|position", code))
        and not questions.source.host
        and not (declared.samples and re.search(r"\bset\s*=|push_constant", declared.code))
        and len(declared.stores) <= 2
        and all(
            name in questions.given or meaning == "uv" or meaning in SIZES
            for name, meaning in best.wiring.meanings.items()
        )
        and not re.search(r"(?<![\w.])[1-9]\d|\.0\d*[1-9]", code)
        and not evidence.other_channels_matter(best.wiring, best.task)
        and not evidence.sows(best.wiring, best.task)
    )


def _check_run(questions: Questions, best: Reading) -> None:
    """For one that is right for a step but not for several: may its host do more than swap?"""
    if best.score.grade < Grade.RIGHT or best.score.reads_back:
        return
    wiring, task = best.wiring, best.task
    clocks = [name for name, meaning in wiring.meanings.items() if meaning in CLOCKS]
    stopped = {name: CLOCKS[str(wiring.meanings[name])](wiring.frame) for name in clocks}
    if evidence.run_length(wiring.told(stopped), task)[0] < RUN:
        if evidence.other_channels_matter(wiring, task):
            raise Error(
                "it does not read back the cells that it writes, and it reads other channels. A "
                f"colour may fail its own test, or cells may be passed between channels. {INSTEAD}"
            )
    elif evidence.run_length(wiring, task)[1] and set(clocks) - set(questions.given):
        fixed = " ".join(f"--uniform {name}={value:g}" for name, (value,) in stopped.items())
        running = " ".join(f"--uniform {name}={wiring.meanings[name]}" for name in clocks)
        raise Error(
            f"in some frames it leaves the cells as they are. If it is meant to, give {fixed}; "
            f"if not, give {running}"
        )
