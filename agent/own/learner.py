"""Stands between a student's learner and the robot."""

from functools import partial

from ...tasks import Task
from ..base import Learner, Update
from ..linear import dot, one_hot
from ..linear_learner import LinearLearner
from ..saving import as_plain, same_shape
from ..spec import STANDARD_SENSORS, RobotSpec, robot_actions
from .checks import are_numbers, checked_members, require
from .code import is_ours, our_parent, replaced
from .files import own_code
from .hints import unused_names
from .keeper import Keeper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from ..base import Policy, Reading
    from .files import OwnFile

PARTS = ("inputs", "reward", "choose", "update", "first_weights", "act", "learn", "policy")
TAKES_ANY_KEYWORD = 0x08  # inspect.CO_VARKEYWORDS; that module is slow to load on the brick


def load_learner(choice: "OwnFile | type[Learner]") -> "type[Learner]":
    """A student's learner, made to explain its own mistakes. Ours come back as they are."""
    if isinstance(choice, type) and is_ours(choice):
        return choice
    code = own_code(choice, Learner)
    kind, written, members = code.kind, replaced(code.kind), checked_members(code, PARTS)
    rule = 'write SAVED as names in brackets, with a comma even after one: ("table",)'
    code.call("SAVED", require, isinstance(kind.SAVED, (tuple, list)), rule)
    members.update(SAVED=tuple(sorted({"weights", *kind.SAVED})), __init__=_start)
    members["ANY_SHAPE"] = tuple(set(kind.SAVED).difference(["weights"], our_parent(kind).SAVED))
    used = getattr(getattr(vars(kind).get("inputs"), "__code__", None), "co_names", ["inputs"])
    if "inputs" in written and "inputs" not in used and "INPUT_NAMES" not in written:
        members["INPUT_NAMES"] = ("input 1",)  # the inputs are new, so our names would be wrong
    if "reward" in written and "REWARD_HELP" not in written:
        members["REWARD_HELP"] = "The reward is the learner's own."
    if "update" in written:
        members["update"] = _recorded_update
    return _holding(type(kind.__name__, (kind,), members))


def _start(own: "Any", seed: int, sensors: int, **settings: "Any") -> None:
    """A student's `__init__` need not take what is as usual."""
    start = own.OWN_CODE.kind.__init__
    if not start.__code__.co_flags & TAKES_ANY_KEYWORD:
        settings = dict(settings.items() - type(own).resolve({}).items())
    start(own, seed, **settings, **({} if sensors == STANDARD_SENSORS else {"sensors": sensors}))
    is_begun = "task" in vars(own) and getattr(own.spec, "sensor_count", sensors) == sensors
    require(is_begun, "__init__ must begin with super().__init__(seed, **settings)")


def _recorded_update(own: "Any", x: "Any", action: int, reward: float, next_x: "Any") -> None:
    """Its target and step size are unknown. So the log gets the new value, and an alpha of 0."""
    code, before = own.OWN_CODE, dot(own.weights[action], x)
    code.call("update", code.kind.update, own, x, action, reward, next_x)
    if own.last_update is None:
        credit = one_hot(action, len(own.weights))
        after = dot(own.weights[action], x)
        own.last_update = Update(x, credit, reward, after, before, 0.0, own._age)


def _holding(theirs: "Any") -> "type[Learner]":
    members = {name: getattr(theirs, name) for name in dir(our_parent(theirs)) if name.isupper()}
    members.update(__module__=__name__, OWN_CODE=theirs.OWN_CODE, THEIRS=theirs)
    holder = type(theirs.__name__, (CheckedLearner,), members)
    theirs.OWN_CODE.kind.register(holder)  # so that isinstance sees through it
    return holder


