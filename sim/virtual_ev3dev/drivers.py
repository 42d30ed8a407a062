"""The kernel's drivers for LEGO devices: which attributes they have, and what they refuse.

Written from the sources listed in firmware_notes/ev3dev.md.
"""

import errno
import math
import os
import re

from ..chassis import Chassis

READ, WRITE = 0o444, 0o220
# Values in the old mode linger for this long after a change of mode.
STALE_SECONDS, STALE_VALUE = 0.05, 79
# A colour sensor that sends nothing for this long has lost sync. Its last value stays readable.
SILENT_SECONDS = 0.7
# A wheel whose power is cut rolls on. Assumed: at half its speed, for this long.
ROLLING_SECONDS = 0.1
# For each mode: the number of values, and their decimals.
SENSOR_MODES = {
    "lego-ev3-color": {
        "COL-REFLECT": (1, 0),
        "COL-AMBIENT": (1, 0),
        "COL-COLOR": (1, 0),
        "REF-RAW": (2, 0),
        "RGB-RAW": (3, 0),
        "COL-CAL": (4, 0),
    },
    "lego-nxt-light": {"REFLECT": (1, 1), "AMBIENT": (1, 1)},
    "lego-ev3-touch": {"TOUCH": (1, 0)},
    "lego-nxt-touch": {"TOUCH": (1, 0)},
    "lego-ev3-us": {"US-DIST-CM": (1, 1), "US-DIST-IN": (1, 1)},
    "lego-ev3-gyro": {"GYRO-ANG": (1, 0), "GYRO-RATE": (1, 0)},
}
MAX_SPEEDS = {"lego-ev3-l-motor": 1050, "lego-ev3-m-motor": 1560, "lego-nxt-motor": 1020}
COMMANDS = "run-forever run-to-abs-pos run-to-rel-pos run-timed run-direct stop reset"
CHOICES = {"stop_action": ("coast", "brake", "hold"), "polarity": ("normal", "inversed")}


def refusal(number: int) -> OSError:
    return OSError(number, os.strerror(number))


class Device:
    """A folder of attributes that never change."""

    def __init__(self, port: str, **facts: object) -> None:
        self.port = port
        self.facts = facts
        if "address" in facts:
            facts["uevent"] = "LEGO_DRIVER_NAME={driver_name}\nLEGO_ADDRESS={address}".format(
                **facts
            )
        self.permissions = dict.fromkeys(facts, READ)
        self.plugged = True
        # Until then its attributes are root's alone.
        self.handed_over_at = -math.inf

    def show(self, name: str) -> object:
        return self.facts[name]

    def store(self, name: str, text: str) -> None:
        raise refusal(errno.EACCES)


class Sensor(Device):
    def __init__(self, chassis: Chassis, port: str, driver: str) -> None:
        self._chassis = chassis
        self._modes = SENSOR_MODES[driver]
        self._stale_until = -math.inf
        self._value = 0
        self.silent_since: float | None = None
        super().__init__(
            port,
            address=f"ev3-ports:in{port}",
            driver_name=driver,
            modes=" ".join(self._modes),
            mode=next(iter(self._modes)),
            units="pct",
        )
        computed = ["num_values", "decimals", *(f"value{index}" for index in range(8))]
        self.permissions |= dict.fromkeys(computed, READ) | {"mode": READ | WRITE}

    def show(self, name: str) -> object:
        mode = str(self.facts["mode"])
        count, decimals = self._modes[mode]
        if not name.startswith("value"):
            return {"num_values": count, "decimals": decimals, **self.facts}[name]
        if int(name[-1]) >= count:
            raise refusal(errno.ENXIO)
        if self._chassis.now() < self._stale_until:
            return STALE_VALUE
        if self.silent_since is None:
            self._value = round(self._measure(mode) * 10**decimals)
        return self._value

    def _measure(self, mode: str) -> float:
        chassis, port = self._chassis, int(self.port)
        if mode == "TOUCH":
            return port == chassis.wiring.bumper and chassis.bumper_pressed()
        mode = mode.removeprefix("COL-").lower()
        return chassis.lights(mode).get(port, 0) if mode in ("ambient", "reflect") else 0

    def store(self, name: str, text: str) -> None:
        if text not in self._modes:
            raise refusal(errno.EINVAL)
        if self.silent_since is not None:
            lost_sync = self._chassis.now() - self.silent_since > SILENT_SECONDS
            raise refusal(errno.ENODEV if lost_sync else errno.ETIMEDOUT)
        if text != self.facts["mode"]:
            self._stale_until = self._chassis.now() + STALE_SECONDS
        self.facts["mode"] = text


