import numpy as np
import pytest

from lightseeker.agent import LightseekerError, make_learner
from lightseeker.agent.baselines import HandWritten
from lightseeker.lab.evaluation import Cohort, evaluate, evaluate_many
from lightseeker.lab.evaluation.trials import Arrivals
from lightseeker.lab.rooms import load_room
from lightseeker.lab.settings import Settings
from lightseeker.robot.config.drive import Drive
from lightseeker.tasks.line import Line
from lightseeker.tasks.torch import Torch

HAND_WRITTEN = make_learner("hand-written")
LAMP = load_room("lamp")


def evaluate_with(learner, room, settings, trials=None):
    return evaluate_many([learner], Cohort([room], [0], wiring=settings.wiring), trials)[0]


@pytest.mark.parametrize(("room", "slow_one"), [("lamp", False), ("curtained", True)])
def test_competent_means_18_of_20_and_in_simple_rooms_also_the_pace(room, slow_one):
    measure = Arrivals(HAND_WRITTEN.TASK, Cohort([load_room(room)], [0]), 20)
    measure.reference = {"mean_steps": np.full(4, 50.0)}
    figures = {"arrivals": np.array([18, 17, 20, 20]), "mean_steps": np.array([60, 60, 75, 75.1])}
    assert measure.competent(figures).tolist() == [True, False, True, slow_one]


@pytest.mark.parametrize(
    ("drive", "seconds"),
    [
        ({}, 20),
        ({"wheel_speed": 100}, 82),
        ({"step_seconds": 0.02}, 20),
        ({"wheel_speed": 800}, 20),
    ],
)
def test_the_time_allowed_follows_the_speed(drive, seconds):
    score = evaluate(HAND_WRITTEN, LAMP, 0, drive=Drive(**drive))
    assert (score.competent, score.arrivals, score.trial_seconds) == (True, 20, seconds)
    assert score.mean_seconds == pytest.approx(score.mean_steps * Drive(**drive).step_seconds)
    assert f"18 of 20 trials of {seconds} s, in at most 1.5 times" in score.rule


def test_a_lap_that_is_not_done_takes_the_stated_time():
    class Spinning(HandWritten.for_task(Line)):
        def policy(self):
            return lambda reading: 3

    score = evaluate(Spinning(), load_room("lamp", changes=Line.ROOM), 0)
    assert (score.laps, score.mean_seconds) == (0, pytest.approx(score.trial_seconds))


def test_a_real_room_gives_its_own_time_and_sets_no_pace():
    score = evaluate(make_learner("random"), load_room("classroom"), 0, trials=2)
    assert (score.mean_steps, score.rule) == (600, "arrives in 2 of 2 trials of 60 s")


@pytest.mark.parametrize("sensors", [1, 2])
def test_the_reference_has_the_same_sensors(sensors):
    score = evaluate(make_learner("hand-written", sensors=sensors), LAMP, 3, trials=5)
    assert score.mean_steps == score.hand_written_mean_steps < 200


def test_the_reference_is_rightly_cabled_even_if_the_learner_is_not():
    room = load_room("lamp", changes={"wiring": {"motor_signs": [1, -1]}})
    wrong = evaluate_with(HAND_WRITTEN, room, Settings(), 5)
    right = evaluate_with(HAND_WRITTEN, room, Settings(wiring=room.wiring), 5)
    assert (wrong.arrivals, wrong.hand_written_arrivals, right.arrivals) == (0, 5, 5)


def test_settings_that_do_not_fit_the_learner_are_refused():
    with pytest.raises(LightseekerError, match="reads 3 light sensors, but the wiring has 1"):
        evaluate_with(HAND_WRITTEN, LAMP, Settings().changed({"wiring.sensors": 2}))


def test_a_torch_trial_states_its_own_length_in_any_room():
    room = load_room("classroom", 0, {"hand": True})
    assert evaluate(HandWritten.for_task(Torch)(), room, 0, trials=1).trial_seconds == 20