class CheckedLearner(Learner):
    """Holds the student's learner, so that their names, such as `self.state`, cannot hide ours."""

    OWN_CODE = THEIRS = None  # type: ClassVar[Any]
    own = None  # type: Any

    def __init__(self, seed: int = 0, sensors: int = STANDARD_SENSORS, **settings: "Any") -> None:
        self.seed, self.settings = seed, self.resolve(settings)
        self.explored, self.last_values, self.last_update = False, None, None
        self._replaced = replaced(self.THEIRS)
        self._learns_in = "update" if "update" in self._replaced else "learn"
        self.OWN_CODE.call("__init__", self._make, sensors, settings)

    def _make(self, sensors: int, settings: "dict[str, float]") -> None:
        is_whole = not isinstance(self, LinearLearner)
        self.spec = RobotSpec(sensors, robot_actions(self.ACTIONS) if is_whole else self.ACTIONS)
        own = self.own = self.THEIRS(self.seed, sensors, **settings)
        if not isinstance(own.task, Task):
            vars(self)["task"] = self.TASK()
        rows, columns, weights = self.spec.action_count, len(own.input_names), own.weights
        fits = as_plain(weights) == [] or same_shape(as_plain(weights), [[0] * columns] * rows)
        rule = "self.weights is drawn as {} rows of {} numbers. For other tables use another name."
        require(fits, rule, rows, columns)
        rule = "the rows of self.weights are the same list. Write [[0.0] * {} for _ in range({})]."
        require(len(set(map(id, tuple(weights)))) == len(weights), rule, columns, rows)
        self._keeper = Keeper(self.OWN_CODE, own)

    @classmethod
    def for_task(cls, task: "type[Task]") -> "type[Learner]":
        theirs = cls.THEIRS.for_task(task)
        return cls if theirs is cls.THEIRS else _holding(theirs)

    def __getattr__(self, name: str) -> "Any":
        return getattr(self.own, name)

    def __setattr__(self, name: str, value: "Any") -> None:
        is_for_them = name in ("weights", "exploring", "bumped", "task") and name not in vars(self)
        vars(self.own if is_for_them else self)[name] = value

    def act(self, reading: "Reading") -> int:
        return int(self.OWN_CODE.call("act", self._act, reading))

    def _act(self, reading: "Reading") -> int:
        action = self.spec.checked_action(self.THEIRS.act(self.own, reading))
        self.explored, self.last_values = bool(self.own.explored), _values(self.own, self.spec)
        return action

    def learn(self, reading: "Reading", action: int, next_reading: "Reading") -> None:
        self.OWN_CODE.call(self._learns_in, self._learn, reading, action, next_reading)

    def _learn(self, *step: "Any") -> None:
        own, checked = self.own, self._learns_in in self._replaced
        own.last_update = None
        try:
            self.THEIRS.learn(own, *step)
        finally:
            if checked:  # ours check what they do, and this would slow a sweep
                self._keeper.check()
        update = self.last_update = own.last_update
        if checked and update is not None:
            fits = isinstance(update, Update) and are_numbers(update.inputs, len(own.input_names))
            fits = fits and are_numbers([*update.credit, *update[2:]], self.spec.action_count + 5)
            require(fits, "self.last_update must be None, or what linear.update() returned.")

    def restart(self) -> None:
        self.OWN_CODE.call("restart", self.THEIRS.restart, self.own)

    def policy(self) -> "Policy":
        code, spec = self.OWN_CODE, self.spec
        theirs = code.call("policy", self.THEIRS.policy, self.own)  # type: Policy
        rule = "policy() must return a function from a reading to an action, not {!r:.200}."
        code.call("policy", require, callable(theirs), rule, theirs)

        def choose(reading: "Reading") -> int:
            action = spec.checked_action(theirs(reading))
            vars(checked)["last_values"] = _values(theirs, spec)
            return action

        checked = partial(code.call, "policy", choose)
        return checked if "policy" in self._replaced else theirs

    def state(self) -> "dict[str, Any]":
        return dict(self.OWN_CODE.call(self._learns_in, self._keeper.state))

    def restore(self, state: "dict[str, Any]") -> None:
        self._keeper.restore(state)

    def code_warnings(self) -> "list[str]":
        unused = unused_names(self.OWN_CODE, PARTS)
        return [*unused, *self._keeper.warnings(), *super().code_warnings()]


def _values(chooser: object, spec: RobotSpec) -> "list[float] | None":
    values, count = getattr(chooser, "last_values", None), spec.action_count
    rule = "last_values must be {} finite numbers, not {!r:.200}."
    require(values is None or are_numbers(values, count), rule, count, values)
    return None if values is None else list(map(float, values))
