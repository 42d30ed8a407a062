"""`lightseeker stop`."""

from argparse import Namespace

from ..lab import backends
from ..lab.hardware.connecting import first_stretch
from . import options
from .output import Output


def run(args: Namespace) -> Output:
    # Neither the calibration nor the wiring is resolved, so they cannot stand in the way.
    stretch = first_stretch(options.robot_request(args))
    settings, room = stretch.settings, stretch.room
    with backends.connect(settings, room) as connection:
        connection.stop()
    text = f"The motors of {settings.robot} are stopped."
    if room:
        text += " That robot is simulated: name a real one with --robot."
    return Output({"stopped": True, "robot": settings.robot, "simulated": bool(room)}, text)
