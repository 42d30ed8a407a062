"""What the live page and a replay need to know of a run."""

from collections.abc import Sequence
from typing import Any

from ...robot.record import POSE_COLUMNS
from ...sim.scenery import describe_room
from ..report.history import by_place
from ..report.words import learner_name, learns, terms_of
from ..runs.record import Stretch

RECENT_STEPS = 400  # the length of the trail


def describe(stretches: Sequence[Stretch]) -> dict[str, Any]:
    """What a page needs to know of the robot, and of each stretch."""
    last = stretches[-1]
    spec, columns = last.spec(), last.columns()
    task = last.task_class()
    groups = ("reading", "values", "inputs", "credit", "weights")
    return {
        "mode": last.mode,
        "task": {"aim": task.AIM, "goal": task.GOAL, "doing": task.DOING, "events": task.EVENTS},
        "recentSteps": RECENT_STEPS,
        "sensors": spec.sensor_names,
        "inputs": last.inputs,
        "actions": spec.action_names,
        "wheels": spec.wheels,
        "columns": columns.names,
        "groups": {name: getattr(columns, name) for name in groups} | {"pose": POSE_COLUMNS},
        "terms": terms_of(last),
        "stretches": [
            _describe_stretch(stretch) | {"firstStepHere": alike[0].first_step}
            for alike in by_place(stretches)
            for stretch in alike
        ],
    }


def _describe_stretch(stretch: Stretch) -> dict[str, Any]:
    sensors = len(stretch.settings.wiring.sensors)
    room = stretch.room and describe_room(stretch.room, sensors) | {"name": stretch.room_name}
    return {
        "firstStep": stretch.first_step,
        "subject": f"{learner_name(stretch)} on {stretch.settings.robot}",
        "learns": learns(stretch),
        "stepSeconds": stretch.settings.drive.step_seconds,
        "room": room,
    }
