"""A virtual EV3 with stock firmware, at the far end of a link, in a simulated room."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from threading import RLock

from ...robot.config.wiring import Wiring
from ...robot.interface import Clock
from ..chassis import INSTANT, Chassis, Stopwatch
from ..room import Room
from ..world import World
from . import protocol_ev3
from .devices import Device
from .firmware import Firmware
from .link import Link
from .operations import Operations

TOUCH_POLL_SECONDS = 0.01


class VirtualBrick(Clock):
    """Open `url` with pyserial, plug the brick into a `usb.HidLibrary`, or use `serving`.

    The brick is also a clock. Unless it runs in `real_time`, time passes only while someone
    waits, in `sleep` or in a read, and that takes no real time.
    """

    def __init__(
        self,
        room: Room | None = None,
        seed: int = 0,
        wiring: Wiring | None = None,
        *,
        real_time: bool = False,
        round_trip: float | None = None,
        light_sensor: Device = Device.COLOUR,
        name: str = "EV3",
        serial_number: str | None = None,
    ) -> None:
        self.chassis = Chassis(World(room or Room(), seed), wiring)
        self.real_time = real_time
        self.name, self.serial_number = name, serial_number or f"001653{seed % 16**6:06x}"
        self.hardware = Operations(self.chassis, light_sensor, name, self.serial_number.upper())
        self.link = Link(self.now, seed, round_trip)
        self.firmware = Firmware(self.hardware, partial(self.link.send_reply, self.chassis.now))
        self.switched_on = True
        self.url = protocol_ev3.register(self)
        # What has reached the laptop. Over USB each piece is one report.
        self._arrived: deque[bytes] = deque()
        self._deliver = self.firmware.receive
        self._lock = RLock()
        self._stopwatch = Stopwatch()

    def plug(self, port: int | str, device: Device) -> None:
        """Sensor ports are 1 to 4, motor ports "A" to "D"."""
        with self._up_to_date():
            if isinstance(port, str):
                self.hardware.motors[port].plug(device)
            else:
                self.hardware.sensors[port].plug(device)

    def unplug(self, port: int | str) -> None:
        self.plug(port, Device.NONE)

    def press(self, port: int, seconds: float) -> None:
        """Hold a touch sensor down with a finger."""
        with self._up_to_date():
            self.hardware.sensors[port].held_until = self.chassis.now() + seconds

    def switch_off(self) -> None:
        """The wheels stop and the connection breaks."""
        with self._up_to_date():
            self.switched_on = False
            self.link.stall()
            self.hardware.output_stop(0, 0x0F, brake=0)

    def wheel_speeds(self) -> tuple[float, float]:
        """The degrees a second that the left and the right motor are being driven at.

        They are rounded to tens, which is about as finely as the firmware can set them.
        """
        with self._up_to_date():
            left, right = map(self.chassis.motor_speed, self.chassis.wiring.motors)
            return round(left, -1), round(right, -1)

    def now(self) -> float:
        with self._up_to_date():
            return self.chassis.now()

    def sleep(self, seconds: float) -> None:
        if self.real_time:
            time.sleep(seconds)
        else:
            self._run_until(self.chassis.now() + seconds)

    def write(self, data: bytes, as_report: bool = False) -> None:
        with self._up_to_date():
            self._deliver = self.firmware.receive_report if as_report else self.firmware.receive
            self.link.send_command(data)

    def read(self, size: int, timeout: float) -> bytes:
        """Return `size` bytes, or what has come when the time is up."""
        self._wait_for(size, timeout)
        with self._lock:
            data = b"".join(self._arrived)
            self._arrived = deque([data[size:]] if data[size:] else [])
        return data[:size]

    def read_report(self, timeout: float) -> bytes:
        """Return the next reply, or nothing when the time is up."""
        self._wait_for(1, timeout)
        with self._lock:
            return self._arrived.popleft() if self._arrived else b""

    def forget_replies(self, keep: int) -> None:
        """Forget all but the latest replies that have come and not been read."""
        with self._up_to_date():
            while len(self._arrived) > keep:
                self._arrived.popleft()

    def bytes_waiting(self) -> int:
        with self._up_to_date():
            return sum(map(len, self._arrived))

    def _wait_for(self, size: int, timeout: float) -> None:
        deadline = self.now() + timeout
        while self.bytes_waiting() < size and (left := deadline - self.now()) > INSTANT:
            if (seconds := min(self.seconds_to_next_event(), left)) == math.inf:
                raise RuntimeError("no reply is on its way: this would wait for ever")
            self.sleep(seconds)

    def seconds_to_next_event(self) -> float:
        """Infinite when nothing is under way."""
        with self._up_to_date():
            return max(0.0, self._next_event() - self.chassis.now())

    @contextmanager
    def _up_to_date(self) -> Iterator[None]:
        with self._lock:
            if self.real_time:
                self._run_until(self.chassis.now() + self._stopwatch.lap())
            yield

    def _next_event(self) -> float:
        link = self.link
        return min(self.firmware.wakes_at, link.to_brick.next_arrival, link.to_laptop.next_arrival)

    def _run_until(self, end: float) -> None:
        link, firmware = self.link, self.firmware
        while (due := self._next_event()) <= end + INSTANT:
            self._advance_to(due)
            if firmware.wakes_at == due:
                firmware.wake()
            elif link.to_brick.next_arrival == due:
                self._deliver(link.to_brick.take())
            else:
                self._arrived.append(link.to_laptop.take())
        self._advance_to(end)

    def _advance_to(self, moment: float) -> None:
        chassis = self.chassis
        touch_sensors = [port for port in self.hardware.sensors.values() if port.is_touch]
        first, last = (int(at / TOUCH_POLL_SECONDS) for at in (chassis.now(), moment))
        for poll in range(first + 1, last + 1) if touch_sensors else ():
            chassis.sleep(poll * TOUCH_POLL_SECONDS - chassis.now())
            for sensor in touch_sensors:
                sensor.count_edges()
        chassis.sleep(moment - chassis.now())
        # The chassis's sum of slices may fall a hair short, and then a wait would never be over.
        chassis.world.time = max(chassis.world.time, moment)
