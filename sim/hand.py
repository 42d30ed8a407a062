"""A hand that leads the robot about with a torch. For floats or arrays."""

import math
from typing import Any, NamedTuple

from .body import Number
from .obstacles import fits

# It waits this far from the robot, and to one side by an angle in this range.
LEAD_METRES, SIDE_ANGLES = 0.6, (math.radians(50), math.radians(90))
# The robot has caught it when the robot's middle comes this near. It then moves on.
CATCH_METRES, METRES_A_SECOND = 0.28, 0.8
# If it is ignored for so long, it comes this near, again to one side.
PATIENCE_SECONDS, COAXING_METRES = 5.0, 0.48
WOBBLE = math.radians(20)


class Hand(NamedTuple):
    goal_x: Number
    goal_y: Number
    waited: Number  # seconds at the goal, or 0 while it is on its way
    catches: Number


def wobble(time: float) -> float:
    """The radians by which the beam misses the robot. Their root mean square is `WOBBLE`."""
    return WOBBLE * (math.sin(3.7 * time) + math.sin(8.9 * time))


def next_goal(physics: Any, metres: Number, draw: Number) -> tuple[Number, Number]:
    """On a random side of the robot, or else on the other, or else toward the room's middle."""
    body, maths, x, y = physics.body, physics.maths, physics.x, physics.y
    chance = 2 * (1000 * draw % 1) - 1  # the far digits of a normal number are uniform
    low, high = SIDE_ANGLES
    angle = chance * (high - low) + low * (2 * (chance > 0) - 1)
    inward = 1 - metres / maths.sqrt(x * x + y * y + 1e-12)
    goal_x, goal_y = x * inward, y * inward
    for side in (-angle, angle):
        cos, sin = maths.direction(physics.heading + side)
        new_x, new_y = x + metres * cos, y + metres * sin
        free = fits(body, new_x, new_y)
        goal_x, goal_y = maths.where(free, new_x, goal_x), maths.where(free, new_y, goal_y)
    return goal_x, goal_y


def lead(physics: Any, seconds: float, draw: Number) -> tuple[Hand, Number, Number]:
    """The hand and its place after this much time."""
    maths, x, y, at_x, at_y = physics.maths, physics.x, physics.y, physics.lamp_x, physics.lamp_y
    goal_x, goal_y, waited, catches = physics.hand
    way = maths.sqrt((goal_x - at_x) ** 2 + (goal_y - at_y) ** 2) + 1e-12
    share = maths.clip(METRES_A_SECOND * seconds / way, 0.0, 1.0)
    at_x, at_y = at_x + share * (goal_x - at_x), at_y + share * (goal_y - at_y)
    waited = (waited + seconds) * (share == 1)

    distance = maths.sqrt((at_x - x) ** 2 + (at_y - y) ** 2) + 1e-12
    # On a long way, it goes round the robot.
    aside = maths.clip(CATCH_METRES - distance, 0.0, 1.0) * (way > CATCH_METRES) / distance
    at_x, at_y = at_x + aside * (at_x - x), at_y + aside * (at_y - y)
    caught = (distance < CATCH_METRES) & (share == 1)
    moves_on = caught | (waited > PATIENCE_SECONDS)
    if maths.any(moves_on):
        new_x, new_y = next_goal(physics, maths.where(caught, LEAD_METRES, COAXING_METRES), draw)
        goal_x, goal_y = maths.where(moves_on, new_x, goal_x), maths.where(moves_on, new_y, goal_y)
        waited = maths.where(moves_on, 0.0, waited)
    return Hand(goal_x, goal_y, waited, catches + caught), at_x, at_y
