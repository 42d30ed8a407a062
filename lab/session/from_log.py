"""Trains a learner on the steps that another run recorded. No robot is needed."""

import shutil
from copy import copy
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ...agent import LightseekerError
from ...agent.errors import BadInputError
from ...robot.pilot import Pilot
from ...robot.run_folder import LOG_FILE, WEIGHTS_FILE, RunWriter, snapshot
from ...tasks import Step
from ..progress import Notices
from ..runs.folder import add_to_history, new_folder
from ..runs.log_rows import read_rows
from ..runs.plan import Plan, Request, new_plan
from ..runs.record import RunRecord
from ..runs.run import Run
from ..runs.step_log import follows_on
from .carrying_out import failed
from .recorder import write_record
from .scorer import begin_with_no_robot, scorers_for

USABLE_SETTINGS = {"learner", "task", "learning", "seed", "steps"}
# After "lost" the trip goes on, unless the task makes moves of its own, which the log shows.
ENDS_OF_TRIPS = ("arrived", "stuck", "done")


def learn_from_log(source: Run, request: Request, out: Path | None) -> Run:
    """The request gives the learner, its seed and how many steps to use. The robot is the log's."""
    request = replace(request, task=replace(request, earlier=source).task_choice())
    columns = source.columns
    log = source.read_log(("event", "action", *columns.reading, *columns.next_reading))
    chosen = np.isfinite(log["action"])[: request.settings.given().get("steps")]
    if not chosen.any():
        raise BadInputError(
            f"{source.name} has no step in which an action was chosen, so there is nothing to "
            "learn from. Name a run of `learn` or `seek`."
        )
    carries_on = np.isfinite(log["action"]) & ~np.isin(log["event"], ENDS_OF_TRIPS)
    linked = follows_on(log, columns) & np.r_[False, carries_on[:-1]]
    plan = _plan(source, request, int(log["step"][len(chosen) - 1]))
    pilot, folder, done = Pilot(plan.learner, frozen=False), new_folder(out, "learn"), 0
    add_to_history(folder, "learn")
    begin_with_no_robot(pilot.task, plan.stretch.settings.drive, request.settings.seed)
    scorers = scorers_for(plan, [Notices()])
    steps = map(columns.step, islice(read_rows(source.folder / LOG_FILE, columns), len(chosen)))
    try:
        with RunWriter(str(folder), plan.stretch.columns()) as writer:
            try:
                for step, same_trip in zip(steps, linked.tolist(), strict=False):
                    _learn(pilot, step, same_trip)
                    for watcher in (*scorers, writer):
                        watcher.on_step(step)
                    done = step.number
            finally:  # the record tells only of the stretches that were reached
                plan = replace(plan, record=plan.record.up_to(done))
                write_record(folder, plan)
                writer.on_save(snapshot(plan.stretch.settings.learner, plan.learner, done))
    except LightseekerError as error:
        if not (folder / WEIGHTS_FILE).exists():
            shutil.rmtree(folder, ignore_errors=True)
            raise
        raise failed(folder, plan, LightseekerError(f"After step {done}: {error}")) from error
    return request.open_result(folder)


def _plan(source: Run, request: Request, last_step: int) -> Plan:
    """The source's stretches up to that step, as the new learner's."""
    seed, learning = request.settings.seed, request.settings.learning
    learner = request.make_learner(source.settings.model_copy(update={"seed": seed}))
    if learner.spec.wheels != source.stretch.spec().wheels:
        raise BadInputError(f"This learner has other ACTIONS than those in {source.name}.")
    if (mode := source.stretch.task_class().SENSOR_MODE) != learner.TASK.SENSOR_MODE:
        raise BadInputError(f"{source.name} holds {mode} light, which this task does not use.")
    stretches = []
    for old in source.record.stretches:
        if old.first_step < last_step:
            steps = min(old.last_step, last_step) - old.first_step
            noted = {"mode": "learn", "failure": "", "warnings": [], "from_log": True}
            stretch = old.model_copy(update=noted, deep=True)
            stretch.settings = old.settings.model_copy(update={"steps": steps})
            stretch.given["learning"] = learning
            stretch.changes = [change for change in old.changes if change.step < last_step]
            plan = new_plan(stretch, learner, *request.choices())
            stretches.append(stretch)
    return replace(plan, record=RunRecord(id=plan.record.id, stretches=stretches))


def _learn(pilot: Pilot, step: Step, same_trip: bool) -> None:
    """As in manual driving: the learner makes a choice, and learns from what was really done.

    What the first learner wrote into the step is replaced.
    """
    step.phase = "learn" if step.phase == "seek" else step.phase
    step.event = "" if step.event in ("forgot", "restored", "weight set") else step.event
    step.values = step.update = step.score = None
    if step.action is not None and step.reading and step.next_reading:
        if not same_trip:
            pilot.restart()
        explored = step.explored
        pilot.choose(step.reading)
        pilot.learn(step, step.action)
        step.explored = explored
    if step.reading and step.next_reading:  # the task takes note, as it does while driving
        seen = copy(step)
        seen.pose = None
        pilot.task.follow(seen)
    if step.event == "stuck":  # and so does its way out, though none of that is driven
        next(iter(pilot.task.way_out(step.event)), None)
    step.weights = tuple(chain(*pilot.learner.weights))
