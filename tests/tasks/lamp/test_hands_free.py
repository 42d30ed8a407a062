import math

import pytest

from lightseeker.agent import DefaultLearner
from lightseeker.agent.spec import RobotSpec
from lightseeker.robot.chasing import CHASING_WARNING
from lightseeker.robot.driver import Driver
from lightseeker.robot.hands_free import HandsFree
from lightseeker.sim.named_rooms import named_room
from lightseeker.sim.room import Room
from support.bench import Bench
from support.runs import stretch

FORWARD = (1, 1)


def dark(seed=0, **changes):
    return named_room("curtained", seed, {"floor_lux": 0} | changes)


def steered(bench):
    """A driver and its `HandsFree`, as Gymnasium uses them."""
    settings = stretch(**bench.settings.given())["settings"]
    driver = Driver(bench.robot, RobotSpec(len(settings["wiring"]["sensors"])), settings)
    driver.read()
    return driver, HandsFree(driver, settings["drive"], seed=0)


def drive_until_an_event(driver, hands_free, wheels=FORWARD, most=300):
    for count in range(1, most + 1):
        driver.move(wheels)
        if event := hands_free.observe(wheels):
            return event, count
    return "", most


def approach(room, **settings):
    """Drive straight at the lamp. Return the event, and the distance at which it came."""
    steady = room.model_copy(update={"slip": 0.02, "motor_spread": 0})
    bench = Bench(steady, **settings)
    world = bench.chassis.world
    world.place(-1.2, 0.0, math.pi)
    driver, hands_free = steered(bench)
    half_turn = math.pi * room.track / room.wheel_diameter * 180 / math.pi
    spin = half_turn / bench.settings.drive.wheel_speed / driver.step_seconds
    drive_until_an_event(driver, hands_free, (-1, 1), most=round(spin))
    world.place(-1.2, 0.0, 0.0)
    hands_free.restart()
    return drive_until_an_event(driver, hands_free)[0], world.lamp_distance()


@pytest.mark.parametrize("sensors", [[1, 2, 3], [2]])
@pytest.mark.parametrize("sensitivity", [0.3, 1.2])
@pytest.mark.parametrize("lumens", [200, 1500])
def test_any_lamp_is_reached_at_the_same_distance(lumens, sensitivity, sensors):
    event, distance = approach(
        dark(lumens=lumens, sensitivity=sensitivity), wiring={"sensors": sensors}
    )
    assert event == "arrived"
    assert 0.22 < distance < 0.45


@pytest.mark.parametrize(
    ("room", "drive"),
    [
        (dark(wheel_diameter=0.043), {}),
        (dark(), {"wheel_speed": 800}),
        (dark(), {"wheel_speed": 150}),
        (dark(), {"step_seconds": 0.25}),
        (Room(), {}),
        (Room(facing=70), {}),
        (Room(facing=10, background=3, noise=0.6), {}),
        (Room(response="ev3"), {}),
    ],
)
def test_other_wheels_speeds_and_sensors_arrive_too(room, drive):
    event, distance = approach(room, drive=drive)
    assert event == "arrived"
    assert 0.18 < distance < 0.45


def test_a_calibration_does_not_change_the_distance():
    assert approach(dark(), calibration={"gains": [3, 3, 3]}) == approach(dark())


def test_arrive_at_turns_back_earlier():
    event, distance = approach(Room(), drive={"arrive_at": 40})
    assert (event, distance) == ("arrived", pytest.approx(0.75, abs=0.1))


@pytest.mark.parametrize("sensors", [[1, 2, 3], [1, 3], [2]])
def test_learning_from_nothing_arrives_often_and_never_touches(sensors):
    claims = []
    for seed in range(3):
        bench = Bench(dark(seed), steps=1200, seed=seed, wiring={"sensors": sensors})
        bench.run()
        arrivals = bench.distances_at("arrived")
        assert len(arrivals) >= 6
        claims += arrivals
        assert not bench.touches
        assert bench.seen.notices == []
    assert sum(distance < 0.45 for distance in claims) >= 0.9 * len(claims)


@pytest.mark.parametrize("name", ["lamp", "curtained", "classroom"])
def test_random_moves_claim_no_arrival_from_afar(name):
    for seed in range(4):
        bench = Bench(named_room(name, seed), learner="random", steps=600, seed=seed)
        bench.run()
        assert max(bench.distances_at("arrived"), default=0) < 0.45


