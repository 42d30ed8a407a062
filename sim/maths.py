"""The few functions that differ between one robot (plain floats) and many (numpy arrays)."""

import math
from typing import Any

import numpy as np


class Floats:
    exp, log, sin, sqrt, whole = math.exp, math.log, math.sin, math.sqrt, math.floor
    any, table = bool, staticmethod(np.ndarray.tolist)

    def where(self, condition: bool, if_true: Any, if_false: Any) -> Any:
        return if_true if condition else if_false

    def clip(self, value: float, low: float, high: float) -> float:
        return low if value < low else high if value > high else value

    def direction(self, angle: float) -> tuple[float, float]:
        return math.cos(angle), math.sin(angle)

    def lobe(self, cosine: float, focus: float) -> Any:
        """A sensor's weight for light from one direction."""
        return cosine**focus if cosine > 0.0 else 0.0

    def counts(self, level: float) -> float:
        """Rounds a level to a reading."""
        return 0.0 if level < 0.0 else 100.0 if level > 100.0 else (level + 0.5) // 1.0


class Arrays:
    exp, log, sqrt = np.exp, np.log, np.sqrt
    any, where = staticmethod(np.count_nonzero), staticmethod(np.where)
    table = staticmethod(np.asarray)

    def sin(self, angle: Any) -> Any:
        return self.direction(angle)[1]

    def whole(self, value: Any) -> Any:
        return np.floor(value).astype(np.intp)

    def clip(self, value: Any, low: Any, high: Any) -> Any:
        return np.minimum(np.maximum(value, low), high)

    def direction(self, angle: Any) -> tuple[Any, Any]:
        """By the half-angle formula. One tangent costs numpy far less than a cosine and a sine."""
        tangent = np.tan(angle * 0.5)
        scale = 2 / (1 + tangent * tangent)
        return scale - 1, scale * tangent

    def lobe(self, cosine: Any, focus: Any) -> Any:
        return abs(cosine) ** focus * (cosine > 0)  # powers of zero are slow in numpy

    def counts(self, level: Any) -> Any:
        return self.clip(np.floor(level + 0.5), 0.0, 100.0)


FLOATS, ARRAYS = Floats(), Arrays()
