import numpy as np
import pytest

from lightseeker.tasks.lamp.habituation import PATIENCE, HabituatingEye
from lightseeker.tasks.lamp.inputs import ROOM_MEMORY, Eye

WINDOW, WINDOW_ON_THE_LEFT, LAMP_ON_THE_LEFT = (15, 40, 15), (40, 20, 15), (50, 20, 15)


def looks_dark(inputs):
    side, ahead, dark = inputs
    return side == 0 and ahead < 0 and dark > 0.01


def bored_eye():
    eye = HabituatingEye()
    seen = [eye(WINDOW) for _ in range(PATIENCE + 10)]
    assert not any(map(looks_dark, seen[:PATIENCE]))
    assert any(map(looks_dark, seen[PATIENCE:]))
    return eye


@pytest.mark.parametrize("level", [0, 26, 100])
@pytest.mark.parametrize("sensors", [1, 2, 3])
def test_even_light_looks_dark(level, sensors):
    eye = HabituatingEye()
    assert all(looks_dark(eye((level,) * sensors)) for _ in range(50))


def test_a_faint_light_is_taken_only_after_a_look_around():
    eye = HabituatingEye()
    seen = [looks_dark(eye((3, 9, 3))) for _ in range(40)]
    assert all(seen[:20])
    assert not seen[-1]


def test_light_that_grows_keeps_its_interest():
    eye = HabituatingEye()
    assert all(eye((15, 30 + step // 3, 15))[1] > 0.9 for step in range(200))


def test_after_a_window_only_a_brighter_light_steers():
    eye = bored_eye()
    assert eye(WINDOW_ON_THE_LEFT)[:2] == (0, 1)
    assert eye(LAMP_ON_THE_LEFT)[0] > 0.9


def test_a_boring_light_is_forgotten():
    eye = bored_eye()
    assert any(eye((25, 12, 10))[0] > 0.5 for _ in range(ROOM_MEMORY))


@pytest.mark.parametrize("sensors", [1, 2, 3])
def test_arrays_give_the_same_inputs_as_floats(sensors):
    wobble = np.random.default_rng(0).integers(3, size=(400, sensors, 4))
    levels = np.random.default_rng(1).integers(60, size=(5, sensors, 4)).repeat(80, axis=0)
    many = HabituatingEye(np.maximum, np.minimum, np.where)
    eyes = [HabituatingEye() for _ in range(4)]
    for readings in (levels + wobble).astype(float):
        alone = [eye(reading) for eye, reading in zip(eyes, readings.T.tolist(), strict=True)]
        assert np.array_equal(np.transpose(many(list(readings))), alone)


def test_one_sensor_does_not_lose_a_rippling_lamp():
    eye = HabituatingEye()
    for light in [5] * 3 + [40] * 5:
        eye((light,))
    assert not any(looks_dark(eye((40 + step + 5 * (-1) ** step,))) for step in range(20))


@pytest.mark.parametrize(("sensors", "looks_round"), [(1, True), (3, False)])
def test_one_sensor_soon_looks_round_again_if_its_light_does_not_grow(sensors, looks_round):
    eye = Eye()
    eye((5,) * sensors)
    seen = [looks_dark(eye((40,) * sensors)) for _ in range(40)]
    assert not any(seen[:10])
    assert any(seen) == looks_round


def test_looking_away_does_not_renew_the_interest_in_a_light():
    eye = HabituatingEye()
    for reading in ([WINDOW] * 10 + [(15, 15, 15)] * 2) * 3:
        eye(reading)
    assert eye(WINDOW_ON_THE_LEFT)[:2] == (0, 1)
