"""Checks what a student's methods return, so that a mistake is named where it was made."""

from math import isfinite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .code import OwnCode


def are_numbers(values: "Any", count: int = 0) -> bool:
    """With no count, any number of them will do, but not none."""
    try:
        return len(values) == (count or len(values)) > 0 and all(map(isfinite, values))
    except (TypeError, OverflowError):
        return False


def number(code: "OwnCode", method: str, value: "Any") -> float:
    if not are_numbers([value]):
        raise code.mistake(method, "return a finite number, not {!r:.200}.".format(value))
    return float(value)


def inputs(code: "OwnCode", values: "Any", count: int) -> "list[float]":
    values = code.call("inputs", list, values) if hasattr(values, "__next__") else values
    if not are_numbers(values, count):
        rule = "return a list of {}finite numbers every time, not {!r:.200}."
        raise code.mistake("inputs", rule.format("{} ".format(count) if count else "", values))
    return list(map(float, values))


def action_values(code: "OwnCode", method: str, values: "Any", count: int) -> "list[float] | None":
    if not (values is None or are_numbers(values, count)):
        rule = "last_values must be {} finite numbers, not {!r:.200}."
        raise code.mistake(method, rule.format(count, values))
    return None if values is None else list(map(float, values))


def action(code: "OwnCode", method: str, value: "Any", count: int) -> int:
    if getattr(value, "ndim", 0) or value not in range(count):
        raise code.mistake(
            method, "an action is a number from 0 to {}, not {!r:.200}.".format(count - 1, value)
        )
    return int(value)
