"""The judge and the way out, on made-up readings. A step forward is about 2 cm."""

import math
from itertools import cycle
from types import SimpleNamespace

import pytest

from lightseeker.robot.config.drive import Drive
from lightseeker.tasks import Step
from lightseeker.tasks.lamp import Lamp
from lightseeker.tasks.task import CHOOSE, Setup

FORWARD, LEFT, SPIN, BACK = (1, 1), (0, 1), (-1, 1), (-1, -1)


def bulb(distance, height=0.0, lux_at_1m=60, focus=5, room=5):
    """What an EV3 sensor reads when it faces a bulb."""
    squared = distance**2 + height**2
    lux = lux_at_1m / squared * (distance / math.sqrt(squared)) ** focus + room
    return min(100, round(11.3 * math.log(1 + lux / 9)))


def approach(start=1.1, end=0.05):
    return [start - 0.021 * step for step in range(int((start - end) / 0.021))]


class Trial:
    """Feeds the lamp task's outline with steps."""

    phase = "learn"

    def __init__(self, tethered=False, degrees=lambda: None, logarithmic=True, **drive):
        self.task, self.warnings, self.last, self.time = Lamp(), [], None, 0.0
        drive = Drive(**drive).model_dump()
        self.task.begin(Setup(drive, 0, tethered, degrees, self.warnings.append, logarithmic))
        self.start_over()

    def start_over(self):
        self.outline = self.task.outline(SimpleNamespace(restart=self.task.restart))
        self.move = next(self.outline)

    def step(self, light, wheels=FORWARD, bumped=False):
        self.time += 0.1
        step = Step(0, self.time, self.phase, wheels)
        step.raw = step.next_reading = light if isinstance(light, tuple) else (light,)
        step.reading, self.last = self.last or step.raw, step.raw
        step.seconds, step.bumped = 0.1, bumped
        self.task.follow(step)
        self.move = self.outline.send(step)
        return step.event

    def drive(self, lights, wheels=FORWARD):
        """The first event, and the place of its reading."""
        for place, light in enumerate(lights):
            if event := self.step(light, wheels):
                return event, place
        return "", None

    def way_out(self):
        moves = []
        while self.move is not CHOOSE:
            moves.append(self.move[1])
            self.step(self.last, self.move[1])
        return moves


def arrival_distance(reading, trial=None, way=None):
    way = way or approach()
    event, place = (trial or Trial()).drive(map(reading, way))
    assert event == "arrived"
    return way[place]


@pytest.mark.parametrize("height", [0, 0.05, 0.1, 0.15])
@pytest.mark.parametrize("lux", [25, 60, 300])
def test_a_lamp_is_reached_whatever_its_brightness_and_height(lux, height):
    trial = Trial()
    trial.drive([bulb(1, lux_at_1m=0)] + [bulb(1.1, height, lux)] * 5, SPIN)
    assert 0.1 < arrival_distance(lambda distance: bulb(distance, height, lux), trial) < 0.42


def test_a_sensor_of_another_curve_is_taken_to_read_the_root_of_the_light():
    trial = Trial(logarithmic=False)
    trial.drive([5, 5, 15, 25], SPIN)
    assert 0.15 < arrival_distance(lambda distance: min(100, 5 + 25 / distance), trial) < 0.42


def test_when_the_reading_is_at_its_top_the_rest_of_the_way_is_counted():
    assert bulb(0.6, lux_at_1m=24_000) == 100
    way = approach(1.5)
    assert 0.1 < arrival_distance(lambda distance: bulb(distance, 0, 20_000), way=way) < 0.5


def test_a_level_lamp_is_reached_while_its_light_still_rises():
    assert arrival_distance(lambda distance: 11.3 * math.log(9 / distance**2)) > 0.15


def after_a_rise(light, end=0.55, trial=None):
    """The steps to an arrival, when the light changes by `light(step)` after a modest rise."""
    trial = trial or Trial()
    trial.drive([(5,) * 3] + [(bulb(1.0),) * 3] * 5, SPIN)
    assert trial.drive((bulb(distance),) * 3 for distance in approach(1.0, end)) == ("", None)
    event, place = trial.drive((bulb(end) + light(step),) * 3 for step in range(15))
    return place if event == "arrived" else math.inf


def test_light_that_stops_rising_ends_the_trip_and_light_that_falls_ends_it_sooner():
    assert after_a_rise(lambda step: -2 * step) < after_a_rise(lambda step: 0) < 15


def test_in_the_light_of_an_earlier_arrival_it_is_sure_sooner():
    trial = Trial()
    first = after_a_rise(lambda step: 0, trial=trial)
    trial.way_out()
    assert after_a_rise(lambda step: 0, trial=trial) < first


def test_a_lamps_ripple_is_not_taken_for_the_end_of_its_rise():
    ripple = cycle([4, -4, 0, 3, -3, -4, 2, -4, -1])
    assert arrival_distance(lambda distance: (bulb(distance) + next(ripple),) * 3) < 0.42


def test_one_sensor_waits_longer_than_three():
    def reading(distance):
        return bulb(distance, height=0.03)

    assert arrival_distance(reading) < arrival_distance(lambda distance: (reading(distance),) * 3)


