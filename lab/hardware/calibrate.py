"""Tests a robot's wiring, times its turn, measures its sensors and looks at the room.

Light cannot tell a robot from its mirror image: with both the motors and the side sensors
swapped, it sees and does just what a well-cabled robot would.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from ...robot.config.drive import WHEEL_SPEED, Calibration
from ...robot.config.wiring import Wiring
from ...robot.controls import Controls
from ..backends.connection import Scene
from ..progress import say
from ..runs.plan import Request
from ..runs.record import Stretch
from ..settings import Settings
from . import calibration_drives as drives
from . import terminal
from .connecting import connected
from .direction import confirm_direction
from .panorama import Light, Panorama, direction_in_words
from .scripted_drive import ScriptedDrive
from .spin import SLACK_ON_A_LINE

CURE = "Draw the curtains, switch other lights off, or use a brighter lamp."
NO_WAY = "No light grew as the robot neared it, so forward could not be told from backward."
WEAK = "Switching the lamp off showed where it is, but other light drowns it."
UNSEEN = "The lamp is off, or is lost in other light."
NOT_ON_A_LINE = "A line cannot show a reversed motor or the sensors' order. A lamp can."
# Counts. Two views of the same light differ by less.
LEAST_ADDED = 1.5


@dataclass
class Findings:
    # With the wiring that was tested, which may have been a saved one.
    stretch: Stretch
    turn_ratio: float | None = None
    # Of ambient light. A task that looks at the floor finds black and white by itself.
    calibration: Calibration | None = None
    # 0 degrees is the lamp if that was found, and else the brightest light.
    panorama: Panorama | None = None
    lamp_found: bool = False
    second_light: Light | None = None
    # Wiring that suits the robot as it is cabled, if the tested one does not.
    fitting_wiring: Wiring | None = None
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def calibrate(request: Request, controls: Controls) -> Findings:
    # Raw readings at the usual pace, whatever the settings choose for learning.
    given = {name: value for name, value in request.settings.given().items() if name != "drive"}
    raw = replace(request, settings=Settings().changed(given | {"calibration": {}}))
    with connected(raw, controls) as (connection, stretch):
        found, task, scene = Findings(stretch), request.task_class(), connection.scene
        at_lamp = task.SENSOR_MODE == "ambient"
        if not at_lamp:  # a line looks the same from both ends, so only a person can tell
            confirm_direction(connection, stretch, controls)
        elif scene:
            scene.stand_near_lamp(None)
        with connection.open_robot(stretch.settings.wiring, task.SENSOR_MODE) as robot:
            scripted = ScriptedDrive(robot, stretch, controls)
            scripted.speed = WHEEL_SPEED if at_lamp else task.WHEEL_SPEED
            try:
                if at_lamp:
                    _examine(scripted, found, scene)
                else:
                    _examine_line(scripted, found)
            except drives.UnmeasurableError as error:
                found.problems.append(f"{error} {drives.PLACES[task.SENSOR_MODE]}")
        found.notes += scripted.warnings
    return found


def _examine_line(scripted: ScriptedDrive, found: Findings) -> None:
    say("Turning on each wheel, across the line")
    period, view = drives.pivot(scripted, SLACK_ON_A_LINE)
    found.turn_ratio = drives.turn_ratio(scripted, period)
    for port, black, white in zip(
        scripted.settings.wiring.sensors, view.min(axis=0), np.median(view, axis=0), strict=True
    ):
        found.notes.append(f"Port {port} reads {black:.0f} on the line and {white:.0f} beside it.")
    found.notes.append(NOT_ON_A_LINE)


def _examine(scripted: ScriptedDrive, found: Findings, scene: Scene | None) -> None:
    say("1/3: turning on each wheel")
    period, view = drives.pivot(scripted)
    right_sign = drives.right_wheel_sign(scripted, period, view)
    say("2/3: spinning right, then left")
    spun = drives.spin_both_ways(scripted, period, right_sign)
    found.turn_ratio = drives.turn_ratio(scripted, spun.steps_a_turn)
    say("3/3: driving back and forth at the brightest lights")
    lamp, way = drives.find_lamp(scripted, spun)
    panorama = spun.panorama
    if lamp is None:
        panorama, lamp = _lamp_by_its_switch(scripted, spun, scene)
        found.notes.append(f"{NO_WAY} {WEAK if lamp else UNSEEN} {CURE}")
    found.stretch.direction_known |= bool(way)

    panorama = panorama.turned_to((lamp or panorama.peaks()[0]).degrees)
    order = np.argsort(-spun.angles).tolist()
    if way < 0:  # then the spins went the other way round, too
        panorama, order = panorama.mirrored(), order[::-1]
    found.panorama, found.lamp_found = panorama, lamp is not None
    if lamp:
        _judge_room(found, panorama)
    _judge_wiring(found, order, (way or 1, (way or 1) * right_sign), sure=bool(way))
    found.calibration = spun.calibration


def _lamp_by_its_switch(
    scripted: ScriptedDrive, spun: drives.Spin, scene: Scene | None
) -> tuple[Panorama, Light | None]:
    """Beside a window, a lamp grows too little to be told from it. Switching it off still tells."""
    lit = drives.look_round(scripted, spun, -1)
    if scene:
        scene.switch_lamp(False)
    elif not terminal.ask("If the lamp is on, switch it off.", ["Spin"]):
        return lit, None
    added = lit.beyond(drives.look_round(scripted, spun, 1))
    return lit, added if added.reading >= LEAST_ADDED else None


def _judge_room(found: Findings, panorama: Panorama) -> None:
    second = found.second_light = panorama.second_light()
    if second:
        where = direction_in_words(second.degrees) + ("" if second.degrees == 180 else " of")
        advice = (
            f"It rivals the lamp, so the robot will lose time on it. {CURE}"
            if panorama.rivals_the_lamp(second)
            else "It is weaker, but it can lure a robot that is far from the lamp."
        )
        found.notes.append(
            f"There is a second light, such as a window, {where} the lamp. It reads "
            f"{second.reading:.0f}, and the lamp {panorama.at(0).reading:.0f}. {advice}"
        )


def _judge_wiring(found: Findings, order: list[int], signs: tuple[int, int], sure: bool) -> None:
    """`order` lists the readings' columns from the leftmost sensor to the rightmost."""
    wiring = found.stretch.settings.wiring
    ports = tuple(wiring.sensors[place] for place in order)
    turned = [port for port, sign in zip(wiring.motors, signs, strict=True) if sign < 0]
    if len(turned) == 2:
        found.problems.append("Both motors are reversed: told to go forward, the robot backs away.")
    elif turned:
        which = f"The motor on port {turned[0]}" if sure else "One of the motors"
        found.problems.append(f"{which} is reversed: told to go forward, the robot spins.")
    if ports[::-1] == wiring.sensors != ports:
        found.problems.append(
            f"Left and right are swapped: either the motor cables on ports {wiring.motors[0]} and "
            f"{wiring.motors[1]}, or the sensor cables on ports {ports[-1]} and {ports[0]}. Light "
            "cannot tell which. Follow the cables and swap that pair; either swap will work."
        )
    elif ports != wiring.sensors:
        found.problems.append(
            "The sensors are in the wrong order: from left to right they seem to be on ports "
            "{}, {} and {}. Move their cables to ports {}, {} and {}.".format(
                *ports, *wiring.sensors
            )
        )
    if found.problems:
        fitting = [old * new for old, new in zip(wiring.motor_signs, signs, strict=True)]
        table = wiring.model_dump() | {"sensors": ports, "motor_signs": fitting}
        found.fitting_wiring = Wiring.model_validate(table)
