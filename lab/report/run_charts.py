from typing import Any

from .page import short

__all__ = ["figure_of", "short"]


def figure_of(axes: Any) -> Any:
    return axes.figure
