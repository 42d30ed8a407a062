"""Lightseeker: a LEGO EV3 robot that learns while you watch. See docs/python.md.

Each name is loaded when it is first used, so that importing this takes no time.
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .agent.errors import LightseekerError as LightseekerError
    from .lab.api.driving import learn as learn
    from .lab.api.driving import load as load
    from .lab.api.driving import seek as seek
    from .lab.api.robot import connect as connect
    from .lab.api.run import Run as Run
    from .lab.api.scoring import Score as Score
    from .lab.api.scoring import evaluate as evaluate
    from .lab.driving import Interrupted as Interrupted
    from .lab.live.watch import Watch as Watch
    from .lab.report.compare import Comparison as Comparison
    from .lab.report.compare import compare as compare
    from .lab.sweep.api import sweep as sweep
    from .lab.sweep.results import SweepResults as SweepResults

_HOMES = {
    "agent.errors": ("LightseekerError",),
    "lab.api.driving": ("learn", "load", "seek"),
    "lab.api.robot": ("connect",),
    "lab.api.run": ("Run",),
    "lab.api.scoring": ("Score", "evaluate"),
    "lab.driving": ("Interrupted",),
    "lab.live.watch": ("Watch",),
    "lab.report.compare": ("Comparison", "compare"),
    "lab.sweep.api": ("sweep",),
    "lab.sweep.results": ("SweepResults",),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
