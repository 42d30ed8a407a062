"""The default learner's inputs: where the light is, measured against the room's own light.

Nothing here knows what any action does. docs/learning.md explains each part.
"""

from collections import namedtuple
from functools import reduce

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    # Floats, or arrays that hold one number for each of many robots.
    Vector = Sequence[Any]

    # The three inputs, then what the reward needs: whether the light is of interest, the light in
    # front, the light across the view, and the brightness.
    View = tuple[Vector, Any, Any, Any, Any]

# What it finds out about a room lasts for about this many steps.
ROOM_MEMORY = 250
# The background falls by this share a step, so it finds the darkest view.
BACKGROUND_FALL = 0.033
# The background rises over `memory` steps. The memory of the brightest light starts at `first_peak`
# counts, and loses the share `peak_fade` a step. Light below `lit_share` of it counts as dark.
Adaptation = namedtuple("Adaptation", "memory first_peak peak_fade lit_share")
# The newest reading's share in a smoothed one. Smoothing calms one sensor under a rippling lamp.
SMOOTHING = 0.6
# A smaller difference between readings means nothing.
NOISE = 0.5
SIDE_IS_NOT_AHEAD, DARK_IS_NOT_AHEAD, DARK_INPUT = 0.7, 0.1, 0.1
# `dark` is never exactly 0, so that the first weights can settle ties.
ALMOST_ZERO = 1e-6


def larger_one(a: float, b: float) -> float:
    return a if a > b else b  # twice as fast as the built-in, which takes any number of things


def smaller_one(a: float, b: float) -> float:
    return a if a < b else b


def pick_one(condition: bool, if_true: "Any", if_false: "Any") -> "Any":
    return if_true if condition else if_false


class Eye:
    """Adapts to a room's light, so that the inputs and the weights mean the same in any room.

    Given numpy's `maximum`, `minimum` and `where`, it takes arrays of many robots.
    """

    SEVERAL_SENSORS = Adaptation(ROOM_MEMORY, 28.0, 0.016, 0.37)
    # One sensor aims only by the brightest light that it remembers. Its background catches up
    # with a light that does not grow, so it then looks round again.
    ONE_SENSOR = Adaptation(1 / BACKGROUND_FALL, 7.7, 0.004, 0.63)

    def __init__(
        self, larger: "Any" = larger_one, smaller: "Any" = smaller_one, pick: "Any" = pick_one
    ) -> None:
        self._larger, self._smaller, self._pick = larger, smaller, pick
        self._background = self._peak = None  # type: Any
        self._middle = 0.0  # type: Any

    def __call__(self, reading: "Vector") -> "Vector":
        return self.look(reading)[0]

    def look(self, reading: "Vector") -> "View":
        """Take in the next reading."""
        larger, pick, last_middle = self._larger, self._pick, self._middle
        adaptation = self.ONE_SENSOR if len(reading) == 1 else self.SEVERAL_SENSORS
        memory, first_peak, peak_fade, lit_share = adaptation
        self._adapt_background(reading, memory)
        left, middle, right = self._above_background(reading)
        self._middle = middle
        light = larger(larger(left, right), middle) + NOISE
        peak = first_peak if self._peak is None else self._peak
        self._peak = peak = larger(peak * (1 - peak_fade), light)
        if len(reading) == 1:  # there are no sides to compare, only now and a step ago
            across, side = middle, (middle - last_middle) / peak
        else:
            across, side = left - right, (left - right) / light

        threshold = lit_share * peak
        interested, dark = self._attend(reading, light < threshold)
        ahead = pick(interested, middle / light - SIDE_IS_NOT_AHEAD * abs(side), 1.0)
        inputs = (
            pick(dark, 0.0, interested * side),
            pick(dark, -DARK_IS_NOT_AHEAD, ahead),
            DARK_INPUT * dark + ALMOST_ZERO,
        )
        brightness = (light + threshold) / 2
        return inputs, interested, middle / brightness, across / brightness, brightness

    def remember_room(self, earlier: "Eye", sensors: int) -> None:
        """Start from the darkest and the brightest light of an earlier episode."""
        self._background = earlier._background
        if sensors > 1:  # one sensor would wait too long for as bright a light
            self._peak = earlier._peak and max(earlier._peak, self.SEVERAL_SENSORS.first_peak)

    def _adapt_background(self, reading: "Vector", memory: int) -> None:
        lowest = reduce(self._smaller, reading)
        old = lowest if self._background is None else self._background
        gap = lowest - old
        self._background = old + self._smaller(gap * BACKGROUND_FALL, gap / memory)

    def _above_background(self, reading: "Vector") -> "Vector":
        """Left, middle and right. Without a middle sensor, the mean of the others stands in."""
        larger, level = self._larger, self._background
        left = larger(reading[0] - level, 0.0)
        if len(reading) == 1:
            return (self._middle + SMOOTHING * (left - self._middle),) * 3
        right = larger(reading[-1] - level, 0.0)
        middle = larger(reading[1] - level, 0.0) if len(reading) == 3 else (left + right) / 2
        return left, middle, right

    def _attend(self, reading: "Vector", dark: "Any") -> "tuple[Any, Any]":
        """Whether the light is of interest, and whether it counts as dark. See habituation.py."""
        return True, dark
