"""`learn`, `seek` and `load`."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from ...agent.errors import BadInputError, LightseekerError
from ...robot.controls import Controls
from ..backends.connection import Connection
from ..files import user_path
from ..interrupts import stopped_by_signals
from ..learners import LearnerChoice
from ..live.watch import Watch, attachment
from ..progress import Progress, say
from ..report.run import write_run_report
from ..runs.folder import LATEST, RunChoice, open_run
from ..runs.plan import Plan, Request
from ..session.arguments import RobotChoice, SettingsChoice, make_request
from ..session.carrying_out import Attachment, RunFailedError, carry_out
from ..session.from_log import USABLE_SETTINGS, learn_from_log
from .run import Run


class Interrupted(KeyboardInterrupt):
    """The robot has stopped, and `run` is saved."""

    def __init__(self, run: Run) -> None:
        super().__init__(f"The robot has stopped. The run is saved in {run.folder}.")
        self.run = run


def learn(
    robot: RobotChoice | None = None,
    learner: LearnerChoice | None = None,
    steps: int | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
    *,
    resume: RunChoice | None = None,
    from_log: RunChoice | None = None,
    settings: SettingsChoice = None,
    watch: bool | Watch = False,
    **changes: Any,
) -> Run:
    """Learn to drive to the lamp, and return the saved run.

    By default the `default` learner takes 600 steps in the simulated room `curtained`. `resume`
    goes on with a run, and `from_log` learns from a run's log with no robot. Any other keyword is
    a setting, as in `alpha=0.3` or `wheel_speed=300`.
    """
    earlier = None if resume is None else open_run(resume)
    changes |= {"steps": steps, "seed": seed}
    request = make_request("learn", settings, changes, earlier, robot, learner)
    if from_log is None:
        return drive(request, out, watch)
    unused = set(request.settings.given()) - USABLE_SETTINGS
    unused |= {
        name for name, value in (("resume", earlier), ("watch", watch), ("robot", robot)) if value
    }
    if unused:
        raise BadInputError(
            f"Learning from a log uses no robot. Leave out: {', '.join(sorted(unused))}."
        )
    source = open_run(from_log)
    source.announce(None)
    run = learn_from_log(source, request.settings, user_path(out) if out else None, request.learner)
    write_run_report(run)
    return Run.of(run)


def seek(
    run: RunChoice = LATEST,
    robot: RobotChoice | None = None,
    steps: int | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
    *,
    learner: LearnerChoice | None = None,
    settings: SettingsChoice = None,
    watch: bool | Watch = False,
    **changes: Any,
) -> Run:
    """Drive with a run's frozen weights, and return that drive as a run of its own."""
    changes |= {"steps": steps, "seed": seed}
    return drive(make_request("seek", settings, changes, open_run(run), robot, learner), out, watch)


def load(run: RunChoice = LATEST, learner: LearnerChoice | None = None) -> Run:
    """Open a saved run. If it was learned by your own code, give that as `learner` to use it."""
    opened = Run.of(open_run(run))
    opened.own_learner = learner or opened.own_learner
    return opened


def drive(request: Request, out: str | Path | None, watch: bool | Watch) -> Run:
    controls = Controls()
    attachments: list[Attachment] = [lambda plan, link: nullcontext(_progress(plan, link))]
    if watch:
        attachments.append(attachment(watch if isinstance(watch, Watch) else Watch(), controls))
    if request.earlier:
        request.earlier.announce(request.learner)
    try:
        with stopped_by_signals(controls) as signals:
            run = Run.of(carry_out(request, user_path(out) if out else None, controls, attachments))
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


def _progress(plan: Plan, connection: Connection) -> Progress:
    stretch = plan.stretch
    if stretch.room:
        say(f"Robot: simulated, in {stretch.room_name}")
    arrivals = plan.resumes.arrivals if plan.resumes else 0
    return Progress(stretch.first_step, stretch.last_step, connection.real_time, arrivals)
