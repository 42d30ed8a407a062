"""One step of the robot, as a task, the watchers and the log see it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    # A number from 0 to 100 for each sensor, from left to right.
    Reading = Sequence[float]
    # The speeds of the left and the right wheel, as shares of the set speed.
    Wheels = Sequence[float]


class Step:
    """`time` is when `next_reading` was taken. What does not apply to a step is None."""

    # The readings are empty only in a step that a glitch spoiled, and no task sees such a step.
    reading = next_reading = ()  # type: Reading
    raw = ()  # type: Reading  # `next_reading` before calibration
    action = None  # type: int | None
    bumped = explored = False
    seconds = 0.0  # for which the wheels ran
    event = ""
    retries = 0
    volts = None  # type: float | None
    values = None  # type: Sequence[float] | None
    update = None  # type: Any
    weights = None  # type: Sequence[float] | None
    # These two are added on the laptop, after the robot's task and learner are done with the step.
    pose = None  # type: Sequence[float] | None
    score = None  # type: float | None

    def __init__(self, number: int, time: float, phase: str, wheels: "Wheels") -> None:
        self.number = number
        self.time = time
        self.phase = phase
        self.wheels = wheels
