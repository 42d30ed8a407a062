"""Checks what a student's methods take and return, so that a mistake is named where it was made."""

from math import isfinite

from ...tasks import Setting
from ...tasks.task import CHOOSE
from ..errors import BadInputError
from .code import our_parent, replaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from .code import OwnCode

# Names of arguments that can mean only one thing.
MEANINGS = ("action", "reward")


def require(condition: object, rule: str, *values: object) -> None:
    if not condition:
        raise BadInputError(rule.format(*values))


def are_numbers(values: "Any", count: int = 0) -> bool:
    """With no count, any number of them will do, but not none."""
    try:
        return len(values) == (count or len(values)) > 0 and all(map(isfinite, values))
    except (TypeError, OverflowError):
        return False


def checked_members(code: "OwnCode", parts: "Sequence[str]") -> "dict[str, Any]":
    """For a subclass of the student's class, since our own methods call its parts."""
    code.call("SETTINGS", _check_settings, code.kind.SETTINGS)
    members = {"__module__": __name__, "OWN_CODE": code}  # type: dict[str, Any]
    for name in sorted(replaced(code.kind).intersection(parts)):
        code.call(name, _check_arguments, code.kind, name)
        if name in RESULTS:
            members[name] = _checked(code, name)
    return members


def _check_settings(settings: "Any") -> None:
    rule = 'write SETTINGS as {{"alpha": Setting(default, lowest, highest)}}, in lower-case.'
    require(isinstance(settings, dict), rule)
    for name, one in settings.items():
        require(isinstance(one, Setting) and name.isidentifier() and name == name.lower(), rule)
        require(are_numbers([one.default]) and one.low <= one.default <= one.high, rule)


def _check_arguments(kind: type, part: str) -> None:
    """Courses write reward(self, state, action). That would run, with a reading as its action."""
    given, names = (_arguments(getattr(one, part)) for one in (our_parent(kind), kind))
    is_misplaced = any(name in MEANINGS and name != our for name, our in zip(names, given))
    is_wrong = is_misplaced or len(names) > len(given) or (part, *names[1:]) == ("reward", "s", "a")
    rule = "{0}() does not get these arguments. Write def {0}({1}):"
    require(not is_wrong, rule, part, ", ".join(given))


def _arguments(method: "Any") -> "tuple[str, ...]":
    """Those that have no default."""
    code, defaults = getattr(method, "__code__", None), getattr(method, "__defaults__", None) or ()
    return code.co_varnames[: code.co_argcount - len(defaults)] if code else ()


def _checked(code: "OwnCode", name: str) -> "Callable[..., Any]":
    method, check = getattr(code.kind, name), RESULTS[name]

    def work(own: "Any", arguments: "Any") -> "Any":
        return check(own, name, method(own, *arguments))

    return lambda own, *arguments: code.call(name, work, own, arguments)


def _number(_own: object, name: str, value: "Any") -> float:
    require(are_numbers([value]), "{}() must return a finite number, not {!r:.200}.", name, value)
    return float(value)


def _inputs(own: "Any", _name: str, values: "Any") -> "list[float]":
    values = list(values) if hasattr(values, "__next__") else values
    count = vars(own).get("_input_count") or len(vars(own).get("input_names", ()))
    rule = "inputs() must return a list of {}finite numbers every time, not {!r:.200}."
    require(are_numbers(values, count), rule, "{} ".format(count) if count else "", values)
    own._input_count = len(values)
    return list(map(float, values))


def _moves(task: "Any", name: str, moves: "Any") -> "Any":
    """A generator's code runs later, move by move."""
    moves = moves if hasattr(moves, "send") else (move for move in moves or ())

    def advance(step: "Any") -> "tuple[bool, Any]":
        try:
            move = moves.send(step)
        except StopIteration as end:
            return True, end.value
        is_pair = isinstance(move, tuple) and len(move) == 2 and are_numbers(move[1], 2)
        require(move is CHOOSE or is_pair, 'a move is like ("back off", (-1, -1)), not {!r}.', move)
        return False, move

    ended, move = task.OWN_CODE.call(name, advance, None)
    while not ended:
        ended, move = task.OWN_CODE.call(name, advance, (yield move))
    return move


RESULTS = {
    "inputs": _inputs,
    "choose": lambda own, _name, action: own.spec.checked_action(action),
    **dict.fromkeys(("reward", "score"), _number),
    **dict.fromkeys(("outline", "trip", "way_out"), _moves),
    **dict.fromkeys(("judge", "look", "follow", "begin", "restart"), lambda _own, _name, it: it),
}  # type: dict[str, Callable[[Any, str, Any], Any]]
