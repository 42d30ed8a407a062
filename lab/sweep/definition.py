"""What a sweep is asked to do. This is also its settings file, and `sweep.json`."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ...robot.config.drive import Drive
from ...robot.config.table import Table
from ...robot.config.wiring import as_list
from ...sim.named_rooms import DEFAULT_ROOM
from ..settings import MOST_SEED, MOST_STEPS

MOST_SEEDS = 100_000
# The reward and the trips during learning are given for this many parts of it.
LEARNING_PARTS = 10

OneOrMore = BeforeValidator(as_list)


class Sweep(Table):
    task: str = "lamp"
    learners: Annotated[list[str], OneOrMore] = Field(["default"], min_length=1)
    rooms: Annotated[list[str], OneOrMore] = Field([DEFAULT_ROOM], min_length=1)
    # Every combination of these values is tried, on each learner that has the setting.
    learning: dict[str, Annotated[list[float], Field(min_length=1), OneOrMore]] = {}
    # The same for any other setting, named as for --set.
    changes: dict[str, Any] = {}
    seeds: int = Field(200, ge=1, le=MOST_SEEDS)
    first_seed: int = Field(0, ge=0, le=MOST_SEED - MOST_SEEDS)
    steps: int = Field(300, ge=0, le=MOST_STEPS)
    score_at: Annotated[list[Annotated[int, Field(ge=0)]], OneOrMore] | None = Field(
        None, max_length=100
    )
    # If these two are not given, they are the usual ones of the task.
    trials: int = Field(20, ge=0, le=1000)
    drive: Drive = Drive()
    shuffle: bool = False
    swap_at: int | None = Field(None, ge=0)

    @model_validator(mode="after")
    def _within_the_steps(self) -> Self:
        if max([*(self.score_at or []), self.swap_at or 0]) > self.steps:
            raise ValueError(f"A score or a swap comes after the last step, {self.steps}.")
        return self

    def checkpoints(self) -> list[int]:
        earlier = [self.steps // 6, self.steps // 3] if self.score_at is None else self.score_at
        return sorted({*(earlier if self.trials else []), self.steps})

    def learning_parts(self) -> list[int]:
        """The step at which each ends."""
        ends = {self.steps * part // LEARNING_PARTS for part in range(LEARNING_PARTS + 1)}
        return sorted(ends - {0})

    def all_seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)
