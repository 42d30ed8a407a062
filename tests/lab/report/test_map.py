import numpy as np

from lightseeker.lab.evaluation.learned_map import BEARINGS, LearnedMap, by_sector, map_of_run
from support.runs import learned


def test_many_steps_at_one_bearing_do_not_outweigh_the_rest_of_a_side():
    counts = np.tile([0.0, 5.0], (len(BEARINGS), 1))
    counts[BEARINGS == 35] = 800, 200
    words = LearnedMap(("forward", "spin left"), by_sector(counts), "").in_words()
    assert words[1] == "Light on the left: spin left"


def test_the_map_shows_the_learner_and_not_a_room_that_drowns_the_lamp():
    bright = {"floor_lux": 2000, "windows": [{"wall": "north", "sill": 0, "share": 0.9}]}
    run = learned(robot="sim:classroom", learner="hand-written", steps=1, room=bright)
    assert map_of_run(run, run.learner()).in_words()[1:3] == [
        "Light on the left: spin left",
        "Light on the right: spin right",
    ]


def test_with_the_lamp_off_there_is_no_map():
    run = learned(steps=20, room={"lumens": 0})
    assert map_of_run(run, run.learner()) is None


def test_without_code_the_final_weights_speak_and_not_the_moves_that_were_tried():
    run = learned(robot="sim:lamp", learner="textbook", steps=200)
    run.saved.weights = [[0, 1, 0], [0, 0, 0], [0, 0, 0], [1, 0, 0], [0, 0, 1]]
    left, middle, _ = map_of_run(run, None).in_words()
    assert "“left” high: " in left
    assert "spin left" in left
    assert "forward" in middle
    run.saved.weights = [[0, 0, 0]] * 4 + [[1, 1, 1]]
    assert {line.split(": ")[1] for line in map_of_run(run, None).in_words()} == {"spin right"}


def test_the_hand_keeps_still_for_the_map_of_a_torch_run():
    run = learned(task="torch", learner="hand-written", steps=1)
    assert map_of_run(run, run.learner()).by_bearing.sum(axis=1).all()
