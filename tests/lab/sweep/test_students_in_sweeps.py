import importlib
import os
import shutil
from pathlib import Path

import psutil
import pytest

import lightseeker
from lightseeker.agent import DefaultLearner, LightseekerError, TextbookLearner, textbook
from lightseeker.lab.learners import templates
from lightseeker.lab.sweep import Sweep, run_sweep
from lightseeker.lab.sweep.api import sweep

PARENT = "from lightseeker.agent import DefaultLearner, TextbookLearner, textbook\n"
# Learns from step to step, but only where HOME holds its weights.
COUNTER = """
from lightseeker.agent import Learner
from lightseeker.agent.base import Update
{top}
class Counter(Learner):
    {member}
    def restart(self):
        self.one = 1
    def learn(self, reading, action, next_reading):
        {home}[0] += self.one
        self.last_update = Update([0] * 3, [0] * 5, {home}[0], 0, 0, 0)
    def policy(self):
        return lambda reading: 0
"""
HOMES = [
    {"top": "COUNT = [0]", "member": "", "home": "COUNT"},
    {"top": "", "member": "count = [0]", "home": "self.count"},
    {"top": "", "member": "count = [0]", "home": "Counter.count"},
    {"top": "import store", "member": "", "home": "store.COUNT"},
]


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def quick(learner, **more):
    return sweep(learner, "lamp", **{"seeds": 3, "steps": 10, "trials": 0, "jobs": 1} | more)


def rewards(found):
    return [row["reward"] for row in found.learning_rows]


@pytest.mark.parametrize("home", HOMES)
def test_no_seed_sees_what_another_keeps_outside_self(home):
    write("store.py", "COUNT = [0]")
    assert rewards(quick(write("mine.py", COUNTER.format(**home)))) == list(range(1, 11))


@pytest.mark.parametrize("home", HOMES[:3])
@pytest.mark.parametrize("made_in", ["a cell", "a module"])
def test_nor_in_a_class_given_from_python(home, made_in, monkeypatch, request):
    names = {"__name__": "__main__"}
    if made_in == "a cell":
        exec(compile(COUNTER.format(**home), "<cell>", "exec"), names)
    else:
        module = f"counter_{HOMES.index(home)}"
        write(f"{module}.py", COUNTER.format(**home))
        monkeypatch.syspath_prepend(".")
        names = vars(importlib.import_module(module))
    assert rewards(quick(names["Counter"])) == list(range(1, 11))
    assert names.get("COUNT", getattr(names["Counter"], "count", None)) == [0]


@pytest.mark.parametrize(
    "patch",
    [
        "textbook.epsilon_greedy = lambda *given: 3",
        "TextbookLearner.reward = lambda self, before, after: before[1] - after[1]",
        "TextbookLearner.SETTINGS['alpha'].default = 0.0",
        "TextbookLearner.SETTINGS.update(alpha=TextbookLearner.SETTINGS['gamma'])",
    ],
)
def test_a_file_that_changes_our_modules_changes_only_its_own_score(patch):
    mine = "\nclass Mine(TextbookLearner): pass"
    files = write("patch.py", PARENT + patch + mine), write("plain.py", PARENT + mine)
    alone, function = rewards(quick("textbook", steps=40)), textbook.epsilon_greedy
    together = rewards(quick([*files, "textbook"], steps=40))
    assert together[:10] != together[10:20] == together[20:] == alone
    assert textbook.epsilon_greedy is function


def test_jobs_change_nothing_with_siblings_classes_and_global_chance():
    body = """
import random, numpy
from helpers import SIGN
class Mine(TextbookLearner):
    def reward(self, reading, next_reading):
        import helpers
        return SIGN + helpers.SIGN + random.random() * numpy.random.rand()
"""
    for group, sign in ("a", 5), ("b", -5):
        write(f"{group}/helpers.py", f"SIGN = {sign}")
        write(f"{group}/mine.py", PARENT + body)

    class Local(TextbookLearner):
        def reward(self, reading, next_reading):
            return 7

    one, two = (quick(["?/mine.py", Local], seeds=60, jobs=jobs) for jobs in (1, 2))
    assert one.learning_rows == two.learning_rows
    assert [round(reward) for reward in rewards(two)[::10]] == [10, -10, 7]


