"""The editor's numbers, for the status line and the title."""

from gpulife.app.editor import Editor
from gpulife.core.box import Box
from gpulife.core.errors import printable
from gpulife.shell.pace import speed_text
from gpulife.ui.look import ICONS
from gpulife.ui.status import Field


def zoom_text(zoom: float) -> str:
    return f"{zoom:.3g}:1" if zoom >= 1 else f"1:{1 / zoom:.3g}"


def title(editor: Editor) -> str:
    parts = ["gpulife", editor.files.name, f"gen {editor.engine.generation:,}"]
    parts.append(f"pop {editor.readings.population:,}")
    if editor.timeline.from_soup:
        parts.append(f"seed {editor.engine.seed}")
    return " - ".join(filter(None, parts))


def readout(editor: Editor) -> list[Field]:
    engine, pace, readings = editor.engine, editor.pace, editor.readings
    grid, recorder = engine.grid, editor.shell.recorder
    speed = speed_text(pace.speed) if pace.running else "paused"
    if (measured := pace.measured) is not None:
        speed = f"{measured:.1f} gen/s" if measured < 10 else f"{measured:,.0f} gen/s"
    fields = [
        Field("gen", f"{engine.generation:,}", 80),
        Field("pop", f"{readings.population:,}", 100),
        Field("", speed, 84),
    ]
    if period := readings.period:
        still = "still" if readings.population else "empty"
        fields.append(Field("settled:", f"period {period:,}" if period > 1 else still))
    if recorder.recording:
        fields.append(Field(ICONS["record"], "recording"))
    if editor.follower.target and not editor.tour:
        fields.append(Field(ICONS["follow"], "following"))
    fields.append(Field("zoom", zoom_text(editor.navigator.camera.zoom), 92))
    if cell := editor.tools.cell:
        for piece, dx, dy in grid.pieces(Box(*cell, 1, 1)):
            if grid.wraps or not (dx or dy):
                fields.append(Field("cell", f"{piece.x + dx}, {piece.y + dy}", 120))
    fields.append(Field("", printable(engine.rule.name, 24)))
    fields.append(Field("", f"{grid.width}x{grid.height} {grid.edges}"))
    if editor.timeline.from_soup:
        fields.append(Field("seed", str(engine.seed)))
    return fields
