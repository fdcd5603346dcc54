"""The 3-D editor, with no window."""

import math
from contextlib import closing

import numpy as np
import pytest

from gpulife import Volume
from gpulife.shell.autosaves import autosaves
from tests.volume.desk import VolumeDesk


@pytest.fixture
def desk():
    with closing(VolumeDesk()) as desk:
        yield desk


@pytest.mark.parametrize("axis", range(3))
def test_a_stroke_lands_on_the_cutting_plane_and_is_undone_whole(desk, axis):
    desk.do("clear", ("set-cut", axis))
    line = [tuple(np.roll((16, 5, along), axis).tolist()) for along in range(3, 12)]
    desk.drag("left", line[0], line[-1])
    desk.drag("right", line[4])
    assert {(x, y, z) for z, y, x in np.argwhere(desk.cells)} == {*line} - {line[4]}
    assert [desk.do(name).sum() for name in ("undo", "undo", "redo")] == [9, 0, 9]


def test_stepping_back_and_reset(desk):
    first, second = desk.cells, desk.do("step")
    assert not np.array_equal(desk.do("step", "step"), second)
    assert np.array_equal(desk.do("back", "back"), second)
    assert np.array_equal(desk.do("reset"), first) and np.array_equal(desk.do("undo"), second)


@pytest.mark.parametrize(
    "change", ["soup", "clear", ("set-size", "20x9x40"), ("set-rule", "445"), ("set-edges", "dead")]
)
def test_every_change_can_be_undone(desk, change):
    def state():
        engine = desk.editor.engine
        return desk.cells.tobytes(), engine.space, engine.rule, engine.generation

    desk.do("step")
    before = state()
    desk.do(change)
    assert state() != before
    desk.do("undo")
    assert state() == before


def test_edits_survive_a_new_soup_and_quitting(desk):
    desk.do("clear", "slice-z")
    desk.drag("left", (3, 4, 16))
    last = desk.do("soup", "quit")
    saved = [Volume.open(path, engine="numpy") for path in autosaves()]
    assert desk.shell.quitting and sorted(each.population for each in saved) == [1, last.sum()]


def test_quitting_asks_if_the_other_editors_edits_are_unsaved(desk):
    desk.shell.hidden_failure = "the disk is full"
    desk.do("quit")
    assert "the disk is full" in desk.shell.question.text and not desk.shell.quitting


def test_the_camera_eases_to_rest(desk):
    steering, tools = desk.editor.steering, desk.editor.tools
    first = steering.orbit
    tools.press("left", (10, 10))
    tools.move((60, 10))
    steering.zoom(2)
    steering.tick(0.03)
    assert steering.goal.yaw < steering.orbit.yaw < first.yaw
    assert steering.goal.distance < steering.orbit.distance < first.distance
    steering.tick(2)
    assert steering.orbit == steering.goal and desk.editor.wait() == math.inf
