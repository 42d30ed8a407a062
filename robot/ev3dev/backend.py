"""The brick's own sensors, motors and battery as a backend."""

import os
from functools import lru_cache
from math import isnan

from ev3dev2 import Device, DeviceNotFound

from ...agent.spec import SENSOR_NAMES
from ..gate import within_limits
from ..interface import AA_CELLS, RECHARGEABLE_PACK, Battery, Clock, GlitchError, Robot, SetupError
from .device_types import COLOUR_SENSOR, SECONDS_TO_REPLUG
from .motors import Motor
from .ports import NotReadyError, Port, plugged_in
from .sensors import Bumper, LightSensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A new device belongs to root until udev hands it over, which takes no fixed time.
SECONDS_TO_GET_READY = 3.0
NO_BRICK = "This is not an EV3 brick. To reach one: lightseeker learn --robot ssh://robot@HOST"


class Ev3devRobot(Robot):
    glitch_patience = SECONDS_TO_REPLUG

    def __init__(
        self, wiring: "dict[str, Any]", sensor_mode: str = "ambient", clock: "Clock | None" = None
    ) -> None:
        super().__init__(clock or Clock())
        if not os.path.isdir(Device.DEVICE_ROOT_PATH + "/board-info"):
            raise SetupError([NO_BRICK])
        self._sensors = [
            LightSensor(port, side + " sensor", self.clock, sensor_mode)
            for port, side in zip(wiring["sensors"], SENSOR_NAMES[len(wiring["sensors"])])
        ]
        self._motors = [
            Motor(port, side + " motor", self.clock)
            for port, side in zip(wiring["motors"], ("left", "right"))
        ]
        self._bumper = wiring["bumper"] and Bumper(wiring["bumper"], "bumper", self.clock)
        self._ports = [*self._sensors, *self._motors]  # type: list[Port]
        if self._bumper:
            self._ports.append(self._bumper)
        self._supply = Device("power_supply", "lego-ev3-battery", name_exact=True)
        self._voltage_file = None  # type: Any
        self._attach_all()
        self.logarithmic = all(sensor.driver == COLOUR_SENSOR for sensor in self._sensors)

    def _attach_all(self) -> None:
        deadline = self.clock.now() + SECONDS_TO_GET_READY
        devices = dict(plugged_in(LightSensor), **plugged_in(Motor))
        problems = []
        for port in self._ports:
            try:
                self._attach(port, devices, deadline)
            except GlitchError as problem:
                problems.append(str(problem))
        if problems:
            self._release()
            raise SetupError(problems)

    def _attach(self, port: Port, devices: "dict[str, Any]", deadline: float) -> None:
        while self.clock.now() < deadline:
            try:
                return port.attach(devices)
            except NotReadyError:
                self.clock.sleep(0.1)
        port.attach(devices)

    def read(self) -> "tuple[float, ...]":
        now, reading, retries = self.clock.now(), (), 0  # type: float, tuple[float, ...], int
        for sensor in self._sensors:
            reading += (sensor.read(now),)
            retries += sensor.retries
        self.retries = retries
        if self._bumper:
            self._bumper.attach()  # names the port if the cable has come out
        return reading

    def bumped(self) -> bool:
        """Read only when asked for, since each access takes the brick over a millisecond."""
        return bool(self._bumper and self._bumper.pressed())

    def wheel_degrees(self) -> "tuple[int, int] | None":
        try:
            return self._motors[0].degrees(), self._motors[1].degrees()
        except GlitchError:
            return None

    def drive(self, left: float, right: float, seconds: float) -> None:
        left_speed, right_speed, milliseconds = within_limits(left, right, seconds)
        left_motor, right_motor = self._motors
        # Both are aimed first, so that they start together, or neither does.
        left_motor.aim(left_speed, milliseconds)
        right_motor.aim(right_speed, milliseconds)
        left_motor.start()
        right_motor.start()

    def stop(self) -> None:
        try:
            self._motors[0].stop()
        finally:
            self._motors[1].stop()

    def devices(self) -> "dict[str, str]":
        return {port.port: port.name for port in self._ports}

    def battery(self) -> "Battery | None":
        supply = self._supply
        try:
            self._voltage_file, microvolts = supply.get_attr_int(self._voltage_file, "voltage_now")
            _, technology = supply.get_cached_attr_string(None, "technology")
        except (DeviceNotFound, OSError):
            return None
        limits = RECHARGEABLE_PACK if technology == "Li-ion" else AA_CELLS
        return Battery(microvolts / 1e6, *limits)

    def close(self) -> None:
        try:
            self.stop()
        finally:
            self._release()

    def _release(self) -> None:
        for port in self._ports:
            port.release()
