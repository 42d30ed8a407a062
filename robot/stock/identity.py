"""Asks a brick which one it is, and what is plugged in. Nothing moves."""

from collections.abc import Sequence

from ..interface import Brick
from .choosing import as_serial_number
from .codec import MOTOR_PORTS, SENSOR_PORTS, Command
from .devices import EMPTY, UNDETERMINED, device_kind
from .link import Link

# For a sensor that has only just been plugged in.
STARTING_SECONDS = 3.0
ASK_AGAIN_SECONDS = 0.1


def identify(link: Link) -> Brick:
    """The serial number is the Bluetooth address, so it is the same on every kind of link."""
    name, address = link.insist(Command().brick_name().serial_number())
    types = ask_types(link, [*SENSOR_PORTS, *MOTOR_PORTS])
    ports = {str(port): device_kind(number) for port, number in types.items() if number != EMPTY}
    return Brick(_text(name), as_serial_number(_text(address)), ports)


def ask_types(link: Link, ports: Sequence[int | str]) -> dict[int | str, int]:
    """The firmware's number for the device on each port, once all have had time to start."""
    command = Command()
    for port in ports:
        command.type_and_mode(port)
    give_up = link.clock.now() + STARTING_SECONDS
    while UNDETERMINED in (types := link.insist(command)[::2]) and link.clock.now() < give_up:
        link.clock.sleep(ASK_AGAIN_SECONDS)
    return dict(zip(ports, types, strict=True))


def _text(data: bytes) -> str:
    """It will be printed, so control characters are left out."""
    text = data.partition(b"\0")[0].decode(errors="replace")
    return "".join(filter(str.isprintable, text)).strip()
