"""The three drives of `calibrate`, and what each of them measures."""

from dataclasses import dataclass

import numpy as np

from ...robot.config.drive import TURN_RATIO, Calibration
from ...robot.config.wiring import Wiring
from ...robot.interface import RobotError
from ...sim.world import Floats
from . import spin
from .panorama import Light, Panorama, wrapped
from .scripted_drive import ScriptedDrive, Wheels

# A turn on one wheel goes on until the view repeats: at least this many degrees of that wheel,
# and at most this many while the view stays the same, or else in all. The kit's robot needs 1,470.
FEWEST_DEGREES, MOST_BLIND_DEGREES, MOST_DEGREES = 3700, 8000, 25000
# Degrees a second that a laden motor still keeps to.
FASTEST = 750.0
# The later drives last a number of turns, so that a slow robot sees as much as a quick one.
CURVE_TURNS, CURVE_SHARE = 2.1, 0.5
SPIN_TURNS, SPIN_SHARE = 3.0, 0.5
# Neighbouring sensors point at least this many degrees apart.
LEAST_GAP = 12
# The robot drives this long away from a light, and as long again past its start toward it.
APPROACH_TURNS = 0.38
GLANCE_DEGREES = 70
MOST_LIGHTS = 3
# A light has clearly grown if it gains this many counts, or this share of the room's contrast.
CLEAR_COUNTS, CLEAR_SHARE = 5.0, 0.3
MOST_FAILED_STEPS = 4
PLACES = {
    "ambient": "Stand the robot on the floor about 1 m from the lamp, with 0.5 m free around it.",
    "reflect": "Stand the robot along the line, with its sensors 5 mm above the tape.",
}
LOW_CONTRAST = (
    "Low contrast: the light hardly changes as the robot turns. Use a brighter lamp that is "
    "switched on, or a darker room; for a line, black tape on a pale floor."
)
UNCLEAR = (
    "The light does not sweep clearly across the sensors. Keep people still, and see that any "
    "side sensors point about 45 degrees outward and that both wheels turn freely."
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


def pivot(scripted: ScriptedDrive, slack: float = spin.SLACK) -> tuple[int, Floats]:
    """Turn on each wheel. Return the steps that a turn takes at the speed set here, and the view.

    These turns stay in place however the robot is cabled, and the second unwinds the first.
    """
    wiring, usual = scripted.settings.wiring, scripted.speed
    left_view, period = _until_it_repeats(scripted, (1, 0), slack)
    if period:
        scripted.speed = min(usual * TURN_RATIO / turn_ratio(scripted, period), FASTEST)
    right_view, right_period = _until_it_repeats(scripted, (0, 1), slack)
    both, swings = (
        np.r_[left_view, right_view],
        np.array([*map(spin.swings, (left_view, right_view))]),
    )
    least = spin.least_swing(both)
    if swings.max() < (least if period or right_period else 2 * least):
        raise UnmeasurableError(LOW_CONTRAST)
    for port, swing in zip(wiring.motors, swings.mean(axis=1), strict=True):
        if swing < min(least, swings.mean(axis=1).max() / 2):
            raise UnmeasurableError(
                f"The motor on port {port} does not turn the robot. See that its wheel is on the "
                "axle, touches the floor and is free."
            )
    _require_alike(swings.mean(axis=0), min(least, swings.max() / 3), wiring)
    if not (period and right_period):
        raise UnmeasurableError(UNCLEAR)
    # A wheel that stands on the line sees it twice a turn, so the longer time is the true one.
    return max(right_period, round(period * usual / scripted.speed)), right_view


def _until_it_repeats(scripted: ScriptedDrive, wheels: Wheels, slack: float) -> tuple[Floats, int]:
    """It ends after whole turns, where it began. The period is 0 if the view never repeats."""
    degrees_a_step = scripted.speed * scripted.settings.drive.step_seconds
    (view,) = _drive(scripted, [wheels] * round(FEWEST_DEGREES / degrees_a_step))
    while True:
        has_changed = spin.swings(view).max() >= spin.least_swing(view)
        if period := has_changed and spin.first_repeat(view, slack):
            scripted.drive([wheels] * (-len(view) % period))
            return view, period
        if len(view) * degrees_a_step > (MOST_DEGREES if has_changed else MOST_BLIND_DEGREES):
            return view, 0
        view = np.r_[view, *_drive(scripted, [wheels] * (len(view) // 8))]


def turn_ratio(scripted: ScriptedDrive, period: float) -> float:
    """From the steps of a turn on one wheel, or on both at half the speed."""
    return 2 * 360 / (scripted.speed * scripted.settings.drive.step_seconds * period)


def right_wheel_sign(scripted: ScriptedDrive, period: int, view: Floats) -> int:
    """1 if the wheels agree on forward. `period` and `view` are those of a turn on one wheel.

    Driving the other wheel backward speeds that turn up by half, or slows it by half if reversed.
    """
    (curve,) = _drive(scripted, [(1, -CURVE_SHARE)] * round(CURVE_TURNS * period))
    _, likeness = spin.repeat_near(curve, period / (1 + CURVE_SHARE))
    return 1 if likeness > spin.repeat_near(view, period)[1] / 2 else -1


def spin_both_ways(scripted: ScriptedDrive, expected_period: int, right_sign: int) -> Spin:
    wiring = scripted.settings.wiring
    left, right = ([way] * round(SPIN_TURNS * expected_period) for way in _spins(right_sign))
    # The wheels take a moment to change direction.
    turns = [turn[len(turn) // 25 :] for turn in _drive(scripted, right, left)]
    if np.max(turns) >= 100:
        raise UnmeasurableError("A sensor reads 100, the most it can. Use a weaker lamp.")
    period, likeness = np.mean([spin.repeat_near(turn, expected_period) for turn in turns], axis=0)
    floors, peaks = spin.extremes(turns, period)
    _require_alike(peaks - floors, max(spin.LEAST_SWING, (peaks - floors).max() / 3), wiring)
    # Played backward, a right turn is a left turn.
    both_angles = [spin.angles_of(turn, period) for turn in (turns[0][::-1], turns[1])]
    angles = np.mean(both_angles, axis=0)
    gaps = np.diff(np.array(both_angles)[:, angles.argsort()])
    if likeness < spin.LEAST_LIKENESS or (gaps <= 0).any() or (gaps.mean(axis=0) < LEAST_GAP).any():
        raise UnmeasurableError(UNCLEAR)
    angles -= np.median(angles)
    calibration = spin.evened_out(floors, peaks)
    panorama = _panorama(turns[1], 360 / period, angles, calibration)
    return Spin(right_sign, period, angles, calibration, panorama)


def look_round(scripted: ScriptedDrive, spun: Spin, way: int) -> Panorama:
    """Spin left, or with -1 right. 0 degrees is the way that the robot faces before and after."""
    wheels = _spins(spun.right_sign)[way < 0]
    (seen,) = _drive(scripted, [wheels] * round(SPIN_TURNS * spun.steps_a_turn))
    return _panorama(seen, way * 360 / spun.steps_a_turn, spun.angles, spun.calibration)


def _panorama(seen: Floats, degrees_a_step: float, angles: Floats, fix: Calibration) -> Panorama:
    """From the last two turns of a spin."""
    latest = (seen[-round(720 / abs(degrees_a_step)) :] - fix.offsets) / fix.gains
    headings = np.arange(1 - len(latest), 1) * degrees_a_step
    return Panorama.of(headings[:, None] + angles, latest)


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
    steps = round(APPROACH_TURNS * spun.steps_a_turn)
    back: list[Wheels] = [(-1, -spun.right_sign)] * steps
    on: list[Wheels] = [(1, spun.right_sign)] * (2 * steps)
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
    if any(step.bumped for step in steps):
        raise UnmeasurableError("The bumper was pressed. Clear the floor.")
    return np.split(np.array(readings), np.cumsum([len(part) for part in parts[:-1]]))


def _require_alike(swings: Floats, least: float, wiring: Wiring) -> None:
    if swings.min() >= least:
        return
    if swings.min() > swings.max() / 2:
        raise UnmeasurableError(LOW_CONTRAST)
    raise UnmeasurableError(
        f"The sensor on port {wiring.sensors[swings.argmin()]} sees far less change than the "
        "rest. Uncover it, point it like them, or try another cable or sensor."
    )
