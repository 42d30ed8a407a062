"""What a robot can sense and do. Log columns, pages and Gymnasium's spaces follow from this."""

from .errors import BadInputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

# A reading lists its sensors in this order.
SENSOR_NAMES = {1: ("middle",), 2: ("left", "right"), 3: ("left", "middle", "right")}
# Where each of those stands among the three of the standard robot.
SENSOR_PLACES = {1: (1,), 2: (0, 2), 3: (0, 1, 2)}
STANDARD_SENSORS = 3
# Each action's name, and the speeds of the left and the right wheel as shares of the set speed.
STANDARD_ACTIONS = (
    ("forward", (1, 1)),
    ("left", (0, 1)),
    ("right", (1, 0)),
    ("spin left", (-1, 1)),
    ("spin right", (1, -1)),
)


class RobotSpec:
    """`actions` is like `STANDARD_ACTIONS`, or a dict from each name to its wheel shares."""

    def __init__(self, sensors: int = STANDARD_SENSORS, actions: "Any" = STANDARD_ACTIONS) -> None:
        if sensors not in SENSOR_NAMES:
            raise BadInputError("A robot has 1, 2 or 3 light sensors, not {!r}.".format(sensors))
        self.sensor_names = SENSOR_NAMES[sensors]  # type: tuple[str, ...]
        self.actions = _checked_actions(actions)
        self.action_names = tuple(name for name, _ in self.actions)
        self.wheels = tuple(wheels for _, wheels in self.actions)
        self.sensor_count, self.action_count = len(self.sensor_names), len(self.actions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RobotSpec) and vars(self) == vars(other)

    def checked_reading(self, reading: "Sequence[float]") -> "tuple[float, ...]":
        checked = tuple(map(float, reading))
        if len(checked) == self.sensor_count and sum(map(abs, checked)) < 1e9:  # false for NaN too
            return checked
        raise BadInputError(
            "A reading is a number from 0 to 100 for each sensor ({}), not {!r}.".format(
                ", ".join(self.sensor_names), reading
            )
        )

    def checked_action(self, action: "Any") -> int:
        if type(action) is int and 0 <= action < self.action_count:  # the usual case, quickly
            return action
        if getattr(action, "ndim", 0) or action not in range(self.action_count):
            raise BadInputError(
                "An action is a number from 0 to {}, not {!r}.".format(
                    self.action_count - 1, action
                )
            )
        return int(action)


def robot_actions(declared: "Any") -> "Any":
    """ACTIONS with no wheel shares, such as [0, 1, 2, 3, 4], only label the standard actions."""
    try:
        entries = declared.values() if isinstance(declared, dict) else declared
        has_wheels = any(not isinstance(one, str) and hasattr(one, "__len__") for one in entries)
    except TypeError:
        has_wheels = False
    return declared if has_wheels else STANDARD_ACTIONS


def _checked_actions(actions: "Any") -> "tuple[tuple[str, tuple[float, float]], ...]":
    try:
        pairs = actions.items() if isinstance(actions, dict) else actions
        checked = tuple((name, (left, right)) for name, (left, right) in pairs)
        usable = all(
            isinstance(name, str) and -1 <= left <= 1 and -1 <= right <= 1
            for name, (left, right) in checked
        )
    except (TypeError, ValueError):
        usable = False
    if not (usable and checked and len(dict(checked)) == len(checked)):
        raise BadInputError(
            "Give each of ACTIONS a name of its own and two wheel shares from -1 to 1, as in "
            'ACTIONS = DefaultLearner.ACTIONS + (("reverse", (-1, -1)),)'
        )
    return checked
