"""`fetch`, and the catching up before `--resume`."""

import json
import shutil
from pathlib import Path

import pytest

import lightseeker
from lightseeker.lab.backends.ev3dev import transfer
from lightseeker.lab.report import run as report
from lightseeker.lab.runs.folder import open_run
from lightseeker.robot.controls import Controls
from support.runs import learned

OWN_REWARD = """from lightseeker.agent import DefaultLearner
class Mine(DefaultLearner):
    def reward(self, reading, next_reading):
        return {}
"""


@pytest.fixture(autouse=True)
def _no_reports(monkeypatch):
    monkeypatch.setattr(report, "write_run_report", bool)


def history(run):
    """Each stretch's first step, kind of robot and wheel speed."""
    return [
        (stretch.first_step, stretch.settings.robot[:3], stretch.settings.drive.wheel_speed)
        for stretch in run.record.stretches
    ]


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_another_computer_gets_the_stretches_and_the_code(brick, on, detached, monkeypatch):
    Path("mine.py").write_text(OWN_REWARD.format(1))
    detached("--learner", "mine.py", "--steps", 8)
    (first,) = map(open_run, on("fetch").data["runs"])
    Path("mine.py").write_text("import lib\n" + OWN_REWARD.format("lib.TWO"))
    Path("lib.py").write_text("TWO = 2")
    detached("--resume", "--learner", "mine.py", "--steps", 3, "--set", "wheel_speed=200")
    assert on("fetch").data["runs"] == [str(first.folder)]
    here = files_in(first.folder)

    Path("other").mkdir()
    monkeypatch.chdir("other")
    assert on("fetch").data["runs"] == [str(first.folder)]
    run = open_run()
    assert history(run) == [(0, "ssh", 410), (8, "ssh", 200)]
    assert len(list(run.folder.glob("code/**/*.py"))) == 3
    names = [run.folder / name for name in ("steps.csv", "weights.json", "settings.json")]
    names += run.folder.glob("code/**/*.py")
    assert [name.read_bytes() for name in names] == [here[name] for name in names]
    assert (run.folder / "code" / run.record.stretches[0].code).read_text() == OWN_REWARD.format(1)
    assert list(run.log["reward"][-3:]) == [2] * 3


def test_another_computer_gets_what_was_forgotten(brick, on):
    controls = Controls()
    first = brick.learn(8, lambda step: step.number == 2 and controls.send("forget"), controls)
    (forgotten,) = [path.read_bytes() for path in first.folder.glob("*forgotten*")]
    shutil.rmtree("runs")
    (run,) = map(open_run, on("fetch").data["runs"])
    assert [path.read_bytes() for path in run.folder.glob("*forgotten*")] == [forgotten]


def test_a_task_of_ones_own_runs_on_the_brick_and_comes_home(brick, on, detached):
    Path("mine.py").write_text(
        "import sys\nfrom lightseeker.tasks import Task\n"
        "class Mine(Task):\n"
        "    def reward(self, step):\n"
        "        print(sys.version_info[:2])\n"
        "        return 5\n"
    )
    detached("--task", "mine.py", "--steps", 3)
    assert brick.from_menu("learn.sh").stderr == ""
    assert "(3, 5)" in brick.screen()
    by_order, from_menu = map(open_run, on("fetch").data["runs"])
    for run in (by_order, from_menu):
        assert list(run.log["reward"]) == [5] * 3
        assert (run.folder / "code" / run.stretch.task_code).read_text() == Path(
            "mine.py"
        ).read_text()


def test_a_run_made_with_out_is_completed_where_it_is_and_becomes_the_latest(
    brick, on, detached, monkeypatch
):
    learned(Path("mine"), robot=brick.address, steps=3)
    detached("--resume", "--steps", 2)
    learned(steps=1)
    assert on("fetch").data["runs"] == ["mine"]
    assert (open_run().folder, open_run().saved.steps) == (Path("mine"), 5)

    asked, download = [], transfer.download
    monkeypatch.setattr(transfer, "download", lambda *a: asked.append(a) or download(*a))
    assert on("fetch").data == {"runs": [], "already_here": 1, "damaged": []}
    assert len(asked) == 1  # and no log among that


def test_rows_from_the_brick_extend_a_log_that_a_spreadsheet_saved(on, detached):
    log = learned(steps=3).folder / "steps.csv"
    detached("--resume", "--steps", 2)
    saved = log.read_text().replace(",", ";").replace(".", ",").replace("\n", "\r").rstrip()
    log.write_bytes(saved.encode("utf-8-sig"))
    (run,) = map(open_run, on("fetch").data["runs"])
    assert (run.folder, list(run.log["step"])) == (log.parent, [1, 2, 3, 4, 5])
    assert saved.encode("utf-8-sig") in files_in(run.folder).values()


