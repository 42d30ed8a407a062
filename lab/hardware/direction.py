"""The first time that a brick is used with these motor ports, asks which way it drives."""

import math
from collections.abc import Callable, Sequence

from ...robot.controls import Controls
from ...robot.direction import ANSWERS, QUESTION, ask_for_signs
from ..backends.connection import Connection, Scene
from ..progress import say
from ..runs.record import Stretch
from ..text import command_line
from . import saved_robots, terminal

# Given a question and its answers, waits for one of them. None if nobody answers.
Ask = Callable[[str, Sequence[str]], str | None]


def confirm_direction(
    connection: Connection, stretch: Stretch, controls: Controls, ask: Ask | None = None
) -> None:
    """Put the answer into the stretch's wiring. With nobody to ask, nothing moves or changes."""
    if stretch.direction_known or not stretch.serial_number:
        return
    ask, settings, scene = ask or terminal.ask, stretch.settings, connection.scene
    if ask("Put the robot on the floor.", ["Drive"]):
        with connection.open_robot(settings.wiring) as robot:
            signs = ask_for_signs(
                robot, settings.wiring.motor_signs, settings.drive.wheel_speed, _asker(ask, scene)
            )
        if signs:
            stretch.settings = settings.changed({"wiring.motor_signs": signs})
            stretch.direction_known = True
            saved_robots.save_direction(stretch)
            again = command_line("calibrate", "--ask", "--robot", settings.robot)
            say(f"That is remembered for this brick. To be asked again: {again}")
    if controls.stopping:
        raise KeyboardInterrupt


def _asker(ask: Ask, scene: Scene | None) -> Callable[[], str | None]:
    """Nobody can watch a virtual robot from a terminal, so the question tells what it did."""
    if scene is None:
        return lambda: ask(QUESTION, ANSWERS)
    poses = [scene.pose()]

    def ask_with_a_hint() -> str | None:
        way = _way(poses[-1], scene.pose())
        answer = ask(f"{QUESTION} (The virtual robot went {way}.)", ANSWERS)
        poses.append(scene.pose())
        return answer

    return ask_with_a_hint


def _way(before: Sequence[float], after: Sequence[float]) -> str:
    x, y, turn = (new - old for old, new in zip(before[:3], after[:3], strict=True))
    if math.hypot(x, y) < 0.02 * abs(math.sin(turn)):  # it turned on the spot
        return "left" if math.sin(turn) > 0 else "right"
    return "forward" if x * math.cos(before[2]) + y * math.sin(before[2]) > 0 else "backward"
