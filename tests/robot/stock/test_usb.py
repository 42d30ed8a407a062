"""`--robot usb`, with the stand-in for hidapi where the real library would be."""

import signal
import sys
from types import SimpleNamespace

import pytest

from lightseeker.robot.interface import RobotError
from lightseeker.robot.stock.identity import identify
from lightseeker.robot.stock.robot import StockRobot
from lightseeker.robot.stock.usb import UsbRoute
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from support.stock_links import count_pauses, linked, never_moved


@pytest.fixture
def plug(computer):
    """Several bricks cannot share one simulated clock, so these run in real time."""

    def plug(name="EV3", **cable):
        brick = VirtualBrick(seed=1 + len(computer.usb.cables), name=name, real_time=True)
        computer.usb.plug(brick, **cable)
        return brick

    return plug


def reached(wanted):
    with linked(UsbRoute(wanted)) as link:
        return identify(link).serial_number


def test_one_of_several_is_chosen_by_name_or_serial_number(plug):
    plug("Ada"), plug("EV3"), plug("EV3"), plug("Bob", full_speed=True), plug(update_mode=True)
    assert reached("ada") == "001653000001"
    assert reached("00:16:53:00:00:03") == "001653000003"
    assert reached("Bob") == "001653000004"


@pytest.mark.parametrize(
    ("wanted", "message", "offered"),
    [
        ("", "several bricks", ["Ada", "001653000002", "001653000003"]),
        ("EV3", "2 bricks are called 'EV3'", ["001653000002", "001653000003"]),
        ("Ad", "No brick is called 'Ad'", ["Ada", "001653000002", "001653000003"]),
    ],
)
def test_never_guesses_between_bricks(plug, wanted, message, offered):
    plug("Ada"), plug("EV3"), plug("EV3")
    with pytest.raises(RobotError, match=message) as caught:
        reached(wanted)
    assert str(caught.value).split("\n  usb:")[1:] == offered


def test_the_only_brick_is_not_taken_for_one_of_another_name(plug):
    plug("Ada")
    with pytest.raises(RobotError, match="No brick is called 'Bob'"):
        reached("Bob")


def test_a_brick_in_use_is_not_disturbed(plug, cli):
    ada, _ = plug("Ada"), plug("Bob")
    with linked(UsbRoute("Ada")):
        commands = ada.firmware.commands
        assert reached("Bob") == "001653000002"
        assert "usb:Ada: The brick is busy" in cli("ports").out
        for wanted in ("Ada", "001653000001"):
            with pytest.raises(RobotError, match="is busy"):
                reached(wanted)
        assert ada.firmware.commands == commands
    assert reached("Ada") == "001653000001"


@pytest.mark.parametrize(
    ("system", "cable", "advice"),
    [
        ("linux", None, "No brick is on USB"),
        ("linux", {"update_mode": True}, "firmware-update mode"),
        ("linux", {"permitted": False}, 'ATTRS{idProduct}=="0005", TAG+="uaccess"\' | sudo tee'),
        ("darwin", {"permitted": False}, "another program has it open"),
    ],
)
def test_a_brick_that_cannot_be_opened_gets_its_own_advice(
    computer, plug, cli, system, cable, advice
):
    computer.runs(system)
    if cable:
        plug(**cable)
    result = cli("learn", "--robot", "usb")
    assert (result.status, advice in result.err) == (1, True)
    assert advice in cli("ports").out


def test_leftover_replies_are_not_taken_for_answers(computer, brick, monkeypatch):
    computer.usb.plug(brick)
    monkeypatch.setattr("lightseeker.robot.stock.link.randrange", lambda end: 41)
    for _ in range(40):
        brick.link.to_laptop.put(0.0, bytes.fromhex("03 00 2A 00 04"))
    with linked(UsbRoute(), brick):
        assert brick.firmware.commands == 1


@pytest.mark.parametrize(("full_speed", "round_trips"), [(False, 1), (True, 3)])
def test_ten_steps_a_second_and_the_wheels_never_pause(computer, learn, full_speed, round_trips):
    brick = VirtualBrick(round_trip=0.0075)
    computer.usb.plug(brick, full_speed=full_speed)
    pauses, commands = count_pauses(brick), []
    with linked(UsbRoute(), brick) as link:
        count = dict.fromkeys((1, 201), lambda: commands.append(brick.firmware.commands))
        run = learn(StockRobot(link), 201, count)
    assert run.steps[-1].time - run.steps[0].time == pytest.approx(20, abs=0.01)
    assert commands[1] - commands[0] == 200 * round_trips
    assert (pauses, list(brick.firmware.rejections)) == ([], [])


def test_a_pulled_cable_ends_the_run_and_the_wheels_stop(computer, brick, learn):
    cable = computer.usb.plug(brick)
    with linked(UsbRoute(), brick) as link, pytest.raises(RobotError, match="Check the cable"):
        learn(StockRobot(link), 100, {10: lambda: setattr(cable, "plugged_in", False)})
    brick.sleep(0.3)
    assert brick.wheel_speeds() == (0, 0)


def test_ctrl_c_during_a_read_is_not_blamed_on_the_cable(computer, plug, cli, monkeypatch):
    brick = plug()
    (cable,), write = computer.usb.cables.values(), brick.write

    def interrupt_a_step(*given, **options):
        write(*given, **options)
        if not never_moved(brick) and not pressed:
            pressed.append(signal.raise_signal(signal.SIGINT))
            cable.signals = 1

    pressed = []
    monkeypatch.setattr(brick, "write", interrupt_a_step)
    result = cli("learn", "--robot", "usb")
    assert (result.status, "cable" in result.err) == (130, False)


def test_a_brick_that_goes_away_as_it_is_opened_is_not_blamed_on_permissions(computer, plug):
    plug()
    listed = computer.usb.enumerate(0x0694, 0x0005)
    computer.usb.enumerate = lambda vendor, product: listed if product == 5 else []
    computer.usb.cables.clear()
    with pytest.raises(RobotError, match="No such file") as caught:
        reached("")
    assert "udev" not in str(caught.value)


@pytest.mark.parametrize("other", [SimpleNamespace(Device=object), None])
def test_another_package_called_hid_is_named(computer, cli, monkeypatch, other):
    """That package has no `device`, or fails to load when its C library is missing."""
    computer.runs("darwin")
    computer.output = {"system_profiler": '{"SPBluetoothDataType": []}'}
    monkeypatch.setitem(sys.modules, "hid", other)
    assert "package `hid`" in cli("learn", "--robot", "usb").err
    listing = cli("ports")
    assert (listing.status, "package `hid`" in listing.out) == (0, True)
