"""Every brick on USB or paired by Bluetooth."""

from ..interface import RobotError
from .bluetooth import paired_bricks
from .choosing import Sighting, robot_text
from .usb import UsbRoute


def survey() -> tuple[dict[str, Sighting], list[str]]:
    """The bricks by what to give `--robot` for each, and why any more could not be seen."""
    usb = UsbRoute()
    on_usb = [usb.tried(brick) for brick in usb.plugged_in()]
    bricks = {robot_text("usb", brick, on_usb): brick for brick in on_usb}
    try:
        paired = paired_bricks()
    except RobotError as error:
        return bricks, [str(error)]
    return bricks | {robot_text("bluetooth", brick, paired): brick for brick in paired}, []
