from pathlib import Path

import pytest

import lightseeker
from lightseeker.lab.evaluation.checkpoints import score_checkpoints
from lightseeker.tasks import Task

FORWARD = """
from lightseeker.tasks import Task
class Forward(Task):
    AIM = "drive forward"
    def reward(self, step):
        return sum(step.wheels) / 2
    def inputs(self, reading):
        return [1.0]
"""
QUICK = {"room": "lamp", "seeds": 2, "steps": 150, "score_at": [], "trial_seconds": 3, "jobs": 1}
# With random actions and no future reward, each action's value soon is its own reward.
SURE = QUICK | {"gamma": 0, "epsilon": 1}


def test_an_own_task_is_ranked_by_its_mean_reward_in_its_own_words():
    Path("forward.py").write_text(FORWARD)
    found = lightseeker.sweep(["random", "textbook"], task="forward.py", **SURE)
    random, learned = found.results
    assert learned.score == 1 > random.score == learned.reference_score
    assert found.summary().startswith("textbook gamma=0 epsilon=1 won: it had a mean score of")
    page = (found.folder / "report.html").read_text("utf-8")
    assert "learns to drive forward" in page
    assert "to the lamp" not in page


def test_only_a_score_sees_the_position():
    class Far(Task):
        def reward(self, step):
            return 0 if step.pose is None else 1 / 0

        def score(self, step):
            return len(step.pose)

    assert lightseeker.sweep(task=Far, **QUICK).results[0].score >= 5


def test_a_mistake_in_the_task_names_its_line():
    Path("forward.py").write_text(FORWARD.replace("/ 2", "/ 0"))
    with pytest.raises(lightseeker.LightseekerError, match=r"forward\.py, line 6: ZeroDivision"):
        lightseeker.sweep(task="forward.py", **QUICK)


def test_evaluate_gives_the_score_of_an_own_task(cli):
    Path("forward.py").write_text(FORWARD)
    cli("learn", "--task", "forward.py", "--learner", "textbook", "--steps", 150)
    data = cli("evaluate", "--task", "forward.py", "--trials", 1, "--json").data
    assert data["competent"]
    assert data["mean_score"] > data["random_mean_score"]


def test_with_shuffled_actions_a_reward_sees_the_wheels_that_turned():
    Path("forward.py").write_text(FORWARD)
    found = lightseeker.sweep("textbook", task="forward.py", shuffle=True, **SURE | {"seeds": 4})
    assert min(row["mean_score"] for row in found.seed_rows) == 1


@pytest.mark.parametrize(
    ("task", "figure"), [("torch", "catches_a_minute"), ("line", "mean_seconds")]
)
def test_each_task_has_its_measure_in_a_sweep_in_evaluate_and_in_a_report(cli, task, figure):
    flags = "--task", task, "--one-sensor", "--steps", 30
    swept = cli("sweep", *flags, "--learner", "hand-written", "--seeds", 1, "--jobs", 1, "--json")
    result = swept.data["results"][-1]
    assert result["score"] == result["reference_score"] > 0
    run = cli("learn", *flags, "--json").data["run"]
    assert cli("evaluate", "--json").data[f"hand_written_{figure}"] == result["score"]
    opened = lightseeker.load(run)
    assert figure in score_checkpoints(opened, opened.learner(), opened.log).figures
