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
    for part in replaced(code.kind).intersection(parts):
        theirs, ours = _arguments(code.kind, part), _arguments(our_parent(code.kind), part)
        misplaced = [name for name, our in zip(theirs, ours) if name in MEANINGS and name != our]
        if misplaced:
            rule = "`{}` would be given something else. Write def {}({}):"
            raise code.mistake(part, rule.format(misplaced[0], part, ", ".join(ours)))


def _arguments(kind: type, method: str) -> "tuple[str, ...]":
    code = getattr(getattr(kind, method), "__code__", None)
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
