"""Takes single steps for a program on the laptop: see lab/backends/ev3dev/remote_robot.py.

A call is `["call", [number, method, arguments]]`, and gets one reply with the same number. No
move outlasts the gate's limit, so the wheels stop by themselves when the calls stop.
"""

from ..interface import GlitchError, RobotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..interface import Robot
    from .channel import Channel

SECONDS_BETWEEN_LOOKS = 0.2  # at whether a signal has asked us to stop
READING = ("read", "drive_and_read")


def serve(robot: "Robot", channel: "Channel") -> None:
    channel.begin([robot.devices(), robot.logarithmic])
    while not channel.stopping:
        if channel.waiting:
            _, (number, method, arguments) = channel.waiting.popleft()
            channel.tell("reply", dict(_reply(robot, method, arguments), number=number))
        else:
            channel.exchange(SECONDS_BETWEEN_LOOKS)


def _reply(robot: "Robot", method: str, arguments: "list[float]") -> "dict[str, Any]":
    try:
        result = getattr(robot, method)(*arguments)
    except RobotError as error:
        return {"error": str(error), "glitch": isinstance(error, GlitchError)}
    if method not in READING:
        return {"result": result and vars(result)}  # nothing, or a Battery
    # All that a step needs goes in one reply, so a step costs one round trip.
    return {
        "result": result,
        "bumped": robot.bumped(),
        "degrees": robot.wheel_degrees(),
        "retries": robot.retries,
    }
