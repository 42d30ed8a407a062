"""Turns what was learned into JSON values, and back. Nothing in them is ever run."""

from collections import deque
from contextlib import suppress
from importlib import import_module
from operator import length_hint

from .errors import BadInputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset, "deque": deque}  # type: Any
# What `as_data` raises.
NOT_DATA = (ArithmeticError, TypeError, RecursionError)
# Beyond this, what SAVED does not list is probably a log, and saving it would slow the run.
MOST_UNLISTED_ENTRIES = 10000


def as_plain(value: "Any") -> "Any":
    """A copy of a table that holds lists and numbers only."""
    if isinstance(value, (list, tuple)):
        return [item if type(item) is float else as_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def same_shape(saved: "Any", own: "Any") -> bool:
    """True if `saved` is nested like `own`, and holds finite numbers."""
    if isinstance(own, list):
        return (
            isinstance(saved, list) and len(saved) == len(own) and all(map(same_shape, saved, own))
        )
    return isinstance(saved, (int, float)) and abs(saved) < 1e300


def as_data(value: "Any") -> "Any":
    """What JSON has no form for is tagged with its type, as in {"tuple": [1, 2]}."""
    if isinstance(value, float):
        if not abs(value) < 1e300:
            raise FloatingPointError("NaN or infinity")
        return float(value)
    if value is None or isinstance(value, (int, str)):
        return value
    if isinstance(value, list):
        return list(map(as_data, value))
    if isinstance(value, dict):
        return {"dict": [[as_data(key), as_data(item)] for key, item in value.items()]}
    for tag, kind in COLLECTIONS.items():
        if isinstance(value, kind):  # a named tuple loses its names, but is still the same key
            return {tag: list(map(as_data, value))}
    if type(value).__module__ == "numpy" and hasattr(value, "dtype") and value.dtype.kind in "biuf":
        items = as_data(value.tolist())
        return {"array": [items, value.dtype.name, list(value.shape)]} if value.ndim else items
    raise TypeError("a value of type {}".format(type(value).__name__))


def data_among(values: "dict[str, Any]") -> "dict[str, Any]":
    found = {}
    for name, value in values.items():
        if length_hint(value) <= MOST_UNLISTED_ENTRIES:
            with suppress(*NOT_DATA):
                found[name] = as_data(value)
    return found


def changed(now: "dict[str, Any]", first: "dict[str, Any]") -> "dict[str, Any]":
    return {name: data for name, data in now.items() if name not in first or data != first[name]}


def from_data(data: "Any", like: "Any" = None) -> "Any":
    """Fills `like` if it can, since other names may point to it, and it may be a defaultdict."""
    try:
        return _filled(data, like)
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise BadInputError("What was saved has been cut short or edited.") from error


def _filled(data: "Any", like: "Any" = None) -> "Any":
    if isinstance(data, list):
        if hasattr(like, "ndim"):
            return _array(data, None, None, like)
        olds = like + [None] * len(data) if isinstance(like, list) else [None] * len(data)
        filled = like if isinstance(like, list) else []
        filled[:] = map(_filled, data, _distinct(olds))
        return filled
    if not isinstance(data, dict):
        return data
    ((tag, items),) = data.items()
    if tag == "array":
        return _array(items[0], items[1], items[2], like)
    if tag == "dict":
        table = like if isinstance(like, dict) else {}
        known, make = dict(table), getattr(table, "default_factory", None) or type(None)
        keys = [_filled(key) for key, _ in items]
        parts = _distinct([known[key] if key in known else make() for key in keys])
        table.clear()
        for key, (_, item), part in zip(keys, items, parts):
            table[key] = _filled(item, part)
        return table
    values = map(_filled, items)
    return deque(values, like.maxlen) if isinstance(like, deque) else COLLECTIONS[tag](values)


def _distinct(parts: "list[Any]") -> "list[Any]":
    """A row that stands in several places, as in [[0] * 5] * 3, cannot be filled in place."""
    return parts if len(set(map(id, parts))) == len(parts) else [None] * len(parts)


def _array(items: "Any", dtype: "str | None", shape: "Any", like: "Any") -> "Any":
    np = import_module("numpy")  # only a learner that runs on the laptop has arrays
    array = np.array(items, dtype)
    if array.dtype.kind not in "biuf":
        raise TypeError("not numbers")
    array = array.reshape(shape) if shape else array
    # With no type given, whole numbers may go into an array of floats, but never the reverse.
    fits = isinstance(like, np.ndarray) and like.shape == array.shape
    if fits and (like.dtype == array.dtype or (not dtype and like.dtype.kind == "f")):
        like[...] = array
        return like
    return array
