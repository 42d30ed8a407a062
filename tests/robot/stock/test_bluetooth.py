"""`--robot bluetooth:NAME` on each system's listing. No Bluetooth socket is opened."""

import errno
import json
import socket
import struct
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from lightseeker.robot.interface import RobotError
from lightseeker.robot.stock import bluetooth
from lightseeker.robot.stock.bluetooth import BluetoothRoute
from lightseeker.robot.stock.identity import identify
from lightseeker.robot.stock.link import open_link
from lightseeker.robot.stock.serial_port import open_port
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from support.stock_links import BrickSocket, linked

WINDOWS_ID = r"BTHENUM\{00001101-0000-1000-8000-00805F9B34FB}_LOCALMFG&000A\7&2B5A&0&"
PAIRED = {"A0B1C2D3E4F5": "Headphones", "0016534A2B3C": "Ada L", "001653FFFFFF": "EV3"}


def with_colons(address):
    return bytes.fromhex(address).hex(":").upper()


def registry(names):
    def open_key(parent, path):
        if parent == "HKLM" and path.rpartition(r"\Enum\BTHENUM\Dev_")[2] not in names:
            raise FileNotFoundError(path)
        return nullcontext(path[-12:] if parent == "HKLM" else parent)

    return SimpleNamespace(
        HKEY_LOCAL_MACHINE="HKLM",
        OpenKey=open_key,
        EnumKey=lambda key, index: f"7&2B5A&0&BluetoothDevice_{key}",
        QueryValueEx=lambda key, name: ({"FriendlyName": names[key]}[name], 1),
    )


@pytest.fixture(params=["linux", "win32", "darwin"])
def ada(request, computer, monkeypatch):
    """The brick that is paired as "Ada L", on each system. The other devices are not there."""
    brick = VirtualBrick(name="Ada L", serial_number="0016534a2b3c")
    computer.runs(request.param)
    if request.param == "linux":
        lines = [f"Device {with_colons(address)} {name}\n" for address, name in PAIRED.items()]
        lines[1] = f"\x1b[1;30m{lines[1].strip()}\x1b[0m\n"
        lines.append("[CHG] Device 00:16:53:FF:FF:FF RSSI: -60\n")
        computer.output = {"bluetoothctl": "".join(lines)}
        sockets = {brick.serial_number: lambda: BrickSocket(brick, brick.write)}
        monkeypatch.setattr(bluetooth, "dial", lambda address: sockets[address]())
    elif request.param == "win32":
        ids = ["000000000000_00000000", *(f"{address}_C00000000" for address in PAIRED)]
        computer.ports = [(f"COM{n}", "Serial", WINDOWS_ID + id_) for n, id_ in enumerate(ids, 3)]
        monkeypatch.setitem(sys.modules, "winreg", registry(PAIRED))
    else:
        devices = [{name: {"device_address": with_colons(key)}} for key, name in PAIRED.items()]
        report = {"device_connected": devices[:1], "device_not_connected": devices[1:]}
        computer.output = {"system_profiler": json.dumps({"SPBluetoothDataType": [report]})}
        names = ("Bluetooth-Incoming-Port", "AdaL", "EV3-SerialPort")
        computer.ports = [(f"/dev/cu.{name}", "n/a", "n/a") for name in names]
    ports = {"COM5": brick.url, "/dev/cu.AdaL": brick.url}
    monkeypatch.setattr(bluetooth, "open_port", lambda name: open_port(ports[name]))
    return brick


@pytest.mark.parametrize("wanted", ["Ada L", "ada l", "0016534a2b3c", "00:16:53:4A:2B:3C"])
def test_finds_a_paired_brick_by_name_or_address(ada, wanted):
    with linked(BluetoothRoute(wanted), ada) as link:
        assert identify(link).name == "Ada L"


@pytest.mark.parametrize("robot", ["bluetooth", "bluetooth:Bob"])
def test_offers_the_paired_bricks_and_nothing_else(ada, cli, robot):
    result = cli("learn", "--robot", robot)
    assert result.status == 1
    assert result.err.split()[-3:] == ["bluetooth:Ada", "L", "bluetooth:EV3"]
    assert "Headphones" not in result.err


def test_ports_lists_each_brick_with_the_text_to_type_and_dials_none(ada, computer, cli):
    computer.usb.plug(VirtualBrick(seed=7, name="Bob", real_time=True))
    found = cli("ports", "--json").data
    assert [(brick["robot"], brick["serial_number"]) for brick in found["bricks"]] == [
        ("usb:Bob", "001653000007"),
        ("bluetooth:Ada L", "0016534a2b3c"),
        ("bluetooth:EV3", "001653ffffff"),
    ]
    text = cli("ports").out
    assert text.endswith("check --robot usb:Bob\n")
    assert not any(port in text for port in ("COM5", "COM6", "cu.EV3"))
    assert ada.firmware.commands == 0


