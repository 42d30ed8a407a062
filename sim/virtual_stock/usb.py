"""Stands in for hidapi's `hid` module, with virtual bricks on its cables."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .brick import VirtualBrick
from .link import USB_ROUND_TRIPS

VENDOR, PRODUCT, UPDATE_MODE_PRODUCT = 0x0694, 0x0005, 0x0006
VENDOR_USAGE_PAGE = 0xFF00
MOST_QUEUED_REPORTS = 30
# A reply to an earlier program, which ended without reading it.
LEFTOVER_REPLY = bytes.fromhex("07 00 2A 00 02 CD CC FC 40")


@dataclass
class Cable:
    brick: VirtualBrick
    report_bytes: int
    product: int
    # False stands for Linux with no udev rule.
    permitted: bool
    plugged_in: bool = True
    # So many of the next reads fail, as on Linux when a signal such as Ctrl-C interrupts the wait.
    signals: int = 0

    @property
    def alive(self) -> bool:
        return self.plugged_in and self.brick.switched_on


class HidLibrary:
    """Has the module's `enumerate` and `device`."""

    def __init__(self, *bricks: VirtualBrick) -> None:
        self.cables: dict[bytes, Cable] = {}
        for brick in bricks:
            self.plug(brick)

    def plug(
        self,
        brick: VirtualBrick,
        *,
        full_speed: bool = False,
        update_mode: bool = False,
        permitted: bool = True,
    ) -> Cable:
        product = UPDATE_MODE_PRODUCT if update_mode else PRODUCT
        cable = Cable(brick, 64 if full_speed else 1024, product, permitted)
        self.cables[f"virtual-hid-{len(self.cables)}".encode()] = cable
        brick.link.round_trips = USB_ROUND_TRIPS
        brick.link.to_laptop.put(brick.now(), LEFTOVER_REPLY)
        return cable

    def enumerate(self, vendor_id: int = 0, product_id: int = 0) -> list[dict[str, Any]]:
        return [
            {
                "path": path,
                "vendor_id": VENDOR,
                "product_id": cable.product,
                "serial_number": cable.brick.serial_number if cable.product == PRODUCT else "",
                "manufacturer_string": "LEGO Group",
                "product_string": cable.brick.name if cable.product == PRODUCT else "",
                "usage_page": VENDOR_USAGE_PAGE,
                "usage": 1,
                "interface_number": 0,
            }
            for path, cable in self.cables.items()
            if cable.alive and vendor_id in (0, VENDOR) and product_id in (0, cable.product)
        ]

    def device(self) -> "HidDevice":
        return HidDevice(self.cables)


class HidDevice:
    """As on Linux and Windows, nothing keeps two programs from opening the same brick."""

    def __init__(self, cables: dict[bytes, Cable]) -> None:
        self._cables = cables
        self._cable: Cable | None = None
        self._error = "Success"

    def open_path(self, path: bytes) -> None:
        if not isinstance(path, bytes):
            raise TypeError(f"Argument 'path' has incorrect type (expected bytes, got {path!r})")
        cable = self._cables.get(path)
        if not (cable and cable.alive and cable.permitted):
            reason = "Permission denied" if cable and cable.alive else "No such file or directory"
            self._error = f"Failed to open a device with path '{path.decode()}': {reason}"
            raise OSError("open failed")
        self._cable = cable

    def error(self) -> str:
        return self._error

    def close(self) -> None:
        self._cable = None

    def write(self, buff: Iterable[int]) -> int:
        """Failure is a result of -1, not an exception."""
        cable, data = self._opened(), bytes(buff)
        if not cable.alive:
            return -1
        if data[:1] != b"\0" or len(data) - 1 > cable.report_bytes:
            cable.brick.firmware.rejections.append(
                f"a report is a zero and then at most {cable.report_bytes} bytes"
            )
            return -1
        if cable.product == PRODUCT:  # the updater runs no direct commands
            cable.brick.write(data[1:], as_report=True)
        return len(data)

    def read(self, max_length: int, timeout_ms: int = 0) -> list[int]:
        """One report. What does not fit in `max_length` is lost. A timeout of 0 means none."""
        cable = self._opened()
        brick = cable.brick
        if not cable.alive or cable.signals:
            cable.signals = max(0, cable.signals - 1)
            raise OSError("read error")
        brick.forget_replies(keep=MOST_QUEUED_REPORTS)
        reply = brick.read_report(timeout_ms / 1000 if timeout_ms > 0 else math.inf)
        report = reply.ljust(cable.report_bytes, b"\0")[: cable.report_bytes] if reply else b""
        return list(report[:max_length])

    def _opened(self) -> Cable:
        if self._cable is None:
            raise ValueError("not open")
        return self._cable
