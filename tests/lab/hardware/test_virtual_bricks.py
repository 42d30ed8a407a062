"""The same commands through the real backends."""

from contextlib import closing

import pytest

from lightseeker.lab.backends import virtual_stock
from lightseeker.lab.backends.stock import StockConnection
from lightseeker.lab.hardware.discovery import find_wiring
from lightseeker.lab.rooms import load_room
from lightseeker.lab.runs.folder import open_run
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.interface import SetupError
from lightseeker.robot.stock.identity import identify
from lightseeker.robot.stock.robot import StockRobot
from lightseeker.robot.stock.serial_port import SerialRoute
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from lightseeker.sim.virtual_stock.devices import Device
from support.stock_links import LINKS, linked, route_to


@pytest.fixture
def brick(monkeypatch):
    """What `virtual:serial` reaches, on a simulated clock."""
    brick = VirtualBrick()

    def connect(settings, room):
        connection = StockConnection(SerialRoute(brick.url), brick)
        connection.scene = brick.chassis
        return closing(connection)

    monkeypatch.setattr(virtual_stock, "connect", connect)
    return brick


def test_check_over_bluetooth_names_devices_and_battery(cli, brick):
    found = cli("check", "--robot", "virtual:serial", "--json").data
    assert found["problems"] == []
    assert found["devices"]["B"] == "large motor"
    assert found["serial_number"] in cli("check", "--robot", "virtual:serial").out
    assert 7 < found["volts"] < 9


@pytest.mark.parametrize("inverted", ["", "B"])
def test_a_motor_left_inverted_by_another_program_is_not_called_reversed(cli, brick, inverted):
    for port in inverted:
        brick.hardware.motors[port].polarity = -1
    found = cli("calibrate", "--robot", "virtual:serial", "--json").data
    assert found["problems"] == []
    assert found["lamp_found"]
    assert (len(found["serial_number"]), found["brick_name"]) == (12, "EV3")


def test_stop_halts_a_motor_outside_the_wiring_with_a_sensor_missing(cli, brick):
    brick.unplug(2)
    brick.chassis.run_motor("A", 300)
    brick.chassis.run_motor("B", 300)
    assert cli("stop", "--robot", "virtual:serial").status == 0
    assert [brick.chassis.motor_speed(port) for port in "AB"] == [0, 0]


def test_check_over_ssh_lists_every_empty_port(cli, room):
    robot = room("[wiring]", "sensors = [1, 2, 4]", 'motors = ["A", "C"]', kind="virtual:ev3dev")
    found = cli("check", "--robot", robot, "--json").data
    assert set(found["devices"]) == set("124AC")
    assert all("A step takes" in problem for problem in found["problems"])  # on a busy computer
    given = ("--set", "wiring.sensors=1,2,3", "--set", "wiring.motors=B,C")
    sensor, motor = cli("check", "--robot", robot, *given, "--json").data["problems"]
    assert (sensor[:6], motor[:6]) == ("Port 3", "Port B")


@pytest.mark.parametrize("sensor", [Device.COLOUR, Device.NXT_LIGHT])
@pytest.mark.parametrize("link", LINKS)
def test_every_link_reads_in_the_mode_that_it_is_asked_for(link, sensor):
    brick = VirtualBrick(load_room("lamp", 0, {"line": True, "noise": 0}), light_sensor=sensor)
    with route_to(brick, link) as route, linked(route, brick) as opened:
        for mode in ("ambient", "reflect", "ambient"):
            with StockRobot(opened, Wiring(), mode) as robot:
                reading, truth = robot.read(), brick.chassis.lights(mode).values()
            assert reading == pytest.approx(list(truth), abs=0.1)
            assert any(reading) == (mode == "reflect")


@pytest.mark.parametrize("robot", ["virtual:usb", "virtual:ev3dev"])
def test_the_line_task_sees_the_floor_through_a_real_backend(cli, robot):
    run = cli("learn", "--task", "line", "--robot", robot, "--steps", 3, "--json").data["run"]
    assert 20 < open_run(run).log["next_left"].max() != 79


def test_an_nxt_colour_sensor_is_named_as_one_that_cannot_be_used(brick):
    for port in (1, 3):
        brick.unplug(port)
    brick.plug(2, Device.NXT_COLOUR)
    with linked(SerialRoute(brick.url), brick) as link:
        ports = identify(link).ports
    with pytest.raises(SetupError, match="Found: NXT colour sensor in port 2"):
        find_wiring(Wiring(), ports)


def test_a_resumed_virtual_brick_stands_where_its_run_left_it(cli):
    cli("learn", "--learner", "hand-written", "--steps", 30, "--out", "run")
    assert cli("learn", "--resume", "run", "--steps", 2, "--robot", "virtual:usb").status == 0
    log = open_run("run").log
    first, last, resumed = (complex(log["x"][row], log["y"][row]) for row in (0, 29, 30))
    assert abs(resumed - last) < 0.05 < abs(first - last) / 2
