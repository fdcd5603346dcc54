"""What a shader's declarations and the user's flags leave open about how to drive it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations, product
from typing import Any

from gpulife.base.errors import Error, printable
from gpulife.verify import meanings
from gpulife.verify.driving import LATE, Wiring
from gpulife.verify.encodings import encodings
from gpulife.verify.languages.shader import INSTEAD, LONGEST_TABLE, OUTPUT, Shader
from gpulife.verify.languages.source import Source
from gpulife.verify.languages.syntax import words_of
from gpulife.verify.meanings import CLOCKS, SIZES, STARTS, Meaning, parse_meaning
from gpulife.verify.rule_faults import counts_of
from gpulife.verify.task import ShaderTask
from gpulife.verify.written_sizes import literal_sizes, named_size

MOST_GROUPS, MOST_BYTES = 65_535, 2**25
"""In one dimension of a dispatch, and in a buffer of structs."""
_OWN_SIZE = r"\b(?:textureSize|imageSize|textureDimensions)\b"
_GROUPS = r"\b(?:gl_NumWorkGroups|num_workgroups)\b"
_SECOND_SIDE = rf"(?i)height|rows|\b(?:ny|h)\b|arrayLength|\.length|{_OWN_SIZE}|{_GROUPS}"
"""A sign that a shader which uses only a width knows, or should know, of a height."""
_ROOT_OF_AREA = r"\bsqrt\b.{0,60}(?i:length|count|total)"
_TURN = r"\b(flip|swap|toggle|ping|pong|even|odd|parity|which)|current (tex|buf|im)"

Answers = dict[str, Any]


class Questions:
    """`choices` has the answers to each, the likeliest first. Those with # are about no uniform."""

    def __init__(
        self, source: Source, shader: Shader, task: ShaderTask, given: Answers, wrap: str | None
    ) -> None:
        self.source, self.shader, self.task, declared = source, shader, task, shader.declared
        given = {name: value for name, value in given.items() if name not in source.holes}
        self.given = given | dict(source.sizes)
        if source.sizes and any(each.kind == "buffer" for each in declared.stores.values()):
            self.task = replace(task, fewest_cells=LONGEST_TABLE + 1)  # Or it would be a table.
        if declared.workgroup and declared.linear:
            group = declared.workgroup[0]
            most = min(MOST_GROUPS * group, task.most_cells)
            self.task = replace(self.task, linear_group=group, most_cells=most)
            if any(width * height > most for width, height in task.sizes):
                raise Error(f"its workgroups reach only {most:,} cells: give a smaller --size")
        self._turns = _turns(shader)
        self._check_names()
        self.wrap = wrap or _usual_wrap(shader, task)
        self.may_clamp = not wrap and declared.samples and (task.grid.joined or not declared.web)
        """A shader that makes its own edges may count on a sampler that clamps."""
        self.choices: dict[str, Sequence[Any]] = {"#size": [None], "#stores": self._stores()}
        self.of_rule: list[str] = []
        """The uniforms that hold a part of the rule, perhaps in another form than the usual."""
        turned = source.may_turn and given.keys().isdisjoint(declared.inputs)
        self.choices["#turned_over"] = [False, True] if turned else [False]
        self.choices |= self._inputs() | self._uniforms()
        self.open = [each.name for each in declared.uniforms if self.choices.get(each.name, ())[1:]]
        """The uniforms whose names leave doubt."""
        settled = [answers[0] for answers in self.choices.values() if len(answers) == 1]
        self.sized = bool(task.sizes or re.search(f"{_OWN_SIZE}|{_GROUPS}", declared.code)) or any(
            each in SIZES for each in settled
        )
        """It is surely told the size, or finds it out."""
        self.literal = literal_sizes(declared.code, task.square)
        if not self.sized:
            named = named_size(declared.code)
            literal = [(w, h) for w, h in self.literal if w * h <= self.task.most_cells]
            self.choices["#size"] = [named] if named else [None, *literal]
        stores = [declared.stores[name] for name in self.choices["#stores"][0]]
        narrowest = min(stores, key=lambda store: store.channels)
        y_up = not declared.y_down
        said = (str(given.get(name)).strip().lower() for name in declared.stores)
        starts = [word for word in said if word in STARTS]
        unwritten = declared.workgroup or "discard" in declared.code
        clocked = any(each in CLOCKS for each in settled)
        self.choices |= {
            "#frame": [LATE, LATE + 1] if clocked else [LATE],
            "#encoding": encodings(declared.code, narrowest, clocked),
            "#start": starts or list(STARTS if unwritten else ["next"]),
            "#primed": [False, True] if narrowest.channels > 1 else [False],
            "#y_up": [y_up, not y_up] if task.oriented else [y_up],
        }

    def nearest_first(self) -> Iterator[Answers]:
        """The likeliest answer to every question; then with one changed, with two, and so on."""
        first = {name: answers[0] for name, answers in self.choices.items()}
        still_open = [name for name, answers in self.choices.items() if len(answers) > 1]
        for count in range(len(still_open) + 1):
            for names in combinations(still_open, count):
                for answers in product(*(self.choices[name][1:] for name in names)):
                    yield first | dict(zip(names, answers, strict=True))

    def wired(self, answers: Answers) -> tuple[Wiring, ShaderTask]:
        """With the task for just the sizes that the shader then takes."""
        declared, task, (state, target) = self.shader.declared, self.task, answers["#stores"]
        told = {name: meaning for name, meaning in answers.items() if name[0] != "#"}
        encoding = answers["#encoding"]
        if encoding.channel >= min(declared.stores[name].channels for name in (state, target)):
            encoding = self.choices["#encoding"][0]._replace(channel=0)
        wiring = Wiring(
            *(self.shader, state, target, told, encoding, self.wrap),
            *(answers["#y_up"], answers["#primed"], answers["#frame"]),
            turned_over=answers["#turned_over"],
            start=answers["#start"],
        )
        scalars = {told.get(each.name) for each in declared.uniforms if each.dimension == 1}
        sizes = {each for each in told.values() if each in SIZES}
        if sizes == {"width"} and not re.search(_SECOND_SIDE, declared.code):
            scalars.add("size")
        if sizes <= {"area"} and re.search(_ROOT_OF_AREA, declared.code):
            scalars.add("size")
        task = replace(
            task,
            sizes=(answers["#size"],) if answers["#size"] else task.sizes,
            square=task.square or bool(scalars & {"size", "texel"}),
        )
        if record := declared.stores[state].record:
            task = replace(task, most_cells=min(MOST_BYTES // record.itemsize, task.most_cells))
        if declared.workgroup and not declared.linear:
            whole = bool(re.search(_GROUPS, declared.code))
            task = replace(task, workgroup=declared.workgroup, whole_groups=whole)
        return wiring, task

    def _check_names(self) -> None:
        declared = self.shader.declared
        known = [*declared.stores, *declared.inputs, *(each.name for each in declared.uniforms)]
        known = [name for name in known if name != OUTPUT]
        for name in self.given:
            unused = rf"\b(?:uniform|in|varying)\b[^;(]*\b{re.escape(name)}\b"
            if name not in known and not re.search(unused, declared.code):
                raise Error(
                    f"the shader has no uniform '{printable(name, 40)}'. It uses {', '.join(known)}"
                )

    def _stores(self) -> list[tuple[str, str]]:
        stores = self.shader.declared.stores
        words = {True: meanings.STORES, False: ["state", "empty"]}
        told = {
            name: parse_meaning(name, self.given[name], words[stores[name].written], ())
            for name in stores
            if name in self.given
        }
        states, targets = (
            [name for name in told if told[name] in roles]
            or [name for name in stores if getattr(stores[name], use) and told.get(name) != "empty"]
            for roles, use in ((["state"], "read"), (list(STARTS), "written"))
        )
        if not states or not targets:
            raise Error(
                "the shader reads no sampler2D, image or buffer, or its result does not depend on "
                "what it reads. Check that every path writes one"
            )
        both = [name for name in states if name in targets]
        if len(both) > 1 and both == states and not told and not self._turns:
            raise Error(
                f"the shader both reads and writes {' and '.join(both)}. If the host swaps them, "
                f"give --uniform {both[0]}=state --uniform {both[1]}=next"
            )
        pairs = []
        for state in states:  # A picture that is drawn beside the cells must not stand in for them.
            alike = [n for n in targets if stores[n].format == stores[state].format] or targets
            pairs += [(state, name) for name in meanings.without_pictures(alike)]
        return sorted(pairs, key=lambda pair: meanings.likelihood(*pair))

    def _inputs(self) -> dict[str, Sequence[Meaning]]:
        declared, given = self.shader.declared, self.given
        choices: dict[str, Sequence[Meaning]] = {
            name: [parse_meaning(name, given[name], list(meanings.COORDINATES), ())]
            if name in given
            else meanings.coordinates(name, declared.rectangles)
            for name in declared.inputs
        }
        if sum(choices[name] != ["white"] for name in choices if name not in given) > 3:
            names = ", ".join(choices)
            raise Error(f"the shader needs its own vertex shader to work out {names}. {INSTEAD}")
        return choices

    def _uniforms(self) -> dict[str, Sequence[Meaning]]:
        declared, rule = self.shader.declared, counts_of(self.task.table)
        choices: dict[str, Sequence[Meaning]] = {}
        for uniform in declared.uniforms:
            name = uniform.name
            plain = meanings.plain_meaning(uniform, declared.code, self.task.grid.joined)
            plain = "parity" if name in self._turns else plain
            part = rule and meanings.part_of_rule(uniform, declared.code, *rule)
            if name in self.given:
                counts = 1, uniform.dimension, uniform.dimension * uniform.length
                words = [*SIZES, *CLOCKS, *meanings.COLOURS]
                choices[name] = [parse_meaning(name, self.given[name], words, counts)]
            elif part and not uniform.preset:
                choices[name] = [part]
                self.of_rule.append(name)
            elif not uniform.preset or plain in SIZES:
                choices[name] = [plain] if plain else meanings.candidates(uniform, declared.code)
        if unknown := [name for name in choices if not choices[name]]:
            raise cannot_guess(unknown)
        return choices


def cannot_guess(names: list[str]) -> Error:
    flags = " ".join(f"--uniform {name}=VALUE" for name in names)
    return Error(
        f"cannot guess the uniform{'s' * (len(names) > 1)} {', '.join(names)}: give {flags}"
    )


def _turns(shader: Shader) -> list[str]:
    """The uniforms that tell it which of two stores to read, and which to write."""
    written = [each for each in shader.declared.stores.values() if each.written]
    two_way = any(a.read and a.format == b.format for a, b in permutations(written, 2))
    names = [each.name for each in shader.declared.uniforms if each.dimension == 1]
    return [name for name in names if two_way and re.search(_TURN, words_of(name))]


def _usual_wrap(shader: Shader, task: ShaderTask) -> str:
    declared = shader.declared
    if task.grid.joined:
        return "clamp" if declared.rectangles else "repeat"
    return "clamp" if declared.web else "border"
