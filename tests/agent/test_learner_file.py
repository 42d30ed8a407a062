import json
import subprocess
import sys
from pathlib import Path

import pytest

from lightseeker.agent import LEARNERS, LightseekerError
from lightseeker.agent.errors import DivergedError
from lightseeker.lab.learners import find_learner
from lightseeker.robot.brick_files import brick_files

TEMPLATE = (Path(__file__).parents[2] / "examples" / "my_learner.py").read_text(encoding="utf-8")
REWARD = "reward = change / (abs(change) + 2)"
WEIGHTS = "[[0.0, 0.0, 0.0] for _ in range(5)]"
SAVED = 'SAVED = ("weights",)'
POLICY = "return GreedyPolicy(self.weights, inputs)"
UPDATE = "self.last_update = update("
INIT, ACT, LEARN = "def __init__", "def act", "def learn"


def save(name="mine.py", *changes):
    """The template with each (old, new) replaced."""
    source = TEMPLATE
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    Path(name).write_text(source, encoding="utf-8")
    return name


def line_of(text, name="mine.py"):
    source = Path(name).read_text(encoding="utf-8")
    return source[: source.index(text)].count("\n") + 1


def exercise(name):
    learner = find_learner(name)(0)
    for _ in range(3):
        learner.learn((5, 20, 9), learner.act((5, 20, 9)), (5, 24, 9))
    learner.restart()
    learner.policy()((5, 20, 9))
    return learner


def test_the_template_goes_through_learn_resume_seek_and_evaluate(cli):
    own = "--learner", save("mein Schüler.py")
    first = cli("learn", *own, "--steps", 100, "--alpha", 0.2, "--json").data
    more = cli("learn", "--resume", *own, "--steps", 50, "--json").data
    assert (more["steps"], more["run"]) == (150, first["run"])
    assert more["weights"] != first["weights"]
    assert cli("seek", *own, "--steps", 10, "--json").data["weights"] == more["weights"]
    assert cli("evaluate", *own, "--json").data["trials"] == 20


def test_the_template_learns_the_action_that_brightens():
    learner = find_learner(save())(0)
    for _ in range(200):
        action = learner.act((30, 10, 5))
        learner.learn((30, 10, 5), action, (30, 20 if action == 3 else 8, 5))
    assert learner.policy()((30, 10, 5)) == 3


def test_workers_agree_on_a_file_named_random_py():
    def results(jobs):
        script = "import sys; from lightseeker.cli.main import main; sys.exit(main())"
        flags = f"--learner random.py --seeds 4 --steps 60 --trials 2 --jobs {jobs} --json"
        command = [sys.executable, "-P", "-c", script, "sweep", *flags.split()]
        return json.loads(subprocess.check_output(command))["results"]

    save("random.py", ("def inputs", "import random\nrandom.Random(0)\ndef inputs"))
    assert results(2) == results(1)


@pytest.mark.parametrize("name", ["robot.py", "agent.py", "random.py", "lightseeker.py", "A B.PY"])
def test_any_file_name_works_and_hides_nothing(name):
    modules, path = dict(sys.modules), list(sys.path)
    assert exercise(save(name)).weights == exercise(save()).weights
    assert all(sys.modules[known] is module for known, module in modules.items())
    assert sys.path == path


def test_opening_a_run_does_not_run_its_file(cli):
    save("mine.py")
    run = cli("learn", "--learner", "mine.py", "--steps", 5, "--json").data["run"]
    Path("mine.py").write_text("open('ran', 'w').close()\n" + TEMPLATE)
    assert cli("report", run).status == 0
    for command in (["seek", run], ["evaluate", run], ["learn", "--resume", run]):
        assert "name it with --learner" in cli(*command).err
    cli("learn", "--from", run)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("old", "new", "at", "message"),
    [
        ("def act(self, reading):", "def act(self, reading)", ACT, "SyntaxError"),
        ("        " + REWARD, "      " + REWARD, REWARD, "IndentationError"),
        ("def inputs", "import nmupy\ndef inputs", "import nmupy", "No module named 'nmupy'"),
        ("def inputs", "raise SystemExit\ndef inputs", "raise", "SystemExit"),
        ("(sum(above) + 3)", "0", "value / 0", "ZeroDivisionError"),
        (REWARD, "reward = chnage", "chnage", "NameError"),
        (REWARD, "reward = 1e300 ** 2", "1e300", "smaller step size"),
        (REWARD, "reward = float('nan')", UPDATE, "smaller alpha"),
        (UPDATE, "self.weights[0][0] = float('nan'); (", LEARN, "NaN"),
        (UPDATE, "self.weights[0].append(1); (", LEARN, "another size"),
        (UPDATE, "self.last_update = (", LEARN, "last_update must be"),
        ("return self.random", "self.random", ACT, "not None"),
        ("return self.random", "return 'left'  # ", ACT, "not 'left'"),
        ("return self.random", "return [0]  # ", ACT, r"not \[0\]"),
        ("= action_values(", "= [float('nan')] * 5 or (", ACT, "5 finite numbers"),
        (POLICY, "return 0", "def policy", "return a function"),
        (POLICY, "return lambda reading: 5", "def policy", "not 5"),
        (POLICY, "return lambda reading: reading[3]", "reading[3]", "IndexError"),
        ("def policy", "def Policy", INIT, "abstract method .?policy"),
        ("self, seed=0, **settings", "self", INIT, "TypeError"),
        ("super().__init__(seed, **settings)", "pass", INIT, "begin with super"),
        (WEIGHTS, "[[0.0] * 3] * 5", INIT, "same list"),
        (WEIGHTS, "[[0.0] * 4 for _ in range(5)]", INIT, "5 rows of 3"),
        (WEIGHTS, "{}", INIT, "use another name"),
        (SAVED, 'SAVED = ("weights")', "class My", "comma"),
        (SAVED, 'SAVED = ("table",)', INIT, "no attribute 'table'"),
        ('Setting(0.1, 0.0, 10.0, "step size")', "0.1", "class My", "write SETTINGS"),
        ('{"alpha"', '{"Alpha"', "class My", "lower-case"),
    ],
)
def test_a_mistake_is_told_with_its_file_and_line(old, new, at, message):
    with pytest.raises(LightseekerError, match=message) as caught:
        exercise(save("mine.py", (old, new)))
    assert str(caught.value).startswith(f"mine.py, line {line_of(at)}: ")


