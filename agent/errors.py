"""The root of every error that Lightseeker explains to its user."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MOST_LISTED = 15


class LightseekerError(Exception):
    """Its message names the cause and the next step, so no traceback is shown."""


class BadInputError(LightseekerError, ValueError):
    """A setting, file or reading that cannot be used."""


class DivergedError(LightseekerError, ArithmeticError):
    """An update would have made a weight infinite or NaN. The weights are left as they were."""


def unknown(kind: str, name: str, known: "Iterable[str]") -> str:
    """Say that a name is unknown, and which one was probably meant."""
    from difflib import get_close_matches  # slow to load on the brick, and seldom needed

    choices, lower = sorted(known), str(name).lower()
    holding = [choice for choice in choices if lower in choice.split("_")]
    close = holding[:3] or get_close_matches(lower, choices, n=1)
    if close:
        hint = "Did you mean {}?".format(" or ".join(map(repr, close)))
    elif len(choices) > MOST_LISTED:
        hint = "The nearest are: {}.".format(", ".join(get_close_matches(lower, choices, 3, 0)))
    else:
        hint = "Choose from: {}.".format(", ".join(choices) or "(none)")
    return "Unknown {} {!r}. {}".format(kind, name, hint)
