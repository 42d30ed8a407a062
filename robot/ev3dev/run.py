"""Runs one stretch on the brick, and keeps it on the card."""

import json
import os
from collections import OrderedDict

from ...agent import learner_class
from ...agent.errors import LightseekerError
from ...tasks import task_class
from ..loop import ControlLoop
from ..record import Columns
from ..run_folder import (
    SETTINGS_FILE,
    RunWriter,
    new_run_folder,
    restore,
    write_atomically,
)
from .backend import Ev3devRobot
from .layout import ERROR_FILE, RUNS, own_file
from .link import Link
from .protocol import WITHOUT_DETACH, explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...agent import Learner
    from ...tasks import Step
    from .screen import Screen


def carry_out(order: "dict[str, Any]", user: "Link | Screen") -> None:
    record = order["record"]
    stretch = record["stretches"][-1]
    settings, sensors = stretch["settings"], len(stretch["settings"]["wiring"]["sensors"])
    if "rehearsal" in order:
        _rehearse(stretch, sensors, order["rehearsal"])
    learner = _bound_class(stretch)(settings["seed"], sensors=sensors, **settings["learning"])
    if order["saved"]:
        restore(learner, order["saved"])
    with Ev3devRobot(settings["wiring"], learner.TASK.SENSOR_MODE) as robot:
        if isinstance(user, Link):
            robot.tethered = order["tethered"]
        else:  # any cable comes out during the countdown
            user.count_down(robot.devices())
            _confirm_direction(robot, stretch, user)
        folder = new_run_folder(RUNS, "{}-{}".format(stretch["mode"], record["id"]))
        _keep(folder, SETTINGS_FILE, json.dumps(record))
        try:
            # The laptop hears of each step first, in case the card has failed.
            with _CardWriter(folder, Columns.of(stretch), user) as writer:
                ControlLoop(robot, learner, stretch, user, [user, writer]).run()
        except Exception as error:
            try:
                _keep(folder, ERROR_FILE, explain(error))
            finally:
                raise error  # also if the card is full


def _confirm_direction(robot: Ev3devRobot, stretch: "dict[str, Any]", screen: "Screen") -> None:
    given = "motor_signs" in stretch["given"].get("wiring", {})
    if given or stretch["direction_known"] or not screen.can_ask():
        return
    from ..direction import ask_for_signs

    wiring, speed = stretch["settings"]["wiring"], stretch["settings"]["drive"]["wheel_speed"]
    signs = ask_for_signs(robot, wiring["motor_signs"], speed, screen.ask_which_way)
    if signs:
        wiring["motor_signs"], stretch["direction_known"] = signs, True


def _rehearse(stretch: "dict[str, Any]", sensors: int, on_laptop: "list[float]") -> None:
    from ...agent.own.rehearsal import check_rehearsal

    try:
        check_rehearsal(_bound_class(stretch), sensors, on_laptop)
    except LightseekerError as error:
        message = "Your code does not work on the brick: {}\n{}".format(error, WITHOUT_DETACH)
        raise LightseekerError(message) from error


def _bound_class(stretch: "dict[str, Any]") -> "type[Learner]":
    settings, code, task_code = stretch["settings"], stretch["code"], stretch["task_code"]
    if code or task_code:  # slow to load
        from ...agent.own.files import OwnFile
        from ...agent.own.learner import load_learner
        from ...agent.own.task import load_task
    if code:
        kind = load_learner(OwnFile(own_file(code)))  # type: Any
    else:
        kind = learner_class(settings["learner"].lower())
    if isinstance(kind.ACTIONS, dict):  # Python 3.5 forgets the order in which it was written
        actions = OrderedDict((name, tuple(wheels)) for name, wheels in stretch["actions"])
        kind.ACTIONS = kind.THEIRS.ACTIONS = actions
    name = settings["task"].lower()
    task = load_task(OwnFile(own_file(task_code))) if task_code else task_class(name)
    return kind.for_task(task)  # type: ignore[no-any-return]


def _keep(folder: str, name: str, text: str) -> None:
    write_atomically(os.path.join(folder, name), text.encode("utf-8", "replace"))


class _CardWriter(RunWriter):
    """Reuses the text that a link has just sent."""

    def __init__(self, folder: str, columns: Columns, user: "Link | Screen") -> None:
        super().__init__(folder, columns)
        self._link = user if isinstance(user, Link) else None

    def on_step(self, step: "Step") -> None:
        self.on_row(self._link.last_row if self._link else self._columns.row(step))

    def encode(self, saved: "dict[str, Any]") -> bytes:
        sent, text = self._link.last_save if self._link else (None, b"")
        return text if sent is saved else super().encode(saved)