def test_three_sensors_arrive_in_a_zigzag():
    trial, turns = Trial(), cycle([LEFT] * 3 + [LEFT[::-1]] * 3)
    for distance in (1.1 - 0.0105 * step for step in range(95)):
        if trial.step((bulb(distance) - 9, bulb(distance), bulb(distance) - 9), next(turns)):
            break
    assert 0.15 < distance < 0.42


def test_a_lamp_that_is_switched_on_and_off_is_not_reached():
    assert Trial().drive([10] * 9 + [60] * 9 + [10] * 5) == ("", None)


def test_a_lamp_that_is_taken_away_during_the_approach_is_not_reached():
    assert Trial().drive([*map(bulb, approach(1.1, 0.5)), *[10] * 12]) == ("", None)


def test_light_that_has_risen_only_in_turns_is_not_reached():
    """So it is for a robot that backs away when it is told to drive forward."""
    trial = Trial()
    for light in (20, 26, 32, 38):
        turn = [(light + 6, light, 5)] * 3
        assert trial.drive([(light, light - 6, 5)] * 9) == trial.drive(turn, SPIN) == ("", None)


def test_a_short_bump_of_light_is_not_a_lamp():
    assert Trial().drive([20, 20, 23, 26, 29, 32, 29, 22, 15, 10, 10]) == ("", None)


def test_a_robot_that_spins_when_told_to_drive_straight_claims_nothing():
    trial = Trial()
    trial.drive([20] * 40, SPIN)
    assert trial.drive(map(bulb, approach(1.1, 0.1)))[0] != "arrived"


def test_a_sound_robot_that_has_hardly_spun_is_not_blamed():
    trial = Trial()
    trial.drive([(5, 5, 5)] * 6, SPIN)
    trial.task.restart()
    assert arrival_distance(lambda distance: (bulb(distance),) * 3, trial) > 0.15


def test_a_far_lamp_is_not_reached_yet():
    assert Trial().drive(map(bulb, approach(2, 0.6))) == ("", None)


@pytest.mark.parametrize("turn", [SPIN, LEFT])
def test_turning_toward_a_light_is_not_nearing_it(turn):
    trial = Trial()
    assert trial.drive([5] * 9) == trial.drive(range(5, 45, 4), turn) == ("", None)
    assert trial.drive([41] * 30)[0] == "stuck"


def test_nothing_counts_from_before_a_restart():
    trial = Trial()
    trial.drive(map(bulb, approach(1.3, 0.5)))
    trial.task.restart()
    assert trial.drive([10] * 15) == ("", None)


def test_arrive_at_turns_back_at_that_middle_reading():
    readings = [(41, 20, 5), (20, 39, 5), (20, 40, 5)]
    assert Trial(arrive_at=40).drive(readings, SPIN) == ("arrived", 2)


@pytest.mark.parametrize(("end", "event"), [(0.45, "arrived"), (0.95, "stuck")])
def test_a_bump_is_an_arrival_only_near_the_lamp(end, event):
    trial = Trial()
    assert trial.drive(map(bulb, approach(1.1, end))) == ("", None)
    assert trial.step(bulb(end), bumped=True) == event


def test_a_bump_while_spinning_ends_nothing():
    assert Trial().step(20, SPIN, bumped=True) == ""


def test_driving_on_in_unchanging_light_is_being_stuck():
    event, place = Trial().drive([20, 21] * 40)
    assert event == "stuck"
    assert 10 < place < 30


def test_driving_on_in_fading_light_gets_nowhere_too():
    assert Trial().drive(map(bulb, reversed(approach(1.5, 0.3))))[0] == "stuck"


def test_looking_round_is_not_being_stuck():
    assert Trial().drive([20, 21] * 40, LEFT) == ("", None)


def test_a_rise_counts_for_less_in_light_that_hardly_outshines_the_room():
    def event(darkest):
        trial = Trial()
        trial.drive([(darkest,) * 3] + [(30,) * 3] * 9, SPIN)
        return trial.drive((min(40, 30 + step / 2),) * 3 for step in range(50))[0]

    assert (event(darkest=0), event(darkest=28)) == ("arrived", "stuck")


@pytest.mark.parametrize(("degrees_a_reading", "event"), [(0, "stuck"), (200, "")])
def test_a_wheel_that_does_not_turn_is_noticed_within_a_second(degrees_a_reading, event):
    readings = iter(range(99))

    def degrees():
        count = next(readings)
        return 200 * count, degrees_a_reading * count

    assert Trial(degrees=degrees).drive([20] * 10)[0] == event


def test_after_an_arrival_it_backs_straight_off_and_turns():
    trial = Trial(back_off_seconds=2)
    arrival_distance(bulb, trial)
    moves = trial.way_out()
    assert moves[:20] == [BACK] * 20
    assert set(moves[20:]) in ({SPIN}, {SPIN[::-1]})


