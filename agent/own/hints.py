"""Warns of what looks wrong in a student's class. These are guesses, so none is an error."""

import re

from .code import our_parent, own_members, place
from .files import MODULE_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .code import OwnCode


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