def test_no_learner_or_two():
    Path("empty.py").write_text("from lightseeker.agent.textbook import TextbookLearner\n")
    with pytest.raises(LightseekerError, match=r"empty\.py holds no learner"):
        find_learner("empty.py")
    Path("mine.py").write_text(TEMPLATE + "class A(MyLearner): pass\n")
    assert find_learner("mine.py").__name__ == "A"
    Path("mine.py").write_text(TEMPLATE + "class A(MyLearner): pass\nclass B(MyLearner): pass\n")
    with pytest.raises(LightseekerError, match="several learners") as caught:
        find_learner("mine.py")
    assert f"A (line {line_of('class A')}), B (line {line_of('class B')})" in str(caught.value)


def test_the_weights_are_saved_even_if_saved_does_not_list_them():
    assert exercise(save("mine.py", (SAVED, ""))).state().keys() == {"weights"}


@pytest.mark.parametrize("weights", [WEIGHTS, "__import__('numpy').zeros((5, 3))"])
def test_nan_ends_the_run_with_the_last_sound_weights_saved(cli, weights):
    spoil = "self.weights[0][0] += 1 if self.weights[0][0] < 7 else float('nan'); ("
    result = cli("learn", "--learner", save("mine.py", (WEIGHTS, weights), (UPDATE, spoil)))
    assert result.status == 1
    assert f"Step 8: mine.py, line {line_of(LEARN)}" in result.err
    assert json.loads(Path("runs/001-learn/weights.json").read_text())["weights"][0][0] == 7


def test_a_sweep_counts_divergence_but_stops_at_a_mistake(cli):
    flags = "--seeds", 3, "--steps", 5, "--trials", 0, "--jobs", 1, "--json"
    save("mine.py", (REWARD, "reward = float('inf')"))
    with pytest.raises(DivergedError):
        exercise("mine.py")
    assert cli("sweep", "--learner", "mine.py", *flags).data["results"][0]["diverged"] == 3
    save("mine.py", (REWARD, "reward = chnage"))
    assert "NameError" in cli("sweep", "--learner", "mine.py", *flags).data["error"]


def test_files_as_editors_save_them():
    accented = "# Schüler\n" + TEMPLATE
    Path("notepad.py").write_bytes(accented.replace("\n", "\r\n").encode("utf-8-sig"))
    assert exercise("notepad.py").weights == exercise(save()).weights
    for encoding in ("cp1252", "utf-16"):
        Path("old.py").write_bytes(accented.encode(encoding))
        with pytest.raises(LightseekerError, match=r"old\.py, line 1: not UTF-8"):
            find_learner("old.py")


@pytest.mark.parametrize(
    ("name", "message"), [("gone.py", "Cannot read gone.py"), ("mine", "ends in .py")]
)
def test_a_wrong_path(name, message):
    with pytest.raises(LightseekerError, match=message):
        find_learner(name)


def test_a_file_beside_it_can_be_imported():
    Path("work").mkdir()
    Path("work/my_rewards.py").write_text("NOTHING = 0.0\n")
    imported = "def inputs", "from my_rewards import NOTHING\ndef inputs"
    learner = exercise(save("work/mine.py", imported, (REWARD, "reward = NOTHING")))
    assert learner.weights == [[0.0] * 3] * 5


def test_the_template_and_its_errors_on_the_bricks_python(python35):
    for name, content in brick_files().items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    script = f"""
from lightseeker.agent.own.files import OwnFile
from lightseeker.agent.own.learner import load_learner
for name in {save("good.py"), save("mine.py", (REWARD, "reward = chnage"))}:
    learner = load_learner(OwnFile(name))(0)
    for _ in range(3):
        learner.learn((5, 20, 9), learner.act((5, 20, 9)), (5, 24, 9))
    print(learner.policy()((5, 20, 9)), max(map(max, learner.weights)) > 0)
"""
    result = subprocess.run([python35, "-c", script], capture_output=True, text=True)
    assert result.stdout.split()[1:] == ["True"]
    assert f"mine.py, line {line_of('chnage')}: NameError" in result.stderr


@pytest.mark.parametrize("name", LEARNERS)
def test_a_built_in_learner_can_be_extended(name):
    module, parent = LEARNERS[name]
    Path("mine.py").write_text(
        f"from lightseeker.agent.{module} import {parent}\nclass Mine({parent}): pass\n"
    )
    assert exercise("mine.py").state().items() >= exercise(name).state().items()
