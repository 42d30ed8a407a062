"""Turns a sweep into its cases, and refuses what is wrong before any work is done."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from ...agent.errors import BadInputError, unknown
from ...sim.room import Room
from ...tasks import Task
from ..evaluation import measure_of
from ..evaluation.batch_robots import Cohort
from ..files import validated
from ..learners import LearnerChoice, TaskChoice, find_task, learners_with
from ..rooms import room_maker
from ..settings import Settings
from .definition import Sweep
from .entrants import Entrant, enter
from .grid import Grid, make_grid

MOST_CASES = 1000


@dataclass(frozen=True)
class Case:
    """A learner with its settings, in a room with the changes to it and to the robot."""

    learner: str
    entrant: Entrant
    learning: dict[str, float]
    room_name: str
    changes: dict[str, Any]
    robot: Settings
    make_room: Callable[[int], Room]

    def cohort(self, seeds: range, shuffled: bool = False) -> Cohort:
        rooms, robot = list(map(self.make_room, seeds)), self.robot
        return Cohort(rooms, seeds, robot.drive, robot.wiring, robot.calibration, shuffled)

    def labels(self) -> tuple[str, str]:
        """For the columns `learner` and `room`."""
        return _label(self.learner, self.learning), _label(self.room_name, self.changes)

    def settings(self) -> dict[str, Any]:
        return {f"learning.{name}": value for name, value in self.learning.items()} | self.changes


class Plan(NamedTuple):
    sweep: Sweep  # with every setting under its full name
    task: type[Task]
    cases: list[Case]
    # From each student's learner that cannot be used to the reason.
    broken: dict[str, str]


def plan_cases(
    sweep: Sweep,
    choices: Mapping[str, LearnerChoice] | None = None,
    changes: Mapping[str, Any] | None = None,
    task: TaskChoice | None = None,
) -> Plan:
    """`choices` has the learners that the sweep names by a label. `changes` replace its own."""
    kind = find_task(task := task or sweep.task)
    drive = Settings(drive=sweep.drive).for_task(kind).drive
    measure, given = measure_of(kind), sweep.model_dump(exclude_unset=True)
    usual: dict[str, Any] = {
        "trials": measure.USUAL_TRIALS,
        "score_at": None if measure.ON_ARRAYS else [],
    }
    sweep = validated(Sweep, usual | given | {"drive": drive}, "Sweep")
    sets_any = bool(sweep.learning or sweep.changes or changes)
    entrants, broken = enter(
        {name: (choices or {}).get(name, name) for name in sweep.learners}, task, sets_any
    )
    if not entrants:
        raise BadInputError("\n".join(broken.values()))
    known = {name for entrant in entrants.values() for name in entrant.setting_names}
    try:
        sweep = _with_full_names(sweep, changes or {}, known)
    except BadInputError as error:  # the setting may be one of a broken file
        raise BadInputError("\n".join([*broken.values(), str(error)])) from error
    values = [*sweep.learning.values(), *sweep.changes.values()]
    count = len(entrants) * len(sweep.rooms) * math.prod(map(len, values))
    if count > MOST_CASES:
        raise BadInputError(f"That is {count:,} cases; a sweep takes at most {MOST_CASES:,}.")
    rooms = []
    for room, changed in product(dict.fromkeys(sweep.rooms), _combinations(sweep.changes)):
        robot = Settings(drive=sweep.drive).changed(changed, "Sweep").for_task(kind)
        rooms.append((room, changed, robot, room_maker(room, robot.room, kind.ROOM)))
    cases = []
    for learner, entrant in entrants.items():
        source, names = entrant.source, entrant.setting_names
        grid = {name: values for name, values in sweep.learning.items() if name in names}
        for learning in _combinations(grid):
            if not source.is_own:  # a student's own limits must not stop the others
                source.load().resolve(learning)
            cases += [Case(learner, entrant, learning, *room) for room in rooms]
    for case in cases[: len(rooms)]:
        case.cohort(sweep.all_seeds()[:1]).check()
    return Plan(sweep, kind, cases, broken)


def _with_full_names(sweep: Sweep, changes: Mapping[str, Any], known: set[str]) -> Sweep:
    own = {"learning": sweep.learning} if sweep.learning else {}
    grid = make_grid(own, known) | make_grid(sweep.changes, known) | make_grid(changes, known)
    names = [name for name in grid if name.startswith("learning.")]
    learning = {name.removeprefix("learning."): grid.pop(name) for name in names}
    for name in sorted(learning.keys() - known):
        if owners := learners_with(name):
            raise BadInputError(
                f"These learners have no {name!r}. It is for --learner {', '.join(owners)}."
            )
        raise BadInputError(unknown("setting of these learners", name, known))
    return validated(Sweep, sweep.model_dump() | {"learning": learning, "changes": grid}, "Sweep")


def _combinations(grid: Grid) -> Iterator[dict[str, Any]]:
    return (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))


def _label(name: str, settings: dict[str, Any]) -> str:
    words = (f"{key.split('.', 1)[-1]}={_as_typed(value)}" for key, value in settings.items())
    return " ".join([name, *(word.removesuffix("=True") for word in words)])


def _as_typed(value: Any) -> str:
    if isinstance(value, list) and value:
        return ",".join(map(_as_typed, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)
