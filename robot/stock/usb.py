"""`usb[:NAME]`: finds and opens bricks on a USB cable, through the hidapi library."""

import sys
from contextlib import ExitStack, suppress
from hashlib import sha256
from importlib import import_module
from os import fsdecode, fsencode
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from ..interface import Clock, RobotError
from .choosing import Sighting, as_serial_number, choose
from .link import POLL_SECONDS, Route, Transport

VENDOR, PRODUCT, UPDATE_MODE_PRODUCT = 0x0694, 0x0005, 0x0006
FULL_SPEED_REPORT, HIGH_SPEED_REPORT = 64, 1024
# hidapi keeps up to 64 unread reports. The brick is polled every millisecond.
MOST_LEFTOVERS, LEFTOVER_MILLISECONDS = 70, 5
POLL_MILLISECONDS = round(POLL_SECONDS * 1000)
UDEV_RULE = (
    f'SUBSYSTEM=="hidraw", ATTRS{{idVendor}}=="{VENDOR:04x}", '
    f'ATTRS{{idProduct}}=="{PRODUCT:04x}", TAG+="uaccess"'
)
NO_PERMISSION = (
    "Linux gives you no permission to open the brick. Install this udev rule once, then plug "
    "the cable in again:\n"
    f"  echo '{UDEV_RULE}' | sudo tee /etc/udev/rules.d/70-ev3.rules\n"
    "  sudo udevadm control --reload"
)
BUSY = (
    "The brick is busy: another program has it open. Close LEGO's software, or end the other "
    "lightseeker command with Ctrl-C, which also stops the motors."
)
UPDATE_MODE = (
    "The brick is in firmware-update mode, and its screen says Updating. Let the update finish. "
    "If none is running, take the battery out, put it back and switch the brick on."
)
NO_BRICK = (
    "No brick is on USB. Switch it on, wait for its menu, and plug the cable into the small port "
    "marked PC. Some cables only charge, so try another. With an ev3dev card in it, use ssh://."
)


def _hidapi() -> Any:
    # On Linux, `hid` goes through libusb and would have to detach the system's driver.
    with suppress(ImportError):
        module = import_module("hidraw" if sys.platform == "linux" else "hid")
        if hasattr(module, "device"):
            return module
    raise RobotError(
        "USB needs the package hidapi, which is missing or hidden by the other package `hid`. "
        "Remove that one, or give Lightseeker an environment of its own: see docs/install.md."
    )


class HidTransport(Transport):
    """One frame to a report, in both directions."""

    def __init__(self, device: Any, cleanup: ExitStack) -> None:
        self._device, self._cleanup = device, cleanup
        # A reply fills its report, so the first one shows whether longer frames fit.
        self.longest_frame = FULL_SPEED_REPORT

    def write(self, frame: bytes) -> None:
        # hidapi takes the first byte as a report id, and the brick's reports have none.
        if self._device.write(b"\0" + frame) < 0:
            raise OSError("write error")

    def read(self, size: int) -> bytes:
        try:
            report = bytes(self._device.read(HIGH_SPEED_REPORT, POLL_MILLISECONDS))
        except OSError:  # on Linux, a signal such as Ctrl-C fails one read. A lost link fails all
            report = bytes(self._device.read(HIGH_SPEED_REPORT, POLL_MILLISECONDS))
        if len(report) > FULL_SPEED_REPORT:
            self.longest_frame = HIGH_SPEED_REPORT
        return report[: 2 + int.from_bytes(report[:2], "little")]

    def close(self) -> None:
        self._cleanup.close()


class UsbRoute(Route):
    """`wanted` is a brick's name or serial number, or empty for the only brick.

    `library` stands in for hidapi's module. `locks` is the folder that marks bricks in use.
    """

    advice = "Check the cable, and that the brick is on."
    silence_advice = "Close LEGO's software, restart the brick and plug the cable in again."
    tethered = True

    def __init__(self, wanted: str = "", library: Any = None, locks: Path | None = None) -> None:
        self.name = f"usb:{wanted}" if wanted else "usb"
        self._wanted = wanted
        self._library = library or _hidapi()
        self._locks = locks or user_cache_path("lightseeker", appauthor=False)

    def open(self, clock: Clock) -> Transport:
        bricks = self.plugged_in()
        if not bricks:
            raise RobotError(NO_BRICK)
        return self.open_path(choose("usb", self._wanted, bricks).path)

    def plugged_in(self) -> list[Sighting]:
        """Nothing is opened. A brick tells USB the name that it had when it was switched on."""
        return [
            Sighting(
                found["product_string"],
                as_serial_number(found["serial_number"]),
                fsdecode(found["path"]),
                problem,
            )
            for product, problem in ((PRODUCT, ""), (UPDATE_MODE_PRODUCT, UPDATE_MODE))
            for found in self._library.enumerate(VENDOR, product)
        ]

    def open_path(self, path: str) -> Transport:
        # The brick holds one command, so a second program would overwrite the first one's.
        lock = self._locks / f"usb-{sha256(fsencode(path)).hexdigest()[:12]}.lock"
        with ExitStack() as cleanup:
            try:
                cleanup.enter_context(FileLock(lock, timeout=0, thread_local=False))
            except Timeout as error:
                raise RobotError(BUSY) from error
            device = self._library.device()
            try:
                device.open_path(fsencode(path))
            except OSError as error:
                reason = device.error()
                if sys.platform == "linux" and "Permission denied" in reason:
                    raise RobotError(NO_PERMISSION) from error
                raise RobotError(
                    f"Could not open the brick ({reason}). See whether another program has it "
                    f"open, such as LEGO's software. {self.advice}"
                ) from error
            cleanup.callback(device.close)
            with suppress(OSError):  # the first command will show that the brick has gone
                for _ in range(MOST_LEFTOVERS):  # replies that an earlier program did not read
                    if not device.read(HIGH_SPEED_REPORT, LEFTOVER_MILLISECONDS):
                        break
            return HidTransport(device, cleanup.pop_all())


def tried_bricks() -> list[Sighting]:
    """Each with the reason why it cannot be opened, if any. One in use is not disturbed."""
    usb, bricks = UsbRoute(), []
    for brick in usb.plugged_in():
        try:
            usb.open_path(choose("usb", "", [brick]).path).close()
        except RobotError as error:
            brick = brick._replace(problem=str(error))
        bricks.append(brick)
    return bricks
