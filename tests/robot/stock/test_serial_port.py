"""`--robot serial:PORT`: everything that can be wrong before the robot moves."""

import os
import socket
from contextlib import contextmanager
from functools import partial

import pytest
import serial

from lightseeker.robot.interface import RobotError
from lightseeker.robot.stock.link import open_link
from lightseeker.robot.stock.robot import StockRobot
from lightseeker.robot.stock.serial_port import SerialRoute, open_port
from support.stock_links import linked, never_moved

NOBODY = 65534
WINDOWS_ID = r"BTHENUM\{00001101-0000-1000-8000-00805F9B34FB}_LOCALMFG&000A\7&2B5A&0&"


@pytest.fixture
def pty():
    ours, theirs = os.openpty()
    with open(ours, "rb"), open(theirs, "rb"):
        yield os.ttyname(theirs)


@contextmanager
def not_root():
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize(
    ("port", "advice"),
    [
        ("", "Name the port"),
        ("missing", "There is no port"),
        ("notes.txt", "not a serial port. `lightseeker ports`"),
        (".", "not a serial port. `lightseeker ports`"),
        (os.devnull, "not a serial port. `lightseeker ports`"),
        ("USB", "For a cable, use --robot usb"),
        ("nonsense://", "Check the name"),
        ("socket://127.0.0.1", "Check the name"),
    ],
)
def test_a_bad_port_gets_its_own_advice_and_no_file_changes(cli, tmp_path, port, advice):
    (tmp_path / "notes.txt").write_text("mine")
    result = cli("learn", "--robot", f"serial:{port}")
    assert result.status == 1
    assert advice in result.err
    files = {path.name: path.read_text() for path in tmp_path.rglob("*") if path.is_file()}
    files.pop(".lightseeker-history", None)  # the list of runs begun, which any `learn` adds to
    assert files == {"notes.txt": "mine"}


def test_a_forbidden_port(pty):
    os.chmod(pty, 0)
    with not_root(), pytest.raises(RobotError, match=r"no permission.*dialout"):
        open_port(pty)


def test_a_busy_port_until_it_is_closed(pty, brick):
    for name in (pty, brick.url):
        with open_port(name), pytest.raises(RobotError, match="is busy"):
            open_port(name)
        open_port(name).close()


def test_a_socket_that_refuses():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(RobotError, match="brick is on, in range"):
            open_port(f"socket://127.0.0.1:{unheard.getsockname()[1]}")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("FileNotFoundError(2, 'The system cannot find the file.', None, 2)", "There is no port"),
        ("PermissionError(13, 'Access is denied.', None, 5)", "is busy"),
        ("OSError(22, 'The semaphore timeout period has expired.', None, 121)", "in range"),
    ],
)
def test_windows_errors_have_no_number(monkeypatch, text, advice):
    def fail(name, **options):
        raise serial.SerialException(f"could not open port {name!r}: {text}")

    monkeypatch.setattr(serial, "serial_for_url", fail)
    with pytest.raises(RobotError, match=advice):
        open_port("COM5")


@pytest.mark.parametrize(
    ("fault", "symptom"),
    [("drop", "does not answer"), ("lone FF", "not as an EV3"), ("refuse", "not as an EV3")],
)
def test_a_failed_handshake_names_the_usual_causes(brick, fault, symptom):
    brick.link.spoil(fault, None)
    with pytest.raises(RobotError, match=symptom) as caught:
        open_link(SerialRoute(brick.url), brick)
    assert all(word in str(caught.value) for word in ("iPhone", "wrong port", "firmware", "macOS"))
    assert brick.now() < 7
    assert never_moved(brick)
    open_port(brick.url).close()


def test_a_brick_that_answers_only_once(brick):
    replies = iter([True])
    brick.link.spoil(lambda reply, dice: [(0, reply)] * next(replies, False), None)
    with pytest.raises(RobotError, match=r"did not reply.*reconnect"):
        StockRobot(open_link(SerialRoute(brick.url), brick))
    assert brick.now() < 7


def test_waits_for_a_slow_connection(brick):
    brick.link.stall(4)
    assert open_link(SerialRoute(brick.url), brick).answering


def test_dials_again_when_the_last_connection_was_still_ending(brick):
    for _ in range(3):
        with linked(SerialRoute(brick.url), brick) as link:
            assert link.answering


def test_a_brick_that_is_off_is_not_called_a_lost_link(brick):
    brick.switch_off()
    with pytest.raises(
        RobotError, match=r"hung up before it answered\. Check that the brick is on"
    ):
        open_link(SerialRoute(brick.url), brick)
    assert brick.now() < 20


def test_windows_gets_ten_tries_unless_the_user_gives_up(brick):
    brick.link.failing_opens = 9
    open_link(SerialRoute(brick.url), brick).close()
    for cancelled, left in ((False, 5), (True, 14)):
        brick.link.failing_opens = 15
        with pytest.raises(RobotError, match="in range"):
            open_link(SerialRoute(brick.url), brick, partial(bool, cancelled))
        assert brick.link.failing_opens == left


@pytest.mark.parametrize(
    ("ports", "likely"),
    [
        ([("/dev/ttyS0", "n/a", "PNP0501"), ("/dev/rfcomm0", "n/a", "n/a")], ["/dev/rfcomm0"]),
        (
            [("/dev/cu.Bluetooth-Incoming-Port", "n/a", "n/a"), ("/dev/cu.EV3", "n/a", "n/a")],
            ["/dev/cu.EV3"],
        ),
        (
            [
                ("COM3", "Serial over Bluetooth", WINDOWS_ID + "000000000000_00000000"),
                ("COM4", "Serial over Bluetooth", WINDOWS_ID + "A0B1C2D3E4F5_C00000000"),
                ("COM5", "Serial over Bluetooth", WINDOWS_ID + "0016534A2B3C_C00000000"),
            ],
            ["COM5"],
        ),
    ],
    ids=["Linux", "macOS", "Windows"],
)
def test_ports_offers_likely_ports_of_bricks_that_it_cannot_name(cli, computer, ports, likely):
    computer.ports = ports
    found = cli("ports", "--json").data["ports"]
    assert [port["device"] for port in found if port["likely"]] == likely
    text = cli("ports").out
    assert f"check --robot serial:{likely[0]}" in text
    assert ports[0][0] not in text
    assert ports[0][0] in cli("ports", "--all").out
