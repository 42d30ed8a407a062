"""Judges the light that a standing robot sees.

Standing still, a lamp looks just like a window. Only switching it off tells them apart.
"""

import numpy as np

from ...agent.spec import SENSOR_NAMES
from ...tasks import line

DARKEN = {
    "ambient": "Switch the lamp or the torch off.",
    "reflect": "Put the robot on the line, so that every sensor is over the tape.",
}
AIM = "Stand the robot about 1 m from the lamp, with its left or only sensor pointing at it."
BESIDE_LINE = "Stand the robot beside the line, with its sensors 5 mm above the bare floor."
# In counts. A lamp that adds less than the first is not seen, and less than the second is weak.
LEAST_GAIN, GOOD_GAIN = 1.0, 3.0
# Sensors differ by a count or two, and by some percent, with no lamp at all.
LEAST_CONTRAST, LEAST_RELATIVE_CONTRAST = 3.0, 0.1
# Where the other sensors read this much with no lamp, no direction reads a quarter of theirs.
LIT_ROOM = 7.0


def at_line(floor: list[float], tape: list[float] | None) -> tuple[list[str], list[str]]:
    """Problems and notes. `tape` is None if nobody put the robot on the line."""
    problems = [
        f"The {name} sensor reads {white:.0f} on the floor"
        + (f" and {black:.0f} on the line" if tape else "")
        + f". Use black tape on a pale floor, and point it straight down. {BESIDE_LINE}"
        for name, white, black in zip(
            SENSOR_NAMES[len(floor)], floor, tape or [0.0] * len(floor), strict=True
        )
        if white - black < line.LEAST_CONTRAST
    ]
    return problems, [] if tape else ["The line is not tested. For that, check in a terminal."]


def at_lamp(
    lit: list[float], dark: list[float] | None, noise: float, arrive_at: float
) -> tuple[list[str], list[str]]:
    """Problems and notes. `dark` is None if nobody switched the lamp off."""
    problem = _of_any_light(lit, dark, arrive_at) or (
        _of_lamp(lit, dark, noise) if dark else _of_unknown_light(lit, noise)
    )
    notes = [
        "Standing still, the check cannot find a window elsewhere that rivals the lamp, and does "
        "not test the motors. `lightseeker calibrate` does both."
    ]
    if not dark:
        notes.append("The lamp is not told from other light. For that, check in a terminal.")
    elif not problem and (lit[0] - dark[0] < GOOD_GAIN or lit[0] < max(lit) - LEAST_CONTRAST):
        notes.append(
            f"The lamp adds {lit[0] - dark[0]:.0f} to the room's light, which reads up to "
            f"{max(dark):.0f}. So the robot will be slow to find it. Draw the curtains."
        )
    return [problem] if problem else [], notes


def _of_any_light(lit: list[float], dark: list[float] | None, arrive_at: float) -> str:
    names = SENSOR_NAMES[len(lit)]
    if max(lit) >= min(arrive_at, 99):
        return (
            f"The {names[np.argmax(lit)]} sensor reads {max(lit):.0f}, as if the robot were at the "
            f"lamp already. Draw the curtains or use a weaker lamp. {AIM}"
        )
    others = [level for place, level in enumerate(dark or []) if place != np.argmin(lit)]
    if others and min(others) >= max(LIT_ROOM, 4 * min(lit)):
        return (
            f"The {names[np.argmin(lit)]} sensor reads only {min(lit):.0f} in a lit room. Uncover "
            "it, and point it level, not at the floor."
        )
    return ""


def _of_lamp(lit: list[float], dark: list[float], noise: float) -> str:
    gains = np.subtract(lit, dark)
    if flicker := _of_flicker(gains.max(), noise):
        return flicker
    if gains.max() < max(LEAST_GAIN, 1.2 * noise) or max(lit) < LEAST_CONTRAST:
        return (
            "The robot does not see the lamp: switching it off changes too little. See that it "
            f"was on, and that the sensors point level, not at the floor. {AIM} If all is so, "
            "darken the room or use a brighter lamp."
        )
    if gains[0] < gains.max() - LEAST_CONTRAST:
        return (
            f"The {SENSOR_NAMES[len(lit)][gains.argmax()]} sensor sees more of the lamp than the "
            f"left one. {AIM} If it stands so, run `lightseeker calibrate` to test the cables."
        )
    return ""


def _of_unknown_light(lit: list[float], noise: float) -> str:
    # One sensor has no darker view to compare with, so its whole reading must do.
    contrast = max(lit) - min(lit) if len(lit) > 1 else lit[0]
    if contrast < max(LEAST_CONTRAST, LEAST_RELATIVE_CONTRAST * max(lit)):
        return (
            f"Low contrast: the sensors read {', '.join(f'{level:.0f}' for level in lit)}. {AIM} "
            "If it stands so, with its sensors level, darken the room or use a brighter lamp."
        )
    if lit[0] < max(lit) - LEAST_CONTRAST:
        return (
            f"The {SENSOR_NAMES[len(lit)][np.argmax(lit)]} sensor sees more light than the left "
            f"one. {AIM} If it stands so, the lamp is off or outshone, or the cables are mixed up."
        )
    return _of_flicker(contrast, noise)


def _of_flicker(contrast: float, noise: float) -> str:
    if noise > max(2.0, contrast / 3):
        return (
            f"The readings jump by {noise:.0f} while the robot stands still, and the lamp adds "
            f"only {contrast:.0f}. Use a lamp that does not flicker, and keep shadows away."
        )
    return ""
