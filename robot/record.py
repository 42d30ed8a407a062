"""One step of a run, as the loop reports it and as a row of `steps.csv`."""

from functools import lru_cache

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
NUMBER = ",%.5g"


# Writing numbers is most of a row's cost. Readings, moves and most weights are as a step ago.
@lru_cache(64)
def _cells(*numbers: float) -> str:
    return NUMBER * len(numbers) % numbers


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
        first = ("step", "time", "phase", "event", "action", "retries", "volts")
        # `explored` is last because one digit cannot be cut in half: a row that has it is whole.
        last = ("age", "score", "bumped", "explored")
        middle = self.reading + WHEEL_COLUMNS + self.next_reading + self.values + self.update
        self.names = first + middle + self.weights + POSE_COLUMNS + self.raw + last
        self.header = ",".join(self.names) + "\n"
        self._no_reading, self._no_weights = "," * len(self.reading), "," * len(self.weights)
        self._values, self._no_values = NUMBER * len(self.values), "," * len(self.values)
        self._update = NUMBER * input_count + "%s" + NUMBER * 4
        self._no_update = "," * len(self.update)

    @classmethod
    def of(cls, stretch: "dict[str, Any]") -> "Columns":
        spec = RobotSpec(len(stretch["settings"]["wiring"]["sensors"]), stretch["actions"])
        return cls(spec, len(stretch["inputs"]))

    def row(self, step: Step) -> str:
        values, pose, no_reading = step.values, step.pose, self._no_reading
        update, age = self._no_update, ","
        if step.update:
            inputs, credit, reward, target, prediction, alpha, steps_ago = step.update
            credit, age = _cells(*credit), _cells(steps_ago)
            update = self._update % (*inputs, credit, reward, target, prediction, alpha)
        # Giving `map` one iterator several times takes the weights an action at a time.
        weights = map(_cells, *[iter(step.weights or ())] * (len(self.inputs) or 1))
        return "%d,%.3f,%s,%s,%s,%d,%s%s%s%s%s%s%s%s%s%s%s,%d,%d\n" % (
            step.number,
            step.time,
            step.phase,
            step.event,
            "" if step.action is None else step.action,
            step.retries,
            "" if step.volts is None else "%.2f" % step.volts,
            _cells(*step.reading) or no_reading,
            _cells(*step.wheels) or ",,",
            _cells(*step.next_reading) or no_reading,
            self._values % tuple(values) if values else self._no_values,
            update,
            "".join(weights) or self._no_weights,
            ",%.5g,%.5g,%.5g,%.5g,%.5g" % tuple(pose) if pose else ",,,,,",
            _cells(*step.raw) or no_reading,
            age,
            "," if step.score is None else NUMBER % step.score,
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
