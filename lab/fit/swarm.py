"""A Rao-Blackwellised particle filter (FastSLAM) for a robot in an unknown lit room.

Each particle is a robot with a path of its own. Given that path, the light is linear in the lamp's
strength and in the waves of the room's light, which each particle estimates by a Kalman filter.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ...agent.spec import SENSOR_PLACES
from ...sim.physics import BUMP_DISTANCE
from ...sim.room import EV3_SCALE
from ...sim.world import Floats
from ..hardware.spin import noise_of, smoothed
from .model import Model, body_of
from .unknowns import DIRECTIONS, USUAL, WAVE_LEEWAYS, WAVE_NAMES, WAVES, Guess, waves

# Islands of particles try different turn rates.
TURN_RATIOS = np.geomspace(0.48, 1.6, 8)
PARTICLES = 2400
WAVE_COUNT = 3
# The rough model's errors persist from step to step, so a reading counts for less than one.
TRUST = 0.5
MISFIT = 0.13
DELAYS = (0.0, 0.2)
MOST_AHEAD = 0.11
PUSHING = BUMP_DISTANCE + 0.03
NEAREST_WALL, FURTHEST = 0.8, 4.0

# The rows of the particles' state. The robot's traits come last, and drift a little each step.
X, Y, HEADING, STUCK, LOG_RATIO, SIDE_ANGLE, LOG_FOCUS, LATENESS, AHEAD, HEIGHT = range(10)
DRIFT = np.array([0.004, 0.006, 0.02, 0.03, 0.001, 0.003])[:, None]
# After so many steps, the worse half of the islands is dropped.
CULLS = (80, 160, 240)


def particle_guess(model: Model, seed: int) -> Guess:
    """It starts at the brightest moment, when the lamp is likeliest to be near and ahead."""
    recording = model.recording
    count, linked = len(recording), recording.linked
    moves = np.array([model.moves(body_of({"motor_spread": 0, "delay": d})) for d in DELAYS])
    first = int(smoothed(recording.readings.max(axis=1), 3).argmax())
    legs = sorted([range(first + 1, count), range(first - 1, -1, -1)], key=len, reverse=True)
    swarm = Swarm(recording.readings, np.random.default_rng(seed))
    swarm.observe(first)
    start = swarm.state[:LOG_RATIO].copy()
    history = [(first, start.astype(np.float32), np.arange(PARTICLES))]
    for leg in legs:
        swarm.state[:LOG_RATIO] = start
        for step in leg:
            move = max(step, step - leg.step)
            if linked[move]:
                swarm.move(moves[..., move] * leg.step, backward=leg.step < 0)
            else:
                swarm.scatter()
            swarm.observe(step)
            parents = swarm.resample(cull=len(history) in CULLS)
            start = start[:, parents]
            history.append((step, swarm.state[:LOG_RATIO].astype(np.float32), parents))

    best = particle = swarm.best()
    poses = np.zeros((count, LOG_RATIO))
    for step, states, parents in reversed(history):
        poses[step], particle = states[:, particle], parents[particle]
    return swarm.guess(best, poses.T)


class Swarm:
    def __init__(self, readings: Floats, dice: np.random.Generator) -> None:
        self._dice = dice
        self._sides = [1 - place for place in SENSOR_PLACES[readings.shape[1]]]  # 1 is left
        # Light adds up, and readings do not.
        self._seen = np.exp(readings / EV3_SCALE)
        self._variance = self._seen**2 * (MISFIT**2 + (noise_of(readings) / EV3_SCALE) ** 2)
        level, lamp = np.quantile(self._seen, 0.3), 8.0
        wave_spreads = level * np.repeat(WAVE_LEEWAYS[:WAVE_COUNT], 2)
        # The Kalman filters' state: lamp, even light, the side sensors' offsets, and the waves.
        spreads = np.r_[lamp, level + 1, [0.1 * level] * 2, wave_spreads]
        self._mean = np.zeros((len(spreads), PARTICLES), np.float32)
        self._mean[:2] = [[lamp], [level]]
        self._covariance = np.repeat(np.diag(spreads**2)[..., None], PARTICLES, -1).astype("f")

        # A robot with side sensors may be cabled in mirror image.
        mirrors = (1, -1)
        self._evidence = np.zeros(len(TURN_RATIOS) * len(mirrors))
        self._log_weights = np.zeros(PARTICLES)
        self.state = state = np.zeros((HEIGHT + 1, PARTICLES))
        state[LOG_RATIO] = np.repeat(np.log(TURN_RATIOS), PARTICLES // len(TURN_RATIOS))
        state[LOG_RATIO] += dice.uniform(-0.09, 0.09, PARTICLES)
        signs = np.repeat(np.tile(mirrors, len(TURN_RATIOS)), PARTICLES // len(self._evidence))
        state[SIDE_ANGLE] = signs * np.radians(dice.uniform(30, 60, PARTICLES))
        state[LOG_FOCUS] = dice.uniform(0, 2.5, PARTICLES)
        state[LATENESS] = dice.uniform(0, 1, PARTICLES)
        state[AHEAD] = dice.uniform(0, MOST_AHEAD, PARTICLES)
        state[HEIGHT] = dice.uniform(0, 0.17, PARTICLES)
        state[X] = -BUMP_DISTANCE * np.exp(abs(dice.normal(0, 0.9, PARTICLES)))
        state[HEADING] = (
            dice.normal(0, 0.3, PARTICLES) - dice.choice(self._sides, PARTICLES) * state[SIDE_ANGLE]
        )

    def scatter(self) -> None:
        """After a pause, the robot may be anywhere, though most often it is where it was."""
        carried = self._dice.random(PARTICLES) < 0.7
        x, y, heading = self._dice.normal(0, [[0.7], [0.7], [10.0]], (3, PARTICLES))
        self.state[:STUCK, carried] = np.array([x, y, heading])[:, carried]

    def move(self, moves: Floats, backward: bool) -> None:
        """`moves` has the step's way ahead, way aside and turn, for each of `DELAYS`."""
        state, dice = self.state, self._dice
        errors = dice.standard_normal((4 + len(DRIFT), PARTICLES), np.float32)
        state[LOG_RATIO:] += DRIFT * errors[4:]
        state[LATENESS] = state[LATENESS].clip(0, 1)
        state[AHEAD] = state[AHEAD].clip(0, MOST_AHEAD)
        ahead, _, turn = moves[0, :, None] + (moves[1] - moves[0])[:, None] * state[LATENESS]
        turn = turn * np.exp(state[LOG_RATIO])
        turn += (0.02 + 0.12 * abs(turn)) * errors[0]
        direction = (state[HEADING] + turn / 2).astype("f")
        state[HEADING] += turn

        # Far from the lamp, a wall may stop the robot until it turns away.
        distance, chance = np.hypot(state[X], state[Y]), dice.random(PARTICLES)
        stops = (chance < 0.03) & (distance > NEAREST_WALL)
        state[STUCK] = np.where(state[STUCK], chance > 0.02 + abs(turn), stops)
        way, wander = ahead * (1 + 0.3 * errors[1]) * (1 - state[STUCK]), 0.012 * distance
        step_x, step_y = way * np.cos(direction), way * np.sin(direction)
        reached = np.hypot(state[X] + step_x, state[Y] + step_y)
        free = reached > BUMP_DISTANCE
        if backward:  # a step away from the lamp may undo one that the lamp stopped
            free &= (distance > PUSHING) | (reached < distance) | (chance > 0.7)
        state[X] += step_x * free + wander * errors[2]
        state[Y] += step_y * free + wander * errors[3]
        distance = np.hypot(state[X], state[Y])
        state[:HEADING] *= distance.clip(BUMP_DISTANCE, FURTHEST) / distance

    def observe(self, step: int) -> None:
        state, mean, covariance = self.state.astype("f"), self._mean, self._covariance
        to_x = -state[X] - state[AHEAD] * np.cos(state[HEADING])
        to_y = -state[Y] - state[AHEAD] * np.sin(state[HEADING])
        bearing, squared = np.arctan2(to_y, to_x), to_x**2 + to_y**2
        slant = squared + state[HEIGHT] ** 2
        level = np.sqrt(squared / slant)
        focus = np.exp(state[LOG_FOCUS])
        slopes = np.ones_like(mean)
        for side, seen, variance in zip(
            self._sides, self._seen[step].tolist(), self._variance[step].tolist(), strict=True
        ):
            aim = state[HEADING] + side * state[SIDE_ANGLE]
            slopes[0] = (level * np.cos(bearing - aim)).clip(0.01, 1) ** focus / slant
            slopes[2], slopes[3] = side == 1, side == -1
            slopes[4:] = waves(aim, WAVE_COUNT)
            gain = np.einsum("ijn,jn->in", covariance, slopes)
            expected = np.einsum("in,in->n", mean, slopes)
            # On a logarithmic sensor, half the light is as far off as twice the light.
            noise = variance * np.maximum(expected, 1) / seen
            total, miss = abs(np.einsum("in,in->n", gain, slopes)) + noise, seen - expected
            # Student's t distribution, so that one wild reading ruins no particle.
            surprise = 1 + miss * miss / (5 * total)
            self._log_weights -= TRUST * (0.5 * np.log(total / noise) + 3 * np.log(surprise))
            share = gain / (total * surprise)
            mean += share * miss
            covariance -= share[:, None] * gain
        mean[0] = np.maximum(mean[0], 0.3)
        # The lamp's strength was learnt along an uncertain path, so it must not set hard.
        covariance[0, 0] += (0.01 * mean[0]) ** 2

    def resample(self, cull: bool) -> NDArray[np.intp]:
        """Systematic resampling within each island. Returns each new particle's parent."""
        log_weights = self._log_weights.reshape(len(self._evidence), -1)
        highest = log_weights.max(axis=1, keepdims=True)
        weights = np.exp(log_weights - highest)
        totals = weights.sum(axis=1, keepdims=True)
        weights /= totals
        if not cull and (weights**2).sum(axis=1).mean() * weights.shape[1] < 2:
            return np.arange(PARTICLES)
        self._evidence += (highest + np.log(totals))[:, 0]
        kept = np.argsort(-self._evidence)[: len(weights) // (2 if cull else 1)]
        size = PARTICLES // len(kept)
        places = kept[:, None] + (np.arange(size) + self._dice.random()) / size
        parents = np.searchsorted(weights.cumsum(), places.ravel()).clip(0, PARTICLES - 1)
        self._evidence, self._log_weights = self._evidence[kept], np.zeros(PARTICLES)
        self.state, self._mean = self.state.take(parents, -1), self._mean.take(parents, -1)
        self._covariance = self._covariance.take(parents, -1)
        return parents

    def best(self) -> int:
        evidence = np.repeat(self._evidence, PARTICLES // len(self._evidence))
        return int((evidence + self._log_weights).argmax())

    def guess(self, best: int, poses: Floats) -> Guess:
        x, y, heading, stuck = poses
        traits, (lamp, level, _, _, *strengths) = self.state[:, best], self._mean[:, best].tolist()
        distance = np.hypot(x, y)
        path = np.c_[
            np.log(distance), np.unwrap(np.arctan2(-y, -x) - heading), heading - heading[0]
        ]
        angle = math.degrees(traits[SIDE_ANGLE])
        half_view = math.acos(0.5 ** math.exp(-traits[LOG_FOCUS]))
        light = level - 1 + strengths @ waves(DIRECTIONS + heading[0], WAVE_COUNT)
        logs = np.log(np.maximum(light, max(0.1 * light.max(), 0.05)))
        values = {
            "log_lamp": math.log(lamp),
            "background": float(logs.mean()),
            "log_turn": traits[LOG_RATIO] + math.log(USUAL.wheel_diameter / USUAL.track),
            "left_angle": angle,
            "right_angle": -angle,
            "log_field_of_view": math.log(math.degrees(2 * half_view)),
            "sensor_ahead": float(traits[AHEAD]),
            "lamp_height": max(abs(float(traits[HEIGHT])), 0.03),
            "delay": float(np.interp(traits[LATENESS], (0, 1), DELAYS)),
        }
        values |= zip(WAVE_NAMES, (2 * (WAVES * logs).mean(axis=1)).tolist(), strict=True)
        blocked = (stuck > 0) | (smoothed(distance, 3) < PUSHING)
        return Guess(path, values, blocked)
