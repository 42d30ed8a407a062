"""What `StockRobot` and `identify` do with a brick that works, on every kind of link."""

import math

import pytest

from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.gate import LONGEST_MOVE, TOP_SPEED
from lightseeker.robot.interface import GlitchError, RobotError, SetupError
from lightseeker.robot.stock.identity import identify
from lightseeker.robot.stock.robot import StockRobot
from lightseeker.robot.stock.serial_port import SerialRoute
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from lightseeker.sim.virtual_stock.devices import Device
from support.stock_links import linked, never_moved, route_to

on_one_link = pytest.mark.parametrize("kind", ["usb"])


def test_identifies_the_brick_and_whatever_is_plugged_in(kind):
    brick = VirtualBrick(name="Ada", serial_number="0016534A2B3C")
    plugged = {1: Device.NXT_TOUCH, 2: Device.GYRO, 4: Device.NXT_LIGHT, "A": Device.MEDIUM_MOTOR}
    for port, device in plugged.items():
        brick.plug(port, device)
    brick.unplug("C")
    with route_to(brick, kind) as route, linked(route, brick) as link:
        brick.link.spoil("garble", 2)
        found = identify(link)
    assert (found.name, found.serial_number) == ("Ada", "0016534a2b3c")
    assert found.ports == {
        "1": "touch sensor",
        "2": "gyro sensor",
        "3": "light sensor",
        "4": "light sensor",
        "A": "medium motor",
        "B": "large motor",
    }
    assert never_moved(brick)


@pytest.mark.parametrize(
    ("name", "shown"), [("Zoë 2\n", "Zoë 2"), ("\x1b[2Jx", "[2Jx"), ("n" * 99, "n" * 31)]
)
def test_a_name_is_safe_to_print_and_a_missing_address_is_no_serial_number(name, shown):
    brick = VirtualBrick(name=name, serial_number="0" * 12)
    with linked(SerialRoute(brick.url), brick) as link:
        found = identify(link)
    assert (found.name, found.serial_number) == (shown, "")


def test_only_a_cable_tethers(kind, robot):
    assert robot.tethered == kind.startswith("usb")


@on_one_link
@pytest.mark.parametrize("seconds", [30, 1e12, math.inf])
def test_no_caller_gets_round_the_limits(brick, robot, seconds):
    for move in (robot.drive, lambda *given: robot.drive_and_read(*given, wait=0)):
        began = brick.now()
        move(5000, -math.inf, seconds)
        assert brick.wheel_speeds() == (TOP_SPEED, -TOP_SPEED)
        brick.sleep(began + LONGEST_MOVE - brick.now())
        assert brick.wheel_speeds() == (0, 0)


@on_one_link
def test_a_move_that_makes_no_sense_moves_nothing(brick, robot):
    for move in [(math.nan, 400, 0.3), (400, 400, math.nan)]:
        with pytest.raises(RobotError, match="Refused"):
            robot.drive(*move)
    robot.drive(400, 400, -1)
    robot.drive(400, 400, 0)
    assert never_moved(brick)


@on_one_link
def test_each_motor_gets_its_own_unit_of_speed_and_tachometer(brick, link):
    brick.plug("C", Device.MEDIUM_MOTOR)
    robot = StockRobot(link, Wiring(motors=("C", "B")))
    robot.drive_and_read(636, -705, 0.4, 1.0)
    assert brick.firmware.history[-1][0].inputs[2] == 40
    assert robot.wheel_degrees() == pytest.approx((636 * 0.4, -705 * 0.4), abs=1)


@on_one_link
def test_a_motor_left_inverted_by_another_program_is_put_right_before_it_moves(brick, link):
    brick.hardware.motors["B"].polarity = -1
    StockRobot(link).drive(400, 400, 0.3)
    assert brick.wheel_speeds() == (400, 400)


@pytest.mark.parametrize("sensors", [(4,), (3, 1), (2, 4, 1)])
def test_reads_the_sensors_that_the_wiring_names(kind, sensors):
    wiring = Wiring(sensors=sensors)
    brick = VirtualBrick(wiring=wiring)
    brick.chassis.lights = lambda mode: {port: 10.0 * port for port in sensors}
    with route_to(brick, kind) as route, linked(route, brick) as link:
        robot = StockRobot(link, wiring)
        assert robot.drive_and_read(400, 400, 0.3, 0.1) == tuple(10 * port for port in sensors)
    assert not robot.bumped()


