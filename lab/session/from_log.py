"""Trains a learner on the steps that another run recorded. No robot is needed."""

import shutil
from collections.abc import Generator, Iterable, Iterator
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
from ...tasks.task import CHOOSE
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
# Set moves that the log lacks are skipped, but a task that waits for light may never end them.
MOST_SKIPPED_MOVES = 100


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
    plan = _plan(source, request, int(log["step"][len(chosen) - 1]))
    pilot, folder, done = Pilot(plan.learner, frozen=False), new_folder(out, "learn"), 0
    add_to_history(folder, "learn")
    first = source.record.stretches[0].settings
    begin_with_no_robot(pilot.task, first.drive, first.seed)
    scorers = scorers_for(plan, [Notices()])
    steps = map(columns.step, islice(read_rows(source.folder / LOG_FILE, columns), len(chosen)))
    try:
        with RunWriter(str(folder), plan.stretch.columns()) as writer:
            try:
                for step in _relived(pilot, steps, follows_on(log, columns).tolist()):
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


def _relived(pilot: Pilot, steps: Iterable[Step], linked: Iterable[bool]) -> Iterator[Step]:
    """The task's outline sees each step as it does while driving, and restarts the learner.

    It need not agree with the log, which may be of another task or of a robot on a cable.
    """
    moves, seconds = _moves(pilot), pilot.task.setup.drive["step_seconds"]
    move = next(moves)
    for step, follows in zip(steps, linked, strict=False):
        chosen, whole, seen = (
            step.action is not None,
            step.reading and step.next_reading,
            copy(step),
        )
        seen.pose, seen.seconds = None, seconds
        seen.raw = step.raw or step.next_reading  # the oldest logs have none
        for _ in range(MOST_SKIPPED_MOVES if chosen and whole else 0):
            if move is CHOOSE:
                break
            move = moves.send(copy(seen))
        unasked = move is CHOOSE and not chosen
        if (unasked or not follows) and not pilot.is_fresh:
            pilot.restart()
        _learn(pilot, step)
        if whole:
            pilot.task.follow(seen)
            move = move if unasked else moves.send(seen)
        if step.event == "stuck" and move is CHOOSE:  # the log lacks the tachometers
            move = next(moves := _moves(pilot, step.event))
        yield step


def _moves(pilot: Pilot, event: str = "") -> Generator[object, Step, None]:
    """A task that gives up is begun again, since the log goes on."""
    if event:
        yield from pilot.task.way_out(event)
    while True:
        yield from pilot.task.outline(pilot)
        yield CHOOSE


def _learn(pilot: Pilot, step: Step) -> None:
    """As in manual driving: the learner makes a choice, and learns from what was really done.

    What the first learner wrote into the step is replaced.
    """
    step.phase = "learn" if step.phase == "seek" else step.phase
    step.event = "" if step.event in ("forgot", "restored", "weight set") else step.event
    step.values = step.update = step.score = None
    if step.action is not None and step.reading and step.next_reading:
        explored = step.explored
        pilot.choose(step.reading)
        pilot.learn(step, step.action)
        step.explored = explored
    step.weights = tuple(chain(*pilot.learner.weights))
