"""Options that several commands share. Kept light, so that --help is quick."""

import tomllib
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..agent import LEARNERS
from ..agent.errors import BadInputError
from ..tasks import TASKS

if TYPE_CHECKING:
    from ..lab.runs.plan import Request

LEARNER_HELP = ", ".join(LEARNERS) + ", or your own FILE.py"
TASK_HELP = ", ".join(TASKS) + ", or your own FILE.py (default: lamp)"
ROOM_HELP = "curtained, living-room, classroom, lamp, daylight, dim, rough, random or FILE.toml"
ROBOT_HELP = (
    "sim (default), sim:ROOM, usb, usb:NAME, bluetooth:NAME, wifi:HOST, serial:PORT, "
    f"ssh://robot@ev3dev.local, virtual:usb, virtual:serial or virtual:ev3dev. ROOM is {ROOM_HELP}"
)
RUN_HELP = "a run's folder, number or zip (default: the latest learning run)"
LEARNING_FLAGS = {
    "alpha": "step size, for every learner that learns",
    "gamma": "weight of future reward, for every learner that learns",
    "epsilon": "share of random actions, for --learner textbook, mlp, lookahead",
}
SETTING_FLAGS = ("robot", "learner", "task", "steps", "seed", "one_sensor")
# What commands without a learner can use of the settings.
ROBOT_SETTINGS = ("robot", "task", "one_sensor", "seed", "wiring", "drive", "calibration", "room")


def add_run(parser: ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", default="latest", metavar="RUN", help=RUN_HELP)


def add_own_learner(parser: ArgumentParser) -> None:
    parser.add_argument("--learner", metavar="FILE.py", help="if the run is of your own learner")
    parser.add_argument("--task", metavar="FILE.py", help="if the run is of your own task")


def add_task(parser: ArgumentParser) -> None:
    parser.add_argument("--task", metavar="T", help=TASK_HELP)


def add_out(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new one under runs/")


def add_robot(parser: ArgumentParser) -> None:
    """--robot, and the settings that go with it."""
    parser.add_argument("--robot", help=ROBOT_HELP)
    parser.add_argument("--room", type=_not_here, help=SUPPRESS)
    parser.add_argument("--seed", type=int, metavar="S", help="fixes all chance (default: 0)")
    add_settings(parser)


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--one-sensor", action="store_true", default=None, help="the robot of a single kit"
    )
    parser.add_argument("--settings", type=Path, metavar="FILE", help="a TOML file of settings")
    parser.add_argument(
        "--set",
        type=assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="any setting, as in alpha=0.3, drive.wheel_speed=300 or room.noise=3",
    )


def _not_here(room: str) -> None:
    raise ArgumentTypeError(f"here the room is part of the robot: --robot sim:{room}")


def assignment(text: str) -> tuple[str, Any]:
    """`a=1` gives a number, `a=1,2` a list, and what TOML cannot read stays text."""
    name, equals, values = text.partition("=")
    if not (name.strip() and equals):
        raise ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    parsed = _value(f"[{values}]")
    if isinstance(parsed, str) or not parsed:
        parsed = [_value(value.strip()) for value in values.strip("[] ").split(",")]
    return name.strip(), parsed if len(parsed) > 1 else parsed[0]


def _value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def settings_from(args: Namespace) -> tuple[Path | None, dict[str, Any]]:
    """The file, and then the flags, as the API takes them."""
    from ..lab.settings import set_once

    given = {name: value for name, value in vars(args).items() if value is not None}
    pairs = [(name, given[name]) for name in SETTING_FLAGS if name in given]
    pairs += [(f"learning.{name}", given[name]) for name in LEARNING_FLAGS if name in given]
    return args.settings, set_once([*args.set, *pairs])


def robot_request(args: Namespace, uses: Collection[str] = ROBOT_SETTINGS) -> "Request":
    """For a command with no learner. A file may serve all commands, but a flag must have a use."""
    from ..lab.session.arguments import make_request

    file, flags = settings_from(args)
    if unused := make_request("script", flags, {}).settings.given().keys() - uses:
        raise BadInputError(f"{args.command} has no use for: {', '.join(sorted(unused))}.")
    return make_request("script", [file, flags], {})
