"""Turns the options of a command into what the functions behind it take."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..agent.errors import BadInputError
from ..lab.runs.plan import Request
from ..lab.session.arguments import make_request
from ..lab.settings import set_once
from .parser import LEARNING_FLAGS

SETTING_FLAGS = ("robot", "learner", "task", "steps", "seed", "one_sensor")
# What commands without a learner can use of the settings.
ROBOT_SETTINGS = {"robot", "task", "one_sensor", "seed", "wiring", "drive", "calibration", "room"}


def settings_from(args: Namespace) -> tuple[Path | None, dict[str, Any]]:
    """The file, and then the flags, as the API takes them."""
    given = {name: value for name, value in vars(args).items() if value is not None}
    pairs = [(name, given[name]) for name in SETTING_FLAGS if name in given]
    pairs += [(f"learning.{name}", given[name]) for name in LEARNING_FLAGS if name in given]
    return args.settings, set_once([*args.set, *pairs])


def robot_request(args: Namespace) -> Request:
    """For a command with no learner. A file may serve all commands, but a flag must have a use."""
    file, flags = settings_from(args)
    if unused := make_request("script", flags, {}).settings.given().keys() - ROBOT_SETTINGS:
        raise BadInputError(f"{args.command} has no use for: {', '.join(sorted(unused))}.")
    return make_request("script", [file, flags], {})
