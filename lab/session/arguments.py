"""Turns the arguments of the API's functions into a request."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...agent.errors import BadInputError
from ...robot.config.table import plain_key
from ...robot.interface import Robot
from ..files import read_toml, user_path
from ..learners import LearnerChoice, TaskChoice, is_own_file, name_of, task_name
from ..runs.plan import Request
from ..runs.record import Mode
from ..runs.run import Run
from ..settings import Settings, full_name, set_once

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
    task: TaskChoice | None = None,
) -> Request:
    """`changes` come last. Those that are None are left out."""
    if not (robot is None or isinstance(robot, str | Robot)):
        raise BadInputError(
            f'A robot is text such as "usb", or an instance of your Robot, not {robot!r:.80}.'
        )
    task = task or changes.get("task")
    named = {
        "robot": robot if isinstance(robot, str) else None,
        "learner": learner and name_of(learner),
        "task": task and task_name(task),
    }
    last = {name: value for name, value in {**changes, **named}.items() if value is not None}
    several = isinstance(settings, Sequence) and not isinstance(settings, str)
    sources = [*(settings if several else [settings]), last]  # type: ignore[misc]
    tables = [(_table_of(source), source) for source in sources if source is not None]
    # The learner and the task come first, since they tell what a setting's short name means.
    code, by_the_user = Settings(), list[object]()
    for table, source in tables:
        names = {key: table[key] for key in table if plain_key(key) in ("learner", "task")}
        code = code.changed(names)
        if isinstance(source, Mapping):
            by_the_user += names.values()
    chosen = {
        part: name
        for part, name in code.given().items()
        if name in by_the_user or not is_own_file(name)  # a file may come from someone else
    }
    learner, task = learner or chosen.get("learner"), task or chosen.get("task")
    own_robot = robot if isinstance(robot, Robot) else None
    request = Request(mode, Settings(), learner, earlier, own_robot, task)
    for table, source in tables:
        if isinstance(source, Mapping):
            request.settings = request.settings.changed(_with_full_names(table, request))
        else:
            request.settings = request.settings.changed(table, source)
    return request


def _table_of(source: str | Path | Mapping[str, Any]) -> Mapping[str, Any]:
    return source if isinstance(source, Mapping) else read_toml(user_path(source))


def _with_full_names(changes: Mapping[str, Any], request: Request) -> dict[str, Any]:
    names = [plain_key(name) for name in changes]
    if not all(name.partition(".")[0] in Settings.model_fields for name in names):
        own = {} if request.mode == "script" else request.learner_class().SETTINGS
        names = [full_name(name, own) for name in names]
    return set_once(zip(names, changes.values(), strict=True))
