"""Finds out which motors are mounted backwards, by driving a little and asking a person."""

from .gate import MotorGate
from .interface import GlitchError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .interface import Robot

QUESTION = "Which way did it go?"
# What each answer says of the left and the right motor: -1 if it turned backwards.
WAYS = {"Forward": (1, 1), "Backward": (-1, -1), "Left": (-1, 1), "Right": (1, -1), "Again": (1, 1)}
ANSWERS = ("Forward", "Backward", "Left", "Right", "Again")
STEPS, STEP_SECONDS = 5, 0.1
# Degrees a second. Any slower, and half a second's drive is hard to see.
LEAST_SPEED = 300


def ask_for_signs(
    robot: "Robot", signs: "Sequence[int]", wheel_speed: float, ask: "Callable[[], str | None]"
) -> "list[int] | None":
    """The motor signs with which a person saw the robot go forward. None if nobody answered.

    A correction is shown too. That catches a slip of the finger, and swapped motor cables, with
    which the first correction reverses the wrong motor.
    """
    while True:
        _drive_forward(MotorGate(robot, signs, max(wheel_speed, LEAST_SPEED), STEP_SECONDS))
        answer = ask()
        if answer is None:
            return None
        signs = [sign * way for sign, way in zip(signs, WAYS[answer])]
        if answer == "Forward":
            return signs


def _drive_forward(gate: MotorGate) -> None:
    try:
        for _ in range(STEPS):
            gate.step(1, 1, STEP_SECONDS)
        gate.stop()
    except GlitchError:  # the move is timed, and whoever saw too little can answer "Again"
        return
