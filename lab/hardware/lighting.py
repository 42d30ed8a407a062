"""Judges the light that a standing robot sees.

Standing still, a lamp looks just like a window. Only switching it off tells them apart.
"""

import numpy as np

from ...agent.spec import SENSOR_NAMES
from ...tasks import line

AIM = "Stand the robot about 1 m from the lamp, with its left or only sensor pointing at it."
BESIDE_LINE = "Stand the robot beside the line, with its sensors 5 mm above the bare floor."
# In counts. A lamp that adds less than the first is not seen, and less than the second is weak.
LEAST_GAIN, GOOD_GAIN = 1.0, 3.0
# Sensors differ by a count or two, and by some percent, with no lamp at all.
LEAST_CONTRAST, LEAST_RELATIVE_CONTRAST = 3.0, 0.1
# Where the other sensors read this much with no lamp, no direction reads a quarter of theirs.
LIT_ROOM = 7.0


def at_line(floor: list[float], tape: list[float] | None) -> list[str]:
    """The problems. `tape` is None if nobody put the robot on the line."""
    return [
        f"The {name} sensor reads {white:.0f} on the floor"
        + (f" and {black:.0f} on the line" if tape else "")
        + f". Use black tape on a pale floor, and point it straight down. {BESIDE_LINE}"
        for name, white, black in zip(
            SENSOR_NAMES[len(floor)], floor, tape or [0.0] * len(floor), strict=True
        )
        if white - black < line.LEAST_CONTRAST
    ]


def at_lamp(lit: list[float], dark: list[float] | None, noise: float, arrive_at: float) -> str:
    """The worst problem, if any. `dark` is None if nobody switched the lamp off."""
    names, dimmest = SENSOR_NAMES[len(lit)], np.argmin(lit)
    # With the lamp left on, the dimmest of several sensors stands in for the room without it.
    gains = np.subtract(lit, dark or (min(lit) if len(lit) > 1 else 0))
    least = LEAST_GAIN if dark else max(LEAST_CONTRAST, LEAST_RELATIVE_CONTRAST * max(lit))
    if max(lit) >= min(arrive_at, 99):
        return (
            f"The {names[np.argmax(lit)]} sensor reads {max(lit):.0f}, as if the robot were at the "
            f"lamp already. Draw the curtains or use a weaker lamp. {AIM}"
        )
    if dark and len(lit) > 1 and np.delete(dark, dimmest).min() >= max(LIT_ROOM, 4 * min(lit)):
        return (
            f"The {names[dimmest]} sensor reads only {min(lit):.0f} in a lit room. Uncover it, "
            "and point it level, not at the floor."
        )
    if noise > max(2.0, gains.max() / 3):
        return (
            f"The readings jump by {noise:.0f} while the robot stands still, and the lamp adds "
            f"only {gains.max():.0f}. Use a lamp that does not flicker, and keep shadows away."
        )
    if gains.max() < max(least, 1.2 * noise) or max(lit) < LEAST_CONTRAST:
        return (
            "Low contrast: the robot does not see the lamp. See that it was on, and that the "
            f"sensors point level, not at the floor. {AIM} If all is so, darken the room or use a "
            "brighter lamp."
        )
    if gains[0] < gains.max() - LEAST_CONTRAST:
        return (
            f"The {names[gains.argmax()]} sensor sees more of the {'lamp' if dark else 'light'} "
            f"than the left one. {AIM} If it stands so, the lamp is off or outshone, or the "
            "cables are mixed up. `lightseeker calibrate` tells which."
        )
    return ""


def weak_lamp(lit: list[float], dark: list[float]) -> list[str]:
    """A note on a lamp that is seen, but hardly stands out."""
    if lit[0] - dark[0] >= GOOD_GAIN and lit[0] >= max(lit) - LEAST_CONTRAST:
        return []
    return [
        f"The lamp adds {lit[0] - dark[0]:.0f} to the room's light, which reads up to "
        f"{max(dark):.0f}. So the robot will be slow to find it. Draw the curtains."
    ]
