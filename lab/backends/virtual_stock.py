"""`--robot virtual:usb` and `virtual:serial`: the real links, to a virtual brick in real time."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ...robot.stock.link import Route
from ...robot.stock.serial_port import SerialRoute
from ...robot.stock.usb import UsbRoute
from ...sim.room import Room
from ...sim.virtual_stock.brick import VirtualBrick
from ...sim.virtual_stock.usb import HidLibrary
from ..settings import Settings
from . import split_robot
from .connection import Connection
from .stock import StockConnection


@contextmanager
def connect(settings: Settings, room: Room) -> Iterator[Connection]:
    brick = VirtualBrick(room, settings.seed, settings.wiring, real_time=True)
    with ExitStack() as stack:
        route: Route = SerialRoute(brick.url)
        if split_robot(settings.robot)[0] == "virtual:usb":
            # Its own locks, so that two commands can each have a virtual brick.
            route = UsbRoute("", HidLibrary(brick), Path(stack.enter_context(TemporaryDirectory())))
        connection = stack.enter_context(closing(StockConnection(route)))
        connection.scene = brick.chassis
        yield connection
