"""`bluetooth[:NAME]`: finds a paired brick, and opens its port or dials its address."""

import ctypes
import errno
import os
import socket
import struct
import sys

from ..interface import Clock, RobotError
from .choosing import Sighting, as_serial_number, choose
from .link import HANG_UP_TRIES, DialError, Route, SocketTransport, Transport
from .paired import BY_ADDRESS, paired_devices
from .serial_port import RANGE_ADVICE, SerialRoute, SerialTransport, open_port

LEGO_PREFIX = "001653"
# Linux's numbers. Python has names for them only if it was built with the BlueZ headers.
AF_BLUETOOTH, BTPROTO_RFCOMM = 31, 3
CHANNEL = 1
PAIRING_ADVICE = "Pair the brick in this computer's Bluetooth settings. Its passkey is 1234."
# The system is still ending an earlier connection, or the brick has not yet noticed the end.
PASSING_ERRORS = (errno.EBUSY, errno.ECONNRESET, errno.ECONNREFUSED)


def paired_bricks(wanted: str = "") -> list[Sighting]:
    """The paired devices with an address of LEGO's, and any other that answers to `wanted`."""
    return [
        device
        for device in paired_devices()
        if device.serial_number.startswith(LEGO_PREFIX) or (wanted and device.answers_to(wanted))
    ]


class BluetoothRoute(SerialRoute):
    """`wanted` is a brick's name or serial number, or empty for the only paired brick."""

    def __init__(self, wanted: str = "") -> None:
        self.name = f"bluetooth:{wanted}" if wanted else "bluetooth"
        self._wanted = wanted

    def open(self, clock: Clock) -> Transport:
        brick = self._find()
        if brick.path:
            return SerialTransport(open_port(brick.path))
        try:
            return SocketTransport(dial(brick.serial_number))
        except OSError as error:
            advice = PAIRING_ADVICE if isinstance(error, PermissionError) else RANGE_ADVICE
            tries = HANG_UP_TRIES if error.errno in PASSING_ERRORS else 1
            raise DialError(f"Could not reach {self.name} ({error}). {advice}", tries) from error

    def _find(self) -> Sighting:
        if sys.platform == "linux" and (address := as_serial_number(self._wanted)):
            return Sighting("", address)
        bricks = paired_bricks(self._wanted)
        if not bricks:
            raise RobotError(
                f"No brick is paired with this computer. {PAIRING_ADVICE} {BY_ADDRESS}"
            )
        return choose("bluetooth", self._wanted, bricks)


def dial(serial_number: str) -> socket.socket:
    """An RFCOMM connection on Linux, which needs no port and no root."""
    address = bytes.fromhex(serial_number)[::-1]
    return connect(BTPROTO_RFCOMM, struct.pack("=H6sBx", AF_BLUETOOTH, address, CHANNEL))


def connect(protocol: int, address: bytes) -> socket.socket:
    """Connect to a packed C address, whose first field is its family.

    This calls the C library, because Python from uv or conda cannot pack a Bluetooth address.
    """
    (family,) = struct.unpack_from("=H", address)
    connection = socket.socket(family, socket.SOCK_STREAM, protocol)
    if ctypes.CDLL(None, use_errno=True).connect(connection.fileno(), address, len(address)):
        number = ctypes.get_errno()
        connection.close()
        raise OSError(number, os.strerror(number))
    return connection
