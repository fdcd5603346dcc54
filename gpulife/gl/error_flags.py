"""GL's error flags. It keeps only the first error, so a stale one hides any that follows."""

import os
import traceback

import moderngl

LOG_VARIABLE = "GPULIFE_GL_LOG"
OUT_OF_MEMORY = "GL_OUT_OF_MEMORY"
MOST_FLAGS = 8
"""A lost context may report an error for ever."""


class ErrorFlags:
    """If LOG_VARIABLE names a file, every error that is not handled is added to it."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self.log = os.environ.get(LOG_VARIABLE)

    def take(self, handled: str | None = None) -> list[str]:
        """The errors since the last call, which it clears."""
        errors: list[str] = []
        while len(errors) < MOST_FLAGS and (error := self._context.error) != "GL_NO_ERROR":
            errors.append(error)
        if self.log and (unhandled := [error for error in errors if error != handled]):
            with open(self.log, "a", encoding="utf-8") as file:
                file.write(f"{', '.join(unhandled)}, at or before:\n")
                traceback.print_stack(limit=8, file=file)
        return errors
