"""The few functions that differ between one robot (plain floats) and many (numpy arrays)."""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np


class _Functions(SimpleNamespace):
    def __reduce__(self) -> str:
        """Copies and pickles of a world refer to these by name."""
        return "FLOATS" if self is FLOATS else "ARRAYS"


def _direction(angle: Any) -> tuple[Any, Any]:
    """Cosine and sine by the half-angle formula. One tangent costs numpy far less than the two."""
    tangent = np.tan(angle * 0.5)
    scale = 2 / (1 + tangent * tangent)
    return scale - 1, scale * tangent


def _lobe(cosine: Any, focus: Any) -> Any:
    # Powers of zero are slow in numpy.
    return abs(cosine) ** focus * (cosine > 0)


def _float_counts(level: float) -> float:
    return 0.0 if level < 0 else 100.0 if level > 100 else (level + 0.5) // 1


# `lobe` is a sensor's weight for light from one direction. `counts` rounds a level to a reading.
FLOATS = _Functions(
    exp=math.exp,
    log=math.log,
    sin=math.sin,
    where=lambda condition, if_true, if_false: if_true if condition else if_false,
    sqrt=math.sqrt,
    whole=math.floor,
    clip=lambda value, low, high: low if value < low else high if value > high else value,
    any=bool,
    table=memoryview,
    direction=lambda angle: (math.cos(angle), math.sin(angle)),
    lobe=lambda cosine, focus: cosine**focus if cosine > 0 else 0.0,
    counts=_float_counts,
)
ARRAYS = _Functions(
    exp=np.exp,
    log=np.log,
    sin=lambda angle: _direction(angle)[1],
    where=np.where,
    sqrt=np.sqrt,
    whole=lambda value: np.floor(value).astype(np.intp),
    clip=lambda value, low, high: np.asarray(value).clip(low, high),
    any=np.count_nonzero,
    table=np.asarray,
    direction=_direction,
    lobe=_lobe,
    counts=lambda level: np.floor(level + 0.5).clip(0.0, 100.0),
)
