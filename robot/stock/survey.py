"""Every brick on USB or paired by Bluetooth."""

from ..interface import RobotError
from .bluetooth import paired_bricks
from .choosing import Sighting, robot_text
from .usb import UsbRoute


def survey() -> tuple[dict[str, Sighting], list[str]]:
    """The bricks by what to give `--robot` for each, and why any more could not be seen."""
    bricks: dict[str, Sighting] = {}
    notes = []
    for kind, find in (("usb", _on_usb), ("bluetooth", paired_bricks)):
        try:
            found = find()
            bricks |= {robot_text(kind, brick, found): brick for brick in found}
        except RobotError as error:
            notes.append(str(error))
    return bricks, notes


def _on_usb() -> list[Sighting]:
    usb = UsbRoute()
    return [usb.tried(brick) for brick in usb.plugged_in()]
