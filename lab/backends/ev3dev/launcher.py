"""Starts a run on the brick, linked or detached, and stops whatever of ours runs there."""

import shlex
import time
from collections.abc import Sequence
from contextlib import closing

from ....robot.controls import Controls
from ....robot.ev3dev.layout import FOLDER, PROGRAM, PYTHON
from ....robot.interface import RobotError
from ....robot.record import Columns
from ....robot.watcher import Watcher
from .program import Program, parsed, raise_unless_fine
from .shell import Shell

START_DETACHED = f"""cd {FOLDER} && : >detached.log || exit
setsid brickrun -- {PYTHON} detached </dev/null >>detached.log 2>&1 &
echo $! >detached.id"""
# Fails if the program is gone. Looked at in this order, it has then written its last message.
LOOK_AT_DETACHED = f"""cd {FOLDER}; kill -0 $(cat detached.id) 2>/dev/null
gone=$?; cat detached.log; exit $gone"""
# Prints the ids of the program and its brickrun, which have PROGRAM as one whole argument.
RUNNING = f"echo {shlex.quote(PROGRAM)} | grep -lsxzFf - /proc/[0-9]*/cmdline | cut -d/ -f3"
STOP_MOTORS = """for motor in /sys/class/tacho-motor/motor*; do
  [ ! -e $motor ] || { echo reset >$motor/command; } 2>/dev/null || cat $motor/address
done"""
# A brick that is still loading Python, or saving to a slow card, needs a few seconds.
SECONDS_TO_END = 8
# Longer than a busy brick's sshd stalls.
SECONDS_TO_WARN = 8
SILENT = (
    "Nothing has come from the brick for a while, and the robot stands. Check the cable or the "
    "Wi-Fi. To stop waiting, press Ctrl-C twice."
)


def check_is_idle(shell: Shell) -> None:
    """Ask first: a brickrun that is refused as busy still resets the running robot's motors."""
    # A run that has just lost its link ends by itself in a moment.
    if not _ends_within(shell, 2):
        raise RobotError(
            "Lightseeker is already running on this brick. Wait for it, close the robot if a "
            "notebook has it open, press the brick's Back button, or end it with "
            "`lightseeker stop` and the same --robot."
        )


def stop(shell: Shell) -> None:
    """Needs no Python, no sensors and no room on the card."""
    shell.run(f"{RUNNING} | xargs -r kill\n{STOP_MOTORS}")
    if not _ends_within(shell, SECONDS_TO_END):
        shell.run(f"{RUNNING} | xargs -r kill -9")
    if refused := shell.run(STOP_MOTORS):
        raise RobotError(
            f"The motor on {' and '.join(refused)} did not take the command to stop. "
            "Pull its cable, or switch the brick off."
        )


def _ends_within(shell: Shell, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while shell.run(RUNNING):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


def run_linked(
    shell: Shell, columns: Columns, controls: Controls, watchers: Sequence[Watcher]
) -> None:
    warn_at = float("inf")
    with closing(Program(shell, "linked", controls)) as program:
        for kind, content in iter(program.receive, None):
            if kind:
                warn_at = time.monotonic() + SECONDS_TO_WARN
            elif time.monotonic() > warn_at:
                kind, content, warn_at = "warning", SILENT, float("inf")
            else:
                continue
            if kind == "step":
                content = columns.step(content)
            for watcher in watchers:
                getattr(watcher, f"on_{kind}")(*([] if kind == "idle" else [content]))


def run_detached(shell: Shell) -> None:
    """Return when the countdown has begun, so that any problem is told before the cable is out."""
    try:
        shell.run(START_DETACHED)
        while True:
            said = shell.run(LOOK_AT_DETACHED)
            messages = dict(map(parsed, said))
            if shell.status or "end" in messages:
                return raise_unless_fine(messages.get("end"), said)
            if "start" in messages:
                return
            time.sleep(0.2)
    except KeyboardInterrupt:  # whoever gives up does not expect the robot to set off later
        stop(shell)
        raise
