"""Every kind of link to a virtual stock brick, all on the brick's own clock."""

import re
import struct
import tempfile
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from lightseeker.agent import make_learner
from lightseeker.lab.backends import with_step_time
from lightseeker.lab.settings import Settings
from lightseeker.robot.controls import Controls
from lightseeker.robot.loop import ControlLoop
from lightseeker.robot.stock import bluetooth, wifi
from lightseeker.robot.stock.choosing import Sighting
from lightseeker.robot.stock.link import open_link
from lightseeker.robot.stock.serial_port import SerialRoute
from lightseeker.robot.stock.usb import UsbRoute
from lightseeker.sim.virtual_stock.link import WIFI_ROUND_TRIPS
from lightseeker.sim.virtual_stock.usb import Cable, HidLibrary
from lightseeker.sim.virtual_stock.wifi import WifiSession
from support.runs import stretch

LINKS = ("usb", "usb at full speed", "bluetooth", "wifi", "serial")
NOTES = Path(__file__).parents[2] / "firmware_notes" / "stock.md"


class BrickSocket:
    """A connected socket whose waits are the brick's."""

    def __init__(self, brick, deliver):
        self._brick, self.sendall = brick, deliver
        self._timeout = None

    def settimeout(self, seconds):
        self._timeout = seconds

    def recv(self, size):
        data = self._brick.read(size, self._timeout)
        if not data and self._brick.switched_on:
            raise TimeoutError("timed out")
        return data

    def setsockopt(self, *option):
        pass

    def close(self):
        self.sendall = None


@contextmanager
def route_to(brick, kind):
    if kind == "serial":
        yield SerialRoute(brick.url)
    elif kind == "wifi":
        brick.link.round_trips = WIFI_ROUND_TRIPS

        def connection(address, timeout):
            return BrickSocket(brick, WifiSession(brick).receive)

        with patch.object(wifi.socket, "create_connection", connection):
            yield wifi.WifiRoute("127.0.0.1")
    elif kind == "bluetooth":
        with patch.multiple(
            bluetooth,
            paired_devices=lambda: [Sighting(brick.name, brick.serial_number)],
            dial=lambda address: BrickSocket(brick, brick.write),
        ):
            yield bluetooth.BluetoothRoute(brick.name)
    else:
        library = HidLibrary()
        library.plug(brick, full_speed=kind == "usb at full speed")
        with tempfile.TemporaryDirectory() as locks:
            yield UsbRoute("", library, Path(locks))


def linked(route, clock=None):
    return closing(open_link(route, clock))


def learn_on(robot, steps, watchers=(), seed=0, controls=None, **drive):
    """Learn on an open robot at its link's own step time, and return the learner."""
    name = robot.link.route.name
    text = name if name.startswith(("usb", "wifi", "bluetooth")) else f"serial:{name}"
    drive = with_step_time(Settings(robot=text)).drive.model_dump() | drive
    plan, learner = stretch(steps=steps, seed=seed, drive=drive), make_learner("default", seed)
    ControlLoop(robot, learner, plan, controls or Controls(), watchers).run()
    return learner


def worked_frames():
    """The frames in the firmware notes, by their titles up to the first comma."""
    blocks = re.findall(r"```frames\n(.*?)```", NOTES.read_text(encoding="utf-8"), re.DOTALL)
    found = {}
    for example in "\n".join(blocks).split("\n\n"):
        title, command, *reply = re.split(r"\n[<>]", example)
        found[title.split(",")[0]] = SimpleNamespace(
            command=bytes.fromhex(command), reply=bytes.fromhex("".join(reply))
        )
    return found


def raw_frame(code, results=0, locals_=0, kind=0):
    code = bytes.fromhex(code)
    return struct.pack("<HHBH", len(code) + 5, 42, kind, locals_ * 1024 + results) + code


def never_moved(brick):
    names = {step.name for command in brick.firmware.history for step in command}
    return not any(name.startswith("output_time") for name in names)


def watch_sensors(brick):
    """A list that always holds what each light sensor showed when the brick last read it."""
    shown = [None] * len(brick.chassis.wiring.sensors)

    def remembered(place, values):
        raw, shown[place] = values()
        return raw, shown[place]

    for place, port in enumerate(brick.chassis.wiring.sensors):
        sensor = brick.hardware.sensors[port]
        sensor.values = partial(remembered, place, sensor.values)
    return shown


def count_pauses(brick):
    """A list of the times at which a move came after the one before it had run out."""
    run_motor, ends, pauses = brick.chassis.run_motor, {}, []

    def watched(port, speed, seconds):
        now = brick.chassis.now()
        if speed and ends.get(port, now) < now:
            pauses.append(now)
        ends[port] = now + seconds if speed else float("inf")
        run_motor(port, speed, seconds)

    brick.chassis.run_motor = watched
    return pauses


def usb_socket(monkeypatch):
    """Its `plugged_in` pulls the cable of every virtual brick, and puts it back."""
    socket, alive = SimpleNamespace(plugged_in=True), Cable.alive.fget
    monkeypatch.setattr(Cable, "alive", property(lambda cable: socket.plugged_in and alive(cable)))
    return socket
