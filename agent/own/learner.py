"""Stands between a student's learner and the robot."""

from contextlib import suppress
from math import isfinite
from operator import length_hint

from ...tasks import Task
from ..base import Learner, Update
from ..errors import BadInputError
from ..saving import as_data, as_plain, from_data, same_shape
from ..spec import STANDARD_SENSORS, RobotSpec, robot_actions
from . import results
from .code import BLOWN_UP, OwnDivergedError, our_parent, own_classes, replaced
from .files import own_code
from .hints import check_arguments, unused_names
from .keeper import Keeper, outside
from .parts import PARTS, check_declarations, check_start, with_checked_parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from ..base import Policy, Reading
    from .code import OwnCode
    from .files import OwnFile


def load_learner(choice: "OwnFile | type[Learner]") -> "type[Learner]":
    """A student's learner, made to explain its own mistakes. Ours come back as they are."""
    if isinstance(choice, type) and (hasattr(choice, "OWN_CODE") or not own_classes(choice)):
        return choice
    code = own_code(choice, Learner)
    check_declarations(code)
    check_arguments(code, PARTS)
    code.first_outside = outside(code)
    return _holding(with_checked_parts(code))


def _holding(theirs: "Any") -> "type[Learner]":
    members = {name: getattr(theirs, name) for name in dir(our_parent(theirs)) if name.isupper()}
    members.update(__module__=__name__, OWN_CODE=theirs.OWN_CODE, THEIRS=theirs)
    members["REPLACED"] = replaced(theirs)
    holder = type(theirs.__name__, (CheckedLearner,), members)
    theirs.OWN_CODE.kind.register(holder)  # so that isinstance sees through it
    return holder


class CheckedLearner(Learner):
    """Holds the student's learner, so that their names, such as `self.state`, cannot hide ours."""

    OWN_CODE = THEIRS = REPLACED = None  # type: ClassVar[Any]
    own = None  # type: Any

    def __init__(self, seed: int = 0, sensors: int = STANDARD_SENSORS, **settings: "Any") -> None:
        code = self.OWN_CODE
        self.seed, self.settings = seed, self.resolve(settings)
        self.spec = RobotSpec(sensors, robot_actions(self.ACTIONS))
        own = self.own = code.call("__init__", lambda: self.THEIRS(seed, sensors, **settings))
        if not isinstance(own.task, Task):
            vars(self)["task"] = self.TASK()
        self.explored, self.last_values, self.last_update = False, None, None
        check_start(code, own, self.spec.action_count)
        self._keeper = Keeper(code, own)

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
        code, own, count = self.OWN_CODE, self.own, self.spec.action_count
        action = code.call("act", self.THEIRS.act, own, reading)  # type: int
        self.explored, self.last_values = bool(own.explored), own.last_values
        if "act" not in self.REPLACED and "policy" not in self.REPLACED:  # the brick is slow
            return action
        self.last_values = results.action_values(code, "act", own.last_values, count)
        return results.action(code, "act", action, count)

    def learn(self, reading: "Reading", action: int, next_reading: "Reading") -> None:
        code, own = self.OWN_CODE, self.own
        own.last_update = None
        try:
            code.call("learn", self.THEIRS.learn, own, reading, action, next_reading)
        finally:
            if "learn" in self.REPLACED or "update" in self.REPLACED:
                self._keeper.check()
        update = self.last_update = own.last_update
        if "learn" in self.REPLACED and not (update is None or self._is_update(update)):
            raise code.mistake("learn", "self.last_update must be None, or what update() returned.")

    def restart(self) -> None:
        self.OWN_CODE.call("restart", self.THEIRS.restart, self.own)

    def policy(self) -> "Policy":
        code = self.OWN_CODE
        policy = code.call("policy", self.THEIRS.policy, self.own)  # type: Policy
        if not callable(policy):
            rule = "return a function from a reading to an action, not {!r:.200}."
            raise code.mistake("policy", rule.format(policy))
        is_ours = "policy" not in self.REPLACED
        return policy if is_ours else CheckedPolicy(code, policy, self.spec.action_count)

    def state(self) -> "dict[str, Any]":
        return self._keeper.state()

    def restore(self, state: "dict[str, Any]") -> None:
        self._keeper.restore(state)

    def code_warnings(self) -> "list[str]":
        unused = unused_names(self.OWN_CODE, PARTS)
        return [*unused, *self._keeper.warnings(), *super().code_warnings()]

    def _is_update(self, update: object) -> bool:
        return (
            isinstance(update, Update)
            and results.are_numbers(update.inputs, len(self.input_names))
            and results.are_numbers(update.credit, self.spec.action_count)
            and results.are_numbers(update[2:])
        )


class CheckedPolicy:
    def __init__(self, code: "OwnCode", policy: "Policy", action_count: int) -> None:
        self._code, self._policy, self._count = code, policy, action_count

    def __call__(self, reading: "Reading") -> int:
        action = self._code.call("policy", self._policy, reading)
        return results.action(self._code, "policy", action, self._count)

    @property
    def last_values(self) -> "list[float] | None":
        values = getattr(self._policy, "last_values", None)
        return results.action_values(self._code, "policy", values, self._count)
