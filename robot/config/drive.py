"""How fast the robot drives, and how its readings are corrected."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ...tasks import Task
from ..gate import TOP_SPEED
from .table import Table, plain_keys
from .wiring import EachSensor, as_list

STEP_SECONDS = 0.1
WHEEL_SPEED = Task.WHEEL_SPEED
SLOWEST = 30
TURN_RATIO = 0.49  # 56 mm wheels that are 114 mm apart

TurnRatio = Annotated[float, Field(ge=0.02, le=3)]
Gain = Annotated[float, Field(ge=0.1, le=10)]
Offset = Annotated[float, Field(ge=-100, le=100)]


class Drive(Table):
    step_seconds: float = Field(STEP_SECONDS, ge=0.02, le=0.25)
    wheel_speed: float = Field(WHEEL_SPEED, ge=SLOWEST, le=TOP_SPEED)
    # The degrees that the body turns in a spin, for each degree of the motors.
    turn_ratio: TurnRatio = TURN_RATIO
    arrive_at: float = Field(101.0, gt=0, le=101)  # no reading reaches 101
    back_off_seconds: float = Field(2.5, ge=0, le=20)


class Calibration(Table):
    """A reading becomes (reading - offset) / gain. A list that is left out changes nothing."""

    offsets: EachSensor[Offset] = ()
    gains: EachSensor[Gain] = ()

    @model_validator(mode="before")
    @classmethod
    def _fill_the_missing_list(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        table = plain_keys(table)
        count = len(as_list(table.get("offsets", table.get("gains", ()))))
        return {"offsets": [0.0] * count, "gains": [1.0] * count} | table

    @model_validator(mode="after")
    def _same_sensors(self) -> Self:
        if len(self.offsets) != len(self.gains):
            raise ValueError("Give one offset and one gain for each sensor.")
        return self

    @property
    def sensor_count(self) -> int:
        """0 if it corrects nothing."""
        return len(self.offsets)
