"""Physics with its randomness: one robot (`World`) or many at once (`Crowd`).

Every seed has streams of its own, so it takes the same path alone as in any crowd.
"""

import math
from collections.abc import Sequence
from itertools import chain
from random import Random

import numpy as np
from numpy.typing import NDArray

from ..agent.errors import BadInputError
from .body import Body, Number, build_body, select
from .floor import Floor
from .hand import Hand
from .light import Sensors
from .maths import ARRAYS, FLOATS
from .noise import CrowdNoise, Noise
from .obstacles import fits
from .physics import Physics
from .room import Room
from .stacking import stack

Floats = NDArray[np.float64]
TRAINING, TRIALS = 1, 2
# A trial has arrived this near to the lamp.
ARRIVAL_DISTANCE = 0.25


def draw_start(
    dice: Random, room: Room, body: Body, lamp_x: float, lamp_y: float
) -> tuple[float, float, float]:
    """A free place at the room's start distance from the lamp, with any heading.

    It is in the lamp's beam, as a person would see to.
    """
    nearest, farthest = room.start_distance
    span = math.radians(room.lamp_beam) if room.lamp_beam and not room.hand else math.tau
    first = room.aim - span / 2 if span < math.tau else 0.0
    for _ in range(100_000):
        distance = nearest + (farthest - nearest) * dice.random()
        side = first + span * dice.random()
        x, y = lamp_x + distance * math.cos(side), lamp_y + distance * math.sin(side)
        if fits(body, x, y):
            return x, y, math.tau * dice.random() - math.pi
    raise BadInputError(
        f"The room has no space for the robot {nearest:g} to {farthest:g} m from the lamp. "
        "Change `start_distance`, move or turn the lamp, or move the furniture."
    )


def _start_dice(seed: int, stream: int) -> Random:
    return Random(stream << 32 | seed)


def _of(number: Number, robots: NDArray[np.intp]) -> list[float]:
    return number[robots].tolist() if isinstance(number, np.ndarray) else [number] * len(robots)


class World(Physics):
    """The seed fixes the robot's errors. Another `stream` gives the same robot other noise."""

    def __init__(self, room: Room, seed: int, stream: int = TRAINING) -> None:
        self._dice = _start_dice(seed, stream)
        self.room, self._seed = room, seed
        super().__init__(build_body(room, seed, bool(room.line)), FLOATS, Noise(seed, stream))
        self.floor = Floor(self.body, room.line) if room.line else None
        if self.floor:
            self.sensors, self.lamp_x = self.floor, room.width  # the lamp is out of the room
        self.place_anew()

    def place_anew(self) -> None:
        if self.floor:
            self.place(*self.floor.start(self._dice))
        else:
            self.place(*draw_start(self._dice, self.room, self.body, self.lamp_x, self.lamp_y))

    def move_lamp(self, x: float, y: float) -> None:
        """Put the lamp somewhere on the floor, and leave it there.

        It stays where it is if a room file could not have it at the new place, as in furniture.
        """
        if self.floor:
            return
        x = max(-self.body.reach_x, min(self.body.reach_x, x))
        y = max(-self.body.reach_y, min(self.body.reach_y, y))
        if not self.room.hand:
            try:
                moved = dict(self.room) | {"lamp_x": x, "lamp_y": y, "lamp_orbit": 0}
                room = Room.model_validate(moved)
                draw_start(Random(0), room, self.body, x, y)
            except (ValueError, BadInputError):
                return
            self.room = room
            self.switch_lamp(True)
        self.lamp_x, self.lamp_y, self._orbiting, self._leading = x, y, False, False

    def switch_lamp(self, on: bool) -> None:
        room = self.room
        dark = {"lumens": 0.0} if room.is_real else {"facing": room.background}
        self.body = build_body(room if on else room.model_copy(update=dark), self._seed)
        self.sensors = self.floor or Sensors(self.body, FLOATS)

    def let_go(self) -> None:
        """After `move_lamp`, the room's own hand takes the lamp back, if it has one."""
        self.hand = Hand(self.lamp_x, self.lamp_y, 0.0, self.hand.catches)
        self._leading = self.room.hand

    def light_at(self, x: Number, y: Number, heading: Number) -> list[Number]:
        """What this robot would read there now, without noise or rounding. Arrays work too."""
        levels = Sensors(self.body, ARRAYS).levels(
            x, y, heading, np.cos(heading), np.sin(heading), self.lamp_x, self.lamp_y, self.time
        )
        return [np.clip(level, 0.0, 100.0) for level in levels]

    def pose(self) -> tuple[float, float, float, float, float]:
        """The truth, for pictures and scores only."""
        return self.x, self.y, math.remainder(self.heading, math.tau), self.lamp_x, self.lamp_y


class Crowd(Physics):
    """`copies` robots in a row for each seed, alike but for their starts and their noise."""

    floor = None  # a line is followed by one robot at a time

    def __init__(
        self, rooms: Sequence[Room], seeds: Sequence[int], stream: int = TRAINING, copies: int = 1
    ) -> None:
        if len({(one.is_real, one.hand, len(one.furniture), not one.walker) for one in rooms}) > 1:
            raise BadInputError("Rooms of different kinds cannot be simulated together.")
        self.size = len(seeds) * copies
        # The number that each remaining robot had at the start.
        self.robots = np.arange(self.size)
        self._copies = copies
        self.room, self._rooms = rooms[0], rooms
        self._bodies = [build_body(room, seed) for room, seed in zip(rooms, seeds, strict=True)]
        self._dice = [_start_dice(seed, stream) for seed in seeds]
        super().__init__(stack(self._bodies, copies), ARRAYS, CrowdNoise(seeds, stream, copies))
        self.place_anew(np.ones(self.size, dtype=bool))

    def place_anew(self, which: NDArray[np.bool_]) -> None:
        robots = np.flatnonzero(which)
        owners = (self.robots[robots] // self._copies).tolist()
        lamps = list(zip(_of(self.lamp_x, robots), _of(self.lamp_y, robots), strict=True))
        starts = [
            draw_start(self._dice[owner], self._rooms[owner], self._bodies[owner], *lamp)
            for owner, lamp in zip(owners, lamps, strict=True)
        ]

        def put(old: Number, new: Number) -> Floats:
            everyone = old.copy() if isinstance(old, np.ndarray) else np.full(self.size, old)
            everyone[robots] = new
            return everyone

        xs, ys, headings = np.fromiter(chain.from_iterable(starts), float).reshape(-1, 3).T
        self.place(xs, ys, headings, put)

    def keep(self, which: NDArray[np.bool_]) -> None:
        """Drop all other robots, to save time. Those that stay take the same paths as ever."""
        robots = np.flatnonzero(which)
        self.robots, self.size = self.robots[robots], len(robots)
        self._noise.serve_only(self.robots)
        self.sensors = self.sensors.of(robots)
        self.body = self.sensors.body
        for name in self.STATE:
            setattr(self, name, select(getattr(self, name), robots))
        for _, _, changes in self._moves:
            changes[:] = select(changes, robots)
