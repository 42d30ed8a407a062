import random

import numpy as np
import pytest

import lightseeker
from lightseeker.agent.textbook import TextbookLearner
from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.runs.step_log import stack
from lightseeker.lab.session.from_log import learn_from_log
from lightseeker.robot.record import POSE_COLUMNS
from lightseeker.tasks.lamp import Lamp
from support import runs
from support.runs import request


def recorded(**settings):
    return runs.learned(**settings)


@pytest.mark.parametrize(
    "chosen", [{"learner": "textbook"}, {}, {"task": "line"}, {"task": "torch"}], ids=str
)
def test_the_same_learner_gets_the_same_weights_from_its_own_log(chosen):
    sources = [recorded(seed=seed, **chosen) for seed in range(4)]
    assert any(np.isnan(one.log["action"]).any() for one in sources)  # the task's own moves
    for seed, source in enumerate(sources):
        again = learn_from_log(source, request(seed=seed, **chosen), None)
        assert np.array(again.weights) == pytest.approx(np.array(source.weights))


def test_the_seed_fixes_a_students_own_dice():
    class Noisy(TextbookLearner):
        def reward(self, reading, next_reading):
            return random.random()

    source = recorded(steps=5)
    first, second = (lightseeker.learn(from_log=source, learner=Noisy) for _ in range(2))
    assert first.weights == second.weights


def test_being_stuck_is_taken_from_the_log_where_the_readings_do_not_show_it(monkeypatch):
    source, left = recorded(learner="random", steps=5), []
    path = source.folder / "steps.csv"
    path.write_text(path.read_text().replace("\n3,0.300,learn,,", "\n3,0.300,learn,stuck,"))
    monkeypatch.setattr(Lamp, "way_out", lambda _, event: iter(left.append(event) or ()))
    learn_from_log(open_run(source.folder), request(), None)
    assert left == ["stuck"]


def test_another_tasks_outline_loses_no_step_of_the_log():
    source = recorded(task="torch", steps=300)
    again = learn_from_log(source, request(task="lamp"), None)
    assert (np.isfinite(again.log["reward"]) == np.isfinite(source.log["action"])).all()


def test_the_new_run_keeps_the_robot_and_opens_everywhere(cli):
    source = recorded(robot="sim:dim", learner="random", seed=5, steps=120)
    made = cli("learn", "--from", source.folder, "--learner", "textbook", "--json").data
    run = open_run(made["run"])
    assert (run.room, run.settings.seed) == (source.room, 5)
    assert (run.saved.learner, run.saved.steps) == ("textbook", 120)
    assert run.record.id != source.record.id
    assert (stack(run.log, POSE_COLUMNS) == stack(source.log, POSE_COLUMNS)).all()
    assert run.log["w00"][-1] == pytest.approx(made["weights"][0][0], rel=1e-4)
    assert cli("evaluate", run.folder, "--trials", 2).status == 0
    assert runs.learned(**run.settings.given()).saved.steps == 120


def test_nothing_is_linked_across_a_gap_a_manoeuvre_a_pause_or_a_fault(monkeypatch):
    source = recorded(learner="random", steps=12)
    path = source.folder / "steps.csv"
    header, *rows = (line.split(",") for line in path.read_text().splitlines())
    changes = {
        3: {"phase": "fault", "action": "", "left": "", "middle": "", "right": ""},
        5: {"event": "stuck"},
        6: {"phase": "back off", "action": ""},
        9: {"event": "paused"},
    }
    for number, cells in changes.items():
        for name, cell in cells.items():
            rows[number - 1][source.columns.names.index(name)] = cell
    del rows[10]
    path.write_text("".join(",".join(row) + "\n" for row in [header, *rows]))
    calls = []
    monkeypatch.setattr(TextbookLearner, "learn", lambda *_: calls.append("L"))
    monkeypatch.setattr(TextbookLearner, "restart", lambda *_: calls.append("|"))
    learn_from_log(open_run(source.folder), request(learner="textbook"), None)
    assert "".join(calls) == "|LL|LL|LL|LL|L"


def test_steps_takes_the_start_of_the_log():
    run = learn_from_log(recorded(steps=50), request(steps=20), None)
    assert len(run.log["step"]) == run.saved.steps == run.settings.steps == 20


def test_a_log_without_actions_is_refused_and_leaves_no_folder(cli, tmp_path):
    source = runs.scripted([(1, -1)] * 5)
    result = cli("learn", "--from", source.folder)
    assert result.status == 1
    assert "nothing to learn from" in result.err
    assert len(list((tmp_path / "runs").iterdir())) == 1


def test_divergence_names_the_step_and_keeps_finite_weights(cli):
    source = recorded(robot="sim:daylight", learner="random", steps=1500)
    result = cli("learn", "--from", source.folder, "--learner", "textbook", "--alpha", 100)
    assert result.status == 1
    kept = open_run("2")
    assert f"After step {kept.saved.steps}:" in result.err
    assert np.isfinite(kept.saved.weights).all()
