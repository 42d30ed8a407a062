"""Tells the lamp from a window: the robot loses interest in light that does not grow.

A lamp grows fast as the robot nears it. A window is far away or wide, and hardly changes.
"""

from functools import reduce

from .inputs import NOISE, ROOM_MEMORY, Eye

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .inputs import Vector

# It gives up after this many steps at a light, without a new record.
PATIENCE = 22
# Then all looks dark for this many steps, and for one more if it was following a light.
DARK_STEPS = 3
# For as long as it remembers that light, only one that is this many counts brighter is of interest.
CLEARLY_BRIGHTER = 5.0


class HabituatingEye(Eye):
    """While no light is of interest, the way ahead looks as good as a lamp, until it gives up.

    So a robot that has learned to find and follow light also roams: a straight run, a short turn.
    """

    def __init__(self, *array_functions: "Any") -> None:
        super().__init__(*array_functions)
        self._record = self._boring_light = 0.0  # type: Any
        self._waited = self._dark_left = self._bored_left = 0  # type: Any

    def _attend(self, reading: "Vector", dark: "Any") -> "tuple[Any, Any]":
        pick = self._pick
        brightest, mean = reduce(self._larger, reading), sum(reading) / len(reading)
        interested = (self._bored_left <= 0) | (brightest > self._boring_light)
        turning_away = self._dark_left > 0
        dark = turning_away | (dark & interested)

        new_record = turning_away | (mean > self._record + NOISE)
        self._record = pick(new_record, mean, self._record)
        self._waited = pick(new_record, 0, pick(dark, self._waited, self._waited + 1))

        gives_up = self._waited > PATIENCE
        self._dark_left = pick(gives_up, DARK_STEPS + interested, self._dark_left - 1)
        self._boring_light = pick(interested, brightest + CLEARLY_BRIGHTER, self._boring_light)
        self._bored_left = pick(interested, gives_up * ROOM_MEMORY, self._bored_left - 1)
        return interested, dark

    def stay_bored(self, bored: bool) -> None:
        """Whether only a brighter light than the last one is of interest on the next trip."""
        self._bored_left = bored * ROOM_MEMORY

    def remember_room(self, earlier: "Any", sensors: int) -> None:
        super().remember_room(earlier, sensors)
        self._boring_light, self._bored_left = earlier._boring_light, earlier._bored_left

    def has_just_given_up(self) -> bool:
        """On a light that it was following."""
        return bool(self._dark_left > DARK_STEPS)

    def wait_anew(self) -> None:
        """The robot is trying something out. If the light did not grow, that may be its fault."""
        self._waited = self._dark_left = self._bored_left = 0
