"""The one way in which every family refuses a rule."""

from gpulife.core.errors import Error, printable


def refusal(text: str, reason: str) -> Error:
    return Error(
        f"cannot run the rule '{printable(text.strip(), 60)}': {reason}. Use a two-state rule such "
        "as B3/S23, B3/S2-i34q, B2/S34H or MAP..., or a name such as HighLife"
    )
