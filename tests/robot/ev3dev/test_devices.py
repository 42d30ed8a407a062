"""Sensors, motors and batteries that are missing, wrong or failing."""

import errno
import math

import ev3dev2
import pytest

from lightseeker.agent import make_learner
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.controls import Controls
from lightseeker.robot.ev3dev.backend import Ev3devRobot
from lightseeker.robot.interface import GlitchError, RobotError, SetupError
from lightseeker.robot.loop import ControlLoop
from lightseeker.sim.virtual_ev3dev.drivers import STALE_VALUE
from lightseeker.sim.virtual_ev3dev.hardware import Fault
from support.recorder import Recorder
from support.runs import stretch


def learn(bench, steps, at=None, recorder=None, name="textbook"):
    """`at` maps a step's number to what happens after it."""
    recorder = recorder or Recorder(lambda step: (at or {}).get(step.number, bool)())
    asked = stretch(steps=steps, learner=name)
    with bench.open() as robot:
        loop = ControlLoop(robot, make_learner(name), asked, Controls(), [recorder])
        loop.run()
    recorder.learner = loop.learner
    return recorder


def problems(bench):
    with pytest.raises(SetupError) as caught:
        bench.open()
    assert not any(write.text == "run-timed" for write in bench.hardware.writes())
    return caught.value.problems


def written(bench, attribute):
    return [write for write in bench.hardware.writes() if write.attribute == attribute]


def test_wrong_and_missing_devices_are_listed_at_once(bench):
    bench.hardware.plug("2", "lego-ev3-touch")
    bench.hardware.unplug("3")
    bench.hardware.unplug("B")
    touch, empty, motor = problems(bench)
    assert touch.startswith("Port 2 (middle sensor) has another device: touch sensor. Plug in")
    assert empty.startswith("Port 3 (right sensor) is empty")
    assert motor.startswith("Port B (left motor) is empty")


def test_nothing_plugged_in(bench):
    for port in "123BC":
        bench.hardware.unplug(port)
    assert len(problems(bench)) == 5
    bench.hardware.unload_drivers()
    assert len(problems(bench)) == 5
    bench.hardware.plug("C")
    assert len(problems(bench)) == 4


def test_a_computer_that_is_no_brick_is_told_so(tmp_path, monkeypatch):
    monkeypatch.setattr(ev3dev2.Device, "DEVICE_ROOT_PATH", str(tmp_path))
    with pytest.raises(SetupError, match=r"not an EV3 brick.*lightseeker learn --robot ssh://"):
        Ev3devRobot(Wiring().model_dump())


def test_kinds_of_sensor_mix_and_read_on_one_scale(bench):
    bench.hardware.plug("2", "lego-nxt-light")
    with bench.open(Wiring(sensors=(3, 2, 1))) as robot:
        assert robot.read() == tuple(bench.chassis.lights()[port] for port in (3, 2, 1))
        assert robot.devices()["2"] == "NXT light sensor"
        assert not robot.logarithmic
        for count, percent in ((1100, 100.0), (-30, 0.0), (255, 25.5)):
            bench.hardware.inject(Fault("2", "value0", reads_as=count))
            assert robot.read()[1] == percent


@pytest.mark.parametrize(("port", "seconds"), [("B", 1.2), ("1", 0.5)])
def test_a_new_device_is_waited_for_until_it_takes_writes(bench, port, seconds):
    bench.hardware.plug(port, root_only_seconds=seconds)
    assert [step.phase for step in learn(bench, 3).steps] == ["learn"] * 3


@pytest.mark.parametrize("error", [errno.ETIMEDOUT, errno.EBUSY])
def test_a_mode_that_does_not_take_at_first_is_set_again(bench, error):
    bench.hardware.inject(Fault("3", "mode", error, times=2))
    assert [step.phase for step in learn(bench, 3).steps] == ["learn"] * 3


def test_a_device_that_never_takes_writes_is_named_with_the_group(bench):
    bench.hardware.plug("B", root_only_seconds=math.inf)
    began = bench.chassis.now()
    (problem,) = problems(bench)
    assert f"{bench.folder('outB').name}/command" in problem
    assert "group ev3dev" in problem
    assert bench.chassis.now() - began < 4


