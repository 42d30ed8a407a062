"""A rough path and turn rate to start the search from, by tracking the lamp's bearing on a grid.

It needs three sensors, and a lamp that outshines the room.
"""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.ndimage import maximum_filter1d

from ...sim.body import build_body
from ...sim.light import light
from ...sim.physics import BUMP_DISTANCE
from ...sim.room import Room
from ...sim.world import Floats
from ..hardware.spin import noise_of, smoothed
from ..runs.step_log import Mask
from .model import Model
from .unknowns import USUAL

BEARINGS = np.linspace(-math.pi, math.pi, 60, endpoint=False)
TURN_RATIOS = np.geomspace(0.3, 1.9, 12)
# The side sensors' angle (negative for a robot cabled in mirror image) and their field of view.
BUILDS = list(product((35, 55, -35, -55), (70, 115)))
SURPRISE = 1e-4
AT_LAMP = 0.82
LINGERING = 0.08
LEAST_PUSH = 0.02
NEARBY_STEPS = 61


@dataclass(frozen=True)
class Guess:
    real: bool  # a room with physical light and the EV3's curve, or a simple one
    path: Floats
    values: dict[str, float]  # of some of the unknowns
    turn_ratio: float  # to the usual robot's turn rate
    # Steps in which the lamp or a wall may have stopped the robot.
    blocked: Mask


def first_guess(model: Model) -> Guess:
    recording = model.recording
    floors = np.quantile(smoothed(recording.readings, 3), 0.04, axis=0)
    lit = recording.readings - floors
    ahead, _, turns = model.moves(build_body(Room(motor_spread=0, delay=0.04), 0))
    shapes = np.array([_shape(*build) for build in BUILDS])
    likelihood, strength = _match(lit, shapes, noise_of(recording.readings))
    turns_tried = turns[:, None] * TURN_RATIOS
    spreads = np.where(recording.linked[:, None], 0.08 + 0.2 * abs(turns_tried), 100.0)
    evidence = _evidence(likelihood, turns_tried, spreads)
    build, ratio = np.unravel_index(evidence.argmax(), evidence.shape)
    places = _likeliest(likelihood[:, build], turns_tried[:, ratio], spreads[:, ratio])
    bearings = np.unwrap(BEARINGS[places])

    steps = np.arange(len(recording))
    in_view = shapes[build, places].max(axis=1) >= min(0.5, shapes[build, places].max())
    seen = strength[steps, build, places][in_view]
    lamp = float(np.quantile(seen, 0.15))
    nearness = smoothed(np.interp(steps, steps[in_view], seen / lamp), 5)
    at_lamp = smoothed(nearness, 9) > AT_LAMP * np.quantile(nearness, 0.98)
    at_lamp &= ahead > LEAST_PUSH * abs(ahead).max() + 1e-4
    distances = 1 / nearness
    if at_lamp.mean() > LINGERING:  # light that levels off makes a near lamp look far
        distances += BUMP_DISTANCE - np.quantile(distances, 0.02)
    distances = np.clip(distances, BUMP_DISTANCE, 2)
    headings = np.cumsum(ahead * np.sin(bearings) / distances) - bearings
    path = np.c_[np.log(distances), bearings, headings - headings[0]]
    angle, field_of_view = BUILDS[build]
    left, middle, right = floors.tolist()
    values = {
        "log_lamp": math.log(lamp),
        "background": middle,
        "left_angle": angle,
        "right_angle": -angle,
        "log_field_of_view": math.log(field_of_view),
        "left_offset": left - middle,
        "right_offset": right - middle,
    }
    return Guess(False, path, values, float(TURN_RATIOS[ratio]), at_lamp)


def _shape(angle: float, field_of_view: float) -> Floats:
    """The three readings at each bearing, for a lamp of strength 1."""
    build = {"sensor_angles": (angle, 0, -angle), "field_of_view": field_of_view}
    room = USUAL.model_copy(update={"facing": 1, "background": 0, "sensor_spread": 0, **build})
    return np.array(light(build_body(room, 0), np.cos(BEARINGS), np.sin(BEARINGS), 0.0)).T


def _match(lit: Floats, shapes: Floats, noise: float) -> tuple[Floats, Floats]:
    """By step, build and bearing: how likely the readings are, and the lamp's strength then."""
    peaks = lit.max(axis=1)
    # Without a least strength, a faint lamp at any bearing would explain the dark.
    weakest = np.maximum(0.25 * maximum_filter1d(peaks, NEARBY_STEPS), 2.5 * noise)
    overlap, size = np.einsum("ts,abs->tab", lit, shapes), (shapes**2).sum(axis=-1) + 1e-9
    strength = np.clip(overlap.T / size.T[..., None], weakest, 2 * np.maximum(peaks, weakest)).T
    misfit = (lit**2).sum(axis=1)[:, None, None] - strength * (2 * overlap - strength * size)
    allowed = 2 * noise**2 + (0.12 * np.maximum(peaks, 2 * weakest)) ** 2
    return np.exp(-misfit / 2 / allowed[:, None, None]) + SURPRISE, strength


def _evidence(likelihood: Floats, turns: Floats, spreads: Floats) -> Floats:
    """The log-likelihood of each build and turn rate. Turning is a shift, done by FFT."""
    waves = np.arange(len(BEARINGS) // 2 + 1)
    shifts = np.exp(1j * waves * turns[..., None] - (waves * spreads[..., None]) ** 2 / 2)
    belief = np.ones((len(BUILDS), len(TURN_RATIOS), len(BEARINGS)))
    evidence = np.zeros(belief.shape[:2])
    for shift, seen in zip(shifts, likelihood, strict=True):
        moved = np.fft.irfft(np.fft.rfft(belief) * shift)
        belief = np.maximum(moved, SURPRISE / len(BEARINGS)) * seen[:, None]
        total = belief.sum(axis=-1)
        belief /= total[..., None]
        evidence += np.log(total)
    return evidence


def _likeliest(likelihood: Floats, turns: Floats, spreads: Floats) -> list[int]:
    """The place in `BEARINGS` at each step, by Viterbi's algorithm."""
    places = np.arange(len(BEARINGS))
    offsets = (places[:, None] - places) % len(BEARINGS)
    cost, origins = np.zeros(len(BEARINGS)), []
    for seen, turn, spread in zip(-np.log(likelihood), turns, spreads, strict=True):
        miss = (BEARINGS - BEARINGS[0] + turn + math.pi) % math.tau - math.pi
        ways = cost + np.minimum((miss / spread) ** 2 / 2, 30)[offsets]
        origins.append(ways.argmin(axis=1))
        cost = ways.min(axis=1) + seen
    route = [int(cost.argmin())]
    for origin in origins[:0:-1]:
        route.append(int(origin[route[-1]]))
    return route[::-1]
