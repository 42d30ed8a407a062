"""The three drives of `calibrate`, and what each of them measures."""

from dataclasses import dataclass

import numpy as np

from ...robot.config.drive import Calibration
from ...robot.config.wiring import Wiring
from ...robot.interface import RobotError
from ...sim.world import Floats
from . import spin
from .panorama import Light, Panorama, wrapped
from .scripted_drive import ScriptedDrive, Wheels

PIVOT_SECONDS = 6.0
CURVE_SECONDS, CURVE_SHARE = 7.5, 0.5
SPIN_SECONDS, SPIN_SHARE = 11.0, 0.5
# At that speed, a whole turn takes this long on any likely wheels.
TURN_SECONDS = (2.4, 7.5)
LEAST_LIKENESS = 0.5
# Neighbouring sensors point at least this many degrees apart.
LEAST_GAP = 12
# The robot drives this long away from a light, and as long again past its start toward it.
APPROACH_SECONDS = 1.4
GLANCE_DEGREES = 70
MOST_LIGHTS = 3
# A light has clearly grown if it gains this many counts, or this share of the room's contrast.
CLEAR_COUNTS, CLEAR_SHARE = 5.0, 0.3
MOST_FAILED_STEPS = 4
PLACE = "Stand the robot on the floor about 1 m from the lamp"
LOW_CONTRAST = (
    f"Low contrast: the light hardly changes as the robot turns. {PLACE}, and switch the lamp on. "
    "If it is on, darken the room or use a brighter lamp at the height of the sensors."
)
UNCLEAR = (
    f"The light does not sweep clearly across the sensors. {PLACE}, keep people still, and see "
    "that any side sensors point about 45 degrees outward and that both wheels turn freely."
)


class UnmeasurableError(RobotError):
    """The light does not show what a drive was meant to show."""


@dataclass(frozen=True)
class Spin:
    """Left is the way that the robot would turn if its left motor were mounted rightly."""

    right_sign: int
    steps_a_turn: float
    # Each sensor's direction, in degrees to the left of the robot's front.
    angles: Floats
    calibration: Calibration
    # 0 degrees is the way that the robot faces after the spin.
    panorama: Panorama


def right_wheel_sign(scripted: ScriptedDrive, wiring: Wiring) -> int:
    """1 if the wheels agree on forward. These turns stay in place however the robot is cabled."""
    *pivots, curve = _drive(
        scripted,
        scripted.lasting(PIVOT_SECONDS, (1, 0)),
        scripted.lasting(PIVOT_SECONDS, (0, 1)),
        scripted.lasting(CURVE_SECONDS, (1, -CURVE_SHARE)),
    )
    both = np.concatenate(pivots)
    if both.max() >= 100:
        raise UnmeasurableError(f"A sensor reads 100, the most it can. {PLACE}, or further.")
    least = max(spin.LEAST_SWING, 3 * spin.noise_of(both))
    swings = np.array([spin.swings(pivot) for pivot in pivots])
    if swings.max() < least:
        raise UnmeasurableError(LOW_CONTRAST)
    for port, swing in zip(wiring.motors, swings.mean(axis=1), strict=True):
        if swing < min(least, swings.mean(axis=1).max() / 2):
            raise UnmeasurableError(
                f"The motor on port {port} does not turn the robot. See that its wheel is on the "
                "axle, touches the floor and is free."
            )
    _require_alike(swings.mean(axis=0), min(least, swings.max() / 3), wiring)
    # Driving the other wheel backward speeds the turn up by half, or slows it by half if reversed.
    usual = np.mean([spin.steps_to_change(pivot) for pivot in pivots])
    return 1 if spin.steps_to_change(curve) < 1.15 * usual else -1


