import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
import serial
from serial.tools import list_ports

from lightseeker.lab.backends import stock as backend
from lightseeker.robot.stock import bluetooth, paired, serial_port
from lightseeker.robot.stock.link import open_link
from lightseeker.robot.stock.robot import StockRobot
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from lightseeker.sim.virtual_stock.usb import HidLibrary
from support.recorder import Recorder
from support.stock_links import LINKS, learn_on, linked, route_to


@pytest.fixture
def computer(monkeypatch, tmp_path):
    """A laptop that has only what a test gives it: `usb`, serial `ports` and programs' `output`."""
    computer = SimpleNamespace(usb=HidLibrary(), ports=[], output={"bluetoothctl": ""})

    def run(command, **options):
        if (whole := " ".join(command)) in computer.output:
            return SimpleNamespace(stdout=computer.output[whole])
        if command[0] not in computer.output:
            raise FileNotFoundError(command[0])
        return SimpleNamespace(stdout=computer.output[command[0]])

    def comports():
        fields = ("device", "description", "hwid")
        return [SimpleNamespace(**dict(zip(fields, port, strict=True))) for port in computer.ports]

    def runs(system):
        for module in ("paired", "bluetooth", "usb"):
            monkeypatch.setattr(
                f"lightseeker.robot.stock.{module}.sys", SimpleNamespace(platform=system)
            )

    for name in ("hid", "hidraw"):
        monkeypatch.setitem(sys.modules, name, computer.usb)
    monkeypatch.setattr("lightseeker.robot.stock.usb.user_cache_path", lambda *a, **k: tmp_path)
    monkeypatch.setattr(paired, "subprocess", SimpleNamespace(**vars(subprocess) | {"run": run}))
    monkeypatch.setattr(list_ports, "comports", comports)
    monkeypatch.setattr(bluetooth, "dial", lambda address: pytest.fail(f"dialled {address}"))
    computer.runs = runs
    runs("linux")
    return computer


@pytest.fixture
def brick():
    return VirtualBrick()


@pytest.fixture(params=LINKS)
def kind(request):
    """A test that uses a route, link or robot runs on every kind of link, unless it names some."""
    return request.param


@pytest.fixture
def route(brick, kind):
    with route_to(brick, kind) as route:
        yield route


@pytest.fixture
def link(brick, route):
    with linked(route, brick) as link:
        yield link


@pytest.fixture
def robot(link):
    return StockRobot(link)


@pytest.fixture
def learn():
    """Learns on an open robot. `at` maps step numbers to what happens after them."""

    def run(robot, steps, at=None, recorder=None, seed=0):
        recorder = recorder or Recorder(lambda step: (at or {}).get(step.number, bool)())
        recorder.learner = learn_on(robot, steps, [recorder], seed)
        return recorder

    return run


@pytest.fixture
def by_clock_of(monkeypatch):
    """Makes commands keep a virtual brick's time."""

    def use(brick):
        monkeypatch.setattr(
            backend, "open_link", lambda route, clock, *rest: open_link(route, brick, *rest)
        )

    return use


@pytest.fixture
def on_brick(brick, cli, by_clock_of):
    """Runs a command with `--robot serial:` on the brick."""
    by_clock_of(brick)
    return lambda *words: cli(*words, "--robot", f"serial:{brick.url}")


@pytest.fixture
def lockstep_pty(monkeypatch):
    """Puts a brick behind pyserial's device code and a real pty, yet keeps its own clock.

    Bytes cross the pty in the test's own thread, at the moment that they are due.
    """
    ours, theirs = os.openpty()

    def attach(brick):
        def open_port(name):
            port = serial.Serial(name, timeout=30, exclusive=True)
            write, read = port.write, port.read

            def write_through(data):
                write(data)
                brick.write(near.read(len(data)))

            port.write = write_through
            port.read = lambda size: read(os.write(ours, brick.read(size, 0.05)))
            return port

        monkeypatch.setattr(serial_port, "open_port", open_port)
        return os.ttyname(theirs)

    with open(ours, "rb") as near, open(theirs, "rb"):
        yield attach