@pytest.mark.parametrize("port", ["1", "C"])
def test_a_replugged_cable_costs_only_the_steps_without_it(bench, port):
    still = []
    events = {
        20: lambda: bench.hardware.unplug(port),
        22: lambda: still.append(bench.wheel_speeds()),
        25: lambda: bench.hardware.plug(port, root_only_seconds=0.15),
    }
    run = learn(bench, 40, events)
    lost = [step for step in run.steps if step.phase == "fault"]
    assert [step.number for step in lost] == list(range(21, 28))
    assert {step.weights for step in lost} == {run.steps[19].weights}
    assert still == [(0, 0)]
    assert run.notices[0].startswith(f"Port {port} ")
    assert run.steps[-1].phase != "fault"


def test_a_replugged_colour_sensor_is_given_time_for_its_handshake(bench):
    steps = learn(bench, 130, {5: lambda: bench.hardware.push_cable_in("2")}).steps
    lost = [step.time for step in steps if step.phase == "fault"]
    assert lost[-1] - lost[0] > 7
    assert steps[-1].phase != "fault"


def test_a_silent_sensor_is_noticed_though_it_repeats_its_value(bench):
    silence = bench.hardware.set_silent
    run = learn(bench, 50, {10: lambda: silence("3"), 40: lambda: silence("3", False)})
    lost = [step.number for step in run.steps if step.phase == "fault"]
    assert lost[0] <= 19
    assert lost == list(range(lost[0], 41))
    assert run.notices[0].startswith("Port 3 (right sensor) ")


def test_steady_light_is_not_taken_for_silence(bench):
    with bench.open() as robot:
        bench.hardware.inject(*(Fault(port, "value0", reads_as=2) for port in "123"))
        assert {robot.drive_and_read(0, 0, 0.3, 0.1) for _ in range(40)} == {(2, 2, 2)}
    assert len(written(bench, "mode")) <= 3 + 3 * 4 / 0.7


@pytest.mark.parametrize("sensors", [(3,), (3, 1)])
def test_fewer_sensors_among_other_devices(bench, sensors):
    for port, driver in (("2", "lego-ev3-us"), ("4", "lego-ev3-gyro"), ("A", "lego-ev3-m-motor")):
        bench.hardware.plug(port, driver)
    with bench.open(Wiring(sensors=sensors)) as robot:
        assert robot.read() == tuple(bench.chassis.lights()[port] for port in sensors)
    assert {write.port for write in bench.hardware.writes()} == {*map(str, sensors), "B", "C"}


def test_the_bumper_tells_of_a_wall(bench):
    bench.hardware.rebuild(Wiring(bumper=4))
    with bench.open(Wiring(bumper=4)) as robot:
        bumps = [robot.drive_and_read(900, 900, 0.3, 0.1) and robot.bumped() for _ in range(150)]
        assert (bumps[0], any(bumps)) == (False, True)
        robot.drive_and_read(-900, -900, 0.45, 0.4)
        assert not robot.bumped()
        assert robot.devices()["4"] == "touch sensor"
        bench.hardware.unplug("4")
        assert not robot.bumped()
        with pytest.raises(GlitchError, match=r"Port 4 \(bumper\) is empty"):
            robot.read()


def test_a_tachometer_counts_on_after_replugging(bench):
    with bench.open() as robot:
        robot.drive_and_read(400, -400, 0.25, 2)
        before = robot.wheel_degrees()
        bench.hardware.unplug("C")
        assert robot.wheel_degrees() is None
        bench.hardware.plug("C")
        assert robot.wheel_degrees() == before == pytest.approx((100, -100), abs=5)


def test_a_wheel_that_is_to_stand_is_braked(bench):
    with bench.open() as robot:
        robot.drive_and_read(400, 400, 0.3, 0.1)
        robot.drive(0, 400, 0.3)
        assert bench.wheel_speeds() == (0, 400)
        assert (bench.folder("outB") / "stop_action").read_text() == "brake\n"


def test_the_limits_hold_without_the_gate(bench):
    with bench.open() as robot:
        robot.drive(math.inf, -5000, math.inf)
        assert bench.wheel_speeds() == (900, -900)
        assert bench.hardware.driven_until() - bench.chassis.now() < 0.5
        with pytest.raises(RobotError, match="not a number"):
            robot.drive(100, 100, math.nan)


def test_a_cable_that_stays_out_ends_the_run_with_the_weights_saved(bench):
    recorder = Recorder(lambda step: step.number == 20 and bench.hardware.unplug("2"))
    with pytest.raises(RobotError, match=r"Port 2 \(middle sensor\) is empty"):
        learn(bench, 400, recorder=recorder)
    assert sum(recorder.saves[-1]["weights"], []) == list(recorder.steps[19].weights)  # noqa: RUF017
    assert bench.wheel_speeds() == (0, 0)


