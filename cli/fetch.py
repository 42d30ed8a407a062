"""`lightseeker fetch`."""

from argparse import Namespace

from ..agent.errors import BadInputError
from ..lab import backends
from ..lab.backends.ev3dev.fetch import fetch
from ..lab.backends.ev3dev.ssh import SshConnection
from ..lab.hardware import saved_robots
from ..lab.hardware.connecting import first_stretch
from ..lab.report.run import write_run_report
from . import options
from .output import Output


def run(args: Namespace) -> Output:
    stretch = first_stretch(options.robot_request(args))
    with backends.connect(stretch.settings, stretch.room) as connection:
        if not isinstance(connection, SshConnection):
            raise BadInputError(
                "Only a brick with ev3dev keeps runs. Name it: --robot ssh://robot@ev3dev.local"
            )
        fetched = fetch(connection.shell())
    lines = []
    for folder, brought in fetched.brought.items():
        write_run_report(brought)
        last = brought.stretch  # its question may have been answered with the brick's buttons
        answered = last.direction_known and "motor_signs" not in last.given.get("wiring", {})
        if answered and not saved_robots.load(last).signs_for(last.settings.wiring):
            saved_robots.save_direction(last)
        lines.append(f"{folder}: {brought.summary()}")
        if brought.stretch.failure:
            lines.append(f"  It ended early: {brought.stretch.failure}")
    already_here = len(fetched.already_here)
    lines += [f"{name} on the brick is damaged, and was left there." for name in fetched.damaged]
    lines.append(f"Runs brought home: {len(fetched.brought)}. Already here: {already_here}.")
    data = {"runs": list(fetched.brought), "already_here": already_here, "damaged": fetched.damaged}
    return Output(data, "\n".join(lines))
