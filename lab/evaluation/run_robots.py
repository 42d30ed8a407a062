"""The simulated robot that a run had at a given step, or that stands in for its physical one."""

from ...sim.room import STANDARD_ROOMS
from ..runs.record import Stretch
from .batch_robots import Cohort

# One light and nothing else, so that a simulation of a physical robot shows only its policy.
STAND_IN_ROOM = "lamp"


def robot_in(stretch: Stretch, step: int | None = None) -> Cohort:
    """With no step, as the stretch left it."""
    settings, room = stretch.settings, stretch.room_at(step)
    # A physical robot's calibration belongs to its own sensors.
    calibration = settings.calibration if room else None
    room = room or STANDARD_ROOMS[STAND_IN_ROOM]
    return Cohort([room], [settings.seed], settings.drive, settings.wiring, calibration)
