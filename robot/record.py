"""One step of a run, as the loop reports it and as a row of `steps.csv`."""

from ..agent.base import Update
from ..agent.spec import RobotSpec
from ..tasks import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

WHEEL_COLUMNS = ("wheel_left", "wheel_right")
POSE_COLUMNS = ("x", "y", "heading", "lamp_x", "lamp_y")

# The log's words are ours alone, so that no task can write text of its own into it.
PHASES = (
    "learn",
    "seek",
    "manual",
    "back off",
    "turn away",
    "search",
    "creep",
    "wait",
    "script",
    "fault",
)
# Only in runs of format 2, whose `learn` tested the motors and corrected those mounted backwards.
REVERSALS = ("left reversed", "right reversed", "both reversed")
EVENTS = ("", "arrived", "stuck", "lost", "done")


class Columns:
    """The log's columns for one robot and one number of learner inputs."""

    def __init__(self, spec: RobotSpec, input_count: int) -> None:
        actions, inputs = range(spec.action_count), range(input_count)
        self.reading = spec.sensor_names
        self.next_reading = tuple("next_" + name for name in spec.sensor_names)
        self.raw = tuple("raw_" + name for name in spec.sensor_names)
        self.values = tuple("q{}".format(action) for action in actions)
        self.inputs = tuple("input{}".format(i) for i in inputs)
        self.credit = tuple("credit{}".format(action) for action in actions)
        self.update = self.inputs + self.credit + ("reward", "target", "prediction", "alpha")
        weight = "w{}{}" if input_count <= 10 else "w{}_{}"
        self.weights = tuple(weight.format(action, i) for action in actions for i in inputs)
        groups = (
            *(self.reading, WHEEL_COLUMNS, self.next_reading, self.values),
            *(self.update, self.weights, POSE_COLUMNS, self.raw, ("age",), ("score",)),
        )
        first = ("step", "time", "phase", "event", "action", "retries", "volts")
        # `explored` is last because one digit cannot be cut in half: a row that has it is whole.
        self.names = sum(groups, first) + ("bumped", "explored")  # type: tuple[str, ...]
        self.header = ",".join(self.names) + "\n"
        self._formats = [(",%.5g" * len(group), "," * len(group)) for group in groups]

    @classmethod
    def of(cls, stretch: "dict[str, Any]") -> "Columns":
        spec = RobotSpec(len(stretch["settings"]["wiring"]["sensors"]), stretch["actions"])
        return cls(spec, len(stretch["inputs"]))

    def row(self, step: Step) -> str:
        update = step.update and (*step.update.inputs, *step.update.credit, *step.update[2:6])
        groups = (
            *(step.reading, step.wheels, step.next_reading, step.values),
            *(update, step.weights, step.pose, step.raw, step.update and step.update[6:]),
            None if step.score is None else (step.score,),
        )
        cells = [
            filled % tuple(numbers) if numbers else empty
            for numbers, (filled, empty) in zip(groups, self._formats)
        ]
        return "%d,%.3f,%s,%s,%s,%d,%s%s,%d,%d\n" % (
            step.number,
            step.time,
            step.phase,
            step.event,
            "" if step.action is None else step.action,
            step.retries,
            "" if step.volts is None else "%.2f" % step.volts,
            "".join(cells),
            step.bumped,
            step.explored,
        )

    def step(self, row: str) -> Step:
        """The reverse of `row`."""
        cells = dict(zip(self.names, row.rstrip("\n").split(",")))

        def numbers(names: "Sequence[str]") -> "Any":
            texts = [cells[name] for name in names]
            return tuple(map(float, texts)) if all(texts) else ()

        def whole(name: str) -> int:
            return int(float(cells[name] or 0))

        step = Step(whole("step"), float(cells["time"]), cells["phase"], numbers(WHEEL_COLUMNS))
        step.event, step.explored = cells["event"], whole("explored") == 1
        step.action = whole("action") if cells["action"] else None
        step.retries, step.volts = whole("retries"), (numbers(["volts"]) or [None])[0]
        step.bumped, step.score = whole("bumped") == 1, (numbers(["score"]) or [None])[0]
        step.reading, step.next_reading = numbers(self.reading), numbers(self.next_reading)
        step.raw, step.values = numbers(self.raw), numbers(self.values) or None
        step.weights, step.pose = numbers(self.weights) or None, numbers(POSE_COLUMNS) or None
        update, count = numbers(self.update) or None, len(self.inputs)
        step.update = update and Update(
            update[:count], update[count:-4], *update[-4:] + (whole("age"),)
        )
        return step
