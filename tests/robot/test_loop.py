import copy
import math
from itertools import count, cycle, pairwise

import numpy as np
import pytest

from lightseeker.agent.errors import DivergedError
from lightseeker.robot import reporter
from lightseeker.robot.gate import LONGEST_MOVE, TOP_SPEED, MotorGate
from lightseeker.robot.interface import Battery, GlitchError, RobotError
from lightseeker.robot.record import Columns
from lightseeker.sim.room import Room
from lightseeker.tasks import Task
from support.bench import Bench
from support.runs import stretch


@pytest.mark.parametrize("share", [-50, -1.5, -1, 0.5, 1, 1.5, 50])
def test_the_gate_limits_speed_and_time(share):
    bench = Bench()
    MotorGate(bench.robot, (1, -1), wheel_speed=5000, step_seconds=60).step(share, share, 0.1)
    speed = TOP_SPEED * max(-1, min(1, share))
    assert (bench.chassis.motor_speed("B"), bench.chassis.motor_speed("C")) == (speed, -speed)
    bench.chassis.sleep(LONGEST_MOVE - 0.1)
    assert bench.standing()


def test_the_gate_refuses_what_is_no_number():
    bench = Bench()
    with pytest.raises(RobotError, match="nan"):
        MotorGate(bench.robot, (1, 1), 400, 0.1).step(1, math.nan, 0.1)
    assert bench.standing()


class Short(Task):
    """A trip is three chosen steps, and the way out is two steps backward."""

    def __init__(self):
        self.chosen = 0
        self.seen = []

    def reward(self, step):
        self.seen.append(step)
        return 1.0

    def judge(self, step):
        self.chosen += 1
        return self.chosen % 3 == 0

    def way_out(self, event):
        for _ in range(2):
            yield "back off", (-1, -1)


def test_frozen_weights_see_through_the_running_task_which_remembers_earlier_trips():
    class Counting(Short):
        looks = 0

        def look(self, reading):
            self.looks += 1
            return reading

    bench = Bench(task=Counting, mode="seek", steps=10)
    bench.run()
    assert bench.learner.task.looks == 6


def phases(steps):
    return "".join(step.phase[0] for step in steps)


def test_it_makes_the_moves_of_the_outline_and_learns_from_chosen_steps_only():
    bench = Bench(task=Short, steps=10)
    steps = bench.run()
    assert phases(steps) == "lllbblllbb"
    assert [step.number for step in steps if step.event == "done"] == [3, 8]
    assert [bool(step.update) for step in steps] == [step.phase == "learn" for step in steps]
    assert steps[4].weights == steps[2].weights != steps[1].weights
    assert steps[-1].time == pytest.approx(1)
    assert bench.standing()


def test_a_reward_sees_each_chosen_step_once_and_no_position():
    bench = Bench(task=Short, steps=10)
    bench.robot.bumped = lambda: bench.chassis.now() > 0.5
    chosen = [step for step in bench.run() if step.phase == "learn"]
    names = ("reading", "action", "wheels", "next_reading", "bumped")
    for given, real in zip(bench.learner.task.seen, chosen, strict=True):
        assert all(np.array_equal(getattr(given, name), getattr(real, name)) for name in names)
        assert given.pose is None
    assert [step.bumped for step in chosen] == [False] * 3 + [True] * 3


def test_a_task_that_cannot_go_on_ends_the_run_with_its_reason():
    class GivesUp(Short):
        def outline(self, learner):
            yield from self.trip()
            return "Nothing to do here."

    bench = Bench(task=GivesUp)
    with pytest.raises(RobotError, match="Nothing to do here"):
        bench.run()
    assert bench.seen.saves[-1]["steps"] == len(bench.seen.steps) == 3
    assert bench.standing()


def test_a_tasks_own_words_cannot_spoil_the_log():
    class Wordy(Short):
        def judge(self, step):
            return "=1,2"

        def way_out(self, event):
            yield "a,b", (-1, -1)

    steps = Bench(task=Wordy, steps=2).run()
    assert [(step.phase, step.event) for step in steps] == [("learn", "done"), ("script", "")]