@pytest.mark.parametrize("turn", [SPIN, SPIN[::-1]])
def test_it_backs_off_the_way_that_it_came_after_a_last_swerve(turn):
    trial = Trial(arrive_at=50)
    trial.drive(map(bulb, approach(1.1, 0.7)))
    assert trial.drive([20, 20, 50], turn) == ("arrived", 2)
    assert trial.way_out()[:4] == [turn[::-1]] * 3 + [BACK]


@pytest.mark.parametrize(("first_light", "share"), [(20, 1), (60, 0.5)])
def test_stuck_it_takes_back_its_way_at_a_light_and_half_of_its_flight_from_one(first_light, share):
    trial = Trial()
    trial.drive([first_light] + [20] * 5, SPIN)
    event, place = trial.drive([20] * 99)
    assert (event, trial.way_out().count(BACK)) == ("stuck", pytest.approx(share * place, abs=2))


def test_a_dimmer_light_than_the_brightest_is_followed_for_longer():
    def steps_until_stuck(brightest):
        trial = Trial()
        trial.step(brightest, SPIN)
        trial.task.restart()
        return trial.drive([20] * 99)[1]

    assert steps_until_stuck(60) > 1.5 * steps_until_stuck(20)


def test_losing_interest_is_told_once_even_as_the_trip_ends():
    trial = Trial()
    while not trial.task._eye.has_just_given_up():
        trial.task.look((10, 50, 10))
    assert trial.step(20, SPIN) == "lost"
    assert trial.step(20, bumped=True) == "stuck"
    while trial.move is not CHOOSE:
        assert trial.step(20, trial.move[1]) == ""


@pytest.mark.parametrize(
    ("arrived", "seconds", "light", "steers"),
    [(True, 40, 50, False), (True, 40, 60, True), (True, 20, 50, True), (False, 40, 50, True)],
)
def test_long_after_an_arrival_it_leaves_a_light_that_led_nowhere(arrived, seconds, light, steers):
    trial = Trial()
    if arrived:
        arrival_distance(bulb, trial)
        trial.way_out()
    trial.drive([20] * 10 * seconds, SPIN)
    trial.task.look((10, 50, 10))
    assert trial.drive([20] * 99)[0] == "stuck"
    trial.way_out()
    trial.task.restart()
    assert (trial.task.inputs((light, 20, 10))[0] > 0.5) == steers


def test_driven_to_the_lamp_by_hand_it_arrives_once_and_leaves_when_let_go():
    trial = Trial()
    arrival_distance(bulb, trial)
    trial.start_over()
    assert trial.way_out()[0] == BACK


def test_a_cable_is_unwound_before_two_turns():
    trial = Trial(tethered=True)
    while trial.move is CHOOSE:
        trial.step(20, SPIN)
    assert math.tau < trial.task.odometer.heading < 1.5 * math.tau
    assert set(trial.way_out()) == {SPIN[::-1]}
    assert abs(trial.task.odometer.heading) < 0.5


def test_a_trip_keeps_its_trail_while_a_cable_is_unwound():
    trial = Trial(tethered=True)
    trial.drive(map(bulb, approach(1.1, 0.7)))
    for light in cycle([bulb(0.7), 10, 5, 10]):
        trial.step(light, SPIN)
        if trial.move is not CHOOSE:
            break
    trial.way_out()
    assert trial.task._judge.trail.rise > 0.5


def roam(trial, straight, spinning, seconds=20):
    """Ten steps of each in turn, with readings from these two lists. Return the events."""
    events = set()
    for _ in range(seconds // 2):
        for lights, wheels in ((spinning, SPIN), (straight, FORWARD)):
            events.add(trial.drive((lights * 10)[:10], wheels)[0])
            trial.way_out()
    return events


@pytest.mark.parametrize(
    ("straight", "spinning", "words"),
    [
        ([1, 2], [1, 2], "stay between 1 and 2"),
        ([30], [10, 20, 30, 20], "off, too high, or outshone by a window"),
        ([5, 5, 10, 20, 30, 40, 30, 20, 10, 5], [20], "one motor is mounted backwards"),
    ],
)
def test_with_no_lamp_to_be_found_it_says_what_it_sees_within_20_s(straight, spinning, words):
    trial = Trial()
    assert "arrived" not in roam(trial, straight, spinning)
    (warning,) = trial.warnings
    assert words in warning


def test_a_robot_that_has_arrived_is_not_warned():
    trial = Trial()
    arrival_distance(bulb, trial)
    trial.way_out()
    roam(trial, [30], [10, 20, 30, 20])
    assert trial.warnings == []


def test_the_wait_for_a_warning_begins_anew_with_each_arrival():
    trial = Trial()
    trial.drive([5, 20, 30, 20] * 35, SPIN)
    trial.task.restart()
    arrival_distance(bulb, trial)
    trial.way_out()
    roam(trial, [30], [10, 20, 30, 20], seconds=20)
    assert trial.warnings == []
    roam(trial, [30], [10, 20, 30, 20], seconds=20)
    assert len(trial.warnings) == 1


def test_nobody_is_warned_while_driving_by_hand():
    trial = Trial()
    trial.phase = "manual"
    trial.drive([20] * 400, SPIN)
    assert trial.warnings == []