class Motor(Device):
    """Runs by speed and time. The commands that need a position are refused as unsupported."""

    def __init__(self, chassis: Chassis, port: str, driver: str) -> None:
        self._chassis = chassis
        self._max_speed = MAX_SPEEDS[driver]
        self.running_until = -math.inf
        super().__init__(
            port,
            address=f"ev3-ports:out{port}",
            driver_name=driver,
            commands=COMMANDS,
            stop_actions=" ".join(CHOICES["stop_action"]),
            max_speed=self._max_speed,
            count_per_rot=360,
        )
        self._reset()
        self.permissions |= dict.fromkeys([*self._numbers, *CHOICES], READ | WRITE)
        self.permissions |= {"command": WRITE, "state": READ, "speed": READ, "position": READ}

    def _reset(self) -> None:
        names = "speed_sp time_sp position_sp duty_cycle_sp ramp_up_sp ramp_down_sp"
        self._numbers = dict.fromkeys(names.split(), 0)
        self._degrees_at_reset = self._chassis.motor_degrees(self.port)
        self.facts |= {name: choices[0] for name, choices in CHOICES.items()}

    @property
    def _sign(self) -> int:
        return 1 if self.facts["polarity"] == "normal" else -1

    def show(self, name: str) -> object:
        speed = self._chassis.motor_speed(self.port)
        if name == "state":
            running = self._chassis.now() < self.running_until
            return ("running" if speed else "running stalled") if running else ""
        if name == "position":
            degrees = self._chassis.motor_degrees(self.port) - self._degrees_at_reset
            return self._sign * round(degrees)
        if name in ("speed", "speed_sp"):
            return self._sign * round(speed if name == "speed" else self._numbers[name])
        return (self._numbers | self.facts)[name]

    def store(self, name: str, text: str) -> None:
        if name == "command":
            self._command(text)
        elif name in CHOICES:
            if text not in CHOICES[name]:
                raise refusal(errno.EINVAL)
            self.facts[name] = text
        else:
            limits = {
                "speed_sp": (-self._max_speed, self._max_speed),
                "duty_cycle_sp": (-100, 100),
                "position_sp": (-(2**31), 2**31 - 1),
            }
            low, high = limits.get(name, (0, 2**31 - 1))
            if not (re.fullmatch(r"[+-]?[0-9]+", text) and low <= int(text) <= high):
                raise refusal(errno.EINVAL)
            self._numbers[name] = int(text) * (self._sign if name == "speed_sp" else 1)

    def _command(self, command: str) -> None:
        if command == "reset":
            self._reset()
        if command in ("stop", "reset"):
            self.halt()
        elif command in ("run-timed", "run-forever"):
            seconds = self._numbers["time_sp"] / 1000 if command == "run-timed" else math.inf
            if speed := self._numbers["speed_sp"]:
                self._chassis.run_motor(self.port, speed, seconds)
            else:  # the driver does not regulate a speed of 0, but cuts the power
                rolling = self._chassis.motor_speed(self.port) / 2
                self._chassis.run_motor(self.port, rolling, ROLLING_SECONDS)
            self.running_until = self._chassis.now() + seconds
        else:
            raise refusal(errno.EOPNOTSUPP if command in COMMANDS.split() else errno.EINVAL)

    def halt(self) -> None:
        self._chassis.run_motor(self.port, 0.0, 0.0)
        self.running_until = min(self.running_until, self._chassis.now())
