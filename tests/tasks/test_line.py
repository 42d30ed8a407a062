"""The line task on made-up readings, and the simulated floor."""

import math
from itertools import islice
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

import lightseeker
from lightseeker.lab.rooms import load_room
from lightseeker.robot.config.drive import Drive
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.line import SPACING, Line, draw_line
from lightseeker.sim.room import Room
from lightseeker.sim.world import World
from lightseeker.tasks import Step
from lightseeker.tasks.line import PATIENCE
from lightseeker.tasks.line import Line as LineTask
from lightseeker.tasks.task import CHOOSE, Setup

BLACK, WHITE, EDGE = 10, 70, 35.5
FORWARD, LEFT, SPIN = (1, 1), (0, 1), (-1, 1)
SQUARE = [(-0.5, 0), (0.5, 0), (0.5, 1), (-0.5, 1)]


def knowing(sensors=1, black=BLACK, white=WHITE):
    task = LineTask()
    task.look((black,) * sensors)
    task.look((white,) * sensors)
    return task


def step_of(wheels, before, after):
    step = Step(0, 0.0, "learn", wheels)
    step.reading, step.next_reading, step.seconds = (before,), (after,), 0.1
    return step


def outline(reading_at, choice=FORWARD, tethered=False):
    """The steps of the outline. `reading_at` is given the odometer and the count of choices."""
    task, chosen = LineTask(), 0
    task.begin(Setup(Drive(wheel_speed=165).model_dump(), 0, tethered, None, None))
    moves = task.outline(SimpleNamespace(restart=task.restart))
    move = next(moves)
    while True:
        chosen += move is CHOOSE
        step = step_of(choice if move is CHOOSE else move[1], 0, 0)
        step.phase = "learn" if move is CHOOSE else move[0]
        task.odometer.add(step.wheels, step.seconds)
        step.next_reading = task.look((reading_at(task.odometer, chosen),))
        step.heading = task.odometer.heading
        try:
            move = moves.send(step)
        except StopIteration as end:
            yield end.value
            return
        yield step


@pytest.mark.parametrize(("black", "white"), [(2, 30), (12, 100)])
def test_the_inputs_mean_the_same_on_any_floor(black, white):
    task = knowing(1, black, white)
    assert task.inputs((white,)) == task.inputs((0.9 * white,)) == [1, 0]
    assert task.inputs((black,)) == [-0.45, 0]
    assert task.inputs((black + 0.425 * (white - black),)) == pytest.approx([0, 1.7])
    assert task.fresh().inputs((black,)) == [-0.45, 0]


def test_three_sensors_remember_the_side_on_which_the_line_left():
    task, floor = knowing(3), (WHITE,) * 3
    assert task.offset(task.look((WHITE, BLACK, WHITE))) == 0
    assert task.offset(task.look((BLACK, WHITE, WHITE))) == pytest.approx(2 / 3)
    assert task.offset(task.look(floor)) == 1
    task.look((WHITE, BLACK, BLACK))
    assert task.offset(task.look(floor)) == -1


def test_the_reward_is_for_speed_on_the_edge_and_for_the_way_back_to_it():
    def reward(*step):
        return knowing().reward(step_of(*step))

    assert reward(FORWARD, EDGE, EDGE) > reward(LEFT, EDGE, EDGE) > reward(SPIN, EDGE, EDGE)
    assert reward(LEFT, WHITE, EDGE) > reward(SPIN, WHITE, EDGE) > reward(LEFT, WHITE, WHITE)
    assert reward(LEFT, WHITE, BLACK) == pytest.approx(reward(LEFT, WHITE, EDGE))
    assert reward(LEFT, WHITE, EDGE) == reward((1, 0), WHITE, EDGE)


def test_it_goes_back_the_way_it_came_when_it_has_lost_the_line():
    def tape(odometer, chosen):
        return BLACK if abs(odometer.heading) < 0.15 else WHITE

    steps = list(islice(outline(tape, LEFT), 60))
    lost = next(place for place, step in enumerate(steps) if step.event == "lost")
    assert [step.next_reading for step in steps[lost - PATIENCE : lost + 1]] == [
        (BLACK,),
        *[(WHITE,)] * PATIENCE,
    ]
    again = next(step for step in steps[lost + 1 :] if step.phase != "back off")
    assert steps[lost + 1].wheels == (0, -1)
    assert (again.phase, abs(again.heading) < 0.25) == ("learn", True)


def test_it_searches_ever_wider_and_then_says_what_it_saw():
    *steps, reason = outline(lambda odometer, chosen: 41 + round(odometer.heading))
    assert {step.phase for step in steps} == {"search"}
    assert "read from 38 to 43" in reason


def test_on_a_cable_it_turns_round_and_follows_the_line_the_other_way():
    def tape(odometer, chosen):
        return WHITE if not chosen and abs(odometer.heading) > 0.2 else BLACK

    steps = list(islice(outline(tape, LEFT, tethered=True), 400))
    assert max(step.heading for step in steps) < 1.3 * math.tau
    assert "turn away" in {step.phase for step in steps}


@pytest.mark.parametrize("name", range(5))
def test_a_drawn_loop_bends_both_ways_down_to_15_cm(name):
    middle = Line(**draw_line(name)).middle()
    chords = np.roll(middle, -5) - middle
    bends = np.angle(np.roll(chords, -5) / chords) / (5 * SPACING)
    assert 0.14 < 1 / abs(bends).max() < 0.25
    assert bends.min() < -1 < 1 < bends.max()


def test_a_sensor_reads_the_mean_over_its_spot():
    room = Room(line=Line(points=SQUARE, black=10, white=70), noise=0, sensor_spread=0)
    world = World(room, 0)

    def read(aside, mode="reflect"):
        world.place(0.0, aside, 0.0)
        return list(Chassis(world).lights(mode).values())

    assert read(0.0) == [70, 10, 70]
    assert read(0.0095)[1] == 40
    assert read(-0.024) == [10, 70, 70]
    assert read(0.0, "ambient") == [0, 0, 0]


def test_a_lap_is_the_whole_loop():
    world = World(Room(line=Line(points=SQUARE)), 0)
    floor, middle = world.floor, Line(points=SQUARE).middle()
    floor.start(Random(0))
    for place in np.roll(middle, -floor._nearest)[: len(middle) // 2 + 1]:
        floor.levels(place.real - 0.05, place.imag, 0.0)
    assert floor.laps == pytest.approx(0.5, abs=0.01)


def test_a_users_track_is_checked_and_kept(tmp_path):
    path = tmp_path / "track.toml"
    path.write_text("[line]\npoints = [[0, 0], [100, 0], [100, 100]]")
    with pytest.raises(lightseeker.LightseekerError, match="in metres"):
        load_room(str(path))
    path.write_text("[line]\npoints = [[0, 0], [1, 0], [1, 1], [0, 1]]\nwhite = 40")
    run = lightseeker.learn(robot=f"sim:{path}", task="line", steps=40)
    assert len(run.room.line.points) == 4
    assert 35 < np.nanmax(run.log["next_left"]) < 50
    assert "lamp" not in run.summary()


def test_without_a_line_the_run_stops_and_says_so():
    with pytest.raises(lightseeker.LightseekerError, match=r"cannot find the line.*from 0 to 0"):
        lightseeker.learn(task="line", settings={"room": {"line": None}})
