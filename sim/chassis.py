"""The simulated robot as a brick sees it: timed motors and sensors on ports.

The simulator backend and both virtual bricks stand on this.
"""

import math
from collections.abc import Sequence
from time import monotonic

from ..agent.spec import SENSOR_PLACES
from ..robot.config.wiring import Wiring
from ..robot.interface import Clock
from .obstacles import fits
from .shaft import Shaft
from .world import World

LONGEST_SLICE = 0.1
INSTANT = 1e-9
# Metres from the lamp at which `check` and `calibrate` need free floor.
WAY = [tenths / 10 for tenths in range(3, 14)]


class Stopwatch:
    """For a virtual brick that runs in real time."""

    def __init__(self) -> None:
        self._last = monotonic()

    def lap(self) -> float:
        before, self._last = self._last, monotonic()
        return self._last - before


class Chassis(Clock):
    """Also the world's clock: time passes only in `sleep`. Not for several threads at once."""

    def __init__(self, world: World, wiring: Wiring | None = None) -> None:
        self.world = world
        self.room = world.room
        self.wiring = world.room.wiring or wiring or Wiring()
        # The world has a left, a middle and a right sensor, of which a robot may have only some.
        ports = self.wiring.sensors
        self.places = dict(zip(ports, SENSOR_PLACES[len(ports)], strict=True))
        if world.floor and len(ports) == 2:  # side by side, with no gap for a third
            world.floor.pitch /= 2
        self._runs: dict[str, tuple[float, float]] = dict.fromkeys("ABCD", (0.0, 0.0))
        self._shafts: dict[str, Shaft] = {}
        # A blocked robot's wheels slip, as LEGO's strong motors make them do on most floors.
        # Set this to have them stall instead, as when a wheel is caught.
        self.wheels_grip = False

    def run_motor(self, port: str, speed: float, seconds: float = math.inf) -> None:
        """Turn at `speed` degrees a second, in place of any earlier run."""
        now, (old_speed, until) = self.world.time, self._runs[port]
        # A run that only goes on for longer can be caught up with later.
        if port in self._shafts and (speed != old_speed or until < now):
            self._shafts[port].turn(old_speed, until, now)
        self._runs[port] = speed, now + seconds

    def motor_degrees(self, port: str) -> float:
        """The tachometer. It counts from the first call, so a sweep spends no time on it."""
        if port not in self._shafts:
            self._shafts[port] = Shaft(self.world.body.lag, self.world.time)
        self._shafts[port].turn(*self._runs[port], self.world.time)
        return self._shafts[port].degrees

    def motor_speed(self, port: str) -> float:
        """The speed that the motor is being driven at: 0 once its time is up."""
        speed, until = self._runs[port]
        return speed if until > self.world.time + INSTANT else 0.0

    def lights(self, mode: str = "ambient") -> dict[int, float]:
        """The reading on each sensor port."""
        reading = self.sees(mode)
        return {port: reading[place] for port, place in self.places.items()}

    def sees(self, mode: str) -> tuple[float, float, float]:
        """What a sensor would read in each of the three `places`."""
        # Close above the floor there is no ambient light, and nothing ahead reflects the sensor's.
        suits_the_build = (mode == "reflect") == (self.world.floor is not None)
        return self.world.read() if suits_the_build else (0.0, 0.0, 0.0)

    def bumper_pressed(self) -> bool:
        """The bumper is at the front, so it notices only what blocks a move ahead."""
        world = self.world
        return bool(world.blocked) and world.left_speed + world.right_speed > 0

    def pose(self) -> tuple[float, float, float, float, float]:
        return self.world.pose()

    def move_lamp(self, x: float, y: float) -> None:
        self.world.move_lamp(x, y)

    def switch_lamp(self, on: bool) -> None:
        self.world.switch_lamp(on)

    def let_go(self) -> None:
        self.world.let_go()

    def go_on_from(self, time: float, pose: Sequence[float] | None) -> None:
        """Where an earlier run left off."""
        self.world.time = max(self.world.time, time)
        if pose:
            self.world.place(pose[0], pose[1], pose[2])

    def stand_near_lamp(self, bearing: float | None) -> None:
        """Put the robot 1 m from the lamp and in clear view of it, if the room has such a place.

        The lamp is then `bearing` radians to its left. With None, it keeps its heading.
        """
        world, body = self.world, self.world.body
        side = math.atan2(world.y - world.lamp_y, world.x - world.lamp_x)
        side = world.room.aim if world.room.lamp_beam else side
        if world.room.hand:  # which then keeps still
            world.move_lamp(world.room.lamp_x, world.room.lamp_y)
        for angle in (side + math.radians(degrees) for degrees in range(0, 360, 10)):
            cos, sin = math.cos(angle), math.sin(angle)
            way = [(world.lamp_x + part * cos, world.lamp_y + part * sin) for part in WAY]
            if all(fits(body, *place) for place in way):
                side = angle
                world.place(world.lamp_x + cos, world.lamp_y + sin, world.heading)
                break
        if bearing is not None:
            world.place(world.x, world.y, side + math.pi - bearing)

    def stand_across_line(self, beyond: float) -> None:
        if self.world.floor:
            self.world.place(*self.world.floor.across(beyond))

    def swap_motor_cables(self) -> None:
        self.wiring = self.wiring.model_copy(update={"motors": self.wiring.motors[::-1]})

    def now(self) -> float:
        return self.world.time

    def sleep(self, seconds: float) -> None:
        world, wiring = self.world, self.wiring
        (left_port, right_port), (left_sign, right_sign) = wiring.motors, wiring.motor_signs
        (left, left_ends), (right, right_ends) = self._runs[left_port], self._runs[right_port]
        left, right = left * left_sign, right * right_sign
        while seconds > INSTANT:
            span = seconds if seconds < LONGEST_SLICE + INSTANT else LONGEST_SLICE
            left_time, right_time = left_ends - world.time, right_ends - world.time
            if left_time < span:
                left, span = (left, left_time) if left_time > INSTANT else (0.0, span)
            if right_time < span:
                right, span = (right, right_time) if right_time > INSTANT else (0.0, span)
            world.step(left, right, span)
            seconds -= span
            if self.wheels_grip and world.blocked:
                self._stall(span)

    def _stall(self, seconds: float) -> None:
        for port in self._shafts.keys() & self.wiring.motors:
            self._shafts[port].turn(*self._runs[port], self.world.time - seconds)
            self._shafts[port].hold(self.world.time)
