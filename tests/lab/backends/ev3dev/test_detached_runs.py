"""`--detach` and the brick's menu."""

import signal
from pathlib import Path

from lightseeker.lab.runs.folder import open_run
from lightseeker.robot.ev3dev import screen


def test_a_detached_run_goes_on_without_the_link_and_is_fetched_once(brick, on):
    assert on("fetch").data["runs"] == []
    assert "lightseeker fetch" in on("learn", "--detach", "--steps", 12).data["message"]
    brick.system.signal_link(signal.SIGKILL)
    brick.wait_until_idle()
    assert "Starting in 1" in brick.screen()
    assert max(map(len, brick.screen().splitlines())) <= 22
    assert (brick.image.folder / "font").read_text() == "Lat15-TerminusBold14\n"
    (folder,) = on("fetch").data["runs"]
    assert open_run(folder).saved.steps == len(open_run(folder).log["step"]) == 12
    assert Path(folder, "report.html").exists()
    assert on("fetch").data == {"runs": [], "already_here": 1, "damaged": []}

    on("learn", "--resume", "--detach", "--steps", 3)
    brick.wait_until_idle()
    assert on("fetch").data["runs"] == [folder]
    assert list(open_run(folder).log["step"]) == list(range(1, 16))


def test_problems_are_told_before_the_cable_comes_out(brick, on):
    brick.hardware.unplug("2")
    refused = on("learn", "--detach", "--set", "wiring.sensors=1,2,3")
    assert refused.data["error"].startswith("Port 2 (middle sensor) is empty")


def test_giving_up_on_a_slow_start_leaves_no_robot_waiting(brick):
    brick.run_on_import("import time; time.sleep(1000)")
    process = brick.start("learn", "--detach")
    brick.wait_for(brick.system.program)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert (process.returncode, brick.system.program(), brick.moves()) == (130, None, 0)


def test_a_second_run_is_refused_and_stop_ends_the_first(brick, on):
    on("learn", "--detach")
    assert "already running" in brick.failure(5)
    assert brick.commands().count("reset") == 1
    brick.wait_for(brick.moves)
    assert on("stop").status == 0
    assert brick.system.program() is None
    assert brick.saved_steps() == brick.moves()
    assert brick.hardware.driven_until() <= brick.chassis.now()


def test_someone_elses_program_is_left_running(brick, on):
    brick.shell("setsid brickrun -- sleep 100 >/dev/null 2>&1 &")
    brick.wait_for(brick.system.program)
    assert "Another program" in brick.failure(5)
    assert "Another program" in on("learn", "--detach").data["error"]
    assert on("stop").status == 0
    assert brick.system.program()


def test_the_menu_learns_anew_and_seeks_with_the_newest_weights(brick, on):
    first = brick.learn(6, learner="textbook", wheel_speed=300, motor_signs=[1, -1])
    assert brick.from_menu("learn.sh").stderr == brick.from_menu("seek.sh").stderr == ""
    again, sought = map(open_run, on("fetch").data["runs"])
    assert (again.stretch.mode, again.saved.steps, sought.stretch.mode) == ("learn", 6, "seek")
    assert len({first.record.id, again.record.id, sought.record.id}) == 3
    assert sought.saved.weights == again.saved.weights != first.saved.weights
    assert (sought.settings.drive.wheel_speed, sought.settings.wiring.motor_signs) == (300, (1, -1))
    assert open_run().folder == again.folder


def test_without_a_link_the_buttons_tell_which_way_it_went(brick, on):
    buttons = brick.image.folder / "buttons"
    # Right, a key's release, and then Up. Each question opens the device anew.
    buttons.write_bytes(screen.EVENT.pack(0, 0, 1, 103, 0) + screen.EVENT.pack(0, 0, 1, 106, 1))
    brick.run_on_import(
        "import lightseeker.robot.ev3dev.screen as screen\n"
        f"screen.BUTTONS = {str(buttons)!r}\n"
        "screen.Screen._wait = lambda self, seconds: None\n"
        "ask = screen.Screen.ask_which_way\n"
        "def then_up(self):\n"
        "    answer = ask(self)\n"
        "    with open(screen.BUTTONS, 'wb') as file:\n"
        "        file.write(screen.EVENT.pack(0, 0, 1, 103, 1))\n"
        "    return answer\n"
        "screen.Screen.ask_which_way = then_up"
    )
    on("learn", "--detach", "--steps", 1)
    brick.wait_until_idle()
    assert brick.shell("brickrun -d ~/lightseeker -- ~/lightseeker/seek.sh").stderr == ""
    assert brick.screen().count("Which way did it go?") == 2
    assert max(map(len, brick.screen().splitlines())) <= 22
    runs = [*map(open_run, on("fetch").data["runs"]), brick.learn(1)]
    assert [run.settings.wiring.motor_signs for run in runs] == [(1, -1)] * 3
