"""Looks a robot over before class. Nothing moves."""

import math
from dataclasses import dataclass, field

import numpy as np

from ...agent import LightseekerError
from ...agent.errors import BadInputError
from ...agent.spec import SENSOR_NAMES
from ...robot.controls import Controls
from ...robot.driver import STANDING
from ...robot.interface import SetupError
from ...tasks import Step
from ..runs.plan import Request
from ..runs.record import Stretch
from ..settings import Settings
from .connecting import connected, first_stretch
from .scripted_drive import Say, ScriptedDrive

STEPS = 20
# Sensors differ by a count or two, and by some percent, with no lamp at all.
LEAST_CONTRAST = 3.0
LEAST_RELATIVE_CONTRAST = 0.1
SLOWEST_BEAT = 1.5
AIM = "Stand the robot about 1 m from the lamp, with its left or only sensor pointing at it."


@dataclass
class Checkup:
    devices: dict[str, str] = field(default_factory=dict)
    volts: float | None = None
    readings: list[float] | None = None
    noise: float | None = None
    step_seconds: float | None = None
    calibrated: bool = False
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def check_robot(request: Request, controls: Controls, say: Say) -> tuple[Checkup, Stretch]:
    """Also returns the stretch, which holds the brick and the wiring that was used."""
    found, stretch, scripted = Checkup(), first_stretch(request), None
    try:
        with connected(request, controls, accept_another_brick=True) as (connection, stretch):
            scripted = ScriptedDrive(stretch, connection, controls, say)
            if stretch.room:
                one_sensor = len(stretch.settings.wiring.sensors) == 1
                aimed = stretch.room.sensor_angles[1 if one_sensor else 0]
                scripted.stand_near_lamp(math.radians(aimed))
            scripted.drive([STANDING] * STEPS)
    except BadInputError:
        raise
    except LightseekerError as error:
        found.problems += error.problems if isinstance(error, SetupError) else [str(error)]
    found.calibrated = stretch.settings.calibration is not None
    if scripted:
        found.devices = scripted.devices
        found.problems = found.problems or scripted.warnings
        _judge_steps(found, scripted.steps, stretch.settings)
    return found, stretch


def _judge_steps(found: Checkup, steps: list[Step], settings: Settings) -> None:
    found.volts = min((step.volts for step in steps if step.volts), default=None)
    good = [step for step in steps if step.next_reading]
    if any(step.event == "stuck" for step in steps):
        found.problems.append(
            f"The bumper on port {settings.wiring.bumper} is pressed. See that it springs back."
        )
    if good and len(good) < len(steps):
        found.problems.append(
            f"{len(steps) - len(good)} of {len(steps)} steps failed. Push every cable in until it "
            "clicks, and bring a wireless brick nearer to the computer."
        )
    if len(good) < STEPS // 4:
        return
    readings = np.array([step.next_reading for step in good[-STEPS * 3 // 4 :]])
    levels, noise = readings.mean(axis=0), float(readings.std(axis=0, ddof=1).mean())
    found.readings, found.noise = levels.round(1).tolist(), round(noise, 1)
    found.problems += _light_problems(levels.tolist(), noise, settings.drive.arrive_at)
    found.notes.append(_unseen(len(levels)))

    # The median, since one slow step on a busy computer harms nothing.
    beat = float(np.median(np.diff([step.time for step in good])))
    found.step_seconds = round(beat, 3)
    if beat > SLOWEST_BEAT * settings.drive.step_seconds:
        found.problems.append(
            f"A step takes {beat:.2f} s instead of {settings.drive.step_seconds:g} s. Close other "
            "programs and bring a wireless brick nearer, or allow more time, up to "
            "--set drive.step_seconds=0.25"
        )


def _light_problems(levels: list[float], noise: float, arrive_at: float) -> list[str]:
    several, brightest = len(levels) > 1, max(levels)
    # One sensor has no darker view to compare with, so its whole reading must do.
    contrast = brightest - min(levels) if several else brightest
    if brightest < 0.5:
        return [f"Every reading is 0. Switch the lamp on and uncover the sensors. {AIM}"]
    if brightest >= min(arrive_at, 99):
        return [
            f"The {SENSOR_NAMES[len(levels)][levels.index(brightest)]} sensor reads "
            f"{brightest:.0f}, as if the robot were at the lamp already. Draw the curtains or use "
            f"a weaker lamp. {AIM}"
        ]
    if contrast < max(LEAST_CONTRAST, LEAST_RELATIVE_CONTRAST * brightest):
        what = "the sensors read nearly the same" if several else "the sensor sees hardly any light"
        return [
            f"Low contrast: {what} ({', '.join(f'{level:.0f}' for level in levels)}). {AIM} If it "
            "stands so already, darken the room or use a brighter lamp at the sensors' height."
        ]
    if noise > max(2.0, contrast / 3):
        return [
            f"The readings jump by {noise:.0f} while the robot stands still, and the lamp adds "
            f"only {contrast:.0f}. Use a lamp that does not flicker, and keep shadows away."
        ]
    if levels[0] < brightest - LEAST_CONTRAST:
        return [
            f"The {SENSOR_NAMES[len(levels)][levels.index(brightest)]} sensor sees more light than "
            f"the left one. {AIM} If it stands so already, another light outshines the lamp or the "
            "sensors' cables are in another order. `lightseeker calibrate` tells which."
        ]
    return []


def _unseen(sensor_count: int) -> str:
    view = "one direction, which need not be the lamp" if sensor_count == 1 else "a few directions"
    return (
        f"Standing still, the robot sees only {view}. So this check cannot find a window or a "
        "second light that rivals the lamp, and it does not test the motors. "
        "`lightseeker calibrate` does both."
    )
