"""What is plugged into the virtual brick, what was asked of it, and what goes wrong with it."""

import errno
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import RLock
from typing import NamedTuple

from ...robot.config.wiring import Wiring
from ..chassis import Chassis, Stopwatch
from ..room import Room
from ..world import World
from .drivers import Device, Motor, Sensor, refusal

SENSORS, MOTORS = "lego-sensor", "tacho-motor"
# From pushing a cable in until its device is there. A colour sensor comes back through udev,
# systemd and a handshake at 2400 baud, for which this is the time assumed on a busy brick.
REPLUG_SECONDS, COLOUR_SENSOR_REPLUG_SECONDS = 0.35, 8.0


@dataclass
class Fault:
    """Strikes every `every`th access to an attribute, `times` times."""

    port: str
    attribute: str
    error: int = 0
    reads_as: object = None
    stall: float = 0.0
    only_writing: str | None = None
    every: int = 1
    times: float = float("inf")
    seen: int = 0

    def strikes(self, port: str, attribute: str, written: str | None) -> bool:
        if (port, attribute) != (self.port, self.attribute):
            return False
        if self.only_writing not in (None, written):
            return False
        self.seen += 1
        return self.seen % self.every == 0 and self.seen <= self.every * self.times


class Write(NamedTuple):
    time: float
    port: str
    attribute: str
    text: str


class Hardware:
    """Call its methods inside `present`. Without `real_time`, time passes only in `sleep`."""

    def __init__(self, room: Room, seed: int, wiring: Wiring | None, real_time: bool) -> None:
        self._room_and_seed = room, seed
        self._wiring = wiring
        self._real_time = real_time
        self._lock = RLock()
        self._plugged_in: Counter[str] = Counter()
        self.classes: dict[str, dict[str, Device]] = {}
        self.rebuild()

    def rebuild(self, wiring: Wiring | None = None) -> None:
        """Everything as new, and the robot in its first place."""
        self.chassis = Chassis(World(*self._room_and_seed), wiring or self._wiring)
        self._stopwatch = Stopwatch()
        self._faults: list[Fault] = []
        self._writes: deque[Write] = deque(maxlen=10_000)
        self._accesses: Counter[str] = Counter()
        self._arriving: dict[str, tuple[float, str | None]] = {}
        self._battery = Device("", voltage_now=7_900_000, technology="Unknown")
        self.classes = {"power_supply": {"lego-ev3-battery": self._battery}}
        self.set_serial_number(f"0016{self._room_and_seed[1]:08X}")
        self.set_usb_cable(False)
        wiring = self.chassis.wiring
        if wiring.bumper:
            self.plug(str(wiring.bumper), "lego-ev3-touch")
        # Not in the order of the ports, on which nothing may rely.
        for port in (*wiring.motors, *wiring.sensors)[::-1]:
            self.plug(str(port))

    @contextmanager
    def present(self) -> Iterator[None]:
        """Bring the world up to the present, and keep other threads out."""
        with self._lock:
            if self._real_time:
                self.chassis.sleep(self._stopwatch.lap())
            for port, (due, driver) in list(self._arriving.items()):
                if self.chassis.now() >= due:
                    self.plug(port, driver)
            yield

    def access(self, device: Device, attribute: str, written: str | None = None) -> str:
        """One read or write by a program."""
        self._accesses[attribute] += 1
        if not device.plugged:
            raise refusal(errno.ENODEV)
        for fault in self._faults:
            if fault.strikes(device.port, attribute, written):
                time.sleep(fault.stall)
                if fault.error:
                    raise refusal(fault.error)
                if fault.reads_as is not None and written is None:
                    return str(fault.reads_as)
        if written is None:
            return str(device.show(attribute))
        device.store(attribute, written)
        self._writes.append(Write(self.chassis.now(), device.port, attribute, written))
        return ""

    def plug(self, port: str, driver: str | None = None, root_only_seconds: float = 0.0) -> None:
        """A device gets a new number each time, and is root's until udev hands it over."""
        self.unplug(port)
        device: Device
        if port.isdigit():
            kind, stem = SENSORS, "sensor"
            device = Sensor(self.chassis, port, driver or "lego-ev3-color")
        else:
            kind, stem = MOTORS, "motor"
            device = Motor(self.chassis, port, driver or "lego-ev3-l-motor")
        device.handed_over_at = self.chassis.now() + root_only_seconds
        self.classes.setdefault(kind, {})[f"{stem}{self._plugged_in[kind]}"] = device
        self._plugged_in[kind] += 1

    def push_cable_in(self, port: str, driver: str | None = None) -> None:
        """Like `plug`, but the device takes as long to appear as a real one."""
        self.unplug(port)
        slow = port.isdigit() and driver in (None, "lego-ev3-color")
        seconds = COLOUR_SENSOR_REPLUG_SECONDS if slow else REPLUG_SECONDS
        self._arriving[port] = self.chassis.now() + seconds, driver

    def set_silent(self, port: str, silent: bool = True) -> None:
        """The sensor stays plugged in, but sends nothing."""
        for sensor in self.classes[SENSORS].values():
            if isinstance(sensor, Sensor) and sensor.port == port:
                sensor.silent_since = self.chassis.now() if silent else None

    def unplug(self, port: str) -> None:
        self._arriving.pop(port, None)
        for devices in self.classes.values():
            for name, device in list(devices.items()):
                if device.port == port:
                    devices.pop(name).plugged = False
                    if isinstance(device, Motor):
                        device.halt()

    def unload_drivers(self) -> None:
        """As after a start with nothing plugged in: not even the class folders are there."""
        for port in "1234ABCD":
            self.unplug(port)
        del self.classes[SENSORS], self.classes[MOTORS]

    def inject(self, *faults: Fault) -> None:
        """In place of any earlier faults."""
        self._faults = list(faults)

    def set_battery(self, volts: float, technology: str = "Unknown") -> None:
        self._battery.facts |= {"voltage_now": round(volts * 1e6), "technology": technology}

    def set_serial_number(self, number: str) -> None:
        """Makes it another brick: with ev3dev, all have the same name and the same SSH key."""
        facts = ("MODEL=LEGO MINDSTORMS EV3", f"SERIAL_NUM={number}", "TYPE=main")
        board = Device("", uevent="\n".join(f"BOARD_INFO_{fact}" for fact in facts))
        self.classes["board-info"] = {"board0": board}

    def set_usb_cable(self, plugged: bool) -> None:
        """Without it, the brick is taken to be on Wi-Fi."""
        carriers = {"usb0": 0, "usb1": int(plugged), "wlan0": int(not plugged)}
        self.classes["net"] = {name: Device("", carrier=up) for name, up in carriers.items()}

    def writes(self) -> list[Write]:
        return list(self._writes)

    def accesses(self) -> Counter[str]:
        return self._accesses

    def driven_until(self) -> float:
        """When the last wheel stopped, or will."""
        motors = self.classes[MOTORS].values()
        return max(motor.running_until for motor in motors if isinstance(motor, Motor))
