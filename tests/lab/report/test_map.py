import numpy as np

from lightseeker.lab.evaluation.learned_map import BEARINGS, LearnedMap, by_sector


def test_many_steps_at_one_bearing_do_not_outweigh_the_rest_of_a_side():
    counts = np.tile([0.0, 5.0], (len(BEARINGS), 1))
    counts[BEARINGS == 35] = 800, 200
    words = LearnedMap(("forward", "spin left"), by_sector(counts), "").in_words()
    assert words[1] == "Light on the left: spin left"
