"""Scores trained learners in simulated rooms, each task by its own measure."""

from collections.abc import Sequence
from types import SimpleNamespace

from ...agent import Learner
from ...agent.errors import BadInputError
from ...robot.config.drive import Drive
from ...robot.config.wiring import Wiring
from ...sim.room import Room
from ...tasks import Task
from .batch_robots import Cohort
from .catches import Catches
from .laps import Laps
from .measure import Measure
from .one_robot import MeanScore
from .trials import Arrivals

MOST_TRIALS = 10_000
MEASURES: dict[str, type[Measure]] = {"arrivals": Arrivals, "catches": Catches, "laps": Laps}


class Evaluation(SimpleNamespace):
    """The figures of the task's measure, with `competent`, and its meaning in words as `rule`."""


def measure_of(task: type[Task]) -> type[Measure]:
    return MEASURES.get(task.MEASURE, MeanScore)


def evaluate_many(
    learners: Sequence[Learner], cohort: Cohort, trials: int | None = None
) -> list[Evaluation]:
    """Each learner on the robot of its own place in the cohort."""
    task = learners[0].TASK
    trials = measure_of(task).USUAL_TRIALS if trials is None else checked_trials(trials)
    needed, wired = learners[0].spec.sensor_count, len(cohort.wiring.sensors)
    if needed != wired:
        raise BadInputError(
            f"The learner reads {needed} light sensors, but the wiring has {wired}. "
            "Give wiring.sensors a port for each."
        )
    cohort.check()
    measure = measure_of(task)(task, cohort, trials)
    figures = measure.score(learners)
    return [
        Evaluation(
            **{name: values[place].item() for name, values in figures.items()},
            trials=trials,
            trial_seconds=measure.trial_seconds(place),
            rule=measure.rule(),
        )
        for place in range(len(learners))
    ]


def evaluate(
    learner: Learner, room: Room, seed: int, trials: int | None = None, drive: Drive | None = None
) -> Evaluation:
    """The seed picks the robot's sensor and motor errors, and the starts."""
    wiring = Wiring.usual(learner.spec.sensor_count)
    drive = drive or Drive(wheel_speed=learner.TASK.WHEEL_SPEED)
    return evaluate_many([learner], Cohort([room], [seed], drive, wiring), trials)[0]


def checked_trials(trials: int) -> int:
    if trials not in range(1, MOST_TRIALS + 1):
        raise BadInputError(
            f"--trials is a whole number from 1 to {MOST_TRIALS:,}, not {trials!r}."
        )
    return int(trials)
