"""`serial:PORT`: finds and opens serial ports, and says what to do when one will not open."""

import errno
import os
import re
from contextlib import suppress
from typing import NamedTuple

import serial
from serial.tools import list_ports

from ..interface import Clock, RobotError
from .link import LIST_ADVICE, POLL_SECONDS, WRITE_SECONDS, DialError, Route, Transport

USB_ADVICE = "The brick's USB is not a serial port. For a cable, use --robot usb."
RANGE_ADVICE = "Check that the brick is on, in range and not connected to another computer."
BLUETOOTH_CHECKS = (
    "Check each of these:\n"
    "- The brick is on, and iPhone/iPad/iPod is unticked in its Bluetooth settings.\n"
    f"- It is not the wrong port (on Windows, use the outgoing one). {LIST_ADVICE}\n"
    "- The brick runs LEGO's own firmware. With an ev3dev card in it, use ssh://.\n"
    "If all is so, restart the brick. On macOS, also forget the brick and pair it again."
)
WINDOWS_DIAL_TRIES = 10

# On Windows, the outgoing port's id holds the brick's address, which starts with LEGO's prefix.
_BRICK = re.compile(r"ev3|rfcomm|bthenum.*[&_]001653[0-9a-f]{6}", re.IGNORECASE)
# On Windows pyserial gives no error number, only text. There "denied" means "in use".
_WINDOWS_ERRORS = {"FileNotFoundError": errno.ENOENT, "PermissionError": errno.EBUSY}
# Windows fails with these now and then, even with the brick on and in range.
_WINDOWS_DIAL_FAILED = re.compile(r"None, (121|1168)\)")


class Port(NamedTuple):
    device: str
    description: str
    likely: bool


def find_ports() -> list[Port]:
    """Every serial port. None of them is opened."""
    ports = []
    for found in list_ports.comports():
        likely = bool(_BRICK.search(f"{found.device} {found.description} {found.hwid}"))
        ports.append(Port(found.device, found.description.removeprefix("n/a"), likely))
    return sorted(ports)


class SerialTransport(Transport):
    def __init__(self, port: serial.Serial) -> None:
        self._port = port

    def write(self, frame: bytes) -> None:
        try:
            self._port.write(frame)
        except serial.SerialTimeoutException as error:
            raise TimeoutError from error

    def read(self, size: int) -> bytes:
        return self._port.read(size)

    def close(self) -> None:
        # Closing would wait for bytes that a dead link never takes. On such a link the flush
        # fails too, with an error whose class depends on the operating system.
        with suppress(Exception):
            self._port.reset_output_buffer()
        self._port.close()


class SerialRoute(Route):
    """`port` is a device or a pyserial URL."""

    advice = RANGE_ADVICE
    silence_advice = BLUETOOTH_CHECKS

    def __init__(self, port: str) -> None:
        self.name = port

    def open(self, clock: Clock) -> Transport:
        return SerialTransport(open_port(self.name))


def open_port(name: str) -> serial.Serial:
    """Open a device or a pyserial URL for this program alone."""
    if not name:
        raise RobotError(f"Name the port: serial:/dev/rfcomm0 or serial:COM5. {LIST_ADVICE}")
    if name.lower() == "usb" or "hidraw" in name:
        raise RobotError(USB_ADVICE)
    try:
        return serial.serial_for_url(
            name, timeout=POLL_SECONDS, write_timeout=WRITE_SECONDS, exclusive=True
        )
    except (OSError, ValueError, re.error) as error:
        tries = WINDOWS_DIAL_TRIES if _WINDOWS_DIAL_FAILED.search(str(error)) else 1
        raise DialError(_advice(name, error), tries) from error


def _advice(name: str, error: Exception) -> str:
    number = getattr(error, "errno", None) or next(
        (number for text, number in _WINDOWS_ERRORS.items() if text in str(error)), None
    )
    if number == errno.ENOENT:
        return f"There is no port {name}. Pair the brick first. {LIST_ADVICE}\n{USB_ADVICE}"
    if number in (errno.EBUSY, errno.EAGAIN):
        return (
            f"{name} is busy: another program has it open. Close LEGO's software, or end the "
            "other lightseeker command with Ctrl-C, which also stops the motors."
        )
    if number in (errno.EACCES, errno.EPERM):
        return (
            f"You have no permission to open {name}. On Linux, join the group that owns it "
            "(sudo usermod -aG dialout $USER), then log in again."
        )
    if os.path.isfile(name) or os.path.isdir(name) or os.strerror(errno.ENOTTY) in str(error):
        return f"{name} is not a serial port. {LIST_ADVICE}"
    return f"Could not open {name} ({error}). Check the name. {RANGE_ADVICE} {LIST_ADVICE}"