def test_a_class_is_ranked_and_broken_files_are_listed(cli):
    reward = "class Mine(DefaultLearner):\n def {}(self, a, b):\n  return {}"
    for name, text in {
        "good": "print('hello')\nclass Mine(DefaultLearner): pass",
        "flees": reward.format("reward", "-super().reward(a, b)") + "\n def rewards(self): 1",
        "late": reward.format("reward", "1 / 0"),
        "syntax": "class Mine(",
        "asks": "input()",
    }.items():
        write(f"groups/{name}.py", PARENT + text)
    flags = "--room", "lamp", "--seeds", 2, "--score-at", 300, "--trials", 4, "--jobs", 1
    done = cli("sweep", "--learner", "groups/*.py", *flags, "--json")
    broken = {Path(name).stem: why for name, why in done.data["broken"].items()}
    assert (done.status, sorted(broken)) == (0, ["asks", "late", "syntax"])
    assert "late.py, line 4: ZeroDivisionError" in broken["late"]
    assert "nothing will call rewards()" in done.data["warnings"][0]
    assert "good.py won" in done.data["summary"]
    assert "flees.py was competent on 0%" in done.data["summary"]
    page = Path(done.data["run"], "report.html").read_text(encoding="utf-8")
    assert "ZeroDivisionError" in page
    with pytest.raises(LightseekerError, match="SyntaxError"):
        run_sweep(Sweep(learners=["default", "groups/syntax.py"], seeds=1, steps=0))


def test_a_file_that_crashes_its_process_stops_no_other():
    found = quick([write("crash.py", "import os\nos._exit(3)"), "default"])
    assert found.broken["crash.py"].startswith("crash.py: Its process ended with no result")
    assert [result.learner for result in found.results] == ["default"]


def test_an_endless_loop_is_listed_with_its_line():
    loop = "class Mine(DefaultLearner):\n TIME_LIMIT = 0.1\n def choose(self, v):\n  while 1: pass"
    found = quick([write("loop.py", PARENT + loop), "default"])
    assert found.broken["loop.py"].startswith("loop.py, line 5: the code was still running")
    assert [result.learner for result in found.results] == ["default"]


def test_classes_get_labels_and_warnings():
    class Mine(DefaultLearner):
        def get_points(self): ...

    first = Mine

    class Mine(DefaultLearner): ...

    found = quick([first, Mine, DefaultLearner, first])
    assert [result.learner for result in found.results] == ["Mine", "Mine (2)", "default"]
    (warning,) = found.warnings
    assert "nothing will call get_" in warning
    assert quick({"ours": "default"}).results[0].learner == "ours"


@pytest.mark.filterwarnings("ignore:careful")
def test_a_class_is_marked_from_its_hand_ins(cli):
    noisy = """
import warnings
class Mine(TextbookLearner):
    def reward(self, reading, next_reading):
        print("step")
        warnings.warn("careful")
        return 1 / {}
"""
    files = {
        "anna": templates()["my_learner.py"] + "# by Anna\n",
        "ben": PARENT + noisy.format(1),
        "cleo": PARENT + "# all my own work\n" + noisy.format(1),
        "dan": PARENT + noisy.format("(self.seed - 1)"),
    }
    for name, text in files.items():
        lightseeker.learn(learner=write("mine.py", text), steps=1, out=f"class/{name}/001-learn")
    shutil.make_archive("class/ben/001-learn", "zip", "class/ben", "001-learn")
    shutil.rmtree("class/ben/001-learn")
    lightseeker.learn(steps=1, alpha=0, out="class/fay/001-learn")
    write("class/eve.zip", "not a zip")
    write("class/ben/answers.txt", "beside the zip, as the lab sheet asks")
    flags = "--room", "lamp", "--seeds", 2, "--steps", 6, "--trials", 1, "--jobs", 1
    done = cli("sweep", "--learner", "class/*", *flags)
    ranking = done.out.split("\n\n")[1].splitlines()[1:]
    rows = {row.split()[1]: row for row in ranking}
    assert sorted(rows) == ["anna", "ben", "cleo", "fay"]
    assert rows["fay"].endswith("This is the built-in learner default. It set alpha=0.")
    assert rows["anna"].endswith("This is the template, unchanged.")
    assert rows["ben"].endswith("The same code as cleo. mine.py, line 7: careful")
    assert (done.out + done.err).count("careful") == 2
    assert "dan: mine.py, line 8: ZeroDivisionError" in done.out
    assert "Cannot unpack" in done.out


@pytest.mark.parametrize("key", ["learners", "task"])
def test_a_settings_file_runs_no_code_that_it_names(cli, key):
    write("theirs.py", "open('ran', 'w')")
    write("sweep.json", f'{{"{key}": "theirs.py", "seeds": 1, "steps": 1, "trials": 0}}')
    assert "never runs code" in cli("sweep", "--settings", "sweep.json").err
    assert not Path("ran").exists()
    cli("sweep", "--settings", "sweep.json", "--" + key.removesuffix("s"), "theirs.py")
    assert Path("ran").exists()


def test_a_sweep_leaves_no_process_and_no_variable_behind(monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.syspath_prepend(".")
    write("random.py", "raise SystemExit('this hides the standard library')")
    before = dict(os.environ), psutil.Process().children()
    assert quick("default", jobs=2).results[0].seeds == 3
    assert (dict(os.environ), psutil.Process().children()) == before
