"""Who chooses the robot's actions: the learner, or its frozen policy."""

from time import perf_counter

from ..agent.errors import DivergedError
from ..agent.linear import GreedyPolicy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..agent.base import Learner, Policy, Reading
    from ..tasks import Step


class Pilot:
    """A task's outline holds on to this, so the learner in it can be exchanged, as by Forget."""

    def __init__(self, learner: "Learner", frozen: bool) -> None:
        self.learner, self.task = learner, learner.task
        self.frozen = frozen
        # How long the learner took over the latest step.
        self.seconds = 0.0
        # It has made no choice since its restart.
        self.is_fresh = True
        self._policy = None  # type: Policy | None

    def restart(self) -> None:
        """The next reading does not follow on from the last."""
        self.task.restart()
        self.learner.restart()
        self.is_fresh = True

    def exchange(self, new: "Learner") -> "Learner":
        """Return the learner that was here."""
        old, self.learner = self.learner, new
        new.exploring, new.task = old.exploring, self.task
        new.restart()
        return old

    def choose(self, reading: "Reading") -> int:
        began = perf_counter()
        if self.frozen and self.is_fresh:
            self._policy = self.learner.policy()
            if isinstance(self._policy, GreedyPolicy) and self._policy.twin:
                self._policy.twin.task = self.task  # which remembers the room from trip to trip
        self.is_fresh = False
        action = (self._policy or self.learner.act)(reading)
        self.seconds = perf_counter() - began
        return action

    def learn(self, step: "Step", action: int) -> None:
        """Note in the step what the learner thought before it, and what it then changed."""
        learner = self.learner
        step.action, step.explored = action, step.phase == "learn" and learner.explored
        step.values = getattr(self._policy or learner, "last_values", None)
        if self.frozen:
            return
        learner.last_update, learner.bumped, began = None, step.bumped, perf_counter()
        try:
            learner.learn(step.reading, action, step.next_reading)
        except DivergedError as error:
            raise DivergedError(
                "Step {}: {} The last finite weights are saved.".format(step.number, error)
            ) from error
        step.update = learner.last_update
        self.seconds += perf_counter() - began
