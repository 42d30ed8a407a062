"""Makes a student's task explain its own mistakes."""

from ...tasks import Task
from ...tasks.task import CHOOSE
from . import results
from .code import own_classes, replaced
from .files import own_code
from .hints import check_arguments, unused_names
from .keeper import outside
from .parts import check_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .code import OwnCode
    from .files import OwnFile

PARTS = ("reward", "inputs", "judge", "score", "way_out", "restart")
MOVES = ("outline", "trip", "way_out")


def load_task(choice: "OwnFile | type[Task]") -> "type[Task]":
    """Ours come back as they are."""
    if isinstance(choice, type) and (hasattr(choice, "OWN_CODE") or not own_classes(choice)):
        return choice
    code = own_code(choice, Task)
    if code.kind.reward is Task.reward:
        raise code.fault("a task needs reward(self, step). Check the spelling and the indentation.")
    check_settings(code)
    check_arguments(code, PARTS)
    code.first_outside = outside(code)
    members = {"__module__": __name__, "OWN_CODE": code}  # type: dict[str, Any]
    members["CODE_WARNINGS"] = list(unused_names(code, PARTS))
    for name in replaced(code.kind) | {"__init__"}:
        if hasattr(getattr(code.kind, name), "__code__"):
            members[name] = _checked(code, name)
    return type(code.kind.__name__, (code.kind,), members)


def _checked(code: "OwnCode", name: str) -> "Callable[..., Any]":
    method = getattr(code.kind, name)

    def checked(task: "Any", *arguments: "Any") -> "Any":
        result = code.call(name, method, task, *arguments)
        if name in ("reward", "score"):
            return results.number(code, name, result)
        if name == "inputs":
            inputs = results.inputs(code, result, vars(task).get("_input_count", 0))
            task._input_count = len(inputs)
            return inputs
        return _checked_moves(code, name, result) if name in MOVES else result

    return checked


def _checked_moves(code: "OwnCode", name: str, moves: "Any") -> "Any":
    """A generator's code runs later, move by move."""
    moves = moves if hasattr(moves, "send") else (move for move in moves or ())

    def advance(step: "Any") -> "tuple[bool, Any]":
        try:
            return False, moves.send(step)
        except StopIteration as end:
            return True, end.value

    ended, move = code.call(name, advance, None)
    while not ended:
        is_pair = isinstance(move, tuple) and len(move) == 2 and isinstance(move[0], str)
        if not (move is CHOOSE or (is_pair and results.are_numbers(move[1], 2))):
            rule = 'a move is like ("back off", (-1, -1)), not {!r:.200}.'
            raise code.mistake(name, rule.format(move))
        ended, move = code.call(name, advance, (yield move))
    return move
