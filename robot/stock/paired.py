"""Asks the operating system which Bluetooth devices are paired. Nothing is dialled."""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from itertools import product
from typing import Any

from serial.tools import list_ports

from ..interface import RobotError
from .choosing import Sighting, as_serial_number

LISTING_SECONDS = 10
WINDOWS_DEVICES = r"SYSTEM\CurrentControlSet\Enum\BTHENUM"
MAC_LISTS = ("device_connected", "device_not_connected", "devices_list")  # the last before 12.3
BY_ADDRESS = (
    "On Linux, bluetooth:ADDRESS needs no list. The address is the ID in the brick's Brick Info."
)
NO_MAC_PORT = (
    "macOS has made no port for the brick. Forget it in Bluetooth settings, and pair it again."
)
SAME_MAC_NAME = (
    "macOS names each port after its brick, so it cannot tell bricks of one name apart. "
    "Rename this one, forget it in Bluetooth settings, and pair it again."
)
# Newer versions of bluetoothctl colour some of their lines.
LINUX_DEVICE = re.compile(r"(?m)^(?:\x1b\[[\d;]*m)*Device ([0-9A-F:]{17}) ([^\x1b\n]*)")


def paired_devices() -> list[Sighting]:
    """Bricks and other devices alike. On Linux they have no port, and are dialled by address."""
    return list({"win32": _on_windows, "darwin": _on_macos}.get(sys.platform, _on_linux)())


def _on_linux() -> Iterator[Sighting]:
    try:
        listing = _output_of("bluetoothctl", "devices", "Paired")
    except RobotError:  # older versions have a command of its own
        listing = _output_of("bluetoothctl", "paired-devices")
    for address, name in LINUX_DEVICE.findall(listing):
        yield Sighting(name.strip(), as_serial_number(address))


def _on_windows() -> Iterator[Sighting]:
    """An outgoing port's id holds the address of its device. An incoming port's is zero."""
    for port in list_ports.comports():
        found = re.search(r"BTHENUM.*&([0-9A-F]{12})_C", port.hwid, re.IGNORECASE)
        if found and (serial_number := as_serial_number(found[1])):
            yield Sighting(_windows_name(found[1]), serial_number, port.device)


def _windows_name(address: str) -> str:
    """Every user may read this part of the registry."""
    registry: Any = import_module("winreg")
    path = rf"{WINDOWS_DEVICES}\Dev_{address}"
    try:
        with (
            registry.OpenKey(registry.HKEY_LOCAL_MACHINE, path) as device,
            registry.OpenKey(device, registry.EnumKey(device, 0)) as instance,
        ):
            return str(registry.QueryValueEx(instance, "FriendlyName")[0])
    except OSError:  # the serial number still finds it
        return ""


def _on_macos() -> Iterator[Sighting]:
    """A port is named after its device, less any spaces and with the service's name at times."""
    ports = {
        _letters(port.device.removeprefix("/dev/cu.").removesuffix("-SerialPort")): port.device
        for port in list_ports.comports()
    }
    report = json.loads(_output_of("system_profiler", "-json", "SPBluetoothDataType"))
    lists = product(report["SPBluetoothDataType"], MAC_LISTS)
    entries = [entry for controller, key in lists for entry in controller.get(key, [])]
    devices = [device for entry in entries for device in entry.items()]
    namesakes = Counter(_letters(name) for name, _ in devices)
    for name, facts in devices:
        port = ports.get(_letters(name), "")
        problem = "" if port else NO_MAC_PORT
        if namesakes[_letters(name)] > 1:
            port, problem = "", SAME_MAC_NAME
        yield Sighting(name, as_serial_number(facts.get("device_address", "")), port, problem)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _output_of(*command: str) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=LISTING_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise RobotError(
            f"Could not list the paired Bluetooth devices: `{command[0]}` is missing or "
            f"failed. Check that this computer has Bluetooth, and that it is on. {BY_ADDRESS}"
        ) from error
    return done.stdout
