"""Looks a robot over before class. Nothing moves."""

import math
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from ...agent import LightseekerError
from ...agent.errors import BadInputError
from ...robot.controls import Controls
from ...robot.driver import STANDING
from ...robot.interface import SetupError
from ...robot.watcher import Watcher
from ...tasks import Step
from ..backends.connection import Scene
from ..runs.plan import Request
from ..runs.record import Stretch
from ..settings import Settings
from . import lighting, terminal
from .connecting import connected, first_stretch
from .scripted_drive import ScriptedDrive

STEPS = 20
SLOWEST_BEAT = 1.5
DARKEN = {
    "ambient": "Switch the lamp or the torch off.",
    "reflect": "Put the robot on the line, so that every sensor is over the tape.",
}
UNTESTED = (
    "Nobody switched the lamp off or put the robot on the line. Check in a terminal, which asks "
    "for your help, or run `lightseeker calibrate`, which drives and needs none."
)
UNSEEN = (
    "Standing still, the check cannot find a window elsewhere that rivals the lamp, and does not "
    "test the motors. `lightseeker calibrate` does both."
)


@dataclass
class Checkup:
    # It holds the brick and the wiring that was used.
    stretch: Stretch
    scene: Scene | None = None
    devices: dict[str, str] = field(default_factory=dict)
    volts: float | None = None
    readings: list[float] | None = None
    noise: float | None = None
    # With the lamp off, or on the line. None if nobody was there to see to that.
    dark_readings: list[float] | None = None
    step_seconds: float | None = None
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def checkups(
    request: Request, controls: Controls, watcher: Watcher, arranged: bool = False
) -> Generator[Checkup, None, None]:
    """One for every 20 steps, wherever the robot points, until it is stopped or fails."""
    found, mode = Checkup(first_stretch(request)), request.task_class().SENSOR_MODE
    try:
        with connected(request, controls, accept_another_brick=True) as (connection, stretch):
            found = Checkup(stretch, connection.scene)
            if arranged:
                _arrange(found, mode, dark=False)
            with connection.open_robot(stretch.settings.wiring, mode) as robot:
                scripted = ScriptedDrive(robot, stretch, controls, [watcher])
                while True:
                    found = Checkup(stretch, connection.scene, robot.devices())
                    _judge_steps(found, scripted.drive([STANDING] * STEPS), stretch.settings)
                    found.problems[:0] = scripted.warnings
                    yield found
    except BadInputError:
        raise
    except LightseekerError as error:
        problems = error.problems if isinstance(error, SetupError) else [str(error)]
    yield Checkup(found.stretch, devices=found.devices, problems=problems)


def check_robot(request: Request, controls: Controls) -> Checkup:
    """Also compares the light with and without the lamp or the line."""
    mode = request.task_class().SENSOR_MODE
    with closing(checkups(request, controls, Watcher(), arranged=True)) as looks:
        found = next(looks)
        if not any(lit := found.readings or []):
            return found
        if _arrange(found, mode, dark=True) or terminal.ask(DARKEN[mode], ["Go on"]):
            second = next(looks)
            found.dark_readings = second.readings
            found.problems += [] if second.readings else second.problems
        else:
            found.notes.append(UNTESTED)
    dark, arrive_at = found.dark_readings, found.stretch.settings.drive.arrive_at
    if mode == "reflect":
        found.problems += lighting.at_line(lit, dark)
    elif problem := lighting.at_lamp(lit, dark, found.noise or 0.0, arrive_at):
        found.problems.append(problem)
    elif dark:
        found.notes += [UNSEEN, *lighting.weak_lamp(lit, dark)]
    return found


def _arrange(found: Checkup, mode: str, dark: bool) -> bool:
    """In a simulator, do what the user is asked to do. False if this is none."""
    if not (scene := found.scene):
        return False
    if mode == "reflect":
        scene.stand_across_line(0.0 if dark else 0.06)
    elif dark:
        scene.switch_lamp(False)
    else:
        is_alone = len(found.stretch.settings.wiring.sensors) == 1
        scene.stand_near_lamp(math.radians(scene.room.sensor_angles[1 if is_alone else 0]))
    return True


def _judge_steps(found: Checkup, steps: list[Step], settings: Settings) -> None:
    found.volts = min((step.volts for step in steps if step.volts), default=None)
    good = [step for step in steps if step.next_reading]
    if any(step.bumped for step in steps):
        found.problems.append(
            f"The bumper on port {settings.wiring.bumper} is pressed. See that it springs back."
        )
    if len(good) < len(steps):
        found.problems.append(
            f"{len(steps) - len(good)} of {len(steps)} steps failed. Push every cable in until it "
            "clicks, and bring a wireless brick nearer to the computer."
        )
    readings = np.array([step.next_reading for step in good[-STEPS * 3 // 4 :]])
    levels, noise = readings.mean(axis=0), float(readings.std(axis=0, ddof=1).mean())
    found.readings, found.noise = levels.round(1).tolist(), round(noise, 1)
    if not any(found.readings):
        found.problems.append("Every reading is 0. Uncover the sensors, and switch any lamp on.")

    # The median, since one slow step on a busy computer harms nothing.
    beat = float(np.median(np.diff([step.time for step in good])))
    found.step_seconds = round(beat, 3)
    if beat > SLOWEST_BEAT * settings.drive.step_seconds:
        found.problems.append(
            f"A step takes {beat:.2f} s instead of {settings.drive.step_seconds:g} s. Close other "
            "programs and bring a wireless brick nearer, or allow more time, up to "
            "--set drive.step_seconds=0.25"
        )
