"""Asks which brick this is and what is plugged in. The shell does that at once, unlike Python."""

import re

from ....robot.ev3dev.device_types import DEVICE_TYPES, port_and_driver
from ....robot.interface import Brick, RobotError
from .shell import Shell

# One line for each device, which holds its `uevent`.
DEVICES = """cd /sys/class && for device in board-info/* lego-sensor/* tacho-motor/*; do
  { while read -r fact; do printf '%s\\t' "$fact"; done <$device/uevent; } 2>/dev/null; echo
done"""


def check_is_brick(shell: Shell) -> None:
    shell.run("command -v brickrun && [ -d /sys/class/board-info ]")
    if shell.status:
        raise RobotError(
            f"{shell.address.host} is not a brick with ev3dev-stretch: it has no brickrun or no "
            "LEGO drivers. Check the address, or flash the card as docs/ev3dev.md says."
        )


def identify(shell: Shell) -> Brick:
    """All new cards have the same name and SSH key: only the serial number tells bricks apart."""
    name, *lines = shell.run(f"uname -n\n{DEVICES}")
    devices = (port_and_driver(line.replace("\t", "\n")) for line in lines)
    ports = {port: DEVICE_TYPES.get(driver, (driver,))[0] for port, driver in devices if port}
    serial_number = "".join(re.findall(r"BOARD_INFO_SERIAL_NUM=(\w+)", " ".join(lines)))
    return Brick(name, serial_number.lower(), ports)


def usb_cable_is_in(shell: Shell) -> bool:
    """The port marked PC has two network interfaces: one for Linux and macOS, one for Windows."""
    return "1" in shell.run("cat /sys/class/net/usb[01]/carrier")
