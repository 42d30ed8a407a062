"""Saves what a student's learner has learned, and keeps its last sound copy."""

import re
from contextlib import suppress
from math import isfinite
from operator import length_hint

from ..saving import as_data, as_plain, from_data, same_shape
from .code import BLOWN_UP, OwnDivergedError, our_parent, own_members, replaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .code import OwnCode

# A larger table is looked through less often than each step.
ENTRIES_A_STEP = 100
# Beyond this, what SAVED does not list is probably a log, and saving it would slow the run.
MOST_UNLISTED_ENTRIES = 10000
NOT_DATA = (ArithmeticError, TypeError, RecursionError)
# What is shown on the pages, or given by the run, and was not learned.
OURS = ("settings", "bumped", "exploring", "explored", "last_values", "last_update")


class Keeper:
    """A policy that a student wrote can use any attribute, so then all that change are saved."""

    def __init__(self, code: "OwnCode", own: "Any") -> None:
        self._code, self._own, self._saves_all = code, own, "policy" in replaced(code.kind)
        self._first, self._entries_due = data_among(self._unlisted()), 0
        self._sound = {}  # type: dict[str, Any]
        self._listed("__init__")

    def check(self) -> None:
        """After a step of learning."""
        own, is_due = self._own, self._own.ANY_SHAPE and self._entries_due <= 0
        self._entries_due -= ENTRIES_A_STEP
        with suppress(TypeError):  # this way is several times faster, which the brick needs
            rows = [list(map(float, row)) for row in own.weights]
            fits = list(map(len, rows)) == list(map(len, self._sound["weights"]))
            if fits and isfinite(sum(map(sum, rows))) and not is_due:
                self._sound["weights"] = rows
                return
        self._listed("learn")
        self._entries_due = sum(length_hint(getattr(own, name)) for name in own.ANY_SHAPE)
        self._entries_due -= ENTRIES_A_STEP

    def state(self) -> "dict[str, Any]":
        return dict(_changed(data_among(self._unlisted()), self._first), **self._listed("learn"))

    def restore(self, state: "dict[str, Any]") -> None:
        own, others = self._own, set(state).difference(OURS, self._own.SAVED)
        our_parent(self._code.kind).restore(own, state)
        for name in others if self._saves_all else ():
            setattr(own, name, from_data(state[name], vars(own).get(name)))
        self._listed("restore")

    def warnings(self) -> "list[str]":
        code, unlisted = self._code, self._unlisted()
        lost = [name for name in changed_outside(code) if name not in self._own.SAVED]
        for name in sorted(unlisted.keys() - data_among(unlisted).keys()):
            value = unlisted[name]
            if length_hint(value) or type(value).__module__ == code.kind.__module__:
                lost.append("self." + name)
        return [
            "{}: {} is not saved, so anything learned in it is lost. Keep it in an attribute, as "
            "finite numbers, lists or dicts, and list that in SAVED.".format(code.where, name)
            for name in lost
        ]

    def _unlisted(self) -> "dict[str, Any]":
        names = set(vars(self._own)).difference(OURS, self._own.SAVED) if self._saves_all else ()
        return {name: vars(self._own)[name] for name in names}

    def _listed(self, method: str) -> "dict[str, Any]":
        """If what was learned is no longer sound, go back to when it was, and say so."""
        own, code, state = self._own, self._code, {}
        for name in own.SAVED:
            try:
                value = getattr(own, name)
                data = state[name] = as_data(value if name in own.ANY_SHAPE else as_plain(value))
                if not (name in own.ANY_SHAPE or same_shape(data, self._sound.get(name, data))):
                    raise TypeError("a table of another size than it began with")
            except NOT_DATA as error:
                for lost, sound in self._sound.items():
                    setattr(own, lost, from_data(sound, getattr(own, lost)))
                text = "self.{} cannot be saved: it holds {}.".format(name, error)
                if isinstance(error, ArithmeticError) and self._sound:
                    message = "{}: {} {}".format(code.place_of(method), text, BLOWN_UP)
                    raise OwnDivergedError(message) from error
                raise code.mistake(method, text) from error
        self._sound = dict(state)
        return state


def data_among(values: "dict[str, Any]") -> "dict[str, Any]":
    found = {}
    for name, value in values.items():
        if length_hint(value) <= MOST_UNLISTED_ENTRIES:
            with suppress(*NOT_DATA):
                found[name] = as_data(value)
    return found


def outside(code: "OwnCode") -> "dict[str, Any]":
    """The data in the class and in the global variables that its file names."""
    members, words = (
        own_members(code.kind),
        set(re.findall(r"\w+", " ".join(code.sources.values()))),
    )
    spaces = [getattr(member, "__globals__", {}) for member in members.values()]
    shared = {name: space[name] for space in spaces for name in words.intersection(space)}
    shared.update(members)
    return data_among(shared)


def changed_outside(code: "OwnCode") -> "list[str]":
    return sorted(_changed(outside(code), code.first_outside))


def _changed(now: "dict[str, Any]", first: "dict[str, Any]") -> "dict[str, Any]":
    return {name: data for name, data in now.items() if name not in first or data != first[name]}
