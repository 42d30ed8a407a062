"""A brick with LEGO's firmware: `--robot usb`, `bluetooth:NAME`, `wifi:HOST` and `serial:PORT`."""

from collections.abc import Callable
from contextlib import closing

from ...robot.config.wiring import Wiring
from ...robot.controls import Controls
from ...robot.interface import Brick, Clock
from ...robot.stock.bluetooth import BluetoothRoute
from ...robot.stock.choosing import robot_text
from ...robot.stock.identity import identify
from ...robot.stock.link import Link, Route, open_link
from ...robot.stock.robot import StockRobot, stop_all_motors
from ...robot.stock.serial_port import SerialRoute
from ...robot.stock.usb import UsbRoute
from ...robot.stock.wifi import WifiRoute
from ..settings import Settings
from . import split_robot
from .connection import Connection

ROUTES: dict[str, Callable[[str], Route]] = {
    "usb": UsbRoute,
    "bluetooth": BluetoothRoute,
    "wifi": WifiRoute,
    "serial": SerialRoute,
}


class StockConnection(Connection):
    """Opens one link when it is first needed, and keeps it until `close`."""

    def __init__(self, route: Route, clock: Clock | None = None) -> None:
        self._route, self._clock = route, clock
        self._link: Link | None = None

    def identify(self, controls: Controls) -> Brick:
        return identify(self._linked(lambda: controls.stopping))

    def open_robot(self, wiring: Wiring, sensor_mode: str = "ambient") -> StockRobot:
        return StockRobot(self._linked(), wiring, sensor_mode)

    def stop(self) -> None:
        stop_all_motors(self._linked())

    def close(self) -> None:
        if self._link:
            self._link.close()
            self._link = None

    def _linked(self, cancelled: Callable[[], bool] = lambda: False) -> Link:
        self._link = self._link or open_link(self._route, self._clock, cancelled)
        return self._link


def usb_bricks() -> dict[str, str]:
    """Each brick's name, by what to give `--robot`. Nothing is opened, so this can be polled."""
    bricks = UsbRoute().plugged_in()
    return {robot_text("usb", brick, bricks): brick.name or "EV3" for brick in bricks}


def route_for(robot: str) -> Route:
    kind, address = split_robot(robot)
    return ROUTES[kind](address.strip())


def connect(settings: Settings, room: None) -> closing[StockConnection]:
    return closing(StockConnection(route_for(settings.robot)))
