"""How far a room and a path through it are from a recording, by the simulator's own physics.

A path has one row a step: the log of the lamp's distance, the lamp's bearing and the heading, at
the moment when the sensors took in the light.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.linalg import solve_banded

from ...sim.body import Body, build_body
from ...sim.light import Sensors
from ...sim.maths import ARRAYS
from ...sim.noise import Noise
from ...sim.physics import SLIP_SECONDS, Physics
from ...sim.world import Floats
from .recording import Recording
from .unknowns import USUAL

REST_SECONDS = 1.0
TICK = 0.01
# The columns of the errors.
TURN, AHEAD, ASIDE, LIGHT = 0, 1, 2, slice(3, None)


def body_of(room_table: dict[str, Any]) -> Body:
    return build_body(USUAL.model_copy(update=room_table), 0)


# Its wheels take their ways in metres. It bumps into nothing, since a log does not show the walls.
FREE = body_of({"lag": 0, "delay": 0, "slip": 0, "lamp_x": -1e9})._replace(
    reach_x=math.inf, reach_y=math.inf, left_metres_per_degree=1, right_metres_per_degree=1
)


class Model:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        # The wheels' commands as degrees since the start, with a rest at each break in the log.
        rests = REST_SECONDS * ~recording.linked
        self._ends = np.cumsum(rests + recording.seconds)
        corners = np.c_[self._ends - recording.seconds, self._ends].ravel()
        self._ticks = np.arange(0, self._ends[-1] + REST_SECONDS, TICK)
        ways = recording.speeds.T * recording.seconds
        commanded = [np.interp(self._ticks, corners, np.c_[0 * way, way].cumsum()) for way in ways]
        self._commanded = np.transpose(commanded)
        # Most of the numbers that a search tries are of the light, and leave these as they are.
        self._degrees = lru_cache(maxsize=4)(self._wheel_degrees)
        self._moves = lru_cache(maxsize=4)(self._wheel_moves)

    def _wheel_degrees(self, lag: float, delay: float) -> Floats:
        """For each wheel, from the moment that one reading shows to that of the next."""
        # A wheel trails its command: behind[n] = kept * behind[n - 1] + lost[n], for all n at once.
        kept = math.exp(-TICK / lag)
        lost = (1 - kept) * lag / TICK * np.diff(self._commanded, axis=0, prepend=0)
        behind = solve_banded((1, 0), np.outer([1, -kept], np.ones(len(lost))), lost)
        wheels = (self._commanded - behind).T
        turned = np.array([np.interp(self._ends - delay, self._ticks, one) for one in wheels])
        return np.asarray(np.diff(turned, prepend=turned[:, :1]))

    def moves(self, body: Body) -> tuple[Floats, ...]:
        """Each step's way ahead, way to the left and turn, as seen from where it began."""
        metres = body.left_metres_per_degree, body.right_metres_per_degree
        return self._moves(body.lag, body.delay, body.track, metres)

    def _wheel_moves(
        self, lag: float, delay: float, track: float, metres: tuple[float, float]
    ) -> tuple[Floats, ...]:
        physics = Physics(FREE._replace(track=track), ARRAYS, Noise(0, 0))
        left, right = self._degrees(lag, delay)
        physics.step(left * metres[0], right * metres[1], 1.0)
        return physics.x, physics.y, physics.heading

    def slip_scale(self, body: Body) -> Floats:
        """The spread of each step's errors of motion, for a slip of 1."""
        left, right = self._degrees(body.lag, body.delay)
        seconds = self.recording.seconds
        least = 0.1 * self.recording.wheel_speed * seconds
        return np.asarray(
            np.hypot(np.hypot(left, right), least) / 2 * np.sqrt(SLIP_SECONDS / seconds)
        )

    def _readings(self, body: Body, beam: complex, path: Floats) -> Floats:
        heading, lamp = path[:, 2], np.exp(path[:, 0] + 1j * (path[:, 1] + path[:, 2]))
        gain = np.exp((-lamp / abs(lamp) * beam.conjugate()).real)
        levels = Sensors(body._replace(lamp_light=body.lamp_light * gain), ARRAYS).levels(
            -lamp.real, -lamp.imag, heading, np.cos(heading), np.sin(heading), 0.0, 0.0, 0.0
        )
        return np.array(levels)[self.recording.places].T

    def errors(self, table: dict[str, Any], path: Floats) -> Floats:
        """Light in counts. Motion in degrees of the wheels, which favours no size of robot."""
        body = body_of(table)
        errors = np.zeros((len(path), 3 + len(self.recording.places)))
        measured = self.recording.readings
        expected = self._readings(body, table.get("beam", 0j), path)
        # A reading at either end of the scale says only "at least this far".
        beyond = ((measured >= 100) & (expected > 100)) | ((measured <= 0) & (expected < 0))
        errors[:, LIGHT] = np.where(beyond, 0, expected - measured)

        ahead, aside, turn = (part[1:] for part in self.moves(body))
        lamp = np.exp(path[:, 0] + 1j * path[:, 1])
        turned = np.diff(path[:, 2])
        missed = lamp[:-1] - lamp[1:] * np.exp(1j * turned) - (ahead + 1j * aside)
        missed *= np.exp(-0.5j * turned)
        metres = (body.left_metres_per_degree + body.right_metres_per_degree) / 2
        errors[1:, TURN] = (turned - turn) * body.track / 2 / metres
        errors[1:, AHEAD], errors[1:, ASIDE] = missed.real / metres, missed.imag / metres
        return errors
