import pytest

from lightseeker.agent.baselines import (
    FORWARD,
    LEFT,
    RIGHT,
    SPIN_LEFT,
    SteerByMemory,
    steer_by_three,
)


@pytest.mark.parametrize(
    ("reading", "action"), [((1, 2, 1), 0), ((2, 2, 2), 0), ((3, 2, 1), 3), ((2, 1, 3), 4)]
)
def test_hand_written_controller(reading, action):
    assert steer_by_three(reading) == action


@pytest.mark.parametrize(
    ("reading", "action"),
    [((39,), FORWARD), ((25,), SPIN_LEFT), ((30, 28), FORWARD), ((40, 9), LEFT), ((9, 40), RIGHT)],
)
def test_with_fewer_sensors_it_looks_around_and_then_steers_for_the_brightest(reading, action):
    steer = SteerByMemory()
    assert {steer((light,) * len(reading)) for light in (5, 40) * 5} == {SPIN_LEFT}
    assert steer(reading) == action
