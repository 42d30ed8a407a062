"""Calls a student's code, and turns what goes wrong in it into a file and a line."""

import os
import re

from ..errors import DivergedError, LightseekerError
from ..saving import changed, data_among
from .time_limit import WATCHDOG, Overdue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

BLOWN_UP = "Check its arithmetic, or try a smaller step size."
SECONDS_FOR_A_STEP = 5
# Running the file and making a learner may import large libraries.
SECONDS_TO_START = 20
OUR_MODULES = ("lightseeker.agent.", "lightseeker.tasks.", "abc.", "builtins.")


class OwnCodeError(LightseekerError):
    """A mistake in a student's code. The message starts with its place."""


class OwnDivergedError(OwnCodeError, DivergedError):
    """A sweep counts this one against the seed, and goes on."""


def is_ours(kind: type) -> bool:
    """A class of Lightseeker's, or one that has its checks already."""
    return hasattr(kind, "OWN_CODE") or not own_classes(kind)


def own_classes(kind: type) -> "list[type]":
    """The class and those of its parents that are not ours, the youngest first."""
    kind = kind.OWN_CODE.kind if hasattr(kind, "OWN_CODE") else kind
    return [one for one in kind.__mro__ if not (one.__module__ + ".").startswith(OUR_MODULES)]


def our_parent(kind: type) -> "Any":
    kind = kind.OWN_CODE.kind if hasattr(kind, "OWN_CODE") else kind
    return next(one for one in kind.__mro__ if one.__module__.startswith(OUR_MODULES))


def own_members(kind: type) -> "dict[str, Any]":
    """What the student wrote in the class, apart from special names such as `__init__`."""
    members = (item for one in reversed(own_classes(kind)) for item in vars(one).items())
    return {name: value for name, value in members if not name.startswith(("__", "_abc_"))}


def replaced(kind: type) -> "set[str]":
    return set(own_members(kind)).intersection(dir(our_parent(kind)))


def place(path: str, line: "int | None") -> str:
    return "{}, line {}".format(path, line) if line else path


def describe(error: BaseException, where: str, label: "Callable[[str], str | None]") -> str:
    """The error, at the last line of the student's that was running, or else at `where`.

    `label` says what to call a file, or None if it is not theirs.
    """
    trace, text = error.__traceback__, str(error)
    while trace:
        name = label(trace.tb_frame.f_code.co_filename)
        if name:
            where = place(name, trace.tb_lineno)
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and label(error.filename or ""):
        where, text = place(str(label(error.filename or "")), error.lineno), error.msg
    if isinstance(error, Overdue):
        text = "the code was still running here, so it was stopped. Look for an endless loop."
    elif not isinstance(error, LightseekerError):
        text = "{}: {}".format(type(error).__name__, text).rstrip(":. ") + "."
    return "{}: {}".format(where, text)


class OwnCode:
    """A student's class. `where` is its place, and `sources` has the text of each of its files."""

    def __init__(self, kind: "Any", where: str, sources: "dict[str, str]") -> None:
        self.kind, self.where, self.sources = kind, where, sources
        self._first_data = self.shared_data()
        self.seconds = getattr(kind, "TIME_LIMIT", SECONDS_FOR_A_STEP)
        if not (isinstance(self.seconds, (int, float)) and self.seconds > 0):
            raise OwnCodeError(where + ": write the seconds for one call as TIME_LIMIT = 60")

    def label(self, path: str) -> "str | None":
        if path not in self.sources:
            return None
        return path if os.path.isfile(path) else "class " + self.kind.__name__  # a notebook's cell

    def place_of(self, method: str) -> str:
        """Where the student wrote the method, or else where the class starts."""
        code = getattr(getattr(self.kind, method, None), "__code__", None)
        name = code and self.label(code.co_filename)
        return place(name, code.co_firstlineno) if code and name else self.where

    def shared_data(self) -> "dict[str, Any]":
        """The data in the class, and in the global variables that its files name."""
        members, words = own_members(self.kind), re.findall(r"\w+", " ".join(self.sources.values()))
        spaces = [getattr(member, "__globals__", {}) for member in members.values()]
        shared = {name: space[name] for space in spaces for name in space.keys() & set(words)}
        return data_among(dict(shared, **members))

    def changed_data(self) -> "list[str]":
        """The names of such data that have changed since the class was loaded."""
        return sorted(changed(self.shared_data(), self._first_data))

    def call(self, method: str, function: "Callable[..., Any]", *arguments: "Any") -> "Any":
        seconds = max(self.seconds, SECONDS_TO_START) if method == "__init__" else self.seconds
        try:
            return WATCHDOG.call(seconds, function, arguments)
        except OwnCodeError:
            raise
        except (Exception, SystemExit, Overdue) as error:
            message = describe(error, self.place_of(method), self.label)
            if isinstance(error, (OverflowError, FloatingPointError)):
                message += " " + BLOWN_UP
            if re.match("tuple index out of range|not enough values to unpack", str(error)):
                message += " If that is a reading, it has only one number for each sensor."
            if isinstance(error, Overdue):
                message += " If it needs over {:g} s, give the class a TIME_LIMIT.".format(seconds)
            diverged = isinstance(error, (DivergedError, OverflowError, FloatingPointError))
            raise (OwnDivergedError if diverged else OwnCodeError)(message) from error
