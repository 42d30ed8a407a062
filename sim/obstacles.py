"""What furniture and a walker do: stand in the way, and cast shadows. For floats or arrays."""

from typing import Any

from .body import Body, Box, Number, Walk
from .furnishings import WALKER_RADIUS
from .room import ROBOT_RADIUS


def fits(body: Body, x: Number, y: Number) -> Number:
    """Whether the robot fits with its middle at this place, between walls and furniture."""
    clear = (abs(x) <= body.reach_x) & (abs(y) <= body.reach_y)
    for box in body.boxes:
        gap_x, gap_y = abs(x - box.x) - box.half_width, abs(y - box.y) - box.half_depth
        clear = clear & ((gap_x * (gap_x > 0)) ** 2 + (gap_y * (gap_y > 0)) ** 2 > ROBOT_RADIUS**2)
    return clear


def sees_past_box(box: Box, x: Number, y: Number, way_x: Number, way_y: Number) -> Number:
    """Whether the line from x, y along this way misses the box (the separating axis test)."""
    apart_x, apart_y = x + way_x / 2 - box.x, y + way_y / 2 - box.y
    long_x, long_y = abs(way_x), abs(way_y)
    return (
        (abs(apart_x) > box.half_width + long_x / 2)
        | (abs(apart_y) > box.half_depth + long_y / 2)
        | (
            abs(apart_x * way_y - apart_y * way_x)
            > box.half_width * long_y + box.half_depth * long_x
        )
    )


def walker_place(walk: Walk, time: float, maths: Any) -> tuple[Number, Number]:
    one_way = walk.wait + walk.seconds
    moment = time % (2 * one_way)
    out = maths.clip((moment - walk.wait) / walk.seconds, 0.0, 1.0)
    back = maths.clip((moment - one_way - walk.wait) / walk.seconds, 0.0, 1.0)
    return walk.x + (out - back) * walk.across_x, walk.y + (out - back) * walk.across_y


def sees_past_walker(
    to_x: Number, to_y: Number, way_x: Number, way_y: Number, maths: Any
) -> Number:
    """Whether a line along this way misses a walker who stands `to_x`, `to_y` from its start."""
    along = (to_x * way_x + to_y * way_y) / (way_x * way_x + way_y * way_y + 1e-12)
    along = maths.clip(along, 0.0, 1.0)
    return (to_x - along * way_x) ** 2 + (to_y - along * way_y) ** 2 > WALKER_RADIUS**2
