"""Saves what a student's learner has learned, and keeps its last sound copy."""

from contextlib import suppress
from math import isfinite
from operator import length_hint

from ..errors import BadInputError, DivergedError
from ..saving import NOT_DATA, as_data, as_plain, changed, data_among, from_data, same_shape
from .code import BLOWN_UP, our_parent, replaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .code import OwnCode

# Only the weights are checked at each step, since a student's table may be large.
STEPS_BETWEEN_CHECKS = 10
# What is shown on the pages, or given by the run, and was not learned.
OURS = ("settings", "bumped", "exploring", "explored", "last_values", "last_update")


class Keeper:
    """A policy that a student wrote can use any attribute, so then all that change are saved."""

    def __init__(self, code: "OwnCode", own: "Any") -> None:
        self._code, self._own, self._saves_all = code, own, "policy" in replaced(code.kind)
        self._first, self._steps = data_among(self._unlisted()), 0
        self._sound = {}  # type: dict[str, Any]
        self._listed()

    def check(self) -> None:
        """After a step of learning."""
        self._steps += 1
        with suppress(TypeError):
            rows = [list(map(float, row)) for row in self._own.weights]
            fits = list(map(len, rows)) == list(map(len, self._sound["weights"]))
            if fits and isfinite(sum(map(sum, rows))) and self._steps % STEPS_BETWEEN_CHECKS:
                self._sound["weights"] = rows
                return
        self._listed()

    def state(self) -> "dict[str, Any]":
        return dict(changed(data_among(self._unlisted()), self._first), **self._listed())

    def restore(self, state: "dict[str, Any]") -> None:
        own, others = self._own, set(state).difference(OURS, self._own.SAVED)
        our_parent(self._code.kind).restore(own, state)
        for name in others if self._saves_all else ():
            setattr(own, name, from_data(state[name], vars(own).get(name)))
        self._listed()

    def warnings(self) -> "list[str]":
        code, unlisted = self._code, self._unlisted()
        lost = [name for name in code.changed_data() if name not in self._own.SAVED]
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

    def _listed(self) -> "dict[str, Any]":
        """If what was learned is no longer sound, go back to when it was, and say so."""
        own, state = self._own, {}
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
                if isinstance(error, ArithmeticError):
                    raise DivergedError(text + " " + BLOWN_UP) from error
                raise BadInputError(text) from error
        self._sound = dict(state)
        return state
