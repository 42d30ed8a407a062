"""`lightseeker sweep`."""

import signal
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..agent.errors import BadInputError
from ..lab.text import aligned
from . import options
from .main import keep_what_is_loaded
from .output import Output

if TYPE_CHECKING:
    from ..lab.sweep.results import SweepResults

COUNTS = {
    "seeds": "default: 200",
    "first_seed": "default: 0",
    "steps": "steps of learning (default: 300)",
    "trials": "for each score (for the lamp: 20); 0 only trains",
    "swap_at": "swap the motor cables after this step",
}
SWITCHES = {
    "one_sensor": "the robot from one kit, with one light sensor",
    "shuffle": "shuffle the actions and swap the side sensors",
}


def add_arguments(parser: ArgumentParser) -> None:
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    parser.add_argument(
        "--learner", help=f"{options.LEARNER_HELP}, or hand-ins, as in groups/*.zip", **several
    )
    options.add_task(parser)
    parser.add_argument("--room", help=f"all, {options.ROOM_HELP}", **several)
    for name, meaning in COUNTS.items():
        parser.add_argument("--" + name.replace("_", "-"), type=int, metavar="N", help=meaning)
    parser.add_argument("--score-at", type=int, metavar="N", help="also score here", **several)
    for name, meaning in SWITCHES.items():
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, action="store_true", default=None, help=meaning)
    parser.add_argument(
        "--set",
        type=options.assignment,
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="any setting and the values to try, as in alpha=0.1,0.3 or noise=1,3",
    )
    parser.add_argument("--settings", type=Path, metavar="FILE", help="all this as a TOML file")
    parser.add_argument("--jobs", type=int, metavar="N", help="default: all cores")
    options.add_out(parser)


def run(args: Namespace) -> Output:
    from ..lab.settings import set_once
    from ..lab.sweep.api import sweep

    names = ("task", "learner", "room", "score_at", "jobs", "settings", "out", *COUNTS, *SWITCHES)
    flags = [(name, getattr(args, name)) for name in names if getattr(args, name) is not None]
    for name in {"settings", "out"}.intersection(dict(args.set)):
        raise BadInputError(f"{name} is not a setting. Use --{name}.")
    keywords = set_once(flags + args.set)
    # Like Ctrl-C, a request to terminate then saves the cases that are done.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        found = sweep(**keywords)
    finally:
        signal.signal(signal.SIGTERM, before)
    keep_what_is_loaded()
    data = {
        "competent": found.competent,
        "run": found.folder,
        "results": list(map(asdict, found.results)),
        "summary": found.summary(),
        "broken": found.broken,
        "warnings": found.warnings,
    }
    if found.unsaved:
        data["error"] = found.unsaved
    return Output(data, _text(found), int(bool(found.unsaved)))


def _text(found: "SweepResults") -> str:
    from ..lab.runs.folder import REPORT_FILE
    from ..lab.sweep.page import meaning_of_competent, ranking_table, table
    from ..lab.sweep.saving import TABLE_FILE

    parts = [aligned(rows) for rows in (table(found), ranking_table(found)) if rows]
    if found.broken:
        parts.append("\n".join(["Not scored:", *found.broken.values()]))
    parts.append("\n".join([found.summary(), *meaning_of_competent(found)]))
    if found.folder:
        curves = f"\nCurves: {found.folder / REPORT_FILE}" if found.sweep.trials else ""
        parts.append(f"Table: {found.folder / TABLE_FILE}{curves}")
    return "\n\n".join(parts)
