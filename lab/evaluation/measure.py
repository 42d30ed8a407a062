"""What every way to score frozen weights has. A task names its way in `MEASURE`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...agent import Learner, learner_class
from ...tasks import Task
from .batch_robots import Cohort, Mask

# From each figure's name to its value for each seed.
Figures = dict[str, NDArray[Any]]


def joined(parts: Sequence[Figures]) -> Figures:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


class Measure(ABC):
    """Gives each robot of the cohort so many trials. Every learner gets the same starts."""

    USUAL_TRIALS: ClassVar[int]
    # Trials on arrays are quick. The others are run at fewer moments of the learning.
    ON_ARRAYS = False
    # The figure that says most, and its name in tables and on axes.
    SCORE: ClassVar[str]
    LABEL: ClassVar[str]
    HIGHER_IS_BETTER = True
    # What decides a ranking, in this order. `throughout` is higher for whoever learns sooner.
    RANKED_BY: tuple[str, ...] = ("competent", "throughout", "score")
    # The built-in learner whose figures stand beside the others.
    REFERENCE = "hand-written"

    def __init__(self, task: type[Task], cohort: Cohort, trials: int) -> None:
        self.task, self.cohort, self.trials = task, cohort, trials

    @abstractmethod
    def figures(self, learners: Sequence[Learner], cohort: Cohort) -> Figures:
        """Each learner on the robot of its own place in the cohort."""

    @abstractmethod
    def competent(self, figures: Figures) -> Mask: ...

    @abstractmethod
    def rule(self) -> str:
        """What counts as competent, in words that follow "the frozen policy"."""

    def trial_steps(self, place: int) -> int:
        """The limit of that robot's longest trial."""
        return self.cohort.trial_steps()

    def trial_seconds(self, place: int = 0) -> float:
        return round(self.trial_steps(place) * self.cohort.drive.step_seconds, 2)

    @cached_property
    def reference(self) -> Figures:
        cohort, kind = self.cohort.rightly_cabled(), learner_class(self.REFERENCE)
        kind, sensors = kind.for_task(self.task), len(cohort.wiring.sensors)
        return self.figures([kind(seed, sensors=sensors) for seed in cohort.seeds], cohort)

    def score(self, learners: Sequence[Learner], cohort: Cohort | None = None) -> Figures:
        """With the reference's figures. `cohort` is ours after a change, such as a swap."""
        own = self.figures(learners, cohort or self.cohort)
        beside = {self.of_reference(name): values for name, values in self.reference.items()}
        return {"competent": self.competent(own), **own, **beside}

    @classmethod
    def of_reference(cls, name: str) -> str:
        return f"{cls.REFERENCE.replace('-', '_')}_{name}"
