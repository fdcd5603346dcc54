"""The editor's table of actions. The keys, the panel and the help all come from it."""

from collections.abc import Callable
from functools import partial

from gpulife.app.command_line import NOT_A_SOUP, command_for, has_command
from gpulife.app.editor import Editor
from gpulife.app.playback import AT_THE_START, NOTHING_TO_REDO, NOTHING_TO_UNDO
from gpulife.app.tools import NOTHING_SELECTED
from gpulife.core.noise import DEAD
from gpulife.shell.actions import Action, Actions, Need, held
from gpulife.shell.pace import STEADY
from gpulife.shell.state import (
    Prompt,
    recorder_actions,
    shell_setters,
    speed_actions,
    window_actions,
)

FAVOURITES = {
    "gosper-glider-gun": "Gosper glider gun",
    "pufferfish": "pufferfish",
    "glider": "glider",
    "lwss": "light spaceship",
    "r-pentomino": "R-pentomino",
    "acorn": "acorn",
    "pulsar": "pulsar",
    "eater": "eater",
    "simkin-glider-gun": "Simkin glider gun",
}

GESTURES = {
    "Left drag": "Paint",
    "Left click": "Toggle a cell; place a blueprint",
    "Right drag": "Erase",
    "Middle, Ctrl+drag": "Pan",
    "Wheel": "Zoom about the pointer",
    "Shift+drag": "Select; drag inside to move",
    "Shift+click": "Place a blueprint and keep it",
}
WHILE_TOURING = (
    *("view", "set-view", "theme", "set-theme", "bare", "fullscreen", "help", "panel"),
    *("screenshot", "record", "switch", "cancel", "quit"),
)
"""Any other action ends the tour first."""


def editor_actions(editor: Editor) -> Actions:
    shell = editor.shell
    groups = {
        "Time": _time(editor),
        "Look": _look(editor),
        "Edit": _edit(editor),
        "Blueprints": _blueprints(editor),
        "Know and share": _know_and_share(editor),
        "Window": window_actions(shell, editor.cancel, editor.quit),
    }
    setup, settings = editor.setup, shell.settings
    setters: dict[str, Callable[..., object]] = {
        **shell_setters(shell),
        "set-speed": editor.pace.set_speed,
        "set-step": editor.playback.set_step,
        "set-paste-mode": editor.tools.set_paste_mode,
        "rewind": editor.playback.rewind,
        "set-rule": setup.set_rule,
        "set-size": setup.set_size,
        "set-edges": setup.set_edges,
        "set-mutation": setup.set_mutation,
        "set-synchrony": setup.set_synchrony,
        "set-preset": setup.set_preset,
        "set-parameter": setup.set_parameter,
        "drag-parameter": partial(setup.set_parameter, dragging=True),
        "end-drag": editor.edits.end_stroke,
        "set-value": editor.tools.set_value,
        "set-state": editor.tools.set_state,
        "set-terrain": setup.set_terrain,
        "switch": editor.terminals.switch,
        "set-seed": setup.set_seed,
        "set-history-budget": setup.set_history_budget,
        "set-density": settings.set_density,
        "set-brush": settings.set_brush,
        "set-view": settings.set_view,
        "zoom": editor.steering.zoom,
        "look-at": editor.steering.look_at,
        "take-blueprint": editor.clippings.take_blueprint,
        "open-file": editor.files.open,
    }

    def take_over(name: str) -> bool:
        return name in WHILE_TOURING or editor.end_tour()

    return Actions(groups, setters, settings.keys, before=take_over)


def _selection(editor: Editor) -> Need:
    return Need(lambda: editor.tools.selection, NOTHING_SELECTED)