def test_the_way_out_ends_somewhere_else_each_time():
    bench = Bench(Room(slip=0, motor_spread=0))
    hands_free, sides = steered(bench)[1], []
    for _ in range(10):
        bench.chassis.world.place(-0.3, 0.0, 0.0)
        hands_free.leave("arrived")
        assert bench.chassis.world.lamp_distance() > 0.65
        sides.append(bench.chassis.world.y)
    assert min(sides) < -0.1 < 0.1 < max(sides)


def test_driving_to_the_lamp_by_hand_is_one_arrival_and_the_robot_then_leaves():
    def hold_the_key(bench):
        bench.controls.send("drive", 0)

    keys = dict.fromkeys(range(1, 50), hold_the_key)
    keys[50] = lambda bench: bench.controls.send("release")
    bench = Bench(dark(slip=0, motor_spread=0), steps=60, at=keys)
    bench.chassis.world.place(-1.1, 0.0, 0.0)
    hold_the_key(bench)
    steps = bench.run()
    assert [step.phase for step in steps if step.event == "arrived"] == ["manual"]
    assert [step.phase for step in steps[49:51]] == ["manual", "back off"]


def test_one_step_at_the_lamp_goes_on_to_the_next_update():
    bench = Bench(Room(), steps=200, drive={"arrive_at": 20})
    bench.chassis.world.place(-1.0, 0.0, 0.0)
    presses = ["stop", "step", "step"]
    bench.controls.send("pause")
    bench.seen.on_idle = lambda: bench.controls.send(presses.pop())
    first, *way_out, last = bench.run()
    assert first.event == "arrived"
    assert {step.phase for step in way_out} == {"back off", "turn away"}
    assert last.update


@pytest.mark.parametrize(
    ("bumper", "grip", "most_steps"), [(4, False, 1), (None, True, 7), (None, False, 60)]
)
def test_a_bumper_or_a_stall_ends_a_push_sooner_than_the_light_does(bumper, grip, most_steps):
    bench = Bench(wiring={"bumper": bumper})
    bench.chassis.wheels_grip = grip
    bench.chassis.world.place(-1.399, 0.0, math.pi)
    event, steps = drive_until_an_event(*steered(bench))
    assert event == "stuck"
    assert most_steps / 3 < steps <= most_steps


def test_slow_motors_that_keep_reversing_have_not_stalled():
    bench = Bench(Room(lag=0.15, facing=5))
    driver, hands_free = steered(bench)
    for count in (1, 2, 3, 4, 5):
        for wheels in ((1, -1), (-1, 1)):
            assert drive_until_an_event(driver, hands_free, wheels, most=count)[0] == ""


@pytest.mark.parametrize("sensors", [[1, 2, 3], [2]])
@pytest.mark.parametrize("signs", [(1, 1), (-1, 1)])
def test_a_cable_is_not_wound_up(sensors, signs):
    room = dark(wiring={"sensors": sensors, "motor_signs": signs})
    bench = Bench(room, steps=1200, wiring={"sensors": sensors})
    bench.robot.tethered = True
    bench.run()
    assert max(abs(heading - bench.headings[0]) for heading in bench.headings) < 2 * math.tau
    assert len(bench.distances_at("arrived")) >= 5


def test_a_learner_that_only_spins_cannot_wind_up_a_cable():
    class Spinner(DefaultLearner):
        def choose(self, values):
            return 3

    bench = Bench(steps=600)
    bench.learner, bench.robot.tethered = Spinner(), True
    bench.run()
    assert max(abs(heading - bench.headings[0]) for heading in bench.headings) < 2 * math.tau


def test_chasing_a_window_gives_one_warning_and_no_arrival():
    bench = Bench(Room(facing=5, window=20), learner="hand-written", steps=1200)
    bench.run()
    assert bench.seen.notices == [CHASING_WARNING]
    assert bench.distances_at("arrived") == []


def test_on_a_sensor_that_levels_off_pushing_at_the_lamp_still_counts():
    bench = Bench(Room(response="saturating"), learner="hand-written", steps=600)
    bench.run()
    arrivals = bench.distances_at("arrived")
    assert len(arrivals) >= 3
    assert max(arrivals) < 0.45
    assert bench.seen.notices == []
