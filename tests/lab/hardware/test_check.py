import pytest

from lightseeker.lab.hardware import check, lighting
from lightseeker.robot.controls import Controls
from lightseeker.robot.interface import Battery, GlitchError
from lightseeker.sim.robot import SimRobot
from support.recorder import Recorder
from support.runs import request
from support.stock_links import usb_socket


def problems(cli, *arguments):
    result = cli("check", "--json", *arguments)
    assert result.status == (1 if result.data["problems"] else 0)
    return result.data["problems"]


@pytest.mark.parametrize("name", ["curtained", "lamp", "daylight", "dim", "rough"])
def test_a_sound_robot_has_no_problems(cli, name):
    for seed in range(8):
        assert problems(cli, "--robot", f"sim:{name}", "--seed", seed) == []


def test_it_moves_nothing_and_keeps_no_run(cli, monkeypatch, tmp_path):
    speeds = []
    monkeypatch.setattr(SimRobot, "drive", lambda _, left, right, __: speeds.extend([left, right]))
    result = cli("check")
    assert "No problems found" in result.out
    assert not any(speeds)
    assert list(tmp_path.iterdir()) == []


def test_it_finds_other_ports_and_lists_every_empty_one_that_is_set(cli, room):
    robot = room("[wiring]", "sensors = [1, 2, 4]", 'motors = ["A", "D"]')
    assert problems(cli, "--robot", robot) == []
    given = ("--set", "wiring.sensors=1,2,3", "--set", "wiring.motors=B,C")
    found = problems(cli, "--robot", robot, *given)
    assert [problem[:6] for problem in found] == ["Port 3", "Port B", "Port C"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["facing = 0", "background = 0", "noise = 0"], "Every reading is 0"),
        (
            ["facing = 9", "background = 9", "noise = 0", "sensor_spread = 0"],
            "does not see the lamp",
        ),
        (["facing = 5", "sensor_offsets = [1, 0, -1]", "noise = 0.4"], "does not see the lamp"),
        (["facing = 400"], "left sensor reads 100"),
        (["facing = 55", "background = 40", "noise = 10"], "flicker"),
    ],
)
def test_poor_light_is_named(cli, room, lines, words):
    (problem,) = problems(cli, "--robot", room(*lines))
    assert words in problem


def test_battery_light_and_timing_are_listed_together(cli, room, monkeypatch):
    read = SimRobot.read
    monkeypatch.setattr(SimRobot, "battery", lambda _: Battery(6.0, 6.2, 5.5))
    monkeypatch.setattr(SimRobot, "read", lambda self: self.clock.sleep(0.2) or read(self))
    battery, timing, light = problems(cli, "--robot", room("facing = 5"))
    assert "6.0 V" in battery
    assert "does not see the lamp" in light
    assert "A step takes 0.25 s" in timing


def test_a_flat_battery_is_one_problem(cli, monkeypatch):
    monkeypatch.setattr(SimRobot, "battery", lambda _: Battery(5.0, 6.2, 5.5))
    (problem,) = problems(cli)
    assert "5.0 V" in problem


def test_one_slow_step_is_no_problem_but_a_lost_one_is(cli, monkeypatch):
    read = SimRobot.read

    def stall(self):
        self.clock.sleep(0.3 if 0.45 < self.clock.now() < 0.55 else 0)
        return read(self)

    def fail(self):
        if 0.45 < self.clock.now() < 0.55:
            raise GlitchError("Port 2 is silent.")
        return read(self)

    monkeypatch.setattr(SimRobot, "read", stall)
    assert problems(cli) == []
    monkeypatch.setattr(SimRobot, "read", fail)
    assert "1 of 21 steps failed" in problems(cli)[0]


def test_stop_says_when_the_robot_is_simulated(cli):
    result = cli("stop")
    assert result.status == 0
    assert "simulated" in result.out


@pytest.mark.parametrize("sensors", ["1,2,3", "1,3", "2"])
def test_it_says_what_it_cannot_see_from_standing_still(cli, room, sensors):
    result = cli("check", "--robot", room("window = 10"), "--set", f"wiring.sensors={sensors}")
    assert "cannot find a window" in result.out
    assert "calibrate" in result.out


@pytest.mark.parametrize("kit", [(), ("--one-sensor",)])
@pytest.mark.parametrize("fault", ["lumens=0", "sensor_gains=0.03,0.03,0.03"])
def test_a_classroom_does_not_hide_a_lamp_that_is_off_or_sensors_that_face_the_floor(
    cli, kit, fault
):
    (problem,) = problems(cli, "--robot", "sim:classroom", *kit, "--set", fault)
    assert "does not see the lamp" in problem or "Every reading is 0" in problem


@pytest.mark.parametrize(
    ("lit", "dark", "words"),
    [
        ([34, 30, 28], [30, 29, 28], ""),
        ([33, 30, 41], [30, 29, 41], ""),
        ([34], [30], ""),
        ([30.4], [30], "does not see the lamp"),
        ([34, 4, 28], [30, 4, 28], "middle sensor reads only 4"),
        ([40, 20, 2], [3, 2, 2], ""),
        ([12, 20, 40], [10, 10, 10], "right sensor sees more of the lamp"),
        ([40, 20, 2], None, ""),
        ([30, 28, 41], None, "right sensor sees more of the light"),
        ([30, 29, 28], None, "Low contrast"),
        ([1], None, "Low contrast"),
    ],
)
def test_the_light_with_and_without_the_lamp(lit, dark, words):
    problem = lighting.at_lamp(lit, dark, noise=0.5, arrive_at=101)
    assert (words in problem, bool(problem)) == (True, bool(words))


@pytest.mark.parametrize(("lit", "weak"), [([34, 30], False), ([32, 30], True), ([34, 41], True)])
def test_a_lamp_that_hardly_stands_out_gets_a_note(lit, weak):
    assert bool(lighting.weak_lamp(lit, [30, lit[1]])) == weak


def test_the_line_task_compares_floor_and_tape(cli):
    found = cli("check", "--task", "line", "--json").data
    assert found["problems"] == []
    assert max(found["dark_readings"]) + 10 < min(found["readings"])
    assert "30 on the floor and 25 on the line" in lighting.at_line([30], [25])[0]
    assert "reads 4 on the floor." in lighting.at_line([4], None)[0]


def test_a_page_gets_readings_until_the_cable_is_pulled(monkeypatch):
    seen = Recorder()
    monkeypatch.setattr(check, "STEPS", 4)
    looks = check.checkups(request("script", robot="virtual:usb"), Controls(), seen)
    assert (len(next(looks).readings), len(seen.steps)) == (3, 4)
    usb_socket(monkeypatch).plugged_in = False
    (last,) = looks
    assert "Check the cable" in last.problems[0]


def test_the_robot_is_put_1_m_from_a_lamp_in_a_corner_behind_furniture(cli, room):
    box = "furniture = [{x = 0.7, y = 1.2, width = 0.3, depth = 0.5}]"
    robot = room("lamp_x = 1.3", "lamp_y = 1.3", "start_distance = 2", "sensor_spread = 0", box)
    for seed in range(6):
        found = cli("check", "--robot", robot, "--seed", seed, "--json").data
        assert found["readings"][0] == pytest.approx(30, abs=1)


def test_a_bumper_is_listed_and_one_that_sticks_is_a_problem(cli, monkeypatch):
    assert "port 4, touch sensor" in cli("check", "--set", "wiring.bumper=4").out
    monkeypatch.setattr(SimRobot, "bumped", lambda _: True)
    (problem,) = problems(cli, "--set", "wiring.bumper=4")
    assert "bumper on port 4 is pressed" in problem
