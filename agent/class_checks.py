"""Finds the mistakes in a student's class that show without running it."""

from ..tasks import Setting
from .class_contents import code_of, our_names, own_methods, own_names, reached, with_inner
from .errors import BadInputError
from .own_code import place
from .spec import RobotSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .own_code import OwnCode

METHODS = ("inputs", "reward", "choose", "first_weights", "act", "learn", "policy", "restart")
ATTRIBUTES = ("ACTIONS", "INPUT_NAMES", "SAVED", "SETTINGS")
# How alike two names must be, from 0 to 1, for one to count as a misspelling of the other.
ALIKE = 0.8


def check_class(code: "OwnCode", beside: "Iterable[object]" = ()) -> None:
    """`beside` is what else the class's file defines."""
    kind = code.kind
    problem = _declaration_problem(kind)
    if problem:
        raise BadInputError("{}: {}".format(code.where, problem))
    for name in _unused(kind):
        meant = _meant(name, kind)
        if meant:
            raise BadInputError(
                "{}: nothing will use `{}`. Did you mean `{}`?".format(
                    code.place_of(name), name, meant
                )
            )
    functions = [inner for _, method in own_methods(kind) for inner in with_inner(method)]
    functions += filter(None, map(code_of, beside))
    for function in functions:
        name, path = function.co_name, code.label(function.co_filename)
        if path and name in _not_replaced(kind, METHODS) and function.co_varnames[:1] == ("self",):
            raise BadInputError(
                "{}: {}() is not a method of {}, so nothing will call it. Indent it like the "
                "other lines of the class.".format(
                    place(path, function.co_firstlineno), name, kind.__name__
                )
            )


def unused_methods(code: "OwnCode") -> "list[str]":
    """A warning for each. It may be a part under a wrong name, or only left over."""
    methods, ours = dict(own_methods(code.kind)), our_names(code.kind)
    return [
        "{}: nothing will call {}(), so it has no effect. The methods to replace are {}.".format(
            code.place_of(name), name, ", ".join(part for part in METHODS if part in ours)
        )
        for name in _unused(code.kind)
        if name in methods
    ]


def _unused(kind: type) -> "list[str]":
    return sorted(own_names(kind) - reached(kind)[0])


def _not_replaced(kind: type, parts: "Iterable[str]") -> "set[str]":
    return our_names(kind).intersection(parts) - own_names(kind)


def _meant(name: str, kind: type) -> str:
    """The part that this name is a misspelling of, if any."""
    from difflib import get_close_matches  # slow to load on the brick, and seldom needed

    is_method = name in dict(own_methods(kind))
    if not (is_method or isinstance(getattr(kind, name), (tuple, list, dict))):
        return ""
    parts = {
        part.lower(): part for part in _not_replaced(kind, METHODS if is_method else ATTRIBUTES)
    }
    close = get_close_matches(name.lower().strip("_"), parts, 1, ALIKE)
    if is_method and name.strip("_") == "init":
        return "__init__"
    return parts[close[0]] if close else ""


def _declaration_problem(kind: "Any") -> str:
    if kind.__abstractmethods__:
        missing = " and ".join(name + "()" for name in sorted(kind.__abstractmethods__))
        return "{} needs {}. Check the spelling and the indentation.".format(kind.__name__, missing)
    if not (isinstance(kind.SETTINGS, dict) and all(map(_is_setting, kind.SETTINGS.items()))):
        return (
            'write SETTINGS as {"alpha": Setting(0.1, 0.0, 1.0, "step size")}: a lower-case name, '
            "then the default, the lowest and the highest value, and what it means."
        )
    if not _are_names(kind.SAVED):
        return 'write SAVED as names in brackets, with a comma even after one: ("weights",)'
    if not _are_names(kind.INPUT_NAMES):
        return 'write INPUT_NAMES as a name for each input: ("left", "middle", "right")'
    seconds = getattr(kind, "TIME_LIMIT", 1)
    if not (isinstance(seconds, (int, float)) and seconds > 0):
        return "write TIME_LIMIT as the seconds that one call may take: TIME_LIMIT = 60"
    try:
        RobotSpec(actions=kind.ACTIONS)
    except BadInputError as error:
        return str(error)
    return ""


def _is_setting(entry: "tuple[Any, Any]") -> bool:
    name, setting = entry
    return (
        name == str(name).lower()
        and name.isidentifier()
        and isinstance(setting, Setting)
        and all(
            isinstance(number, (int, float))
            for number in (setting.default, setting.low, setting.high)
        )
        and setting.low <= setting.default <= setting.high
    )


def _are_names(names: object) -> bool:
    return isinstance(names, (tuple, list)) and all(isinstance(name, str) for name in names)
