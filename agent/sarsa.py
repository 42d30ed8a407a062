"""SARSA and SARSA(lambda): the default learner with another update (Sutton and Barto, 12.7)."""

from ..tasks import Setting
from .base import Update
from .default import DefaultLearner
from .linear import dot, finite, one_hot, q_target, widrow_hoff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .linear import Vector


class SarsaLearner(DefaultLearner):
    """The target has the value of the action that was really taken next, not of the best one."""

    _waiting = None  # type: tuple[Vector, int, float, float] | None
    _traces = []  # type: list[list[float]]

    def update(self, x: "Vector", action: int, reward: float, next_x: "Vector") -> None:
        """Only now is the next action of the step before known, so that step is learned from."""
        now = x, action, reward, self.step_size(x, action)
        waiting, self._waiting = self._waiting, now
        if not waiting:
            return
        old_x, old_action, old_reward, alpha = waiting
        gamma = self.settings["gamma"]
        target = q_target(self.centred(old_reward), gamma, dot(self.weights[action], x))
        prediction = dot(self.weights[old_action], old_x)

        # An eligibility trace says how much of the error is each weight's. With lambda = 0, only
        # the action's own weights share it.
        kept = gamma * self.settings.get("trace", 0.0)
        self._traces = self._traces or [[0.0] * len(x) for _ in self.weights]
        self._traces = [[kept * share for share in row] for row in self._traces]
        self._traces[old_action] = [a + b for a, b in zip(self._traces[old_action], old_x)]
        alpha *= 1 - kept  # the traces add up to 1 / (1 - kept) times the inputs
        self.weights[:] = [
            finite(widrow_hoff(row, trace, target - prediction, alpha), alpha)
            for row, trace in zip(self.weights, self._traces)
        ]
        credit = one_hot(old_action, len(self.weights))
        self.last_update = Update(
            old_x, credit, old_reward, target, prediction, alpha, self._age + 1
        )

    def _begin_episode(self) -> None:
        super()._begin_episode()
        self._waiting, self._traces = None, []


class SarsaLambdaLearner(SarsaLearner):
    SETTINGS = dict(
        SarsaLearner.SETTINGS,
        trace=Setting(0.6, 0.0, 0.99, "lambda: how far back an error reaches"),
    )
