"""Carries out a request, from connecting to a finished run folder."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from ...agent import LightseekerError
from ...agent.errors import BadInputError
from ...robot.controls import Controls
from ...robot.run_folder import LOG_FILE, WEIGHTS_FILE, RunWriter, StorageError
from ...robot.watcher import Watcher
from ..backends.connection import Connection
from ..files import copy_file
from ..hardware.connecting import connected
from ..hardware.direction import confirm_direction
from ..learners import check_settings, global_chance
from ..runs import archive
from ..runs.folder import add_to_history, locked, new_folder, open_run
from ..runs.log_rows import ready_to_append
from ..runs.plan import Plan, Request, new_plan
from ..runs.record import RunRecord, Stretch
from ..runs.run import Run
from ..settings import MOST_STEPS
from .recorder import Recorder, SceneRecorder, write_record
from .scorer import scorers_for

# Given the plan and the open connection, a watcher for as long as the run lasts.
Attachment = Callable[[Plan, Connection], AbstractContextManager[Watcher]]


class RunFailedError(LightseekerError):
    """A run that ended early but saved what it had."""

    def __init__(self, cause: LightseekerError, folder: Path) -> None:
        super().__init__(f"{cause}\nThe run so far is saved in {folder}.")
        self.folder = folder


def failed(folder: Path, plan: Plan, error: LightseekerError) -> RunFailedError:
    """Note the cause in the run, and return the error to raise."""
    plan.stretch.failure = str(error)
    with suppress(StorageError):  # the first error is the one to show
        write_record(folder, plan)
    return RunFailedError(error, folder)


def carry_out(
    request: Request,
    out: Path | None = None,
    controls: Controls | None = None,
    attachments: Sequence[Attachment] = (),
) -> Run:
    """Return the run. If the robot fails after it has started, the error names the saved run."""
    controls = controls or Controls()
    _check_learner(request)
    resumes = request.resumes
    if resumes and not out:
        archive.refuse_if_unpacked(resumes.folder)
    is_new = bool(out) or not resumes
    folder = resumes.folder if resumes and not out else new_folder(out, request.mode)
    recorder, remove_if_unused = None, False
    try:
        with locked(folder), ExitStack() as stack:
            remove_if_unused = is_new  # only now is it sure that no other command uses it
            add_to_history(folder, request.mode)
            if resumes:
                request = replace(request, earlier=_reopened(resumes, folder))
            connection, stretch = stack.enter_context(connected(request, controls))
            # So that the seed also fixes `random.random()` in a student's learner.
            stack.enter_context(global_chance(stretch.settings.seed))
            plan = replace(_plan(request, stretch, branch=is_new), folder=folder)
            if resumes:
                ready_to_append(folder / LOG_FILE, plan.stretch.columns())
            recorder = Recorder(folder, plan)
            if connection.scene:
                connection.scene = recorder = SceneRecorder(folder, plan, connection.scene)
            # The attachments end after the last save, so that they can tell how it went.
            attached = [stack.enter_context(attach(plan, connection)) for attach in attachments]
            ask = next((one.ask for one in attached if hasattr(one, "ask")), None)
            confirm_direction(connection, stretch, controls, ask)
            writer = stack.enter_context(RunWriter(str(folder), stretch.columns()))
            scorers = scorers_for(plan, [recorder, *attached])
            connection.run(plan, controls, [recorder, *scorers, writer, *attached])
            recorder.write()  # with the last warnings
    except BaseException as error:
        if not (recorder and recorder.started and (folder / WEIGHTS_FILE).exists()):
            if remove_if_unused:
                shutil.rmtree(folder, ignore_errors=True)
        elif isinstance(error, LightseekerError):
            raise failed(folder, plan, error) from error
        raise
    return request.open_result(folder)


def detach(request: Request) -> str:
    _check_learner(request)
    with connected(request, Controls()) as (connection, stretch):
        return connection.detach(_plan(request, stretch, branch=False))


def _check_learner(request: Request) -> None:
    """Before connecting, which can take long."""
    if (run := request.resumes) and run.stretch.mode != "learn":
        raise BadInputError(f"{run.name} is not a learning run, so it cannot be resumed.")
    if run and request.task and run.is_other_task(request.task):
        raise BadInputError(
            f"{run.name} learns the task {run.settings.task!r}. Leave out --task, start a new "
            "run, or learn another task from its log with `learn --from`."
        )
    if request.earlier:
        request.make_learner(request.settings)
    else:
        check_settings(request.learner_class(), request.settings.learning)


def _reopened(run: Run, folder: Path) -> Run:
    """The run as it is now that we hold the lock. In another folder, a copy of it."""
    if folder != run.folder:
        if folder.resolve().is_relative_to(run.folder.resolve()):
            raise BadInputError(f"--out must lie outside {run.name}, which is left as it is.")
        for path in run.folder.rglob("[!.]*"):
            if path.is_file() and path.suffix != ".html":
                copy_file(path, folder / path.relative_to(run.folder))
    return open_run(replace(run, folder=folder))


def _plan(request: Request, stretch: Stretch, branch: bool) -> Plan:
    resumes = request.resumes
    plan = new_plan(stretch, request.make_learner(stretch.settings), *request.choices())
    if resumes is None:
        return plan
    _go_on_from(stretch, resumes)
    run_id = plan.record.id if branch else resumes.record.id
    record = RunRecord(
        id=run_id, stretches=[*resumes.record.up_to(stretch.first_step).stretches, stretch]
    )
    return replace(plan, record=record, resumes=resumes)


def _go_on_from(stretch: Stretch, run: Run) -> None:
    """Without a number of steps, finish what was planned, or else do the usual number again."""
    if stretch.columns().names != run.columns.names:
        raise BadInputError(
            f"The learner now has other inputs or actions than in {run.name}. Start a new run."
        )
    timeline = run.timeline
    done = stretch.first_step = max(run.saved.steps, int(timeline["step"].max(initial=0)))
    stretch.first_time = float(timeline["time"].max(initial=0))
    if "steps" not in stretch.given and run.stretch.last_step > done:
        stretch.settings = stretch.settings.changed({"steps": run.stretch.last_step - done})
    if stretch.last_step > MOST_STEPS:
        raise BadInputError(f"A run holds at most {MOST_STEPS:,} steps, and this has {done:,}.")