def _time(editor: Editor) -> list[Action]:
    playback, timeline, scheduler = editor.playback, editor.timeline, editor.scheduler
    pace, shell = editor.pace, editor.shell

    def somewhere(target: Callable[[], object], otherwise: str) -> Need:
        # A task that is under way may yet give it somewhere to go.
        return Need(lambda: scheduler.busy or target(), otherwise)

    def travel(name: str, keys: str, label: str, do: Callable[[], object], needs: Need) -> Action:
        return Action(name, keys, label, do, needs, repeat=scheduler.unless_busy(do))

    def shift_step(notches: int) -> None:
        pace.shift_step(notches)
        shell.say(f"step: {pace.step:,} at a time")

    def ask_generation() -> None:
        note = "Such as 5206, or from here +300 or -30"
        shell.prompt_for(Prompt("Go to generation", note, "Go", playback.go_to))

    step_on = scheduler.unless_busy(partial(playback.step, new_entry=False))
    has_past = somewhere(timeline.step_back_target, AT_THE_START)
    can_undo = somewhere(timeline.undo_target, NOTHING_TO_UNDO)
    can_redo = somewhere(timeline.redo_target, NOTHING_TO_REDO)
    has_run = Need(lambda: timeline.has_run or pace.running, "the world is at its start")
    return [
        Action("play", "enter", "Run or stop", editor.toggle_running),
        Action("step", "space", "Step", playback.step, repeat=step_on),
        Action("steady", "shift+space", f"Run at {STEADY} a second", lambda: playback.play(STEADY)),
        travel("back", "b backspace", "Step back", playback.step_back, has_past),
        *speed_actions(shell, pace),
        held("larger-step", "}", "Larger step", partial(shift_step, 1)),
        held("smaller-step", "{", "Smaller step", partial(shift_step, -1)),
        Action("go-to", "ctrl+g", "Go to a generation", ask_generation),
        Action("soup", "n", "New soup", editor.setup.new_soup),
        Action("reset", "ctrl+r", "Reset to the start", editor.setup.reset, has_run),
        travel("undo", "ctrl+z", "Undo", playback.undo, can_undo),
        travel("redo", "ctrl+y ctrl+shift+z", "Redo", playback.redo, can_redo),
    ]


def _look(editor: Editor) -> list[Action]:
    steering, follower, shell = editor.steering, editor.follower, editor.shell
    settings = shell.settings

    def next_view() -> None:
        settings.next_view()
        shell.say(f"view: {settings.view}")

    return [
        held("zoom-in", "]", "Zoom in", partial(steering.zoom, 1)),
        held("zoom-out", "[", "Zoom out", partial(steering.zoom, -1)),
        held("left", "left", "Pan left", partial(steering.pan, -1, 0)),
        held("right", "right", "Pan right", partial(steering.pan, 1, 0)),
        held("up", "up", "Pan up", partial(steering.pan, 0, -1)),
        held("down", "down", "Pan down", partial(steering.pan, 0, 1)),
        Action("fit", "f", "Fit the world, then the cells", steering.fit),
        Action("jump", "j", "Jump to the action", steering.jump),
        Action("follow", "l", "Follow what moves", steering.follow, lit=lambda: follower.target),
        Action("view", "v", "Next view", next_view),
        Action("theme", "t", "Next theme", settings.next_theme),
        Action("minimap", "m", "Minimap", steering.toggle_minimap, lit=lambda: steering.minimap),
    ]


