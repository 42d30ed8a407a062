"""Turns the arguments of the API's functions into a request."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...agent.errors import BadInputError
from ...robot.interface import Robot
from ..files import read_toml, user_path
from ..learners import LearnerChoice, find_learner, name_of
from ..runs.plan import Request
from ..runs.record import Mode
from ..runs.run import Run
from ..settings import Settings, full_name

RobotChoice = str | Robot
# A TOML file or a dict. In a list of these, later values replace earlier ones.
OneSource = str | Path | Mapping[str, Any] | None
SettingsChoice = OneSource | Sequence[OneSource]


def make_request(
    mode: Mode,
    settings: SettingsChoice,
    changes: Mapping[str, Any],
    earlier: Run | None = None,
    robot: RobotChoice | None = None,
    learner: LearnerChoice | None = None,
) -> Request:
    """`changes` come last. Those that are None are left out."""
    if not (robot is None or isinstance(robot, str | Robot)):
        raise BadInputError(
            f'A robot is text such as "usb", or an instance of your Robot, not {robot!r:.80}.'
        )
    named = {
        "robot": robot if isinstance(robot, str) else None,
        "learner": learner and name_of(learner),
    }
    last = {name: value for name, value in {**changes, **named}.items() if value is not None}
    several = isinstance(settings, Sequence) and not isinstance(settings, str)
    given = Settings()
    for source in (*(settings if several else [settings]), last):  # type: ignore[misc]
        if isinstance(source, Mapping):
            choice = learner or source.get("learner") or given.given().get("learner")
            given = given.changed(_with_full_names(source, choice, earlier))
        elif source is not None:
            given = given.changed(read_toml(user_path(source)), source)
    choice = learner or given.given().get("learner")
    return Request(mode, given, choice, earlier, robot if isinstance(robot, Robot) else None)


def _with_full_names(
    changes: Mapping[str, Any], learner: LearnerChoice | None, earlier: Run | None
) -> dict[str, Any]:
    if all("." in name or name in Settings.model_fields for name in changes):
        return dict(changes)
    own = find_learner(learner or "default").SETTINGS if learner or not earlier else None
    names = own or (earlier.settings.learning if earlier else {})
    full: dict[str, Any] = {}
    for name, value in changes.items():
        if full.setdefault(full_name(name, names), value) != value:
            raise BadInputError(f"{name} is set twice, to different values. Remove one.")
    return full
