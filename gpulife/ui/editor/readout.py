"""The editor's numbers, for the status line and the title. One that may be out of date says so."""

from gpulife.app.editor import Editor
from gpulife.core.box import Box
from gpulife.core.errors import printable
from gpulife.core.grid import Grid
from gpulife.ui.look import ICONS
from gpulife.ui.status import Field, rate_field


def title(editor: Editor) -> str:
    parts = ["gpulife", editor.label.file, f"gen {editor.engine.generation:,}"]
    if editor.readings.population is not None:
        parts.append(" ".join([*_amount(editor), _population_mark(editor)]).strip())
    if editor.timeline.from_soup:
        parts.append(f"seed {editor.engine.seed}")
    return " - ".join(filter(None, parts))


def readout(editor: Editor) -> list[Field]:
    engine, readings = editor.engine, editor.readings
    grid, recorder = engine.grid, editor.shell.recorder
    fields = [
        Field("gen", f"{engine.generation:,}", 80),
        _population(editor),
        rate_field(editor.pace, editor.scheduler.busy),
    ]
    if editor.autosave.failure and editor.autosave.edited:
        fields.append(Field("", "not autosaved"))
    if period := readings.period:
        still = "still" if readings.population else "empty"
        fields.append(Field("settled:", f"period {period:,}" if period > 1 else still))
    if recorder.recording:
        fields.append(Field(ICONS["record"], "recording"))
    if editor.follower.target and not editor.tour:
        fields.append(Field(ICONS["follow"], "following"))
    if ghost := editor.tools.ghost():
        fields.append(Field("placing", _place(grid, ghost[1]), 150))
    elif selection := editor.tools.selection:
        fields.append(Field("selected", _place(grid, selection), 150))
    if editor.pace.step > 1:
        fields.append(Field("step", f"{editor.pace.step:,}"))
    fields.append(Field("zoom", _zoom(editor.navigator.camera.zoom), 92))
    if cell := editor.tools.cell:
        for piece, dx, dy in grid.pieces(Box(*cell, 1, 1)):
            if grid.wraps or not (dx or dy):
                fields.append(Field("cell", f"{piece.x + dx}, {piece.y + dy}", 120))
    fields.append(Field("", printable(engine.rule.name, 30)))
    fields.append(Field("", str(grid)))
    if editor.timeline.from_soup:
        fields.append(Field("seed", str(engine.seed)))
    return fields


def _place(grid: Grid, box: Box) -> str:
    x, y = (box.x % grid.width, box.y % grid.height) if grid.wraps else box[:2]
    return f"{box.width}x{box.height} at {x}, {y}"


def _zoom(zoom: float) -> str:
    if zoom >= 1:
        return f"{zoom:.3g}:1"
    return f"1:{1 / zoom:.3g}" if zoom > 0.01 else f"1:{1 / zoom:,.0f}"


def _population(editor: Editor) -> Field:
    label, amount = _amount(editor)
    if editor.readings.population is None:
        return Field(label, "", 100, "counting...")
    return Field(label, amount, 100, _population_mark(editor))


def _amount(editor: Editor) -> tuple[str, str]:
    mass = editor.readings.mass
    return ("mass", f"{mass:,.1f}") if editor.engine.rule.continuous else ("pop", f"{mass:,.0f}")


def _population_mark(editor: Editor) -> str:
    readings = editor.readings
    if readings.edited:
        return "(recounting)"
    # A slow world that runs is current now and then, but a mark that came and went would flicker.
    if readings.current and (readings.quick or not editor.pace.running):
        return ""
    return f"(at gen {readings.counted.generation:,})"
