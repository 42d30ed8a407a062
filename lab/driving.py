"""A whole run as the user meets it: progress in the terminal, Ctrl-C, and the report."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from ..agent.errors import LightseekerError
from ..robot.controls import Controls
from .backends.connection import Connection
from .interrupts import stopped_by_signals
from .progress import Progress, say
from .report.run import write_run_report
from .runs.folder import open_run
from .runs.plan import Plan, Request
from .runs.run import Run
from .session.carrying_out import Attachment, RunFailedError, carry_out


class Interrupted(KeyboardInterrupt):
    """The robot has stopped, and `run` is saved."""

    def __init__(self, run: Run) -> None:
        super().__init__(f"The robot has stopped. The run is saved in {run.folder}.")
        self.run = run


def drive(
    request: Request, out: Path | None, controls: Controls, attachments: Sequence[Attachment] = ()
) -> Run:
    if request.earlier:
        request.earlier.announce(request.learner, request.task)
    try:
        with stopped_by_signals(controls) as signals:
            run = carry_out(request, out, controls, [_progress, *attachments])
    except RunFailedError as failure:
        with suppress(LightseekerError):  # the robot's failure is the one to show
            write_run_report(open_run(failure.folder))
        raise
    finally:
        if request.resumes:
            with suppress(LightseekerError):
                open_run(request.resumes)  # so that it shows what was added
    write_run_report(run)
    if signals:
        raise Interrupted(run)
    return run


def _progress(plan: Plan, connection: Connection) -> nullcontext[Progress]:
    stretch, goal = plan.stretch, plan.learner.TASK.GOAL
    if stretch.room:
        sensors = ("one sensor", "two sensors", "three sensors")[stretch.spec().sensor_count - 1]
        say(f"Robot: simulated, in {stretch.room_name}, with {sensors}")
    steps = range(stretch.first_step, stretch.last_step)
    arrivals = plan.resumes.arrivals if plan.resumes else 0
    return nullcontext(Progress(steps, connection.real_time, goal, arrivals))
