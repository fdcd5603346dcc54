"""The editor under rules with more states, ants and chances."""

import pytest

from gpulife import Pattern, World
from gpulife.cells.box import Box
from gpulife.editor.world.blueprint import Blueprint
from gpulife.rules.presets import PRESETS
from tests.editor.desk import Desk


def states(desk, box):
    return desk.cells.to_array(box).tolist()


def test_states_are_painted_copied_and_undone():
    desk = Desk(rule="WireWorld")
    desk.act("set-state", 3)
    desk.drag((10, 10), (14, 10))
    desk.keys(";")
    desk.drag((10, 10))
    wire = Box(10, 10, 5, 1)
    assert states(desk, wire) == [[2, 3, 3, 3, 3]]
    desk.do(desk.tools.select, wire)
    desk.keys("ctrl+c ctrl+v x")
    assert "B4C!" in desk.clipboard.get()
    desk.drag((52, 40))
    assert states(desk, Box(50, 40, 5, 1)) == [[3, 3, 3, 3, 2]]
    desk.keys("ctrl+z ctrl+z")
    assert desk.cells.state_counts.tolist() == [0, 0, 0, 5]


def test_states_with_no_rule_are_pasted_under_the_world_s():
    desk = Desk(rule="WireWorld")
    desk.clipboard.put("x=5,y=1\nBA3C!")
    desk.keys("ctrl+v")
    desk.drag((52, 40))
    assert states(desk, Box(50, 40, 5, 1)) == [[2, 1, 3, 3, 3]]


def test_a_rule_with_fewer_states_says_what_goes_and_is_undone():
    desk = Desk("x=8,y=1,rule=WireWorld\nBA6C!")
    before = desk.state
    desk.act("set-rule", "Life")
    assert desk.cells.population == 1 and "are gone" in desk.said
    desk.keys("ctrl+z")
    assert desk.state == before


def test_rule_and_grid_change_together():
    desk = Desk(rule="Bosco")
    desk.act("set-rule", "Life:K8*,8")
    assert (desk.state[0].suffix, desk.state[1].name) == (":K8*,8", "B3/S23")


def test_chances_rewind_exactly_and_are_turned_off():
    desk = Desk(rule="345/2/4~0.5", soup=0.3)
    desk.run(20)
    earlier = desk.state
    desk.run(15)
    desk.act("rewind", 20)
    assert desk.state == earlier
    desk.act("set-rule", "Life")
    assert desk.state[1].name == "B3/S23~0.5"
    desk.act("set-rule", "Life~1")
    assert desk.state[1].name == "B3/S23"


def test_a_rule_file_can_be_named_again_by_its_heading(tmp_path):
    text = "@RULE WireWorld\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n"
    (tmp_path / "Mine.rule").write_text(text)
    desk = Desk(rule=str(tmp_path / "Mine.rule"), soup=0.2)
    assert desk.actions.by_name["command"].refusal
    desk.act("set-rule", "WireWorld:T300,300")
    assert desk.state[1].text == text and desk.state[0].width == 300


def test_an_ant_is_placed_and_followed():
    desk = Desk(rule="Langtons-Ant", size=(512, 512))
    desk.act("set-state", 2)
    desk.drag((256, 256))
    desk.keys("l")
    for _ in range(11):
        desk.run(1000)
    assert desk.editor.follower.target.grown(8).holds(Box(256 - 34, 256 + 14, 1, 1))


def test_an_ant_turns_with_its_pattern():
    def later(pattern):
        with World(128, rule=pattern.rule, engine="numpy") as world:
            world.write(pattern, 60, 60)
            world.step(50)
            return world.pattern()

    ant = Pattern([[1, 0, 1], [0, 3, 0]], "Langtons-Ant")
    assert later(ant.rotated()) == later(ant).rotated() != later(ant)
    assert ant.flipped().cells[1, 1] == 5 and ant.flipped(vertical=True).cells[0, 1] == 3
    desk = Desk(rule="Langtons-Ant", size=(64, 64))
    desk.tools.blueprint = Blueprint.of(ant._tiles, "")
    desk.keys("r")
    assert desk.tools.blueprint.tiles.at_origin() == ant.rotated()._tiles


@pytest.mark.slow
@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_gives_a_world_that_goes_on_changing(name, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 1)  # So few cells may die out by chance.
    desk = Desk(size=(256, 192))
    desk.act("set-preset", name)
    desk.do(desk.editor.playback.stop)
    desk.run(20 if desk.state[1].continuous else 100)
    before = desk.cells
    desk.run(1)
    assert len(before) and (desk.cells != before or name == "Majority")
