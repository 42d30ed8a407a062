"""Trains a learner on the steps that another run recorded. No robot is needed."""

import uuid
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ...agent import Learner, LightseekerError
from ...agent.errors import BadInputError
from ...robot.run_folder import LOG_FILE, RunWriter, snapshot
from ...tasks import Step
from ..learners import LearnerChoice, check_settings, find_learner
from ..runs.folder import add_to_history, new_folder, open_run
from ..runs.log_rows import read_rows
from ..runs.plan import Plan, new_plan
from ..runs.record import RunRecord
from ..runs.run import Run
from ..runs.step_log import follows_on
from ..settings import Settings
from .carrying_out import RunFailedError
from .recorder import record_failure, write_record

USABLE_SETTINGS = {"learner", "learning", "seed", "steps"}


def learn_from_log(
    source: Run, settings: Settings, out: Path | None, choice: LearnerChoice | None = None
) -> Run:
    """`settings` give the learner, its seed and how many steps to use. The robot is the log's."""
    columns, choice = source.columns, choice or settings.learner
    log = source.read_log(("event", "action", *columns.reading, *columns.next_reading))
    chosen = np.isfinite(log["action"])[: settings.given().get("steps")]
    if not chosen.any():
        raise BadInputError(
            f"{source.folder} has no step in which an action was chosen, so there is nothing to "
            "learn from. Name a run of `learn` or `seek`."
        )
    carries_on = np.isfinite(log["action"]) & ~np.isin(log["event"], ("arrived", "stuck"))
    linked = follows_on(log, columns) & np.r_[False, carries_on[:-1]]
    plan = _plan(source, settings, choice, int(log["step"][len(chosen) - 1]))
    learner, folder, done = plan.learner, new_folder(out, "learn"), 0
    add_to_history(folder, "learn")
    write_record(folder, plan)
    steps = map(columns.step, islice(read_rows(source.folder / LOG_FILE, columns), len(chosen)))
    try:
        with RunWriter(str(folder), plan.stretch.columns()) as writer:
            try:
                for step, same_episode in zip(steps, linked.tolist(), strict=False):
                    _learn(learner, step, same_episode)
                    writer.on_step(step)
                    done = step.number
            finally:
                writer.on_save(snapshot(plan.stretch.settings.learner, learner, done))
    except LightseekerError as error:
        record_failure(folder, plan, error)
        raise RunFailedError(LightseekerError(f"After step {done}: {error}"), folder) from error
    return replace(open_run(folder), own_learner=choice)


def _plan(source: Run, settings: Settings, choice: LearnerChoice, last_step: int) -> Plan:
    """The source's stretches up to that step, as the new learner's."""
    kind, spec = find_learner(choice), source.stretch.spec()
    check_settings(kind, settings.learning)
    learner = kind(settings.seed, sensors=spec.sensor_count, **settings.learning)
    if learner.spec.wheels != spec.wheels:
        raise BadInputError(f"This learner has other ACTIONS than those in {source.folder}.")
    stretches = []
    for old in source.record.stretches:
        if old.first_step < last_step:
            steps = min(old.last_step, last_step) - old.first_step
            stretch = old.model_copy(
                update={"mode": "learn", "failure": "", "from_log": True}, deep=True
            )
            stretch.settings = old.settings.model_copy(update={"steps": steps})
            stretch.given["learning"] = settings.learning
            stretch.changes = [change for change in old.changes if change.step < last_step]
            plan = new_plan(stretch, learner, choice)
            stretches.append(stretch)
    return replace(plan, record=RunRecord(id=uuid.uuid4().hex, stretches=stretches))


def _learn(learner: Learner, step: Step, same_episode: bool) -> None:
    """As in manual driving: the learner makes a choice, and learns from what was really done.

    What the first learner wrote into the step is replaced.
    """
    step.phase = "learn" if step.phase == "seek" else step.phase
    step.event = "" if step.event in ("forgot", "restored") else step.event
    step.values = step.update = None
    if step.action is not None and step.reading and step.next_reading:
        if not same_episode:
            learner.restart()
        learner.act(step.reading)
        step.values, learner.last_update = learner.last_values, None
        learner.learn(step.reading, step.action, step.next_reading)
        step.update = learner.last_update
    step.weights = tuple(chain(*learner.weights))
