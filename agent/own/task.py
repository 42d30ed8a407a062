"""Makes a student's task explain its own mistakes."""

from ...tasks import Task
from .. import DefaultLearner, TextbookLearner
from ..errors import BadInputError, unknown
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
    code.call("class", _check_declarations, code.kind)
    members = checked_members(code, list(RESULTS))
    members["CODE_WARNINGS"] = list(unused_names(code, PARTS))
    members["LEARNING"] = dict(our_parent(code.kind).LEARNING, **code.kind.LEARNING)
    members["__init__"] = lambda task: code.call("__init__", code.kind.__init__, task)
    members["__setattr__"] = _set_unless_a_method
    return type(code.kind.__name__, (code.kind,), members)


def _check_declarations(kind: "type[Task]") -> None:
    rule = "a task needs reward(self, step). Check the spelling and the indentation."
    require(kind.reward is not Task.reward, rule)
    require(kind.SENSOR_MODE in ("ambient", "reflect"), 'SENSOR_MODE is "ambient" or "reflect".')
    known = {"centring", *DefaultLearner.SETTINGS, *TextbookLearner.SETTINGS}
    for name in dict(kind.LEARNING).keys() - known:
        raise BadInputError(unknown("setting in LEARNING", name, known))


def _set_unless_a_method(task: Task, name: str, value: object) -> None:
    rule = "self.{0} would hide the task's method {0}(). Choose another name."
    require(callable(value) or not callable(getattr(Task, name, None)), rule, name)
    object.__setattr__(task, name, value)
