"""The learned map and the checkpoints say what a run's robot truly does."""

import pytest

from lightseeker.agent import Learner, make_learner
from lightseeker.lab.evaluation.batch_robots import Cohort
from lightseeker.lab.evaluation.checkpoints import score_checkpoints
from lightseeker.lab.evaluation.learned_map import learned_map, map_of_run
from lightseeker.lab.rooms import load_room
from lightseeker.lab.runs.record import Change
from lightseeker.lab.settings import Settings
from support.runs import learned

STEERS_WELL = [
    "Light ahead: forward",
    "Light on the left: spin left",
    "Light on the right: spin right",
]


def words(learner, room="lamp", **changes):
    settings = Settings().changed(changes)
    rooms = [load_room(room, 0, settings.room)]
    robot = Cohort(rooms, [0], settings.drive, settings.wiring, settings.calibration)
    return learned_map(learner, robot).in_words()


def turns(run, side):
    """Toward the lamp on the left and on the right, with "spin left" weighing `side` by this."""
    run.weights[:] = [[0, 1, 0], [0, -1, -9], [0, -1, -9], [side, 0, 1], [-side, 0, 0]]
    _, left, right, *_ = map_of_run(run, run.learner()).in_words()
    return [
        {word for word in ("left", "right") if word in line.split(":")[1]} for line in (left, right)
    ]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"room.floor_lux": 0},
        {"room.wiring.sensors": [3, 2, 1], "wiring.sensors": [3, 2, 1]},
        {"room.wiring.motor_signs": [-1, 1], "wiring.motor_signs": [-1, 1]},
        {"room.sensor_offsets": [30, 0, 0], "calibration.offsets": [30, 0, 0]},
    ],
)
def test_a_robot_that_is_set_up_rightly(changes):
    room = "curtained" if "room.floor_lux" in changes else "lamp"
    assert words(make_learner("hand-written"), room, **changes)[:3] == STEERS_WELL


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"room.wiring.sensors": [3, 2, 1]}, "Light on the left: spin right"),
        ({"room.wiring.motors": ["C", "B"]}, "Light on the left: spin right"),
        ({"room.wiring.motor_signs": [-1, -1]}, "Light ahead: reverse"),
        ({"room.sensor_offsets": [30, 0, 0]}, "Light ahead: spin left"),
    ],
)
def test_a_robot_that_is_not(changes, line):
    assert line in words(make_learner("hand-written"), **changes)


def test_a_students_actions_keep_their_names():
    class Creeping(Learner):
        ACTIONS = (("creep", (0.5, 0.5)), ("veer", (0.2, 1)))

        def learn(self, reading, action, next_reading): ...

        def policy(self):
            return lambda reading: 1

    assert words(Creeping())[0] == "Light ahead: veer"
    swapped = words(Creeping(), **{"room.wiring.motors": ["C", "B"]})
    assert swapped[0] == "Light ahead: forward, turning right"


def test_one_sensor_is_also_told_by_how_the_light_changes():
    class Climber(Learner):
        def learn(self, reading, action, next_reading): ...

        def policy(self):
            seen = [0]
            return lambda reading: seen.append(reading[0]) or (0 if seen[-1] > seen[-2] else 3)

    lines = words(Climber(sensors=1), **{"wiring.sensors": 2})
    assert lines[-2:] == ["Light growing: forward", "Light fading: spin left"]


@pytest.mark.parametrize("cables", [{"sensors": [3, 2, 1]}, {"motors": ["C", "B"]}])
def test_a_learner_that_got_used_to_crossed_cables_turns_to_the_lamp(cables):
    run = learned(robot="sim:lamp", steps=5, room={"wiring": cables}, wiring={"motors": ["B", "C"]})
    assert turns(run, side=-1) == [{"left"}, {"right"}]


def test_each_moment_is_scored_in_the_world_as_it_was():
    run = learned(robot="sim:lamp", steps=400)
    unswapped = score_checkpoints(run, run.learner(), run.log).values
    run.stretch.changes.append(Change(step=399, event="swapped"))
    assert turns(run, side=1) == [{"right"}, {"left"}]
    scores = score_checkpoints(run, run.learner(), run.log)
    assert (scores.steps[0], scores.steps[-1], scores.room_name) == (1, 400, "lamp")
    assert scores.values[:-1].tolist() == unswapped[:-1].tolist()
    assert scores.values[-1] > unswapped[-1]
    assert max(scores.values[-2], scores.reference) < scores.values[-1]


def test_a_physical_robots_map_says_that_it_is_simulated():
    run = learned(
        robot="sim:lamp", learner="hand-written", steps=1, **{"calibration.offsets": [30, 0, 0]}
    )
    run.stretch.room = None
    lines = map_of_run(run, run.learner()).in_words()
    assert lines[:3] == STEERS_WELL
    assert lines[-1].startswith("This is simulated, in the room lamp")


@pytest.mark.parametrize("settings", [{"learner": "mlp", "steps": 3}, {"steps": 0}])
def test_no_checkpoints_without_logged_weights(settings):
    run = learned(**settings)
    assert score_checkpoints(run, run.learner(), run.log) is None
