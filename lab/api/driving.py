"""`learn`, `seek` and `load`."""

from pathlib import Path
from typing import Any

from ...agent.errors import BadInputError
from ...robot.controls import Controls
from ..driving import Interrupted, drive
from ..files import user_path
from ..learners import LearnerChoice, TaskChoice, global_chance
from ..live.watch import Watch, attachment
from ..report.run import write_run_report
from ..runs.folder import LATEST, RunChoice, open_run
from ..runs.plan import Request
from ..session.arguments import RobotChoice, SettingsChoice, make_request
from ..session.from_log import USABLE_SETTINGS, learn_from_log
from .run import Run


def learn(
    robot: RobotChoice | None = None,
    learner: LearnerChoice | None = None,
    steps: int | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
    *,
    task: TaskChoice | None = None,
    resume: RunChoice | None = None,
    from_log: RunChoice | None = None,
    settings: SettingsChoice = None,
    watch: bool | Watch = False,
    **changes: Any,
) -> Run:
    """Learn a task, and return the saved run.

    By default the `default` learner drives to the lamp for 600 steps, in the simulated room
    `curtained`. `resume` goes on with a run, and `from_log` learns from a run's log with no robot.
    Any other keyword is a setting, as in `alpha=0.3` or `wheel_speed=300`.
    """
    earlier = None if resume is None else open_run(resume)
    changes |= {"steps": steps, "seed": seed}
    request = make_request("learn", settings, changes, earlier, robot, learner, task)
    if from_log is None:
        return _drive(request, out, watch)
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
    with global_chance(request.settings.seed):
        run = learn_from_log(source, request, user_path(out) if out else None)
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
    task: TaskChoice | None = None,
    settings: SettingsChoice = None,
    watch: bool | Watch = False,
    **changes: Any,
) -> Run:
    """Drive with a run's frozen weights, and return that drive as a run of its own."""
    changes |= {"steps": steps, "seed": seed}
    request = make_request("seek", settings, changes, open_run(run), robot, learner, task)
    return _drive(request, out, watch)


def load(
    run: RunChoice = LATEST, learner: LearnerChoice | None = None, task: TaskChoice | None = None
) -> Run:
    """Open a saved run. To use one that was learned with your own code, give that code again."""
    opened = Run.of(open_run(run))
    opened.own_learner, opened.own_task = learner or opened.own_learner, task or opened.own_task
    return opened


def _drive(request: Request, out: str | Path | None, watch: bool | Watch) -> Run:
    controls, page = Controls(), watch if isinstance(watch, Watch) else Watch()
    attachments = [attachment(page, controls)] if watch else []
    try:
        return Run.of(drive(request, user_path(out) if out else None, controls, attachments))
    except Interrupted as interrupt:
        interrupt.run = Run.of(interrupt.run)
        raise
