"""A loop of dark tape on a light floor, as a room file gives it or a seed draws it."""

import math
from random import Random
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from ..robot.config.table import Table
from .furnishings import Point

# The middle of the tape is known at points this far apart. Corners are eased over so many of them.
SPACING, EASING = 0.01, 5
SHORTEST, LONGEST = 0.5, 100.0
# A drawn loop's length and the radius of its tightest bend are in these ranges.
LENGTHS, RADII = (2.5, 4.5), (0.15, 0.2)


class Line(Table):
    """The tape runs straight from each point to the next, and from the last back to the first."""

    points: tuple[Point, ...] = Field(min_length=3, max_length=2000)
    width: float = Field(0.019, ge=0.003, le=0.2)
    black: float = Field(6.0, ge=0, le=100)
    white: float = Field(60.0, ge=0, le=100)
    # The width of the patch of floor that a sensor sees.
    spot: float = Field(0.008, ge=0.001, le=0.05)
    # Trials then draw other loops. Otherwise they use this one.
    drawn: bool = False

    @property
    def length(self) -> float:
        return sum(map(math.dist, self.points, (*self.points[1:], self.points[0])))

    @model_validator(mode="after")
    def _of_a_usable_length(self) -> Self:
        if not SHORTEST <= self.length <= LONGEST:
            raise ValueError(
                f"The loop is {self.length:.3g} m long, and must be from {SHORTEST:g} to "
                f"{LONGEST:g} m. Give its points in metres."
            )
        return self

    def middle(self) -> Any:
        """Evenly spaced points along the middle of the tape, as complex numbers."""
        corners = np.array([complex(*point) for point in (*self.points, self.points[0])])
        way = np.r_[0, np.cumsum(abs(np.diff(corners)))]
        places = np.linspace(0, way[-1], round(way[-1] / SPACING), endpoint=False)
        even = np.interp(places, way, corners)
        return sum(np.roll(even, shift - EASING // 2) for shift in range(EASING)) / EASING


def draw_line(name: object) -> dict[str, Any]:
    """The keys of a loop that bends both ways. The same name gives the same loop."""
    dice, angles = Random(f"line {name}"), np.linspace(0, math.tau, 240, endpoint=False)
    between, circle, following = dice.uniform, np.exp(1j * angles), np.roll(np.arange(240), -1)
    while True:
        waves = (between(0, 0.3) / k**0.5 * np.cos(k * angles + between(0, 7)) for k in (2, 3, 4))
        loop = (1 + sum(waves)) * circle
        ahead = loop[following] - loop
        bends = np.angle(ahead[following] / ahead) / abs(ahead)
        size = between(*RADII) * abs(bends).max()
        if bends.min() < -0.4 * bends.max() and LENGTHS[0] < size * abs(ahead).sum() < LENGTHS[1]:
            break
    return {
        "points": np.c_[size * loop.real, size * loop.imag][::3].round(3).tolist(),
        "black": round(between(2, 12)),
        "white": round(between(30, 100)),
        "spot": round(between(0.005, 0.012), 4),
        "drawn": True,
    }
