"""`lightseeker fit`."""

from argparse import Namespace
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

from ..agent.errors import BadInputError, LightseekerError
from ..lab.text import aligned, command_line
from .output import Output


def run(args: Namespace) -> Output:
    if not find_spec("scipy"):
        raise LightseekerError("fit needs scipy, which is the extra `fit`. See docs/install.md.")
    if args.wheel_mm is not None and not 10 <= args.wheel_mm <= 300:
        raise BadInputError(f"--wheel-mm must be from 10 to 300, not {args.wheel_mm:g}.")
    if args.lumens is not None and not 1 <= args.lumens <= 100_000:
        raise BadInputError(f"--lumens must be from 1 to 100000, not {args.lumens:g}.")

    from ..lab.fit import write_up
    from ..lab.fit.estimate import estimate
    from ..lab.fit.recording import recording_of
    from ..lab.fit.report import write_report
    from ..lab.runs.folder import REPORT_FILE, new_folder, open_run

    logged = open_run(args.run)
    fit = estimate(recording_of(logged), args.wheel_mm and args.wheel_mm / 1000, args.lumens)
    folder = new_folder(args.out, "fit")
    room, report = folder / write_up.ROOM_FILE, folder / REPORT_FILE
    write_up.write_room(fit, room)
    write_report(fit, report, Path(logged.name).name)

    words = ["learn", "--robot", f"sim:{room}"]
    for name, value in logged.settings.drive.model_dump(exclude_defaults=True).items():
        words += ["--set", f"drive.{name}={value:g}"]
    lines = [
        write_up.summary(fit),
        "",
        aligned([row[:-1] for row in write_up.rows(fit)]),
        "",
        *write_up.advice(fit),
        "",
    ]
    lines += [f"Room: {room}", f"Report: {report}", f"Next: {command_line(*words)}"]
    data = {
        "run": logged.name,
        "room": room,
        "report": report,
        "steps": len(fit.recording),
        "misfit": fit.misfit(),
        "responses": fit.responses,
        "values": {name: asdict(value) for name, value in fit.values.items()},
        "unpinned": fit.unpinned(),
    }
    return Output(data, "\n".join(lines))
