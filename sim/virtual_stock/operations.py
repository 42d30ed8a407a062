"""What each byte code does. Every public method is one, named as in `bytecode.OPERATIONS`.

A method returns any results. One that has to wait is a generator of the times to wake at.
"""

import math
from collections.abc import Callable, Generator, Iterator

from ..chassis import Chassis
from .devices import Device, MotorPort, SensorPort

Results = tuple[float | bytes, ...]
Waiting = Generator[float, None, Results]

BLUETOOTH = 2
LONGEST_BUSY_WAIT = 1.2
FIRST_MOTOR = 16
# The battery gauge runs from its empty level, which depends on the kind, to this.
FULL_VOLTS, EMPTY_CELLS_VOLTS, EMPTY_PACK_VOLTS = 7.5, 6.2, 7.1


class Operations:
    """Only layer 0 has anything on it: no other brick is chained to this one."""

    def __init__(self, chassis: Chassis, light_sensor: Device, name: str, address: str) -> None:
        self._chassis = chassis
        self.name, self.address = name, address
        self.volts = 7.9
        self.rechargeable = False
        plugged = dict.fromkeys(chassis.wiring.sensors, light_sensor)
        if chassis.wiring.bumper:
            plugged[chassis.wiring.bumper] = Device.TOUCH
        self.sensors = {
            port: SensorPort(chassis, port, plugged.get(port, Device.NONE)) for port in (1, 2, 3, 4)
        }
        self.motors = {
            port: MotorPort(
                chassis, port, Device.LARGE_MOTOR if port in chassis.wiring.motors else Device.NONE
            )
            for port in "ABCD"
        }
        # What any other layer or number addresses.
        self._no_sensor = SensorPort(chassis, 0, Device.NONE)

    def nop(self) -> None:
        """Does nothing."""

    def xor32(self, first: int, second: int) -> Results:
        return (first ^ second,)

    def get_brickname(self, length: int) -> Results:
        return (self.name.encode()[: length - 1],)

    def get_id(self, hardware: int, length: int) -> Results:
        """Only Bluetooth has an id. For USB and Wi-Fi the firmware writes nothing."""
        return (self.address.encode() if hardware == BLUETOOTH else b"",)

    def battery_volts(self) -> Results:
        return (self.volts,)

    def battery_amps(self) -> Results:
        return (0.18,)

    def battery_level(self) -> Results:
        empty = EMPTY_PACK_VOLTS if self.rechargeable else EMPTY_CELLS_VOLTS
        return (max(0, min(100, int(100 * (self.volts - empty) / (FULL_VOLTS - empty)))),)

    def button_pressed(self, button: int) -> Results:
        return (0,)

    def timer_wait(self, milliseconds: int) -> Results:
        """Only works out a deadline."""
        return (min(round(self._chassis.now() * 1000) + milliseconds, 2**31 - 1),)

    def timer_ready(self, deadline: int) -> Iterator[float]:
        yield deadline / 1000

    def get_typemode(self, layer: int, number: int) -> Results:
        port = self._motor(layer, number - FIRST_MOTOR) or self._sensor(layer, number)
        return port.device, getattr(port, "mode", 0)

    def input_read(self, layer: int, number: int, kind: int, mode: int) -> Results:
        sensor = self._sensor(layer, number)
        sensor.select(mode)
        return (sensor.percent(),)

    def get_bumps(self, layer: int, number: int) -> Results:
        return (self._sensor(layer, number).rises,)

    def get_changes(self, layer: int, number: int) -> Results:
        return (self._sensor(layer, number).falls,)

    def ready_pct(self, layer: int, number: int, kind: int, mode: int, count: int) -> Waiting:
        return self._when_ready(layer, number, mode, count, SensorPort.percent)

    def ready_raw(self, layer: int, number: int, kind: int, mode: int, count: int) -> Waiting:
        return self._when_ready(layer, number, mode, count, lambda sensor: sensor.values()[0])

    def ready_si(self, layer: int, number: int, kind: int, mode: int, count: int) -> Waiting:
        return self._when_ready(layer, number, mode, count, lambda sensor: sensor.values()[1])

    def output_stop(self, layer: int, mask: int, brake: int) -> None:
        for motor in self._masked(layer, mask):
            motor.run(0.0, 0.0, bool(brake))

    def output_program_stop(self) -> None:
        self.output_polarity(0, 0x0F, 1)
        self.output_stop(0, 0x0F, brake=0)

    def output_polarity(self, layer: int, mask: int, polarity: int) -> None:
        for motor in self._masked(layer, mask):
            motor.polarity = polarity or -motor.polarity

    def output_test(self, layer: int, mask: int) -> Results:
        return (any(motor.until > self._chassis.now() for motor in self._masked(layer, mask)),)

    def output_ready(self, layer: int, mask: int) -> Iterator[float]:
        yield max((motor.until for motor in self._masked(layer, mask)), default=0.0)

    def output_time_speed(
        self, layer: int, mask: int, speed: int, up: int, steady: int, down: int, brake: int
    ) -> None:
        """A move with ramps runs at its mean speed throughout."""
        total = abs(up) + abs(steady) + abs(down)
        share = (total + abs(steady)) / 2 / total if total else 0.0
        for motor in self._masked(layer, mask):
            motor.run(_limited(speed) * share * motor.polarity, total / 1000, bool(brake))

    def output_time_sync(
        self, layer: int, mask: int, speed: int, turn: int, milliseconds: int, brake: int
    ) -> None:
        """A positive turn slows the later letter. A time of 0 runs for ever."""
        slowed = 1 - min(abs(turn), 200) / 100
        shares = (1.0, slowed) if turn > 0 else (slowed, 1.0)
        seconds = abs(milliseconds) / 1000 or math.inf
        for motor, share in zip(self._masked(layer, mask), shares, strict=False):
            motor.run(_limited(speed) * share, seconds, bool(brake))

    def output_clear_count(self, layer: int, mask: int) -> None:
        for motor in self._masked(layer, mask):
            motor.clear_count()

    def output_get_count(self, layer: int, index: int) -> Results:
        motor = self._motor(layer, index)
        return (round(motor.degrees()) if motor else 0,)

    def _when_ready(
        self, layer: int, number: int, mode: int, count: int, form: Callable[[SensorPort], float]
    ) -> Waiting:
        sensor, give_up = self._sensor(layer, number), self._chassis.now() + LONGEST_BUSY_WAIT
        sensor.select(mode)
        while self._chassis.now() < (wake := min(sensor.busy_until, give_up)):
            yield wake
            sensor.select(mode)
        return (form(sensor), *[math.nan] * count)[:count]

    def _sensor(self, layer: int, number: int) -> SensorPort:
        return self.sensors.get(number + 1 if layer == 0 else 0, self._no_sensor)

    def _motor(self, layer: int, index: int) -> MotorPort | None:
        return self.motors["ABCD"[index]] if layer == 0 and 0 <= index < 4 else None

    def _masked(self, layer: int, mask: int) -> list[MotorPort]:
        chosen = [motor for bit, motor in enumerate(self.motors.values()) if mask >> bit & 1]
        return chosen if layer == 0 else []


def _limited(speed: int) -> int:
    return max(-100, min(100, speed))