def test_any_task_unwinds_its_cable():
    class Endless(Task):
        def reward(self, step):
            return 0.0

    bench = Bench(task=Endless, mode="seek", steps=300)
    bench.learner.weights[3][-1] = 1.0  # spin left, whatever it sees
    bench.robot.tethered = True
    bench.run()
    assert max(bench.headings) - min(bench.headings) < 3 * math.tau


def test_a_way_out_goes_on_after_a_glitch_but_not_after_a_person_has_driven():
    assert phases(Bench(task=Short, steps=7, at={4: lambda b: b.fail_reads(1)}).run()) == "lllbfbl"
    at = {4: lambda b: b.controls.send("drive", 0), 5: lambda b: b.controls.send("release")}
    assert phases(Bench(task=Short, steps=7, at=at).run()) == "lllbmll"


@pytest.mark.parametrize("reading", [None, (5.0, math.nan, 5.0), (5.0, 40000.0, 5.0)])
def test_a_passing_glitch_teaches_nothing(reading):
    bench = Bench(steps=30, at={10: lambda bench: bench.fail_reads(3, reading)})
    steps = bench.run()
    assert [step.number for step in steps if step.phase == "fault"] == [11, 12, 13]
    assert steps[12].weights == steps[9].weights != steps[29].weights
    assert len(bench.seen.notices) == 1


def test_a_lasting_glitch_ends_the_run_stopped_and_saved():
    bench = Bench(at={20: lambda bench: bench.fail_reads(10**6)})
    with pytest.raises(GlitchError, match="Port 2"):
        bench.run()
    assert bench.chassis.now() < 8
    assert bench.standing()
    assert bench.seen.saves[-1]["weights"] == bench.learner.weights


def test_a_failing_stop_does_not_hide_the_first_error():
    def refuse():
        raise RobotError("second")

    def break_down(bench):
        bench.robot.stop = refuse
        raise RobotError("first")

    bench = Bench(at={5: break_down})
    with pytest.raises(RobotError, match="first"):
        bench.run()
    assert bench.seen.saves[-1]["steps"] == 5


def test_divergence_names_the_step_and_keeps_finite_weights():
    bench = Bench(Room(facing=80, background=70), learner="textbook", learning={"alpha": 100})
    with pytest.raises(DivergedError, match=r"Step \d+: .* alpha = 100"):
        bench.run()
    assert all(math.isfinite(w) for row in bench.seen.saves[-1]["weights"] for w in row)


def test_a_sinking_battery_warns_once_and_then_ends_the_run():
    bench = Bench()
    bench.robot.battery = lambda: Battery(7 - bench.chassis.now() / 10, 6.2, 5.5)
    with pytest.raises(RobotError, match=r"5\.\d V"):
        bench.run()
    assert len(bench.seen.notices) == 1
    assert bench.standing()


def test_weights_are_saved_each_second_of_the_computers_time(monkeypatch):
    bench = Bench(steps=100)
    monkeypatch.setattr(reporter, "monotonic", lambda: len(bench.seen.steps) / 32)
    bench.run()
    assert [saved["steps"] for saved in bench.seen.saves] == [1, 33, 65, 97, 100]


def test_after_a_stall_the_loop_does_not_race_to_catch_up():
    steps = Bench(steps=20, at={5: lambda bench: bench.chassis.sleep(0.3)}).run()
    gaps = [later.time - step.time for step, later in pairwise(steps)]
    assert gaps == pytest.approx([0.1] * 4 + [0.4] + [0.1] * 14)


def test_forget_starts_from_nothing():
    steps = Bench(steps=41, at={40: lambda bench: bench.controls.send("forget")}).run()
    assert steps[-1].event == "forgot"
    assert sum(abs(weight) > 1e-6 for weight in steps[-1].weights) <= 3


