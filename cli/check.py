"""`lightseeker check`."""

from argparse import Namespace

from ..agent.spec import SENSOR_NAMES
from ..lab.hardware.check import check_robot
from ..lab.interrupts import stopped_by_signals
from ..lab.runs.record import Stretch
from ..lab.text import aligned
from ..robot.controls import Controls
from . import options
from .output import Output


def run(args: Namespace) -> Output:
    controls = Controls()
    with stopped_by_signals(controls):
        found = check_robot(options.robot_request(args), controls)
    stretch, calibrated = found.stretch, found.stretch.settings.calibration is not None
    wiring, rows = stretch.settings.wiring, robot_rows(stretch)
    if found.devices:
        for index, (side, port) in enumerate(
            zip(SENSOR_NAMES[len(wiring.sensors)], wiring.sensors, strict=True)
        ):
            reading = f", reads {found.readings[index]:.0f}" if found.readings else ""
            reading += (
                f", or {found.dark_readings[index]:.0f} in the dark" if found.dark_readings else ""
            )
            rows.append([f"{side} sensor", f"port {port}, {found.devices[str(port)]}{reading}"])
        for side, name, sign in zip(
            ("left", "right"), wiring.motors, wiring.motor_signs, strict=True
        ):
            mounting = ", set as reversed" if sign < 0 else ""
            rows.append([f"{side} motor", f"port {name}, {found.devices[name]}{mounting}"])
        if wiring.bumper:
            rows.append(["bumper", f"port {wiring.bumper}, {found.devices[str(wiring.bumper)]}"])
        rows.append(["battery", f"{found.volts:.1f} V" if found.volts else "not reported"])
    if found.step_seconds is not None:
        rows.append(["step time", f"{found.step_seconds * 1000:.0f} ms"])
    rows.append(["calibration", "in use" if calibrated else "none (learning needs none)"])
    fine = "No problems found while standing still."
    untested = "The robot is in order, but the lamp or the line is NOT tested."
    verdict = listed(found.problems) or (fine if found.dark_readings else untested)
    if found.readings is None:
        verdict += "\nThe light and the timing are not tested yet: check again after the fix."
    data = {"ok": not found.problems, "calibrated": calibrated, **brick_data(stretch)}
    data |= {name: value for name, value in vars(found).items() if name not in ("stretch", "scene")}
    text = "\n\n".join([aligned(rows), verdict, *found.notes])
    return Output(data, text, 1 if found.problems else 0)


def brick_data(stretch: Stretch) -> dict[str, str | None]:
    """The name and number are None for a robot that has no brick."""
    return {
        "robot": stretch.settings.robot,
        "brick_name": stretch.brick_name or None,
        "serial_number": stretch.serial_number or None,
    }


def robot_rows(stretch: Stretch) -> list[list[str]]:
    return [[name.replace("_", " "), text] for name, text in brick_data(stretch).items() if text]


def listed(problems: list[str]) -> str:
    heading = "1 problem:" if len(problems) == 1 else f"{len(problems)} problems:"
    return "\n- ".join([heading, *problems]) if problems else ""