def spin_both_ways(scripted: ScriptedDrive, wiring: Wiring, right_sign: int) -> Spin:
    left, right = (scripted.lasting(SPIN_SECONDS, way) for way in _spins(right_sign))
    # The wheels take a moment to change direction.
    turns = [turn[len(turn) // 25 :] for turn in _drive(scripted, right, left)]
    period, likeness = spin.steps_a_turn(turns, *map(scripted.steps_in, TURN_SECONDS))
    floors, peaks = spin.extremes(turns, period)
    _require_alike(peaks - floors, max(spin.LEAST_SWING, (peaks - floors).max() / 3), wiring)
    # Played backward, a right turn is a left turn.
    both_angles = [spin.angles_of(turn, period) for turn in (turns[0][::-1], turns[1])]
    angles = np.mean(both_angles, axis=0)
    gaps = np.diff(np.array(both_angles)[:, angles.argsort()])
    if likeness < LEAST_LIKENESS or (gaps <= 0).any() or (gaps.mean(axis=0) < LEAST_GAP).any():
        raise UnmeasurableError(UNCLEAR)
    angles -= np.median(angles)
    calibration = spin.evened_out(floors, peaks)
    latest = (turns[1][-round(2 * period) :] - calibration.offsets) / calibration.gains
    headings = np.arange(1 - len(latest), 1) * 360 / period
    return Spin(
        right_sign, period, angles, calibration, Panorama.of(headings[:, None] + angles, latest)
    )


def find_lamp(scripted: ScriptedDrive, spun: Spin) -> tuple[Light | None, int]:
    """Drive at each bright light until one grows, since only the lamp does.

    Returns the lamp and 1, or -1 if "forward" led away from it. None and 0 if no light changed.
    """
    contrast = float(np.ptp(spun.panorama.readings))
    found: tuple[Light | None, int] = None, 0
    clearest, facing = min(CLEAR_COUNTS, CLEAR_SHARE * contrast), 0
    for light in spun.panorama.peaks()[:MOST_LIGHTS]:
        gain, missed_by = _gain_toward(scripted, spun, wrapped(light.degrees - facing))
        facing = light.degrees
        if gain < clearest and (gain <= -clearest or abs(missed_by) > GLANCE_DEGREES / 2):
            # Poor aim loses light too, so try again before blaming the motors.
            gain = max(gain, _gain_toward(scripted, spun, missed_by)[0])
        if abs(gain) >= clearest:
            found, clearest = (light, 1 if gain > 0 else -1), abs(gain)
            # A high window fades a little as the robot nears it, so a small loss proves less.
            if gain > 0 or gain < -2 * CLEAR_COUNTS:
                break
    return found


def _gain_toward(scripted: ScriptedDrive, spun: Spin, degrees: float) -> tuple[float, float]:
    """Turn left by this much, and drive back and forth.

    Returns the light's gain, or 0 if noise explains it, and how far to the left the light was.
    """
    left, right = _spins(spun.right_sign)
    degrees_a_step = 360 / spun.steps_a_turn

    def turn(degrees: float) -> list[Wheels]:
        return [left if degrees > 0 else right] * round(abs(degrees) / degrees_a_step)

    # At each end the robot looks to both sides, so that veering cannot pass for distance.
    front = np.abs(spun.angles) <= np.abs(spun.angles).min() + 1
    reach = GLANCE_DEGREES + np.abs(spun.angles).min()
    look = turn(reach) + 2 * turn(-reach) + turn(reach)
    back = scripted.lasting(APPROACH_SECONDS, (-1, -spun.right_sign))
    on = 2 * scripted.lasting(APPROACH_SECONDS, (1, spun.right_sign))
    _, far, _, near, _ = _drive(scripted, turn(degrees) + back, look, on, look, back)

    count = len(turn(40))
    gain = np.diff([np.sort(seen[:, front], axis=0)[-count:].mean() for seen in (far, near)]).item()
    doubt = spin.noise_of(np.r_[far, near]) * (2 / count) ** 0.5
    headings = np.cumsum([degrees_a_step if way == left else -degrees_a_step for way in look])
    directions = headings[near[:, front].argsort(axis=0)[-count:]] + spun.angles[front]
    return gain if abs(gain) > 3 * doubt else 0.0, float(np.median(directions))


def _spins(right_sign: int) -> tuple[Wheels, Wheels]:
    return (-SPIN_SHARE, SPIN_SHARE * right_sign), (SPIN_SHARE, -SPIN_SHARE * right_sign)


def _drive(scripted: ScriptedDrive, *parts: list[Wheels]) -> list[Floats]:
    """The readings of each part. The loop tries a failed move again, so none is missing."""
    script = [wheels for part in parts for wheels in part]
    steps = scripted.drive(script)
    readings = [step.next_reading for step in steps if step.next_reading]
    if len(steps) - len(readings) > MOST_FAILED_STEPS:
        raise UnmeasurableError("Steps keep failing. Push every cable in, and try again.")
    if any(step.event == "stuck" for step in steps):
        raise UnmeasurableError(f"The bumper was pressed. {PLACE}, with 0.5 m free around it.")
    return np.split(np.array(readings), np.cumsum([len(part) for part in parts[:-1]]))


def _require_alike(swings: Floats, least: float, wiring: Wiring) -> None:
    if swings.min() >= least:
        return
    if swings.min() > swings.max() / 2:
        raise UnmeasurableError(LOW_CONTRAST)
    raise UnmeasurableError(
        f"The sensor on port {wiring.sensors[swings.argmin()]} sees far less of the lamp than the "
        "rest. Uncover it, point it level, or try another cable or sensor."
    )
