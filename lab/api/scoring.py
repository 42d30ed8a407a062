"""`evaluate`."""

from dataclasses import dataclass
from typing import Any

from ...agent import Learner
from ...agent.errors import BadInputError
from ...robot.controls import Controls
from ..evaluation import checked_trials, evaluate_many, measure_of
from ..evaluation.batch_robots import robot_in
from ..files import user_path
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
from .trips import LONGEST_TRIP_SECONDS, SCORED_SECONDS, Turns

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

    These are its task's simulated trials in the run's room, or else 10 turns each on `robot`.
    """
    opened = open_run(run)
    trials = None if trials is None else checked_trials(trials)
    if robot is not None and room is not None:
        raise BadInputError(f"With a robot, the room is part of its name: --robot sim:{room}")
    # A settings file may name a robot for other commands. Here only `robot` sets one moving.
    where = (f"sim:{user_path(room)}" if room else "sim") if robot is None else robot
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
        [f"trials: {score.trials}", *(name.replace("_", " ") for name in names)],
        [str(run.name), *(f"{data[name]:.4g}" for name in names)],
        [measure.REFERENCE, *(f"{data[measure.of_reference(name)]:.4g}" for name in names)],
    ]
    verdict = "Competent" if score.competent else "Not competent"
    return Score(f"{verdict}: a competent robot {score.rule}.", table, notes, data)


def _on_a_robot(run: Run, request: Request, learner: Learner, count: int) -> Score:
    controls = Controls()
    with stopped_by_signals(controls), ConnectedRobot(request, learner.spec.actions) as robot:
        turns = Turns(robot, learner, controls)
        ours, theirs = turns.take(count)
    stretch, other = robot.stretch, turns.reference
    names = [name for name in ours if name.startswith(("arrivals", "mean"))]
    table = [[f"turns: {count}", *(name.replace("_", " ") for name in names), "95% range"]]
    for driver, figures in ((str(run.name), ours), (other, theirs)):
        span = "-" if count == 1 else "{low:.3g} to {high:.3g}".format(**figures)
        table.append([driver, *(f"{figures[name]:.3g}" for name in names), span])
    notes = [
        f"This is simulated, in {stretch.room_name}."
        if stretch.room
        else f"Measured on {stretch.brick_name or stretch.settings.robot}.",
        f"The robot judges its own arrivals. A failed trip counts {LONGEST_TRIP_SECONDS:.0f} s."
        if turns.goal
        else f"Each turn lasts {SCORED_SECONDS:.0f} s.",
    ]
    data = {"simulated": bool(stretch.room), "robot": stretch.settings.robot, "trials": count}
    of_reference = measure_of(learner.TASK).of_reference
    data |= ours | {of_reference(name): value for name, value in theirs.items()}
    return Score(_verdict(ours, theirs, other), table, notes, data)


def _verdict(ours: dict[str, Any], theirs: dict[str, Any], other: str) -> str:
    if ours.get("arrivals") == theirs.get("arrivals") == 0:
        return f"Neither the learned weights nor the {other} controller arrived."
    if ours["high"] is None:
        return "One turn each does not show which is better."
    words = ("are faster", "are slower") if "arrivals" in ours else ("score less", "score more")
    for lower, higher, word in zip((ours, theirs), (theirs, ours), words, strict=True):
        if lower["high"] < higher["low"]:
            return f"The learned weights {word} than the {other} controller."
    return "These turns do not show which is better, since the two ranges overlap."
