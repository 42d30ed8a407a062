"""Makes a student's task explain its own mistakes."""

from ...tasks import Task
from .checks import RESULTS, checked_members, require
from .code import is_ours, our_parent
from .files import own_code
from .hints import unused_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .files import OwnFile

PARTS = ("reward", "inputs", "judge", "score", "way_out")


def load_task(choice: "OwnFile | type[Task]") -> "type[Task]":
    """Ours come back as they are."""
    if isinstance(choice, type) and is_ours(choice):
        return choice
    code = own_code(choice, Task)
    rule = "a task needs reward(self, step). Check the spelling and the indentation."
    code.call("reward", require, code.kind.reward is not Task.reward, rule)
    members = checked_members(code, list(RESULTS))
    members["CODE_WARNINGS"] = list(unused_names(code, PARTS))
    members["LEARNING"] = dict(our_parent(code.kind).LEARNING, **code.kind.LEARNING)
    members["__init__"] = lambda task: code.call("__init__", code.kind.__init__, task)
    members["__setattr__"] = _set_unless_a_method
    return type(code.kind.__name__, (code.kind,), members)


def _set_unless_a_method(task: Task, name: str, value: object) -> None:
    rule = "self.{0} would hide the task's method {0}(). Choose another name."
    require(callable(value) or not callable(getattr(Task, name, None)), rule, name)
    object.__setattr__(task, name, value)