def test_windows_may_not_know_a_name_and_macos_may_lack_a_port(computer, cli, monkeypatch):
    computer.runs("win32")
    computer.ports = [("COM5", "Serial", WINDOWS_ID + "0016534A2B3C_C00000000")]
    monkeypatch.setitem(sys.modules, "winreg", registry({}))
    assert "check --robot bluetooth:0016534a2b3c" in cli("ports").out
    computer.runs("darwin")
    report = {"device_not_connected": [{"EV3": {"device_address": "00:16:53:4A:2B:3C"}}]}
    computer.output = {"system_profiler": json.dumps({"SPBluetoothDataType": [report]})}
    assert "pair it again" in cli("learn", "--robot", "bluetooth:EV3").err


def test_macos_never_takes_a_namesakes_port(computer, cli):
    computer.runs("darwin")
    computer.ports = [("/dev/cu.EV3", "n/a", "n/a"), ("/dev/cu.EV3-1", "n/a", "n/a")]
    bricks = [{"EV3": {"device_address": f"00:16:53:00:00:0{n}"}} for n in (1, 2)]
    report = {"SPBluetoothDataType": [{"device_not_connected": bricks}]}
    computer.output = {"system_profiler": json.dumps(report)}
    assert "Rename this one" in cli("learn", "--robot", "bluetooth:001653000002").err
    assert "serial:/dev/cu.EV3-1" in cli("ports").out


def test_says_when_nothing_is_paired_or_there_is_no_bluetooth(computer, cli):
    error = cli("learn", "--robot", "bluetooth:EV3").err
    assert "No brick is paired" in error
    assert "bluetooth:ADDRESS" in error
    computer.output = {}
    assert "bluetooth:ADDRESS" in cli("learn", "--robot", "bluetooth:EV3").err
    result = cli("ports")
    assert (result.status, "`bluetoothctl` is missing" in result.out) == (0, True)


@pytest.mark.parametrize("listing", ["bluetoothctl devices Paired", "bluetoothctl paired-devices"])
def test_linux_offers_no_brick_that_it_has_only_seen(computer, listing):
    ours, neighbours = "Device 00:16:53:00:00:01 Ada\n", "Device 00:16:53:00:00:02 Bob\n"
    computer.output = {listing: ours, "bluetoothctl devices": ours + neighbours}
    assert [brick.name for brick in bluetooth.paired_bricks()] == ["Ada"]


def test_macos_before_12_3_has_one_list(computer):
    computer.runs("darwin")
    report = {"devices_list": [{"Ada": {"device_address": "00:16:53:4A:2B:3C"}}]}
    computer.output = {"system_profiler": json.dumps({"SPBluetoothDataType": [report]})}
    assert [brick.name for brick in bluetooth.paired_bricks()] == ["Ada"]


@pytest.mark.parametrize(
    ("number", "tries", "advice"),
    [(errno.EHOSTDOWN, 1, "in range"), (errno.EACCES, 1, "passkey"), (errno.EBUSY, 3, "in range")],
)
def test_a_failed_dial_on_linux(computer, brick, monkeypatch, number, tries, advice):
    dialled = []

    def fail(address):
        dialled.append(address)
        raise OSError(number, "failed")

    monkeypatch.setattr(bluetooth, "dial", fail)
    with pytest.raises(RobotError, match=advice):
        open_link(BluetoothRoute("00:16:53:4A:2B:3C"), brick)
    assert dialled == ["0016534a2b3c"] * tries


def test_dials_channel_1_with_the_address_backwards_as_linux_wants(monkeypatch):
    monkeypatch.setattr(bluetooth, "connect", lambda *given: given)
    family = (31).to_bytes(2, sys.byteorder)
    assert bluetooth.dial("0016534a2b3c") == (3, family + bytes.fromhex("3c2b4a531600 01 00"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux dials this way")
def test_the_c_librarys_connect_works_on_a_socket_file():
    address = struct.pack("=H108s", socket.AF_UNIX, b"brick")
    with pytest.raises(FileNotFoundError):
        bluetooth.connect(0, address)
    server = socket.create_server("brick", family=socket.AF_UNIX)
    with server, bluetooth.connect(0, address) as ours, server.accept()[0] as theirs:
        ours.sendall(b"hello")
        assert theirs.recv(5) == b"hello"
