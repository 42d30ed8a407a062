"""Checks the parts that a student's learner replaces, and what its class declares."""

from ...tasks import Setting
from ..errors import BadInputError
from ..linear_learner import LinearLearner
from ..saving import as_plain, same_shape
from ..spec import STANDARD_SENSORS, RobotSpec, robot_actions
from . import results
from .code import our_parent, replaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..base import Reading
    from .code import OwnCode

PARTS = ("inputs", "reward", "choose", "update", "first_weights", "act", "learn", "policy")
TAKES_ANY_KEYWORD = 0x08  # inspect.CO_VARKEYWORDS; that module is slow to load on the brick


def with_checked_parts(code: "OwnCode") -> "Any":
    """A subclass of the student's. Our own methods call its parts, so the checks must be in it."""
    kind, written = code.kind, replaced(code.kind)

    def start(self: "Any", seed: int, sensors: int, **settings: "Any") -> None:
        if not kind.__init__.__code__.co_flags & TAKES_ANY_KEYWORD:  # then pass only the unusual
            usual = self.resolve({})
            settings = {name: value for name, value in settings.items() if value != usual[name]}
        if sensors != STANDARD_SENSORS:
            settings["sensors"] = sensors
        kind.__init__(self, seed, **settings)
        if "last_update" not in vars(self):
            raise code.mistake("__init__", "begin with super().__init__(seed, **settings)")
        if getattr(self.spec, "sensor_count", sensors) != sensors:
            raise code.mistake("__init__", "pass **settings on: super().__init__(seed, **settings)")

    def inputs(self: "Any", reading: "Reading") -> "list[float]":
        count = len(vars(self).get("input_names", ()))
        return results.inputs(code, code.call("inputs", kind.inputs, self, reading), count)

    def reward(self: "Any", *readings: "Reading") -> float:
        return results.number(code, "reward", code.call("reward", kind.reward, self, *readings))

    def choose(self: "Any", values: "list[float]") -> int:
        action = code.call("choose", kind.choose, self, values)
        return results.action(code, "choose", action, len(self.weights))

    members = {"__module__": __name__, "__init__": start, "OWN_CODE": code}  # type: dict[str, Any]
    ours = {"weights", *our_parent(kind).SAVED}
    members["ANY_SHAPE"] = tuple(name for name in kind.SAVED if name not in ours)
    members["SAVED"] = tuple(sorted(ours.union(kind.SAVED)))
    if issubclass(kind, LinearLearner):
        parts = {"inputs": inputs, "reward": reward, "choose": choose}
        members.update((name, parts[name]) for name in written.intersection(parts))
        used = getattr(getattr(kind.inputs, "__code__", None), "co_names", ())
        if "inputs" in written and "inputs" not in used and "INPUT_NAMES" not in written:
            members["INPUT_NAMES"] = ("input 1",)  # the inputs are new, so our names are wrong
        if "reward" in written and "REWARD_HELP" not in written:
            members["REWARD_HELP"] = "The reward is the learner's own."
    return type(kind.__name__, (kind,), members)


def check_declarations(code: "OwnCode") -> None:
    kind = code.kind
    if kind.__abstractmethods__:
        missing = " and ".join(name + "()" for name in sorted(kind.__abstractmethods__))
        raise code.fault("it needs {}. Check the spelling and the indentation.".format(missing))
    check_settings(code)
    for name, example in ("SAVED", "weights"), ("INPUT_NAMES", "left"):
        names = getattr(kind, name)
        if not (isinstance(names, (tuple, list)) and all(isinstance(one, str) for one in names)):
            rule = 'write {} as names in brackets, with a comma even after one: ("{}",)'
            raise code.fault(rule.format(name, example))
    try:  # in a whole learner, ACTIONS may be a list for the student's own use
        is_whole = not issubclass(kind, LinearLearner)
        RobotSpec(actions=robot_actions(kind.ACTIONS) if is_whole else kind.ACTIONS)
    except BadInputError as error:
        raise code.fault(str(error)) from error


def check_start(code: "OwnCode", own: "Any", rows: int) -> None:
    weights, columns = code.call("first_weights", getattr, own, "weights"), len(own.input_names)
    for name in own.SAVED:
        if not hasattr(own, name):
            raise code.mistake("__init__", "set self.{}, which SAVED lists.".format(name))
    if as_plain(weights) != [] and not same_shape(as_plain(weights), [[0.0] * columns] * rows):
        raise code.mistake(
            "__init__",
            "self.weights is drawn as {} rows of {} numbers: a row for each of ACTIONS, and a "
            "column for each of INPUT_NAMES. For any other table use another name.".format(
                rows, columns
            ),
        )
    if isinstance(weights, list) and len(set(map(id, weights))) < len(weights):
        raise code.mistake(
            "__init__",
            "the rows of self.weights are one and the same list, so all actions would learn "
            "alike. Write [[0.0] * {} for _ in range({})].".format(columns, rows),
        )


def check_settings(code: "OwnCode") -> None:
    try:
        are_sound = all(
            name == name.lower()
            and name.isidentifier()
            and isinstance(one, Setting)
            and one.low <= one.default + 0 <= one.high
            for name, one in code.kind.SETTINGS.items()
        )
    except (AttributeError, TypeError):
        are_sound = False
    if not are_sound:
        raise code.fault(
            'write SETTINGS as {"alpha": Setting(0.1, 0.0, 1.0, "step size")}: a lower-case name, '
            "then the default, the lowest and the highest value, and what it means."
        )
