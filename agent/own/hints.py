"""Finds the mistakes in a student's class that show without running it."""

import re

from .code import our_parent, own_members, place, replaced
from .files import MODULE_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .code import OwnCode

# Names of arguments that can mean only one thing.
MEANINGS = ("action", "reward")


def check_arguments(code: "OwnCode", parts: "Sequence[str]") -> None:
    """Courses write reward(self, state, action). That would run, with a reading as its action."""
    for part in sorted(replaced(code.kind).intersection(parts)):
        theirs, ours = (getattr(kind, part) for kind in (code.kind, our_parent(code.kind)))
        given, names = _arguments(ours), _arguments(theirs)
        is_misplaced = any(name in MEANINGS and name != our for name, our in zip(names, given))
        needs_more = len(names) - len(getattr(theirs, "__defaults__", None) or ()) > len(given)
        if is_misplaced or needs_more or (part, *names[1:]) == ("reward", "s", "a"):
            rule = "other things are passed than it expects. Write def {}({}):"
            raise code.mistake(part, rule.format(part, ", ".join(given)))


def _arguments(method: object) -> "tuple[str, ...]":
    code = getattr(method, "__code__", None)
    return code.co_varnames[: code.co_argcount] if code else ()


def unused_names(code: "OwnCode", parts: "Sequence[str]") -> "Iterator[str]":
    """A warning for each part that seems misspelt or wrongly indented."""
    members, ours = own_members(code.kind), dir(our_parent(code.kind))
    parts, text = [part for part in parts if part in ours], "\n".join(code.sources.values())
    for name, value in sorted(members.items()):
        if name in ours or len(re.findall(r"\b{}\b".format(name), text)) != 1:
            continue
        if hasattr(value, "__code__"):
            yield (
                "{}: nothing will call {}(), so it has no effect. The methods to replace are "
                "{}.".format(code.place_of(name), name, ", ".join(parts))
            )
        elif name.upper() in ours:
            yield "{}: nothing uses `{}`. Did you mean `{}`?".format(code.where, name, name.upper())
    if code.kind.__module__ != MODULE_NAME:  # its file may hold other learners
        return
    path, source = next(iter(code.sources.items()))
    for match in re.finditer(r"(?m)^[ \t]*def (\w+)\(self\b", source):
        name, line = match.group(1), source.count("\n", 0, match.end()) + 1
        called = re.search(r"(?<!super\(\))\.{}\(".format(name), text)
        if name in parts and name not in members and not called:
            yield (
                "{}: {}() is not a method of {}, so nothing will call it. Indent it like the "
                "other lines of the class.".format(place(path, line), name, code.kind.__name__)
            )