def _edit(editor: Editor) -> list[Action]:
    tools, clippings, settings = editor.tools, editor.clippings, editor.shell.settings
    selection = _selection(editor)
    turnable = Need(lambda: tools.selection or tools.blueprint, NOTHING_SELECTED)

    def tool(name: str, key: str, label: str) -> Action:
        return Action(name, key, label, partial(tools.choose, name), lit=lambda: tools.tool == name)

    def scale_brush(factor: float) -> None:
        settings.set_brush(settings.brush * factor)

    has_states = Need(lambda: editor.engine.rule.many_states, "this rule has only two states")

    def shift_state(by: int) -> None:
        tools.set_state(tools.state + by)
        name = editor.engine.rule.state_names.get(tools.state, "")
        editor.shell.say(f"painting state {tools.state}{name and ': '}{name}")

    def next_paste_mode() -> None:
        tools.next_paste_mode()
        editor.shell.say(f"paste mode: {tools.paste_mode}")

    def shifting(name: str, keys: str, label: str, do: Callable[[], object]) -> Action:
        return Action(name, keys, label, do, turnable, repeat=do)

    nudges = [
        shifting(f"nudge-{way}", f"shift+{way}", f"Nudge {way}", partial(tools.nudge, *by))
        for way, by in {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}.items()
    ]
    return [
        tool("paint", "d", "Paint tool"),
        tool("erase", "e", "Erase tool"),
        tool("spray", "a", "Spray soup tool"),
        tool("select", "s", "Select tool"),
        tool("pan", "g", "Pan tool"),
        held("brush-smaller", ",", "Smaller brush", partial(scale_brush, 1 / 1.5)),
        held("brush-larger", ".", "Larger brush", partial(scale_brush, 1.5)),
        Action(
            "previous-state", ";", "Paint the previous state", partial(shift_state, -1), has_states
        ),
        Action("next-state", "'", "Paint the next state", partial(shift_state, 1), has_states),
        Action("rotate", "r", "Rotate", partial(tools.turn, "rotate"), turnable),
        Action("flip-x", "x", "Flip left to right", partial(tools.turn, "flip_x"), turnable),
        Action("flip-y", "y", "Flip top to bottom", partial(tools.turn, "flip_y"), turnable),
        *nudges,
        shifting("advance", "ctrl+space", "Advance only this", tools.advance),
        Action("select-all", "ctrl+a", "Select all", tools.select_all),
        Action("copy", "ctrl+c", "Copy as RLE", clippings.copy, selection),
        Action("cut", "ctrl+x", "Cut", clippings.cut, selection),
        Action("paste", "ctrl+v", "Paste", clippings.paste),
        Action("paste-mode", "shift+m", "Next paste mode", next_paste_mode),
        Action("clear", "delete", "Clear the selection, or all", editor.setup.clear),
        Action("clear-selection", "", "Clear the selection", partial(tools.fill, DEAD), selection),
        Action(
            "fill",
            "shift+n",
            "Fill the selection with soup",
            editor.setup.fill_selection,
            selection,
        ),
    ]


def _blueprints(editor: Editor) -> list[Action]:
    take = editor.clippings.take_blueprint
    return [
        Action(name, str(digit), label[0].upper() + label[1:], partial(take, name))
        for digit, (name, label) in enumerate(FAVOURITES.items(), start=1)
    ]


def _know_and_share(editor: Editor) -> list[Action]:
    shell, files, timeline = editor.shell, editor.files, editor.timeline
    selection, soup = _selection(editor), Need(partial(has_command, timeline), NOT_A_SOUP)

    def copy_command() -> None:
        command = command_for(timeline, editor.navigator.wrapped(), shell.settings.view)
        shell.clipboard.put(command)
        shell.say(f"copied: {command}")

    label = editor.label
    labelled = Need(lambda: label.name or label.comments, "this world has no name or comments")
    save_selection = partial(files.choose_destination, selection=True)
    return [
        Action("identify", "i", "Identify the selection", editor.objects.identify, selection),
        Action("census", "c", "Count the objects", editor.objects.take_census),
        Action("command", "k", "Copy this soup's command", copy_command, soup),
        *recorder_actions(shell.recorder),
        Action("open", "ctrl+o", "Open", files.choose_file),
        Action("open-clipboard", "ctrl+shift+o", "Open the clipboard", files.open_clipboard),
        Action("about", "ctrl+i", "The file's name and comments", files.show_label, labelled),
        Action("save", "ctrl+s", "Save", files.choose_destination),
        Action("save-selection", "ctrl+shift+s", "Save the selection", save_selection, selection),
    ]
