"""`lightseeker calibrate`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ..agent.errors import BadInputError
from ..agent.spec import SENSOR_NAMES
from ..lab import backends
from ..lab.hardware import saved_robots
from ..lab.hardware.calibrate import Findings, calibrate
from ..lab.hardware.connecting import connected, first_stretch, identify
from ..lab.hardware.direction import confirm_direction
from ..lab.hardware.discovery import in_words
from ..lab.hardware.panorama import direction_in_words
from ..lab.interrupts import stopped_by_signals
from ..lab.runs.plan import Request
from ..lab.runs.record import Stretch
from ..lab.session.next_step import same_robot
from ..lab.text import aligned, command_line
from ..robot.config.drive import TURN_RATIO
from ..robot.config.wiring import Wiring
from ..robot.controls import Controls
from . import options
from .check import brick_data, listed, robot_rows
from .output import Output

BAR_LENGTH = 30


def run(args: Namespace) -> Output:
    request = options.robot_request(args)
    if args.forget:
        return _forget(request)
    if args.ask:
        return _ask(request)
    controls = Controls()
    with stopped_by_signals(controls):
        found = calibrate(request, controls)
    stretch, calibration, panorama = found.stretch, found.calibration, found.panorama
    wiring = stretch.settings.wiring
    data: dict[str, object] = {
        "ok": not found.problems,
        "problems": found.problems,
        "notes": found.notes,
        **brick_data(stretch),
        "contrast": panorama and round(panorama.height(panorama.at(0)), 1),
        "lamp_found": found.lamp_found,
        "light_all_round": panorama and [asdict(light) for light in panorama.lights()],
        "second_light": found.second_light and asdict(found.second_light),
        "wiring": (found.fitting_wiring or wiring).model_dump(),
    }
    parts = [aligned(robot_rows(stretch)), _light_all_round(found), "\n".join(found.notes)]
    if found.problems or not found.turn_ratio:
        lines = [listed(found.problems), "Nothing was saved."]
        if found.fitting_wiring:
            lines.append("To leave the robot as it is built and have that remembered, run:")
            lines.append(_command_for(stretch, found.fitting_wiring))
        return Output(data, "\n\n".join(filter(None, [*parts, "\n".join(lines)])), 1)
    ratio = data["turn_ratio"] = round(found.turn_ratio, 3)
    path = data["file"] = saved_robots.save_calibration(stretch, calibration, ratio)
    if stretch.serial_number and stretch.direction_known:
        saved_robots.save_direction(stretch)
    if calibration:
        data |= calibration.model_dump()
        names = SENSOR_NAMES[len(wiring.sensors)]
        sensors = zip(names, wiring.sensors, calibration.offsets, calibration.gains, strict=True)
        rows = [[side, port, f"{add:+.1f}", f"{gain:.2f}"] for side, port, add, gain in sensors]
        parts.append(aligned([["sensor", "port", "offset", "gain"], *rows]))
    parts.append(
        f"At the same motor speed it turns {ratio / TURN_RATIO:.2g} times as fast as the kit's "
        f"robot. Runs allow for that (drive.turn_ratio = {ratio}).\nNo wiring fault found.\n"
        f"Saved in {path}, and used for this robot from now on."
    )
    return Output(data, "\n\n".join(filter(None, parts)))


def _light_all_round(found: Findings) -> str:
    if found.panorama is None:
        return ""
    centre = "lamp" if found.lamp_found else "brightest light"
    labels = {0: centre}
    if found.second_light:
        labels[found.second_light.degrees] = "second light"
    shown = {d for d in range(-150, 181, 30) if all(abs(d - own) > 10 for own in labels)}
    lights = [found.panorama.at(d) for d in sorted(shown | set(labels), reverse=True)]
    longest = max(light.reading for light in lights)
    rows = [
        [
            direction_in_words(light.degrees),
            f"{light.reading:3.0f}",
            "#" * round(BAR_LENGTH * light.reading / longest),
            labels.get(light.degrees, ""),
        ]
        for light in lights
    ]
    return f"The light all round, as seen when facing the {centre}:\n{aligned(rows)}"


def _ask(request: Request) -> Output:
    controls = Controls()
    with connected(request, controls) as (connection, stretch):
        stretch.direction_known = False
        confirm_direction(connection, stretch, controls)
    if not stretch.direction_known:
        raise BadInputError("--ask needs a brick, and someone who answers at a terminal.")
    wiring = stretch.settings.wiring
    return Output(
        brick_data(stretch) | {"wiring": wiring.model_dump()}, f"Saved: {in_words(wiring)}."
    )


def _forget(request: Request) -> Output:
    stretch = first_stretch(request, request.task_class())
    with backends.connect(stretch.settings, stretch.room) as connection:
        identify(connection, stretch, Controls())
    paths = saved_robots.calibration_path(stretch), saved_robots.direction_path(stretch)
    there = sorted(set(filter(Path.exists, paths)))
    for path in there:
        path.unlink()
    text = "\n".join(f"Deleted {path}." for path in there)
    nothing = f"{stretch.settings.robot} has no saved calibration."
    return Output({"forgotten": bool(there), "file": paths[0]}, text or nothing)


def _command_for(stretch: Stretch, wiring: Wiring) -> str:
    given = stretch.given | {"wiring": wiring.model_dump(exclude_none=True)}
    return command_line("calibrate", *same_robot(stretch.model_copy(update={"given": given})))
