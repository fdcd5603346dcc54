"""The window and its widgets. All but editor/ serves any workspace."""

# imgui_bundle chooses the GLFW library, so it must load before glfw does.
import imgui_bundle  # noqa: F401
