"""Fits the room and the robot's path together, since neither is known."""

import math
from collections.abc import Sequence
from copy import copy

import numpy as np

from ...sim.body import Body
from ...sim.room import EV3_SCALE
from ...sim.world import Floats
from ..hardware.spin import ROUNDING_NOISE, noise_of, smoothed
from .chain import Slopes
from .model import AHEAD, ASIDE, LIGHT, TURN, Model, body_of
from .unknowns import USUAL, Guess, Unknowns

LEAST_SLIP = 0.02
MOST_SLIP = 0.45
MOST_ASKEW = 20.0
MOST_FALLOFF = 3.3
MOST_TURN = 1.5  # wheel diameter over track
SIDEWAYS_SLIP = 0.05
# The way driven in a step that may have been stopped counts just enough for the path to follow it.
BLOCKED_WEIGHT = 0.02
# Errors of more than about this many spreads count less and less: a wall, a shadow, a push.
OUTLIER = 3.0
BLOCKED_STEPS = 7
LONGEST_LEAP = 1.0
PUSH_METRES = 0.03


class Search:
    def __init__(self, model: Model, guess: Guess, known: dict[str, float], response: str) -> None:
        self.model = model
        self.unknowns = Unknowns(guess.values, response, len(model.recording.places), known)
        self.shared = self.unknowns.scaled(guess.values)
        self.covariance: Floats = np.eye(len(self.shared))
        self.path = guess.path
        self.blocked = guess.blocked
        rough = 1.5 if self.unknowns.real else 0.05 * math.exp(guess.values["log_lamp"])
        self.noise = max(noise_of(model.recording.readings), rough)
        self.slip = 0.2
        # The spread of these two estimates, as a share of each.
        self.doubts = {"noise": 1.0, "slip": 1.0}
        self._damping = 1e-3

    def body(self) -> Body:
        return body_of(self.unknowns.room_table(self.shared))

    def errors(self, shared: Floats, path: Floats) -> Floats:
        return self.model.errors(self.unknowns.room_table(shared), path)

    def _precision(self) -> Floats:
        """One over the spread of each error."""
        recording = self.model.recording
        precision = np.full((len(self.path), 3 + len(recording.places)), 1 / self.noise)
        motion = recording.linked / self.model.slip_scale(self.body())
        precision[:, TURN] = precision[:, AHEAD] = motion / self.slip
        precision[:, ASIDE] = motion / SIDEWAYS_SLIP
        precision[self.blocked, AHEAD] *= BLOCKED_WEIGHT
        return precision

    def _surprises(self, precision: Floats) -> Floats:
        surprises = (self.errors(self.shared, self.path) * precision / OUTLIER) ** 2
        # A robot is held up for many steps in a row, so neighbours share the blame.
        surprises[:, AHEAD] = smoothed(surprises[:, AHEAD], BLOCKED_STEPS)
        return surprises

    def cost(self) -> float:
        """Twice the negative log-likelihood, but for a constant. Errors have heavy tails."""
        misfit = OUTLIER**2 * np.log1p(self._surprises(self._precision())).sum()
        return float(misfit + self.shared @ self.shared)

    def plausible(self) -> bool:
        """A search that has lost the path ends with a robot or a lamp that nobody builds."""
        found = self.unknowns.values(self.shared)
        askew = abs(np.median(self.unknowns.room_table(self.shared)["sensor_angles"]))
        return bool(
            self.slip < MOST_SLIP
            and askew < MOST_ASKEW
            and found.get("falloff", USUAL.falloff) < MOST_FALLOFF
            and found["log_turn"] < math.log(MOST_TURN)
        )

    def mark_pushing(self) -> None:
        """Where the path comes nearest the lamp and stays there, the lamp may be in the way."""
        distances = np.exp(self.path[:, 0])
        self.blocked = self.blocked | (distances < np.quantile(distances, 0.02) + PUSH_METRES)

    def as_simple_guess(self) -> Guess:
        """This lit room's path and robot, as the start for a simple room."""
        found = self.unknowns.values(self.shared)
        background, facing = (
            EV3_SCALE * math.log1p(math.exp(found["background"]) + lamp)
            for lamp in (0, math.exp(found["log_lamp"]))
        )
        values = found | {"background": background, "log_lamp": math.log(facing - background + 1)}
        return Guess(self.path, values, self.blocked)

    def improve(self, rounds: int, learn_noise: bool = False, uphill: float = 1.0) -> None:
        """A step is taken if it leaves less than `uphill` times the squared errors."""
        cost = self.cost()
        for _ in range(rounds):
            self._round(learn_noise, uphill)
            before, cost = cost, self.cost()
            if abs(before - cost) < 0.5:
                break

    def _round(self, learn_noise: bool, uphill: float) -> None:
        precision = self._precision()
        trust = 1 / (1 + self._surprises(precision))
        weights = precision * np.sqrt(trust)
        slopes = Slopes(lambda *point: self.errors(*point) * weights, self.shared, self.path)
        most = uphill * ((slopes.here**2).sum() + self.shared @ self.shared)
        for _ in range(8):
            change, way, _ = slopes.step(self.shared, self._damping)
            shortened = max(1, abs(change).max() / LONGEST_LEAP)
            shared, path = self.shared + change / shortened, self.path + way / shortened
            path[:, 0] = np.clip(path[:, 0], -4, 3)
            if ((self.errors(shared, path) * weights) ** 2).sum() + shared @ shared < most:
                self.shared, self.path = shared, path
                self._damping = max(self._damping / 10, 1e-9)
                break
            self._damping = min(self._damping * 10, 100)
        if learn_noise:
            self.covariance = slopes.step(self.shared, 0)[2]
            self._learn_noise(slopes, precision)

    def _learn_noise(self, slopes: Slopes, precision: Floats) -> None:
        """Errors look smaller than the noise is, by what the path has soaked up."""
        errors = self.errors(self.shared, self.path) * precision
        squares = np.minimum(errors**2, OUTLIER**2).mean(axis=0)
        left_over = np.maximum(((precision > 0) - slopes.absorbed()).mean(axis=0), 0.01)
        self.noise *= math.sqrt(squares[LIGHT].sum() / left_over[LIGHT].sum())
        self.slip *= math.sqrt(squares[TURN] / left_over[TURN])
        samples = {"noise": left_over[LIGHT].sum(), "slip": left_over[TURN] ** 2}
        self.doubts = {name: (2 * len(errors) * share) ** -0.5 for name, share in samples.items()}
        self.noise = max(self.noise, ROUNDING_NOISE)
        self.slip = min(max(self.slip, LEAST_SLIP), 1.0)


def costs(searches: Sequence[Search]) -> list[float]:
    """Each search has its own idea of the noise. To compare them, hold all to the strictest."""
    judged = [copy(search) for search in searches]
    for search in judged:
        search.noise = min(one.noise for one in searches)
        search.slip = float(np.median([one.slip for one in searches]))
        search.blocked = np.any([one.blocked for one in searches], axis=0)
        search.improve(4 if len(searches) > 1 else 0)
    return [search.cost() for search in judged]