def test_resuming_takes_up_the_settings_that_the_brick_ended_with(brick, detached):
    brick.learn(2)
    detached("--resume", "--steps", 3, "--set", "wheel_speed=200", "--set", "motor_signs=-1,1")
    run = brick.learn(2, resume="latest")
    assert history(run) == [(0, "ssh", 410), (2, "ssh", 200), (5, "ssh", 200)]
    assert run.settings.wiring.motor_signs == (-1, 1)
    assert list(run.log["step"]) == list(range(1, 8))


def test_a_run_that_went_two_ways_is_kept_twice(brick, on, detached):
    learned(steps=5)
    detached("--resume", "--steps", 8)
    learned(earlier=open_run(), robot="sim", steps=4)
    at_home = brick.learn(2, resume="latest")
    before = files_in(at_home.folder)
    (other,) = map(open_run, on("fetch").data["runs"])
    assert history(at_home) == [(0, "sim", 410), (5, "sim", 410), (9, "ssh", 410)]
    assert history(other) == [(0, "sim", 410), (5, "ssh", 410)]
    assert list(other.log["step"]) == list(range(1, 14))
    assert list(other.log["middle"][:5]) == list(at_home.log["middle"][:5])
    assert files_in(at_home.folder) == before
    assert on("fetch").data == {"runs": [], "already_here": 2, "damaged": []}


def test_fetch_rescues_what_a_power_cut_left_and_says_why_a_run_ended(cli, brick):
    brick.hardware.set_battery(5.0)
    brick.failure(100)
    Path("runs").rename("elsewhere")
    log, weights = brick.newest("steps.csv"), brick.newest("weights.json")
    rows = log.read_text().count("\n") - 1
    log.write_bytes(log.read_bytes()[:-20] + bytes(100))
    weights.write_text("")
    assert "ended early: The battery is down" in cli("fetch", "--robot", brick.address).out
    assert len(open_run().log["step"]) == rows - 1

    brick.newest("weights.previous.json").write_text('{"weights": [[NaN')
    assert "is damaged" in cli("fetch", "--robot", brick.address).out


def test_code_that_is_damaged_on_the_card_does_not_replace_the_copy_at_home(brick, on, detached):
    Path("mine.py").write_text(OWN_REWARD.format(1))
    learned(steps=1, learner="mine.py")
    detached("--resume", "--learner", "mine.py", "--steps", 1)
    next(brick.file("own").glob("*/mine.py")).write_text("from lightsee")
    (run,) = map(open_run, on("fetch").data["runs"])
    assert (run.folder / "code" / run.stretch.code).read_text() == OWN_REWARD.format(1)


@pytest.fixture(params=["format-1", "format-2"])
def released(brick, request):
    """A card and one of its runs at home, as a release wrote them."""
    folder = Path(__file__).with_name(request.param)
    shutil.copytree(folder / "card" / "stretches", brick.file("runs"))
    shutil.copytree(folder / "card" / "own", brick.file("own"))
    return folder


@pytest.mark.parametrize("steps_at_home", [0, 8, 12])
def test_runs_of_a_release_come_home_whole(brick, on, released, steps_at_home):
    if steps_at_home:
        source = released / "home" if steps_at_home == 12 else next(brick.file("runs").glob("002*"))
        shutil.copytree(source, "runs/001-learn")
    assert len(on("fetch").data["runs"]) == (1 if steps_at_home == 12 else 2)
    runs = {run.saved.learner: run for run in map(open_run, Path("runs").glob("*/"))}
    run, own, whole = runs["default"], runs["mine.py"], open_run(released / "home")
    assert run.saved.weights == whole.saved.weights
    assert list(run.log["w00"]) == list(whole.log["w00"])
    if steps_at_home < 12:
        assert history(run) == [(0, "ssh", 410), (8, "ssh", 300)]
    learner = own.learner(own.folder / "code" / own.stretch.code)
    assert [list(row) for row in learner.weights] == own.saved.weights
    if released.name == "format-1":
        assert learner.count == 2
    assert on("fetch").data == {"runs": [], "already_here": 2, "damaged": []}


def test_the_menu_works_with_the_runs_and_corrections_of_a_release(brick, on, released):
    weights, signs = brick.newest("weights.json"), (1, 1)
    if "motor_signs" in (saved := json.loads(weights.read_text())):
        signs = (1, -1)
        weights.write_text(json.dumps(saved | {"motor_signs": signs}))
    before = files_in(brick.file("runs"))
    lightseeker.connect(brick.address).close()  # which copies today's program
    assert before.items() <= files_in(brick.file("runs")).items()
    assert brick.from_menu("seek.sh").stderr == brick.from_menu("learn.sh").stderr == ""
    sought, learned_anew = map(open_run, on("fetch").data["runs"][-2:])
    assert sought.saved.weights == open_run(released / "home").saved.weights
    assert (sought.stretch.mode, history(sought)) == ("seek", [(0, "ssh", 300)])
    assert sought.settings.wiring.motor_signs == learned_anew.settings.wiring.motor_signs == signs


def test_other_robots_keep_no_runs(cli):
    assert "Only a brick with ev3dev" in cli("fetch").err
