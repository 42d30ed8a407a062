"""The commands and their options. It loads nothing heavy, so that --help is quick."""

import sys
import tomllib
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn, get_args, get_origin

from ..agent import LEARNERS
from ..lab.lessons import LESSONS
from ..tasks import TASKS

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


class UsageError(Exception):
    """A mistake in the options."""


class Parser(ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(allow_abbrev=False, **keywords)

    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        raise UsageError(message)

    def switch(self, flag: str, meaning: str) -> None:
        self.add_argument(flag, action="store_true", default=self.argument_default, help=meaning)

    def number(self, flag: str, meaning: str, kind: type = int) -> None:
        self.add_argument(flag, type=kind, metavar="N" if kind is int else "X", help=meaning)


class LessonParser(Parser):
    """Gets its flags from the lesson's `Options`, once that lesson has been chosen."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        lesson = import_module(f"..lab.lessons.{self.get_default('lesson')}", __package__)
        for name, field in lesson.Options.model_fields.items():
            self._add_field(name, field)
        _out(self)
        self.switch("--json", "print one JSON object")
        return super().parse_known_args(args, namespace)

    def _add_field(self, name: str, field: Any) -> None:
        """Values stay text here: the lesson's `Options` converts and checks them."""
        kind, meaning = field.annotation, (field.description or "").replace("%", "%%")
        if not field.is_required() and field.default not in (None, []):
            meaning += f" (default: {field.default})"
        if field.kw_only is False:
            count = None if field.is_required() else "?"
            self.add_argument(name, nargs=count, metavar=name.upper(), help=meaning)
        else:
            flag = "--" + name.replace("_", "-")
            action = "append" if get_origin(kind) is list else "store"
            metavar = field.title or {int: "N", float: "X"}.get(next(iter(get_args(kind)), kind))
            self.add_argument(flag, action=action, metavar=metavar, help=meaning)


def build_parser() -> Parser:
    parser = Parser(prog="lightseeker", description="A LEGO EV3 robot that learns while you watch.")
    parser.epilog = "Start with: lightseeker start"
    parser.switch("--version", "show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (purpose, *groups) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        for add_options in groups:
            add_options(command)
        command.switch("--json", "print one JSON object")
    return parser


def _start(parser: Parser) -> None:
    parser.epilog = "No option is needed. The page begins with whatever you name picked."
    parser.add_argument("--learner", metavar="L", help=LEARNER_HELP)
    parser.number("--steps", "default: 3000, which is 5 minutes")


def _learn(parser: Parser) -> None:
    parser.add_argument("--learner", metavar="L", help=LEARNER_HELP)
    for name, meaning in LEARNING_FLAGS.items():
        parser.number(f"--{name}", meaning, float)
    either = parser.add_mutually_exclusive_group().add_argument
    either("--resume", nargs="?", const="latest", metavar="RUN", help=f"go on with {RUN_HELP}")
    either("--from", dest="log_of", metavar="RUN", help="learn from a run's log, with no robot")


def _evaluate(parser: Parser) -> None:
    parser.add_argument("--room", help=f"{ROOM_HELP} (default: the run's, or curtained)")
    parser.add_argument("--robot", help="drive hands-free trips on this robot, such as usb")
    parser.number("--seed", "which robot (default: the run's)")
    parser.number("--trials", "default: 20, or 10 with --robot")
    _settings(parser)


def _compare(parser: Parser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="a run's folder, number or zip")
    _out(parser, "or FILE.html (default: a new folder under runs/)")


def _sweep(parser: Parser) -> None:
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    parser.add_argument("--learner", help=f"{LEARNER_HELP}, or hand-ins such as *.zip", **several)
    parser.add_argument("--room", help=f"all, {ROOM_HELP}", **several)
    parser.number("--seeds", "default: 200")
    parser.number("--first-seed", "default: 0")
    parser.number("--steps", "steps of learning (default: 300)")
    parser.number("--trials", "for each score (for the lamp: 20); 0 only trains")
    parser.number("--swap-at", "swap the motor cables after this step")
    parser.add_argument("--score-at", type=int, metavar="N", help="also score here", **several)
    parser.switch("--shuffle", "shuffle the actions and swap the side sensors")
    _settings(parser, "the values to try for any setting, as in alpha=0.1,0.3 or noise=1,3")
    parser.number("--jobs", "default: all cores")


def _replay(parser: Parser) -> None:
    _out(parser, "default: in its folder, or beside a zip", "FILE.html")
    parser.switch("--no-browser", "only print the page's address")


def _check(parser: Parser) -> None:
    parser.epilog = "Stand the robot about 1 m from the lamp, and point its left or only sensor at "
    parser.epilog += "it. For the line task, stand it beside the line."


def _calibrate(parser: Parser) -> None:
    parser.epilog = "Stand the robot on the floor about 1 m from the lamp, with 0.5 m free around. "
    parser.epilog += "For the line task, stand it along the line."
    either = parser.add_mutually_exclusive_group().add_argument
    either("--ask", action="store_true", help="only ask which way the robot drives")
    either("--forget", action="store_true", help="delete what is saved of this robot")


def _ports(parser: Parser) -> None:
    parser.switch("--all", "also list unlikely serial ports")


def _fit(parser: Parser) -> None:
    tyres = "the tyres' diameter: 56 in the Education set, 43.2 in the Home set"
    parser.number("--wheel-mm", tyres, float)
    parser.number("--lumens", "the bulb's light, as printed on it: 806 for a 60 W type", float)


def _template(parser: Parser) -> None:
    usual = "default: my_learner.py or my_task.py"
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE.py", help=usual)
    parser.switch("--task", "write a task, not a learner")


def _lesson(parser: Parser) -> None:
    parser.add_argument("--seed", default=SUPPRESS, metavar="N", help="fixes all chance")
    lessons = parser.add_subparsers(dest="lesson", metavar="NAME", parser_class=LessonParser)
    for name, purpose in LESSONS.items():
        # Without defaults, a flag given before the lesson's name is kept.
        one = lessons.add_parser(name, help=purpose, description=purpose, argument_default=SUPPRESS)
        one.set_defaults(lesson=name)


def _run(parser: Parser) -> None:
    parser.add_argument("run", nargs="?", default="latest", metavar="RUN", help=RUN_HELP)


def _own_code(parser: Parser) -> None:
    parser.add_argument("--learner", metavar="FILE.py", help="if the run is of your own learner")
    parser.add_argument("--task", metavar="FILE.py", help="if the run is of your own task")


def _task(parser: Parser) -> None:
    parser.add_argument("--task", metavar="T", help=TASK_HELP)


def _out(parser: Parser, meaning: str = "default: a new one in runs/", form: str = "DIR") -> None:
    parser.add_argument("--out", type=Path, metavar=form, help=meaning)


def _driving(parser: Parser) -> None:
    _robot(parser)
    parser.number("--steps", "default: 600, which is 60 s")
    _out(parser)
    parser.switch("--detach", "ev3dev: start after a countdown, with no cable")
    parser.switch("--watch", "show the run in a browser")
    parser.number("--speed", "watch the simulator at X times real time", float)
    _page(parser)


def _page(parser: Parser) -> None:
    parser.switch("--paused", "wait for Start on the live page")
    parser.number("--port", "the page's (default: any free one)")
    parser.switch("--no-browser", "only print the page's address")


def _robot(parser: Parser) -> None:
    parser.add_argument("--robot", help=ROBOT_HELP)
    parser.add_argument("--room", type=_not_here, help=SUPPRESS)
    parser.number("--seed", "fixes all chance (default: 0)")
    _settings(parser)


def _settings(parser: Parser, meaning: str = "any setting, as in alpha=0.3 or noise=3") -> None:
    parser.switch("--one-sensor", "the robot of a single kit")
    parser.add_argument("--settings", type=Path, metavar="FILE", help="a TOML file of settings")
    parser.add_argument(
        "--set", type=assignment, action="append", default=[], metavar="NAME=VALUE", help=meaning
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


# What each is for, and its options. Each is a module of this folder, with `run(args) -> Output`.
COMMANDS: dict[str, tuple[Any, ...]] = {
    "start": ("open a page from which a whole lesson runs", _start, _task, _robot, _page),
    "learn": ("learn a task, such as driving to the lamp", _task, _learn, _driving),
    "seek": ("drive with the frozen weights of a run", _run, _own_code, _driving),
    "evaluate": ("score a run's weights, simulated or on a robot", _run, _own_code, _evaluate),
    "compare": ("compare runs in one table and one page", _compare),
    "sweep": ("measure how reliably learners learn, over many seeds", _task, _sweep, _out),
    "report": ("write a run's report again", _run, _own_code),
    "replay": ("play a recorded run in the live page", _run, _replay),
    "check": ("test ports, sensors, battery and lamp; moves nothing", _robot, _task, _check),
    "calibrate": ("spin to even out the sensors and test the wiring", _robot, _task, _calibrate),
    "stop": ("stop the motors", _robot),
    "fetch": ("bring home the runs that are on an ev3dev brick", _robot),
    "ports": ("list the bricks that this computer can see", _ports),
    "fit": ("estimate a room file from a robot's log", _run, _fit, _out),
    "template": ("write a learner or a task of your own to edit", _template),
    "lesson": ("run a lesson of the course", _out, _lesson),
}
