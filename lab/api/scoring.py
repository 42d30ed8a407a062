"""`evaluate`."""

from dataclasses import asdict, dataclass
from typing import Any

from ...agent import Learner
from ...agent.errors import BadInputError
from ...robot.controls import Controls
from ..evaluation import checked_trials, evaluate_many, measure_of
from ..evaluation.run_robots import robot_in
from ..hardware.connecting import simulated
from ..interrupts import stopped_by_signals
from ..learners import LearnerChoice, TaskChoice
from ..report.page import Section, inline_html
from ..runs.folder import LATEST, RunChoice, open_run
from ..runs.plan import Request
from ..runs.run import Run
from ..session.arguments import RobotChoice, SettingsChoice, make_request
from ..text import aligned
from .robot import ConnectedRobot
from .trips import LONGEST_TRIP_SECONDS, Trips, alternate

USUAL_TRIPS = 10


@dataclass(frozen=True, repr=False)
class Score:
    """`data` holds the figures, which can also be read as attributes, as in `score.arrivals`."""

    verdict: str
    table: list[list[str]]
    notes: list[str]
    data: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        if name == "data" or name not in self.data:
            raise AttributeError(name)
        return self.data[name]

    def __repr__(self) -> str:
        return "\n".join([aligned(self.table), self.verdict, *self.notes])

    def _repr_html_(self) -> str:
        lead = "\n".join([self.verdict, *self.notes])
        return inline_html(f"Score of {self.data['run']}", lead, [Section("", table=self.table)])


def evaluate(
    run: RunChoice = LATEST,
    room: str | None = None,
    seed: int | None = None,
    trials: int | None = None,
    *,
    robot: RobotChoice | None = None,
    learner: LearnerChoice | None = None,
    task: TaskChoice | None = None,
    settings: SettingsChoice = None,
    **changes: Any,
) -> Score:
    """Score a run's frozen weights against the hand-written controller.

    By default these are 20 simulated trials in the run's room. With `robot`, they are 10
    hands-free trips each on that robot.
    """
    opened = open_run(run)
    trials = None if trials is None else checked_trials(trials)
    if robot is not None and room is not None:
        raise BadInputError(f"With a robot, the room is part of its name: --robot sim:{room}")
    # A settings file may name a robot for other commands. Here only `robot` sets one moving.
    where = (f"sim:{room}" if room else "sim") if robot is None else robot
    request = make_request("seek", settings, changes | {"seed": seed}, opened, where, learner, task)
    opened.announce(request.learner, request.task)
    frozen = request.make_learner(request.settings)
    if robot is None:
        score = _in_the_simulator(opened, request, frozen, trials)
    else:
        score = _on_a_robot(opened, request, frozen, trials or USUAL_TRIPS)
    differs = bool(opened.code_difference(request.learner, request.task))
    score.data.update(run=opened.name, code_differs=differs)
    return score


def _in_the_simulator(run: Run, request: Request, learner: Learner, trials: int | None) -> Score:
    stretch, measure = simulated(request), measure_of(learner.TASK)
    notes = [f"This is simulated, in {stretch.room_name} with seed {stretch.settings.seed}."]
    if run.room is None:
        notes.append("The run is of a physical robot. To score that robot, name it with --robot.")
    elif stretch.room and stretch.room.wiring != run.room.wiring:
        notes.append("The robot in this room is cabled differently from the one that learned.")
    (score,) = evaluate_many([learner], robot_in(stretch), trials)
    data = {"simulated": True, "room": stretch.room_name, "seed": stretch.settings.seed}
    data |= vars(score)
    names = [name for name in data if measure.of_reference(name) in data]
    table = [
        [f"{score.trials} trials", *(name.replace("_", " ") for name in names)],
        [str(run.name), *(f"{data[name]:.4g}" for name in names)],
        [measure.REFERENCE, *(f"{data[measure.of_reference(name)]:.4g}" for name in names)],
    ]
    verdict = "Competent" if score.competent else "Not competent"
    return Score(f"{verdict}: a competent robot {score.rule}.", table, notes, data)


def _on_a_robot(run: Run, request: Request, learner: Learner, count: int) -> Score:
    controls = Controls()
    with stopped_by_signals(controls), ConnectedRobot(request, learner.spec.actions) as robot:
        ours, theirs = alternate(robot, learner, count, controls)
    stretch = robot.stretch
    table = [["", "arrived", "mean steps", "mean seconds", "95% range"]]
    for name, trips in ((str(run.name), ours), ("hand-written", theirs)):
        span = "-" if trips.low is None else f"{trips.low:.1f} to {trips.high:.1f} s"
        means = f"{trips.mean_steps:.1f}", f"{trips.mean_seconds:.1f}"
        table.append([name, f"{trips.arrivals} of {count}", *means, span])
    notes = [
        f"This is simulated, in {stretch.room_name}."
        if stretch.room
        else f"Measured on {stretch.brick_name or stretch.settings.robot}.",
        f"The robot judges its own arrivals. A failed trip counts {LONGEST_TRIP_SECONDS:.0f} s.",
    ]
    data = {"simulated": bool(stretch.room), "robot": stretch.settings.robot, "trials": count}
    data |= asdict(ours) | {f"hand_written_{name}": value for name, value in asdict(theirs).items()}
    return Score(_verdict(ours, theirs), table, notes, data)


def _verdict(ours: Trips, theirs: Trips) -> str:
    if not (ours.arrivals or theirs.arrivals):
        return "Neither the learned weights nor the hand-written controller reached the lamp."
    for faster, slower, word in ((ours, theirs, "faster"), (theirs, ours, "slower")):
        if faster.high is not None and slower.low is not None and faster.high < slower.low:
            return f"The learned weights are {word} than the hand-written controller."
    return "These trips do not show which is faster, since the two ranges overlap."
