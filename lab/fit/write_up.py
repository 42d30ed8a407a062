"""A fit in words: its result, its table of values, and the room file."""

import json
from pathlib import Path

import numpy as np

from ...robot.run_folder import write_atomically
from .estimate import Fit
from .quantities import QUANTITIES

ROOM_FILE = "room.toml"
NOT_PINNED = "not pinned down"
CURES = {
    "wheel_diameter": "Light cannot measure a length. Read the tyre's size and give --wheel-mm.",
    "lumens": "A bright lamp reads like a sensitive sensor. Read the bulb and give --lumens.",
    "response": "A longer run with several trips to the lamp pins down more.",
}


def summary(fit: Fit) -> str:
    """The first line is the result."""
    return (
        f"{_result(fit)}\n"
        f"Fitted to {len(fit.recording)} steps, {fit.recording.seconds.sum():.0f} s of driving. "
        f"Measured and fitted readings differ by {fit.misfit():.1f} counts (root mean square)."
    )


def _result(fit: Fit) -> str:
    def about(name: str) -> str:
        found = fit.values[name]
        return f"{'' if found.pinned else 'roughly '}{found.value:.0f}"

    if reason := fit.values["lamp_reading" if fit.room.is_real else "facing"].why_not:
        return f"This log cannot tell the lamp from the room's other light, because {reason}."
    spin = f"the robot spins {about('turn_rate')} degrees a second"
    if not fit.room.is_real:
        return (
            f"A sensor reads {about('facing')} facing the lamp at 1 m and {about('background')} "
            f"facing away, and {spin}."
        )
    around = fit.values["room_readings"].value
    return (
        f"The lamp alone reads {about('lamp_reading')} at 1 m, the rest of the room reads about "
        f"{min(around):.0f} to {max(around):.0f} by direction, and {spin}."
    )


def rows(fit: Fit) -> list[list[str]]:
    """With a header."""
    first, *others = fit.responses
    mark = NOT_PINNED if others else ""
    table = [
        ["name", "value", "give or take", "", "meaning"],
        ["response", first, ", ".join(others), mark, "how a reading grows with light"],
    ]
    for name, found in fit.values.items():
        numbers = np.atleast_1d(found.value)
        shown = ", ".join(
            f"{number:.0f}" if len(numbers) > 3 else f"{number:g}" for number in numbers
        )
        doubt = "" if found.give_or_take is None else f"{found.give_or_take:g}"
        table.append(
            [name, shown, doubt, "" if found.pinned else NOT_PINNED, QUANTITIES[name].meaning]
        )
    return table


def advice(fit: Fit) -> list[str]:
    unpinned = fit.unpinned()
    if not unpinned:
        return ["The log pins down every fitted value."]
    reasons = {name: found.why_not for name, found in fit.values.items() if found.why_not}
    lines = [f"For the values that are {NOT_PINNED}, the room file has best guesses."]
    for reason in dict.fromkeys(reasons.values()):
        lines.append(f"{', '.join(name for name in reasons if reasons[name] == reason)}: {reason}.")
    return lines + [text for name, text in CURES.items() if name in unpinned]


def write_room(fit: Fit, path: Path) -> None:
    lines = ["# Estimated by `lightseeker fit`. Use it with --robot sim:FILE or --room FILE.", ""]
    doubts = {name: (doubt, verdict) for name, _, doubt, verdict, _ in rows(fit)}
    for name, value in fit.room.model_dump(exclude_unset=True).items():
        doubt, verdict = doubts.get(name, ("", ""))
        lead = "or" if name == "response" else "give or take"
        remark = ": ".join(filter(None, [verdict, doubt and f"{lead} {doubt}"]))
        lines.append(f"{name} = {json.dumps(value)}" + (f"  # {remark}" if remark else ""))
    write_atomically(str(path), "\n".join([*lines, ""]).encode())
