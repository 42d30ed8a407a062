"""What is plugged into the virtual brick."""

import math
from enum import IntEnum

from ..chassis import Chassis

LIGHT_MODES = {0: "reflect", 1: "ambient"}
# These three are assumptions. A digital sensor talks to the brick, so it is slow to start.
STARTING_SECONDS = 1.5
MODE_CHANGE_SECONDS = 0.03
STALE_SECONDS = 0.05
# What a light sensor shows in any other mode, and for a moment after leaving one.
OTHER_MODE_READING = 79.0
# By mode: an NXT light sensor's raw values at 0 and at 100.
NXT_RAW = {0: (3372, 445), 1: (3411, 633)}


class Device(IntEnum):
    """The firmware's type numbers."""

    NXT_TOUCH = 1
    NXT_LIGHT = 2
    NXT_COLOUR = 4
    LARGE_MOTOR = 7
    MEDIUM_MOTOR = 8
    TOUCH = 16
    COLOUR = 29
    ULTRASONIC = 30
    GYRO = 32
    INFRARED = 33
    UNDETERMINED = 125
    NONE = 126


DIGITAL_SENSORS = (Device.COLOUR, Device.ULTRASONIC, Device.GYRO, Device.INFRARED)
# The raw value of a touch sensor that is released, and of one that is pressed.
TOUCH_RAW = {Device.TOUCH: (1000, 2000), Device.NXT_TOUCH: (2000, 1000)}
# Degrees a second for one unit of speed.
SPEED_UNITS = {Device.LARGE_MOTOR: 10.07, Device.MEDIUM_MOTOR: 15.9}


class SensorPort:
    def __init__(self, chassis: Chassis, number: int, device: Device) -> None:
        self._chassis, self._number, self._device = chassis, number, device
        self.mode = 0
        self.mode_changes = 0
        # Until then it gives no values. Set it to imitate a sensor that has lost sync.
        self.busy_until = 0.0
        self._known_from = self._fresh_from = 0.0
        # For a touch sensor: until when a finger holds it, and the edges of its raw value.
        self.held_until = 0.0
        self.rises = self.falls = 0
        self._was_pressed = False

    @property
    def device(self) -> Device:
        return self._device if self._chassis.now() >= self._known_from else Device.UNDETERMINED

    def plug(self, device: Device) -> None:
        self._device, self.mode = device, 0
        starting = STARTING_SECONDS if device in DIGITAL_SENSORS else 0.0
        self.busy_until = self._known_from = self._chassis.now() + starting
        self.rises = self.falls = 0

    @property
    def is_touch(self) -> bool:
        return self._device in TOUCH_RAW

    def count_edges(self) -> None:
        """The firmware does this for each touch sensor on a timer, whatever else it is doing."""
        raw, pressed = TOUCH_RAW[self._device], self._pressed()
        self.rises += raw[pressed] > raw[self._was_pressed]
        self.falls += raw[pressed] < raw[self._was_pressed]
        self._was_pressed = pressed

    def _pressed(self) -> bool:
        is_bumper = self._number == self._chassis.wiring.bumper
        held = self._chassis.now() < self.held_until
        return held or (is_bumper and self._chassis.bumper_pressed())

    def percent(self) -> float:
        """The value as a share of its range. NaN when there is none."""
        return self.values()[1] * (100 if self.is_touch else 1)

    def select(self, mode: int) -> None:
        """A mode of -1 keeps the present one."""
        if mode not in (-1, self.mode) and self.device < Device.UNDETERMINED:
            self.mode = mode
            self.mode_changes += 1
            self.busy_until = max(self.busy_until, self._chassis.now() + MODE_CHANGE_SECONDS)
            self._fresh_from = self.busy_until + STALE_SECONDS

    def values(self) -> tuple[float, float]:
        """The raw value and the one in the sensor's unit. NaN when there is none."""
        now = self._chassis.now()
        if self._device == Device.NONE or now < self.busy_until:
            return math.nan, math.nan
        if self.is_touch:
            pressed = self._pressed()
            return TOUCH_RAW[self._device][pressed], float(pressed)
        if self._device not in (Device.COLOUR, Device.NXT_LIGHT):
            return 0.0, 0.0
        light = OTHER_MODE_READING
        if self.mode in LIGHT_MODES and now >= self._fresh_from:
            light = self._chassis.lights(LIGHT_MODES[self.mode]).get(self._number, 0.0)
        if self._device == Device.COLOUR:
            return light, light
        dark, bright = NXT_RAW.get(self.mode, NXT_RAW[0])
        raw = round(dark + (bright - dark) * light / 100)
        return raw, (dark - raw) * 100 / (dark - bright)


class MotorPort:
    def __init__(self, chassis: Chassis, letter: str, device: Device) -> None:
        self._chassis, self._letter = chassis, letter
        self.device = device
        # Lasts from one command, and one connection, to the next.
        self.polarity = 1
        self.holds = False
        self.until = 0.0
        self._zero = chassis.motor_degrees(letter)

    def plug(self, device: Device) -> None:
        self.run(0.0, 0.0, brake=False)
        self.device = device
        self.clear_count()

    def run(self, speed: float, seconds: float, brake: bool) -> None:
        """`speed` is in the firmware's units, whose size depends on the motor."""
        self.until, self.holds = self._chassis.now() + seconds, brake
        self._chassis.run_motor(self._letter, speed * SPEED_UNITS.get(self.device, 0.0), seconds)

    def degrees(self) -> float:
        """The tachometer."""
        return self._chassis.motor_degrees(self._letter) - self._zero

    def clear_count(self) -> None:
        self._zero = self._chassis.motor_degrees(self._letter)
