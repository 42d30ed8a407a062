"""A run's robot, learner and settings as text, and the terms that the pages explain."""

from collections.abc import Iterator, Mapping, Sequence
from inspect import getdoc, getmodule
from pathlib import PureWindowsPath
from typing import Any
from zlib import crc32

from ...agent import Learner, learner_class
from ...agent.baselines import Baseline
from ...agent.linear_learner import LinearLearner
from ..learners import is_built_in
from ..runs.record import Stretch

NOT_SET = "\N{EN DASH}"
TRIP = (
    "A trip lasts until the robot judges from its readings that it has arrived; a simulated one "
    "must also be right. The way to the next start, pauses and driving by hand are not counted."
)
REWARD = (
    "The reward is the number that says how good a step was. The learner learns to collect more "
    "of it. Surprise is how far its predictions were off."
)
LINEAR_TERMS = {
    "Weights": "The learner turns its readings into inputs. An action's Q-value is the sum of each "
    "input times its weight, and the action with the highest one is the best guess. So a large "
    "weight speaks for its action when that input is positive.",
    "Update": "The prediction is the Q-value that an action had, and the target is what it then "
    "earned. By the usual rule, each weight moves by the step size, times their difference, times "
    "its input.",
}


def terms_of(stretch: Stretch) -> list[tuple[str, str]]:
    """Only those that are true of this learner and this task."""
    task, kind = stretch.task_class(), _built_in_class(stretch)
    terms = {
        "Step": "In one step the robot reads its light sensors, chooses an action and moves.",
        "Reading": "A reading is how much light reaches a sensor, from 0 to 100.",
        "Exploring": "The learner tries an action to find out what it does, even if another "
        "seems better.",
        "Reward": REWARD,
    }
    if kind is None:  # a student may have replaced the very parts that the task explains
        terms |= LINEAR_TERMS
    elif issubclass(kind, LinearLearner):
        bound = kind.for_task(task)
        terms |= LINEAR_TERMS | {"Reward": f"{REWARD} {bound.REWARD_HELP}".strip()}
        explained = [name for name in stretch.inputs if name in bound.INPUT_HELP]
        terms |= {f"The input “{name}”": bound.INPUT_HELP[name] for name in explained}
    elif learns(stretch):
        terms["The learner"] = (getdoc(getmodule(kind)) or "").partition("\n\n")[0]
    return [*terms.items(), *[("Trip", TRIP)] * bool(task.GOAL)]


def learner_name(stretch: Stretch) -> str:
    # A Windows path splits at both kinds of slash. The class need not see a home folder.
    return PureWindowsPath(stretch.settings.learner).name


def learns(stretch: Stretch) -> bool:
    return stretch.mode == "learn" and not issubclass(_built_in_class(stretch) or object, Baseline)


def _built_in_class(stretch: Stretch) -> type[Learner] | None:
    name = stretch.settings.learner.lower()
    return learner_class(name) if is_built_in(name) else None


def robot_in_words(stretch: Stretch) -> str:
    robot = stretch.settings.robot
    if stretch.room is None:
        return "the robot " + (f"{stretch.brick_name} ({robot})" if stretch.brick_name else robot)
    kind = "a virtual brick" if robot.lower().startswith("virtual") else "a simulated robot"
    return f"{kind} in {room_in_words(stretch.room_name)}"


def room_in_words(name: str) -> str:
    """A room that has no name of its own is described, as in "the run's own room"."""
    return name if name.startswith("the ") else f"the room {name}"


def shown_settings(stretch: Stretch, with_room: bool = False) -> dict[str, str]:
    """Everything that shapes a stretch except its length, by the names that `--set` takes."""
    table = stretch.settings.model_dump(mode="json", exclude={"steps"})
    if with_room and (room := stretch.room_at()):
        table["room"] = room.model_dump(mode="json")
    shown = dict(_flattened(table)) | {"learner": learner_name(stretch)}
    shown["task"] = PureWindowsPath(stretch.settings.task).name
    shown["room"] = stretch.room_name or NOT_SET
    shown["inputs"] = ", ".join(stretch.inputs)
    for number, (name, wheels) in enumerate(stretch.actions, 1):
        shown[f"action {number}"] = f"{name} ({_text(wheels)})"
    for name, copy in ("code", stretch.code), ("task code", stretch.task_code):
        shown[name] = copy.partition("-")[0] if copy else NOT_SET
    return shown


def differences(tables: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
    """For each name whose value is not the same in all tables, its value in each."""
    names = dict.fromkeys(name for table in tables for name in table)
    rows = {name: [table.get(name, NOT_SET) for table in tables] for name in names}
    return {name: values for name, values in rows.items() if len(set(values)) > 1}


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, _text(value)


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        text = ", ".join(map(_text, value))
        # A long list, such as a track's points, is cut. Its checksum still tells it from another.
        return text if len(text) < 60 else f"{text[:30]}… ({crc32(text.encode()):x})"
    return f"{value:.10g}" if isinstance(value, float) else str(value)
