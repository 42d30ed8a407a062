"""The backend contract on every link. The pytest option `--brick ROBOT` adds a physical EV3."""

from contextlib import ExitStack

import pytest

from lightseeker.lab.backends.stock import ROUTES, route_for
from lightseeker.robot.stock.codec import Command
from lightseeker.robot.stock.robot import StockRobot
from lightseeker.robot.stock.serial_port import SerialRoute
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from lightseeker.sim.virtual_stock.devices import Device
from support.contract import RobotContract
from support.stock_links import LINKS, linked, route_to

MEASURING_MILLISECONDS = 60
VARIANTS = ["NXT sensors", "medium motors", "pty", "by tachometer"]


def pytest_generate_tests(metafunc):
    physical = metafunc.config.getoption("--brick")
    if physical and physical.lower().partition(":")[0] not in ROUTES:
        raise pytest.UsageError("--brick takes usb, bluetooth:NAME, wifi:HOST or serial:PORT")
    kinds = [*LINKS, *VARIANTS, *(["physical"] if physical else [])]
    metafunc.parametrize("bench", kinds, indirect=True)


class Bench:
    """Measures the wheels with the brick's own tachometers, which is all a real one offers."""

    def __init__(self, link):
        self._link = link

    def open(self, wiring):
        return StockRobot(self._link, wiring)

    def wheel_speeds(self):
        command = Command().degrees_turned("B").degrees_turned("C").wait(MEASURING_MILLISECONDS)
        counts = self._link.insist(command.degrees_turned("B").degrees_turned("C"))
        return tuple((counts[i + 2] - counts[i]) * 1000 / MEASURING_MILLISECONDS for i in (0, 1))


class TestStockBrick(RobotContract):
    @pytest.fixture
    def bench(self, request):
        kind = request.param
        if kind == "physical":
            with linked(route_for(request.config.getoption("--brick"))) as link:
                yield Bench(link)
            return
        sensor = Device.NXT_LIGHT if kind == "NXT sensors" else Device.COLOUR
        brick = VirtualBrick(light_sensor=sensor)
        for port in "BC" if kind == "medium motors" else "":
            brick.plug(port, Device.MEDIUM_MOTOR)
        with ExitStack() as stack:
            if kind == "pty":
                route = SerialRoute(request.getfixturevalue("lockstep_pty")(brick))
            else:
                route = stack.enter_context(route_to(brick, kind if kind in LINKS else "serial"))
            bench = Bench(stack.enter_context(linked(route, brick)))
            if kind != "by tachometer":
                bench.wheel_speeds = brick.wheel_speeds
            yield bench
