"""Saves the lab sheets' files, runs their commands, and checks what they say you should see.

The bounds lie far from the true figures, so that a few seeds are enough.
"""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import lightseeker
from support.checkout import ROOT

SHEETS = {
    number: (ROOT / f"docs/lessons/lab-sheet{suffix}.md").read_text("utf-8")
    for number, suffix in ((1, ""), (2, "-2"), (3, "-3"))
}
FEWER = ["--seeds", 12, "--jobs", 1, "--score-at", 0]
Q_LEARNING = """
        best = max(self.value(next_x, other) for other in range(5))
        error = reward + gamma * best - self.value(x, action)
        for i in range(len(x)):
            self.weights[action][i] += alpha * error * x[i]
"""
SARSA = """
        kept, self.kept = self.kept, (x, action, reward)
        if kept:
            old_x, a, r = kept
            error = r + gamma * self.value(x, action) - self.value(old_x, a)
            for b in range(5):
                for i in range(len(x)):
                    self.z[b][i] = gamma * 0.6 * self.z[b][i] + (b == a) * old_x[i]
                    self.weights[b][i] += alpha * error * self.z[b][i]

    def restart(self):
        super().restart()
        self.kept, self.z = None, [[0.0] * len(row) for row in self.weights]
"""


@pytest.fixture
def exercise(cli):
    """Returns the last figures for each case of the exercise's sweeps."""
    for sheet in SHEETS.values():
        for name, code in re.findall(r"(?s)Save [^`]*as `([\w.]+)`[^`]*```\w+\n(.*?)```", sheet):
            Path(name).write_text(code)

    def do(lab, heading, figure="competent", steps=0):
        (text,) = (part for part in SHEETS[lab].split("\n## ") if part.startswith(heading))
        last = {}
        for command in re.findall(r"(?m)^lightseeker (.*)", text):
            words = [word for word in shlex.split(command) if word != "--watch"]
            if words[0] == "sweep":
                words += [*FEWER, "--trials", 5 if lab == 1 else 1]
                words += ["--seeds", 7] if lab == 2 else []  # a lap takes long to simulate
            elif words[0] == "learn":
                shutil.rmtree(words[-1], ignore_errors=True)  # an exercise may be done twice
                words += ["--steps", steps]
            result = cli(*words, "--json")
            assert result.status == 0, result.err
            for row in result.data["results"] if words[0] == "sweep" else []:
                last[row["learner"], row["room"]] = row
        return [row[figure] if figure else row for row in last.values()]

    return do


def change(name, old, new, into=None):
    text = Path(name).read_text()
    assert old in text
    Path(into or name).write_text(text.replace(old, new))


def test_a_negated_reward_flees(exercise):
    exercise(1, "1.", steps=400)
    log = lightseeker.load("flee").log
    distance = np.hypot(log["lamp_x"] - log["x"], log["lamp_y"] - log["y"])
    assert distance[-200:].mean() > distance[0]


def test_raw_readings_learn_far_worse_until_they_are_scaled(exercise):
    raw, default = exercise(1, "2.")
    spread = re.search(r"divide by `(.*?)`", SHEETS[1])[1]
    change("raw.py", "value / 100", f"(value - sum(reading) / 3) / ({spread})")
    scaled, _ = exercise(1, "2.")
    assert raw < 0.5 < min(default, scaled)


def test_a_cost_spoils_learning_and_a_bias_mends_it(exercise):
    cost, bias = exercise(1, "3.", steps=600)
    assert cost < 0.5 <= bias
    assert np.median(lightseeker.load("bias").weights, axis=0)[-1] == pytest.approx(-3, abs=1)


def test_without_exploration_only_an_optimist_learns(exercise, cli):
    paid, fined = exercise(1, "4.")
    assert paid < fined
    test, action = re.search(r"if `(.*?)`, let `choose` return\s+`(.*?)`", SHEETS[1]).groups()
    greedy = "values.index(max(values))"
    change("greedy.py", greedy, f"{action} if {test} else {greedy}")
    sweep = "sweep", "--learner", "greedy.py", "--room", "lamp", "--steps", 1500, "--trials", 5
    assert cli(*sweep, *FEWER, "--json").data["results"][-1]["competent"] >= 0.5 > paid


def test_a_window_leads_the_robot_astray_until_its_share_is_small(exercise):
    blind, window = exercise(1, "5.")
    change("window.toml", "share = 0.8", "share = 0.05")
    _, small = exercise(1, "5.")
    assert window < 0.5 <= min(blind, small)


def test_the_runs_of_the_first_sheet_can_be_handed_in(exercise, cli):
    assert exercise(1, "Meet")[0] > 0.5
    for name in "flee", "bias":
        assert cli("learn", "--learner", f"{name}.py", "--steps", 0, "--out", name).status == 0
    exercise(1, "Hand in")


def test_a_students_q_learning_follows_the_line(exercise):
    change("q.py", "\n        ...\n", Q_LEARNING)
    small, large, random = exercise(2, "1.")
    assert max(large, random) <= 0.5 < small


def test_a_students_sarsa_follows_the_line(exercise):
    change("q.py", "\n        ...\n", SARSA, into="sarsa.py")
    assert min(exercise(2, "2.")) > 0.5


def test_keeping_a_distance_is_learned(exercise):
    (row,) = exercise(3, "1.", figure=None)
    assert row["score"] > 0.75 * row["reference_score"]


def test_a_graded_reward_teaches_more_than_a_rare_one(exercise):
    (rare,) = exercise(3, "2.", "score")
    change("near.py", "1 if step.next_reading[1] > 90 else 0", "step.next_reading[1]")
    (graded,) = exercise(3, "2.", "score")
    assert graded > 0.75 * rare
