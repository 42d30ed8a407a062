"""What the network learners share: choose an action, hold it for a move, learn from the move.

Motors lag, so less than half of what an action does shows in its own step.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from ...tasks import Setting, Task
from ..base import Learner, Update
from ..errors import BadInputError
from ..linear import best, one_hot
from ..own.code import replaced
from . import senses
from .network import Adam, Floats, Network

Reading = Sequence[float]


class MoveLearner(Learner):
    """Subclasses write `judge`, `explore` and `learn_move`, and have a setting `alpha`."""

    SETTINGS = {
        "hold": Setting(2, 1, 20, "steps in a move"),
        "hidden": Setting(16, 1, 256, "units in the hidden layer"),
    }
    SAVED: ClassVar[tuple[str, ...]] = ("parameters", "moves")
    OUTPUTS_AN_ACTION = 1

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed, **settings)
        self.input_names = senses.INPUT_NAMES[self.spec.sensor_count]
        self._three = senses.ThreeReadings(self.spec)
        self.generator = np.random.default_rng(seed)
        self.network = self.new_network(self.spec.action_count * self.OUTPUTS_AN_ACTION)
        self.parameters = self.network.parameters
        self.optimiser = Adam(self.parameters)
        self.moves = 0
        self._start: Reading = ()
        self._action = 0
        self._held = 0

    @classmethod
    def for_task(cls, task: type[Task]) -> type[Learner]:
        if task.SENSOR_MODE != "ambient" or "reward" in replaced(task):
            raise BadInputError(
                "The network learners have inputs and a reward of their own, so they learn only "
                "to seek light. For this task, use --learner default or textbook."
            )
        return super().for_task(task)

    @abstractmethod
    def judge(self, network: Network, reading: Reading) -> Floats:
        """A number for each action: the higher, the better."""

    @abstractmethod
    def explore(self, values: list[float]) -> int:
        """Choose the action of the next move, given what `judge` says."""

    @abstractmethod
    def learn_move(self, reading: Reading, action: int, after: Reading) -> tuple[float, float]:
        """Learn from one move. Return its target and what was predicted, for the log."""

    def new_network(self, outputs: int) -> Network:
        sizes = senses.INPUT_COUNT, int(self.settings["hidden"]), outputs
        return Network(sizes, self.generator).silenced()

    def act(self, reading: Reading) -> int:
        values = self.last_values = self.judge(self.network, self._three.current(reading)).tolist()
        action = greedy = best(values)
        if self.exploring:
            action = self._action if self._held else self.explore(values)
        self.explored = action != greedy
        return action

    def learn(self, reading: Reading, action: int, next_reading: Reading) -> None:
        """Moves are read off the actions taken, which may be a driver's or those of a log."""
        action = self.spec.checked_action(action)
        reading, next_reading = self._three.current(reading), self._three(next_reading)
        if not self._held or action != self._action:
            self._start, self._action, self._held = reading, action, 0
        self._held = (self._held + 1) % int(self.settings["hold"])
        if self._held:
            return
        target, prediction = self.learn_move(self._start, action, next_reading)
        self.moves += 1
        self.last_update = Update(
            senses.inputs(self._start),
            one_hot(action, self.spec.action_count),
            senses.reward(self._start, next_reading),
            float(target),
            float(prediction),
            self.settings["alpha"],
            int(self.settings["hold"]) - 1,
        )

    def restart(self) -> None:
        self._held = 0
        self._three = senses.ThreeReadings(self.spec)

    def policy(self) -> Callable[[Reading], int]:
        """It chooses afresh at every step."""
        network, three = self.network.copy(), senses.ThreeReadings(self.spec)

        def choose(reading: Reading) -> int:
            values = vars(choose)["last_values"] = self.judge(network, three(reading)).tolist()
            return best(values)

        return choose

    def restore(self, state: dict[str, Any]) -> None:
        moves = state.get("moves")
        if not isinstance(moves, int) or moves < 0:
            raise BadInputError(f"The saved 'moves' must be a count, not {moves!r:.60}.")
        super().restore(state)
