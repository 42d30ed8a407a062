"""Teaches pyserial the URL `ev3://NAME`: a virtual brick in this process, on any system.

The port behaves as a Bluetooth port does on Linux, where it opens before anything is dialled.
pyserial finds this module, and the class in it, by their names.
"""

import errno
import math
from itertools import count
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, WeakSet, WeakValueDictionary

import serial

if TYPE_CHECKING:
    from .brick import VirtualBrick

# Both are assumptions: how long a connection takes to end, and how long a dead brick is dialled.
DISCONNECT_SECONDS = 0.1
DIAL_SECONDS = 5.0
WINDOWS_FAILURE = "OSError(22, 'The semaphore timeout period has expired.', None, 121)"

_bricks: "WeakValueDictionary[str, VirtualBrick]" = WeakValueDictionary()
_open_ports: "WeakSet[Serial]" = WeakSet()
_closed_at: "WeakKeyDictionary[VirtualBrick, float]" = WeakKeyDictionary()
_numbers = count(1)

serial.protocol_handler_packages.append(__name__.rpartition(".")[0])


def register(brick: "VirtualBrick") -> str:
    """Return the URL that reaches the brick for as long as it exists."""
    url = f"ev3://virtual{next(_numbers)}"
    _bricks[url] = brick
    return url


class Serial(serial.SerialBase):
    def open(self) -> None:
        brick = _bricks.get(self.port or "")
        if brick is None:
            raise serial.SerialException(errno.ENOENT, f"no virtual brick at {self.port}")
        if any(other.port == self.port for other in _open_ports):
            raise serial.SerialException(errno.EBUSY, "a brick takes one connection at a time")
        if brick.link.failing_opens:
            brick.link.failing_opens -= 1
            raise serial.SerialException(f"could not open port {self.port!r}: {WINDOWS_FAILURE}")
        self._brick = brick
        # An open during the end of the last connection succeeds, but does not dial.
        disconnected_at = _closed_at.get(brick, -math.inf) + DISCONNECT_SECONDS
        self._dialled = brick.switched_on and brick.now() >= disconnected_at
        self._hangs_up_at = disconnected_at if brick.switched_on else brick.now() + DIAL_SECONDS
        self.is_open = True
        _open_ports.add(self)
        self.reset_input_buffer()

    def close(self) -> None:
        if self.is_open and self._dialled:
            _closed_at[self._brick] = self._brick.now()
        self.is_open = False
        _open_ports.discard(self)

    def read(self, size: int = 1) -> bytes:
        try:
            return self._connected().read(size, math.inf if self.timeout is None else self.timeout)
        except RuntimeError as error:
            raise serial.SerialException(error) from error

    def write(self, data: Any) -> int:
        brick = self._connected()
        if self._dialled:
            brick.write(bytes(data))
        return len(data)

    @property
    def in_waiting(self) -> int:
        return self._connected().bytes_waiting()

    def reset_input_buffer(self) -> None:
        self._connected().read(self.in_waiting, 0.0)

    def reset_output_buffer(self) -> None:
        """What is written has already left."""

    def _reconfigure_port(self) -> None:
        """Speed, parity and the like mean nothing over Bluetooth."""

    def _connected(self) -> "VirtualBrick":
        if not self.is_open:
            raise serial.PortNotOpenError()
        brick = self._brick
        if not (brick.switched_on if self._dialled else brick.now() < self._hangs_up_at):
            raise serial.SerialException("device disconnected")
        return brick