@pytest.mark.parametrize("sensor", [Device.TOUCH, Device.NXT_TOUCH])
def test_a_press_is_caught_however_short_and_only_while_it_is_news(brick, link, sensor):
    brick.plug(4, sensor)
    brick.press(4, 0.02)
    brick.sleep(0.1)
    robot = StockRobot(link, Wiring(bumper=4))

    def bumped():
        robot.drive_and_read(400, 400, 0.3, 0.1)
        return robot.bumped()

    assert not bumped()
    brick.press(4, 0.02)
    assert [bumped(), bumped()] == [True, False]
    brick.press(4, 10)
    assert [bumped(), bumped()] == [True, True]
    brick.press(4, 0)
    assert not bumped()
    brick.press(4, 0.02)
    brick.link.spoil("drop")
    with pytest.raises(GlitchError):
        bumped()
    assert bumped()


def test_the_bumper_meets_the_lamp_in_the_steps_own_round_trip():
    wiring = Wiring(sensors=3, bumper=1)
    brick = VirtualBrick(wiring=wiring)
    *_, lamp_x, lamp_y = brick.chassis.pose()
    brick.chassis.world.place(lamp_x + 0.4, lamp_y, math.pi)
    with route_to(brick, "usb") as route, linked(route, brick) as link:
        robot, bumps = StockRobot(link, wiring), []
        commands = brick.firmware.commands
        for _ in range(25):
            robot.drive_and_read(410, 410, 0.3, 0.1)
            bumps.append(robot.bumped())
    assert (bumps[0], any(bumps)) == (False, True)
    assert brick.firmware.commands - commands == 25


@on_one_link
def test_stalled_motors_show_in_the_tachometers(brick, robot):
    *_, lamp_x, lamp_y = brick.chassis.pose()
    brick.chassis.world.place(lamp_x + 0.4, lamp_y, math.pi)
    brick.chassis.wheels_grip = True
    counts = []
    for _ in range(25):
        robot.drive_and_read(410, 410, 0.3, 0.1)
        counts.append(robot.wheel_degrees()[0])
    assert counts[5] - counts[4] > 30
    assert counts[-1] - counts[-2] < 10


def test_all_wrong_ports_are_named_with_what_is_there(brick, link):
    brick.plug(2, Device.TOUCH)
    brick.unplug(3)
    brick.unplug("B")
    brick.plug(4, Device.ULTRASONIC)
    with pytest.raises(SetupError) as caught:
        StockRobot(link, Wiring(bumper=4))
    assert [problem.split(". ")[0] for problem in caught.value.problems] == [
        "Port 2 should have a colour or light sensor, but the brick finds: touch sensor",
        "Port 3 should have a colour or light sensor, but the brick finds: nothing",
        "Port B should have a motor, but the brick finds: nothing",
        "Port 4 should have a touch sensor, but the brick finds: ultrasonic sensor",
    ]
    assert never_moved(brick)


def test_one_garbled_answer_is_not_taken_for_a_wrong_port(brick, link):
    brick.link.spoil(lambda reply, dice: [(0, reply[:5] + b"\x7e" + reply[6:])])
    assert StockRobot(link).devices()["1"] == "EV3 colour sensor"


@on_one_link
def test_kinds_of_sensor_and_motor_can_be_mixed_and_may_still_be_starting(brick, link):
    assert StockRobot(link).logarithmic
    brick.plug(1, Device.NXT_LIGHT)
    brick.plug(2, Device.COLOUR)
    brick.plug("C", Device.MEDIUM_MOTOR)
    robot = StockRobot(link)
    assert list(robot.devices().values()) == [
        "NXT light sensor",
        *["EV3 colour sensor"] * 2,
        "large motor",
        "medium motor",
    ]
    assert not robot.read()[0].is_integer()
    assert not robot.logarithmic


@on_one_link
def test_closing_leaves_the_wheels_free_and_the_link_open(brick, link, robot):
    robot.drive(400, 400, 0.3)
    robot.close()
    assert not any(motor.holds for motor in brick.hardware.motors.values())
    assert len(StockRobot(link).read()) == 3
