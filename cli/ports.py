"""`lightseeker ports`."""

from argparse import Namespace

from ..lab.text import aligned, command_line
from ..robot.interface import RobotError
from ..robot.stock.bluetooth import paired_bricks
from ..robot.stock.choosing import Sighting, robot_text
from ..robot.stock.serial_port import find_ports
from ..robot.stock.usb import NO_BRICK, tried_bricks
from .output import Output

WIFI_ADVICE = "A brick on Wi-Fi is not listed: use wifi:HOST, with the address in its Brick Info."


def run(args: Namespace) -> Output:
    bricks: dict[str, Sighting] = {}
    notes = []
    for kind, find in (("usb", tried_bricks), ("bluetooth", paired_bricks)):
        try:
            found = find()
            bricks |= {robot_text(kind, brick, found): brick for brick in found}
        except RobotError as error:
            notes.append(str(error))
    ports = find_ports()
    taken = {brick.path for brick in bricks.values()}
    others = [port for port in ports if port.device not in taken]
    shown = [port for port in others if port.likely or args.all]
    rows = [(robot, brick.name, brick.serial_number) for robot, brick in bricks.items()]
    rows += [(f"serial:{port.device}", port.description, "") for port in shown]
    lines = [aligned([("--robot", "name", "serial number"), *rows])] if rows else []
    lines += [f"{robot}: {brick.problem}" for robot, brick in bricks.items() if brick.problem]
    if hidden := len(others) - len(shown):
        lines.append(f"Other serial ports: {hidden}. --all lists them.")
    ready = [robot for robot, brick in bricks.items() if not brick.problem]
    ready += [f"serial:{port.device}" for port in others if port.likely]
    if ready:
        advice = "Next: " + command_line("check", "--robot", ready[0])
    else:
        advice = "Put that right, then list them again." if bricks else NO_BRICK
    data = {
        "bricks": [{"robot": robot, **brick._asdict()} for robot, brick in bricks.items()],
        "ports": [port._asdict() for port in ports],
        "notes": notes,
        "advice": advice,
    }
    return Output(data, "\n".join([*lines, *notes, WIFI_ADVICE, advice]))