def test_forgetting_twice_in_a_row_keeps_what_undo_brings_back():
    def change_its_mind(bench):
        bench.known = copy.deepcopy(bench.learner.weights)
        for command in ("pause", "forget", "forget", "undo forget"):
            bench.controls.send(command)

    bench = Bench(at={40: change_its_mind})
    bench.seen.on_idle = lambda: bench.controls.send("stop")
    bench.run()
    assert bench.seen.saves[-1]["weights"] == bench.known


def test_a_weight_that_is_set_by_hand_steers_frozen_weights_and_is_logged():
    at = {2: lambda bench: bench.controls.send("set weight", (4, 4, 9.0))}
    bench = Bench(task=Short, mode="seek", steps=7, at=at)
    bench.learner.weights[1][4] = 1.0  # the bias
    steps = bench.run()
    assert [step.action for step in steps] == [1, 1, 4, None, None, 4, 4]
    assert [step.event for step in steps[2:4]] == ["done", "weight set"]
    assert bench.seen.saves[-1]["weights"][4][4] == 9


def test_manual_driving_is_learned_from_and_lapses_into_a_pause():
    bench = Bench(at={3: lambda bench: bench.controls.send("drive", 4)})
    bench.seen.on_idle = lambda: bench.controls.send("stop")
    manual = bench.run()[3:]
    assert 3 <= len(manual) <= 5
    assert all((step.phase, step.action) == ("manual", 4) and step.update for step in manual)
    assert bench.standing()


def single_stepped(bench, before_step=lambda: None):
    def ask():
        assert bench.standing()
        before_step()
        bench.controls.send("step")

    bench.controls.send("pause")
    bench.seen.on_idle = ask
    return bench.run()


def test_single_steps_follow_on_from_each_other_and_teach():
    steps = single_stepped(Bench(Room(noise=0.5), steps=12))
    assert [step.event for step in steps] == [""] * 12
    assert steps[-1].time == pytest.approx(1.2)
    assert max(step.update.age for step in steps) > 0


def test_nothing_is_learned_across_a_move_between_single_steps():
    bench = Bench(steps=6)
    places = cycle([(-0.5, 0.0, 0.0), (-0.5, 0.0, math.pi)])
    steps = single_stepped(bench, lambda: bench.chassis.world.place(*next(places)))
    assert [step.event for step in steps[1:]] == ["paused"] * 5
    assert [step.reading[1] > 30 for step in steps] == [True, False] * 3


def test_a_single_step_goes_through_the_way_out_unpaused_and_a_pause_stops_it():
    shown = []

    def note(bench):
        shown.append(bench.seen.states[-1]["paused"])

    def pause(bench):
        note(bench)
        bench.controls.send("pause")

    bench = Bench(task=Short, at={3: pause, 4: pause})
    asks = iter(["step", "stop"])
    bench.seen.on_idle = lambda: (note(bench), bench.controls.send(next(asks)))
    assert phases(bench.run()) == "lllb"
    assert shown == [False, True, False, True]


@pytest.mark.parametrize("pause_after", [None, 20])
def test_the_length_of_a_pause_changes_neither_the_run_nor_its_time(pause_after):
    def rows(idle_turns):
        bench = Bench(steps=40, at={pause_after: lambda bench: bench.controls.send("pause")})
        if not pause_after:
            bench.controls.send("pause")
        turns = count()
        bench.seen.on_idle = lambda: next(turns) == idle_turns and bench.controls.send("resume")
        return [(step.time, step.raw, step.weights) for step in bench.run()]

    assert rows(1) == rows(500)


def test_a_real_robots_time_leaves_out_its_pauses():
    bench = Bench(steps=5, at={2: lambda bench: bench.controls.send("pause")})
    bench.robot.stand_by = lambda seconds: bench.chassis.sleep(60)
    bench.seen.on_idle = lambda: bench.controls.send("resume")
    assert bench.run()[-1].time == pytest.approx(0.5)


def test_a_row_holds_the_whole_step():
    columns = Columns.of(stretch())
    for step in Bench(steps=200).run():
        step.pose, step.score, step.bumped = (1.5, -2.0, 3.0, 0.0, 0.25), 0.0, step.number % 2
        assert columns.row(columns.step(columns.row(step))) == columns.row(step)
