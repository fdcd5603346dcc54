import random

import pytest

from gpulife.bench.ceiling import LIFE_OPERATIONS
from gpulife.core.rules import LIFE, parse_rule
from gpulife.core.rules.life import NAMED
from gpulife.engines.circuit import compile_table, rule_circuit


def evaluate(glsl):
    """The circuit's output for all 512 neighbourhoods, by running its text as Python."""

    class Line:
        def __init__(self, high):
            bits = range(high, high - 3, -1)
            w, c, e = (sum((i >> bit & 1) << i for i in range(512)) for bit in bits)
            self.west, self.cell, self.east, self.sides_1, self.sides_2 = w, c, e, w ^ e, w & e
            self.three_1, self.three_2 = w ^ c ^ e, w & c | c & e | w & e

    names = {"above": Line(8), "here": Line(5), "below": Line(2)}
    text = glsl.replace("Row(0u)", "0").replace("    Row ", "").replace("    return", "result =")
    exec(text, names)
    return bytes(names["result"] >> i & 1 for i in range(512))


def counting_rule(seed):
    chance = random.Random(seed)
    born, kept = ("".join(d for d in "012345678" if chance.random() < 0.5) for _ in "bs")
    return f"B{born}/S{kept}"


@pytest.mark.parametrize("text", [*NAMED, "B/S", "B2/S34H", "W110", *map(counting_rule, range(25))])
def test_circuits_are_right_and_small(text):
    for table in parse_rule(text).phases:
        circuit = compile_table(table.tobytes())
        assert evaluate(circuit.glsl) == table.tobytes()
        assert circuit.gates <= 30


@pytest.mark.parametrize("seed", range(3))
def test_any_table_compiles(seed):
    table = bytes(random.Random(seed).choices((0, 1), k=512))
    assert evaluate(compile_table(table).glsl) == table


def test_the_benchmark_knows_the_size_of_life():
    assert rule_circuit(LIFE, 0).gates + 7 == LIFE_OPERATIONS
