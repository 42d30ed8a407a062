import pytest

from lightseeker.lab.hardware.discovery import find_wiring
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.interface import (
    LARGE_MOTOR,
    LIGHT_SENSOR,
    MEDIUM_MOTOR,
    TOUCH_SENSOR,
    SetupError,
)


def ports(lights="", large="BC", medium="", touch="", other=""):
    kinds = (LIGHT_SENSOR, LARGE_MOTOR, MEDIUM_MOTOR, TOUCH_SENSOR, "gyro sensor")
    groups = zip((lights, large, medium, touch, other), kinds, strict=True)
    return {port: kind for group, kind in groups for port in group}


@pytest.mark.parametrize(
    ("plugged", "wiring"),
    [
        (ports("123"), Wiring()),
        (ports("1234", "ABCD"), Wiring()),
        (ports("3", medium="A", touch="1", other="24"), Wiring(sensors=3, bumper=1)),
        (ports("134", "AD", "BC"[:1]), Wiring(sensors=(1, 3, 4), motors=("A", "D"))),
        (ports("4", "B", "AD", touch="12"), Wiring(sensors=4, motors=("A", "D"))),
    ],
)
def test_what_is_plugged_in_is_found(plugged, wiring):
    assert find_wiring(Wiring(), plugged) == wiring


@pytest.mark.parametrize(
    ("plugged", "message"),
    [
        (ports("13"), "loose cable.*wiring.sensors=1,3"),
        (ports("", touch="1"), "No light sensor"),
        (ports("2", "B", "A"), "medium motor in port A and a large motor in port B"),
        (ports("2", "ABD"), "wiring.motors="),
        (ports("", ""), "(?s)No light sensor.*no motor"),
    ],
)
def test_what_is_ambiguous_or_missing_is_asked_for(plugged, message):
    with pytest.raises(SetupError, match=message):
        find_wiring(Wiring(), plugged)


def test_what_is_given_is_kept_and_the_rest_is_found():
    found = find_wiring(Wiring(sensors=(3, 1)), ports("13", "AD"))
    assert found == Wiring(sensors=(3, 1), motors=("A", "D"))


def test_a_known_order_is_kept_while_the_ports_are_the_same():
    known = Wiring(sensors=(3, 1, 2), motors=("C", "B"), motor_signs=(-1, 1))
    assert find_wiring(Wiring(), ports("123"), [known]) == known
    moved = find_wiring(Wiring(), ports("124", "AD"), [known])
    assert moved == Wiring(sensors=(1, 2, 4), motors=("A", "D"))


@pytest.mark.parametrize("lights", ["2", "12"])
def test_it_never_goes_on_with_fewer_sensors_than_before(lights):
    with pytest.raises(SetupError, match=r"had 3 light sensors before.*3 has none"):
        find_wiring(Wiring(), ports(lights), [Wiring()])


@pytest.mark.parametrize(("cabled", "port"), [("4", 4), ("2,3,4", 3), ("1,2,4", 2)])
def test_one_sensor_is_the_one_that_points_ahead_in_every_command(cli, cabled, port):
    robot = ("--one-sensor", "--set", f"room.wiring.sensors={cabled}")
    assert f"one light sensor in port {port}" in cli("learn", *robot, "--steps", 1).err
    assert f"one light sensor in port {port}" in cli("seek", "--steps", 1).err
    assert cli("evaluate", "--trials", 1).status == 0


def test_one_sensor_of_two_has_to_be_named(cli):
    robot = ("--one-sensor", "--set", "room.wiring.sensors=1,2", "--steps", 1)
    assert "points ahead" in cli("learn", *robot).err
    assert cli("learn", *robot, "--set", "sensors=1").status == 0
