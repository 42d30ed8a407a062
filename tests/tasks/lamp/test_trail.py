import pytest

from lightseeker.tasks import Step
from lightseeker.tasks.lamp.trail import EV3_SCALE, Trail

FORWARD, LEFT, SPIN = (1, 1), (0, 1), (-1, 1)


def trail_of(*parts, sensors=1):
    """Each part is the wheels and the lights of some steps. A step forward is 2 cm."""
    trail = Trail(speed=0.2, logarithmic=True)
    for wheels, lights in parts:
        for light in lights:
            step = Step(0, 0.0, "learn", wheels)
            step.raw, step.seconds = (light,) * sensors, 0.1
            trail.add(step)
    return trail


@pytest.mark.parametrize(("turn", "faced"), [(LEFT, True), (SPIN, False)])
def test_a_small_rise_in_a_turn_is_put_down_to_the_way_driven_before_it(turn, faced):
    trail = trail_of(
        (SPIN, [0]), (SPIN, [50] * 9), (FORWARD, [50] * 10), (turn, [54] * 4), sensors=3
    )
    assert trail.rise == pytest.approx(4 / EV3_SCALE, rel=0.15)
    assert (trail.faced_rise > 0.1) == faced


def test_a_lamp_rises_more_for_less_light_in_the_room():
    def rise(darkest):
        return trail_of((SPIN, [darkest] + [20] * 9), (FORWARD, range(20, 30))).rise

    assert rise(darkest=18) > 1.2 * rise(darkest=0)


def test_a_small_gain_makes_up_for_only_some_of_the_way_without_one():
    def overdue(gain):
        return trail_of((SPIN, [0] + [50] * 9), (FORWARD, [50] * 9 + [50 + gain])).overdue

    assert overdue(0) > overdue(1) > overdue(3) == 0


def test_without_driving_a_rise_is_the_turns_alone():
    assert trail_of((SPIN, [20] * 10), (SPIN, [24] * 4)).rise == 0


@pytest.mark.parametrize(("sensors", "metres"), [(3, 0.1), (2, 0.1), (1, 0)])
def test_one_sensor_cannot_follow_a_light_in_a_curve(sensors, metres):
    trail = trail_of((SPIN, [20] * 5), (LEFT, [20] * 10), sensors=sensors)
    assert trail.followed == pytest.approx(metres)


def test_a_fall_says_less_after_the_light_has_rippled():
    steady, rippling = (
        trail_of((FORWARD, lights * 5 + [19] * 3)) for lights in ([22, 22], [24, 20])
    )
    assert steady.past_peak() > 2 * rippling.past_peak()


def test_a_fall_says_more_on_a_straight_way_than_in_a_turn():
    def past_peak(wheels):
        return trail_of((FORWARD, [30] * 5), (wheels, range(30, 20, -1))).past_peak()

    assert past_peak(FORWARD) > 5 * past_peak(SPIN) > 0


def test_the_fall_of_a_dimmer_light_says_nothing_about_the_brightest():
    def past_peak(record):
        turn = SPIN, [record] * 3 + [30] * 5
        return trail_of(turn, (FORWARD, [30] * 3 + list(range(30, 20, -1)))).past_peak()

    assert past_peak(record=30) > 0.5 > past_peak(record=50)


def test_driving_in_the_dark_explains_no_rise_in_a_turn():
    assert (
        trail_of((SPIN, [0] + [50] * 9 + [20] * 5), (FORWARD, [20] * 10), (SPIN, [54] * 9)).rise
        == 0
    )