@pytest.mark.parametrize("fault", [{"error": errno.ENXIO}, {"reads_as": 40000}])
def test_a_bad_read_is_repeated_and_counted(bench, fault):
    bench.hardware.inject(Fault("2", "value0", every=20, **fault))
    steps = learn(bench, 60).steps
    assert sum(step.retries for step in steps) == 3
    assert all(0 < step.next_reading[1] <= 100 for step in steps)


def test_a_value_from_another_mode_is_never_a_reading(bench):
    with bench.open() as robot:
        lost_step = Fault("1", "value0", errno.ENXIO, times=1)
        bench.hardware.inject(lost_step, Fault("1", "mode", reads_as="COL-REFLECT"))
        with pytest.raises(GlitchError, match="left its mode"):
            robot.read()


def test_the_mode_is_seldom_set_and_stale_values_are_waited_out(bench):
    steps = learn(bench, 200).steps
    assert STALE_VALUE not in steps[0].reading
    assert {write.text for write in written(bench, "mode")} == {"COL-AMBIENT"}
    assert len(written(bench, "mode")) < 20  # the later ones ask whether a sensor is silent


def test_a_step_takes_at_most_seven_accesses(bench):
    counts = []

    def count():
        counts.append(bench.hardware.accesses().total())

    learn(bench, 101, {1: count, 101: count})
    assert counts[1] - counts[0] <= 700


@pytest.mark.parametrize("value", [0, 13])
def test_sensors_that_see_no_contrast_do_no_harm(bench, value):
    bench.hardware.inject(*(Fault(port, "value0", reads_as=value) for port in "123"))
    assert all(map(math.isfinite, learn(bench, 50, name="default").steps[-1].weights))


def test_what_an_earlier_program_left_in_a_motor_is_cleared(bench):
    (bench.folder("outB") / "polarity").write_text("inversed")
    with bench.open() as robot:
        robot.drive(300, 300, 0.3)
        assert bench.wheel_speeds() == (300, 300)


def test_setpoints_come_back_after_someone_resets_a_motor(bench):
    with bench.open() as robot:
        robot.drive(300, 300, 0.3)
        (bench.folder("outB") / "command").write_text("reset")
        for _ in range(20):
            robot.drive(300, 300, 0.3)
        assert bench.wheel_speeds() == (300, 300)


def test_a_motor_that_will_not_stop_hides_neither_the_other_nor_the_first_error(bench):
    def fail():
        bench.hardware.inject(Fault("B", "command", errno.EIO, only_writing="stop"))
        raise KeyError("first")

    with pytest.raises(KeyError, match="first"):
        learn(bench, 10, {5: fail})
    assert written(bench, "command")[-1][1:] == ("C", "command", "stop")
    assert bench.hardware.driven_until() - bench.chassis.now() < 0.5


@pytest.mark.parametrize(("technology", "flat"), [("Unknown", 5.4), ("Li-ion", 6.4)])
def test_a_sinking_battery_is_logged_warned_of_and_ends_the_run(bench, technology, flat):
    bench.hardware.set_battery(flat + 0.5, technology)
    recorder = Recorder(
        lambda step: step.number == 30 and bench.hardware.set_battery(flat, technology)
    )
    with pytest.raises(RobotError, match=f"down to {flat} V"):
        learn(bench, 100, recorder=recorder)
    assert recorder.steps[0].volts == pytest.approx(flat + 0.5)
    assert "battery is low" in recorder.notices[0]
    assert recorder.saves[-1]["steps"] == recorder.steps[-1].number < 55


def test_a_run_gives_the_motors_timed_commands_only(bench):
    learn(bench, 60, name="default")
    assert {write.text for write in written(bench, "command")} == {"reset", "run-timed", "stop"}


@pytest.mark.parametrize(
    ("driver", "mode"), [("lego-ev3-color", "COL-REFLECT"), ("lego-nxt-light", "REFLECT")]
)
def test_the_tasks_mode_is_set_whatever_the_sensor_was_left_in(bench, driver, mode):
    bench.hardware.plug("2", driver)
    bench.open().close()
    with bench.open(Wiring(sensors=2), "reflect") as robot:
        assert robot.read() == (0,)  # nothing ahead of a level sensor reflects its light
    assert (bench.folder("in2") / "mode").read_text().strip() == mode
