"""LEGO's direct commands as byte codes. No I/O.

firmware_notes/stock.md lists the operations.
"""

import struct
from collections.abc import Iterable
from typing import NamedTuple, Self

SENSOR_PORTS = (1, 2, 3, 4)
MOTOR_PORTS = "ABCD"
LIGHT_MODES = {"reflect": 0, "ambient": 1}
TOUCH_MODE = 0
KEEP_TYPE = 0
# Both include the zero that ends the text.
NAME_BYTES, SERIAL_NUMBER_BYTES = 32, 13
# A command has two local variables: a timer's deadline, and the running checksum.
TIMER, CHECKSUM, LOCAL_BYTES = b"\x40", b"\x44", 8

_LAYER = 0  # this brick, not one chained to it
_FIRST_MOTOR_DEVICE = 16
_BLUETOOTH = 2


def constant(value: int) -> bytes:
    """The shortest form. The lowest value of each width is the firmware's "no value" marker."""
    if abs(value) < 32:
        return bytes([value & 0x3F])
    for prefix, width in ((0x81, 1), (0x82, 2), (0x83, 4)):
        if abs(value) < 1 << (8 * width - 1):
            return bytes([prefix]) + value.to_bytes(width, "little", signed=True)
    raise ValueError(f"{value} does not fit a 32-bit parameter.")


def global_variable(offset: int) -> bytes:
    """Where in the reply a result goes."""
    if offset < 32:
        return bytes([0x60 + offset])
    return struct.pack("<BB", 0xE1, offset) if offset < 256 else struct.pack("<BH", 0xE2, offset)


def _mask(ports: Iterable[str]) -> int:
    return sum({1 << MOTOR_PORTS.index(port) for port in ports})


class Operation(NamedTuple):
    code: bytes  # without the variables that take its results
    results: tuple[str, ...] = ()  # each a format of the struct module
    seconds: float = 0.0  # how long the brick waits in it


class Command:
    """Operations for the brick to run in order. Sensor ports are 1 to 4, motor ports A to D."""

    def __init__(self, operations: Iterable[Operation] = ()) -> None:
        self.operations = list(operations)

    def then(self, other: "Command") -> Self:
        self.operations += other.operations
        return self

    def run_motor(self, port: str, speed: int, milliseconds: int) -> Self:
        """A regulated speed from -100 to 100 with no ramps, then the brake. Does not wait."""
        if abs(speed) > 100 or milliseconds < 0:
            raise ValueError(f"A motor cannot run at {speed} for {milliseconds} ms.")
        return self._add(b"\xaf", _LAYER, _mask(port), speed, 0, milliseconds, 0, True)

    def stop_motors(self, ports: Iterable[str], brake: bool) -> Self:
        return self._add(b"\xa3", _LAYER, _mask(ports), brake)

    def reset_motors(self) -> Self:
        """Stop all four, and undo any inversion that an earlier program left."""
        return self._add(b"\xb4")

    def wait(self, milliseconds: int) -> Self:
        code = b"\x85" + constant(milliseconds) + TIMER + b"\x86" + TIMER
        self.operations.append(Operation(code, seconds=milliseconds / 1000))
        return self

    def light(self, port: int, sensor_mode: str = "ambient") -> Self:
        """A float, once the sensor is in that mode. NaN on an empty port."""
        mode = LIGHT_MODES[sensor_mode]
        return self._add(b"\x99\x1d", _LAYER, port - 1, KEEP_TYPE, mode, 1, results="f")

    def touch(self, port: int) -> Self:
        """100 while a touch sensor is pressed, and 0 while it is not."""
        return self._add(b"\x9a", _LAYER, port - 1, KEEP_TYPE, TOUCH_MODE, results="b")

    def touch_edges(self, port: int) -> Self:
        """How often a touch sensor's signal has risen, and how often it has fallen."""
        self._add(b"\x99\x1f", _LAYER, port - 1, results="f")
        return self._add(b"\x99\x19", _LAYER, port - 1, results="f")

    def type_and_mode(self, port: int | str) -> Self:
        if isinstance(port, str):
            device = _FIRST_MOTOR_DEVICE + MOTOR_PORTS.index(port)
        else:
            device = port - 1
        return self._add(b"\x99\x05", _LAYER, device, results="b b")

    def degrees_turned(self, port: str) -> Self:
        return self._add(b"\xb3", _LAYER, MOTOR_PORTS.index(port), results="i")

    def battery_volts(self) -> Self:
        return self._add(b"\x81\x01", results="f")

    def battery_percent(self) -> Self:
        return self._add(b"\x81\x12", results="b")

    def brick_name(self) -> Self:
        return self._add(b"\xd3\x0d", NAME_BYTES, results=f"{NAME_BYTES}s")

    def serial_number(self) -> Self:
        """The Bluetooth address as text. The brick knows it even with Bluetooth off."""
        size = SERIAL_NUMBER_BYTES
        return self._add(b"\xd3\x0c", _BLUETOOTH, size, results=f"{size}s")

    def _add(self, opcode: bytes, *arguments: int, results: str = "") -> Self:
        code = opcode + b"".join(map(constant, arguments))
        self.operations.append(Operation(code, tuple(results.split())))
        return self
