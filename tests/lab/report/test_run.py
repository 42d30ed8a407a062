"""The report of one run: its words follow the data, and its pictures are sound."""

import html
import re
from pathlib import Path

import numpy as np
import pytest

import lightseeker
from lightseeker.lab.report.run import report_of, run_page, write_run_report
from lightseeker.lab.report.summary import Summary
from lightseeker.lab.report.trips import TripTimer
from lightseeker.lab.report.verdict import verdict_of
from lightseeker.lab.report.words import terms_of
from lightseeker.lab.rooms import load_room
from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.runs.record import Stretch
from lightseeker.lab.session.carrying_out import RunFailedError
from lightseeker.lab.settings import Settings
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.interface import RobotError
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.robot import SimRobot
from lightseeker.sim.world import World
from lightseeker.tasks import Task, task_class
from support.browsers import chromium
from support.live import MARKUP, furnished_robot, learned_without_poses, own_learner, trip_seconds
from support.pages import figure_faults, phone_faults
from support.recorder import Recorder
from support.runs import learned, scripted

FLEEING = """
from lightseeker.agent import DefaultLearner

class Shy(DefaultLearner):
    def reward(self, reading, next_reading):
        return -super().reward(reading, next_reading)
"""
KEEP_AWAY = """
from lightseeker.tasks import Task

class KeepAway(Task):
    def reward(self, step):
        return -abs(step.next_reading[1] - 30)
"""


def checked(run):
    """The result and the sections by title, once no picture has a fault."""
    _, lead, sections = report_of(run)
    figures = [figure for section in sections for figure in section.figures]
    assert [fault for figure in figures for fault in figure_faults(figure)] == []
    assert "log" not in vars(run)
    return lead.splitlines()[0], {section.title: section for section in sections}


def lines(figure):
    (axes,) = figure.axes
    return {line.get_label(): line for line in axes.lines}


def failed(**settings):
    with pytest.raises(RunFailedError) as failure:
        learned(**settings)
    return open_run(failure.value.folder)


def test_a_report_leads_with_the_verdict_and_explains_its_terms():
    run = learned(robot="sim:lamp")
    result, sections = checked(run)
    assert result == verdict_of(run).sentence
    titles = list(sections)
    assert titles.index("What happened") < titles.index("Simulated trials")
    assert "The first weights arrive in" in sections["Simulated trials"].text
    curve = lines(sections["Simulated trials"].figures[0])["seconds to the lamp"]
    assert curve.get_xdata()[[0, -1]].tolist() == [0, 60]
    assert "The reward is" in sections["What it saw"].text
    assert all(f"“{name}”: " in sections["Weights"].text for name in run.stretch.inputs)


def test_a_run_that_learns_to_flee_does_not_say_that_it_got_better():
    Path("shy.py").write_text(FLEEING)
    run = learned(robot="sim:lamp", learner="shy.py", steps=300)
    _, lead, sections = report_of(open_run(run.folder))
    assert verdict_of(run).kind != "better"
    assert lead == report_of(run)[1]
    assert "from the log" in next(
        one.figures[0].axes[0].get_xlabel()
        for one in sections
        if one.title in ("What it learned", "What it chooses")
    )


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("--steps 5", "too early"),
        ("--steps 100 --task line", "too early"),
        ("--steps 300 --set room.wiring.motor_signs=1,-1 --robot sim:lamp", "never arrived"),
        ("--steps 300 --learner hand-written --robot sim:lamp", "not learning"),
    ],
)
def test_nothing_is_called_learned_unless_the_run_shows_it(cli, words, kind):
    assert "What it learned" not in cli("learn", *words.split()).out
    assert verdict_of(open_run()).kind == kind
    page = (open_run().folder / "report.html").read_text()
    assert ("What it learned" in page, "What it chooses" in page) == (False, True)


def test_the_terminal_says_what_a_run_learned(cli):
    assert "What it learned:\n  Light ahead: " in cli("learn", "--robot", "sim:lamp").out


def test_a_run_is_judged_once_until_it_is_opened_again():
    run = learned(steps=5)
    verdict = verdict_of(run)
    assert verdict_of(run) is verdict
    learned(earlier=open_run(run.folder), steps=5)
    assert verdict_of(open_run(run)) != verdict


def test_divergence_and_failure_come_first():
    result, _ = checked(failed(robot="sim:daylight", learner="textbook", alpha=100, steps=5000))
    assert result.startswith("The weights diverged")
    unfinished = learned(robot="sim:daylight", learner="textbook", alpha=100, steps=40)
    assert report_of(unfinished)[1].startswith("The weights diverged")

    def fail(step):
        if step.number == 12:
            raise RobotError(f"Flat battery {MARKUP}")

    run = failed(watcher=Recorder(fail))
    assert report_of(run)[1].startswith("The run failed after 12 steps (1.2 s): Flat battery")
    assert MARKUP not in run_page(run)


@pytest.mark.parametrize(
    ("make", "opening"),
    [
        (lambda: learned(steps=0), "The run ended before its first step"),
        (lambda: learned(steps=1, learner="mlp"), "It is too early"),
        (lambda: scripted([(1, -1)] * 9), "The robot drove set moves for 9 steps (0.9 s)"),
        (lambda: learned(robot="sim:lamp", learner="hand-written"), "Without learning, the robot"),
        (lambda: learned(None, learned(steps=0), "seek", steps=20), "It is too early"),
        (lambda: open_run(Path(__file__).parents[1] / "runs" / "format-1"), "It is too early"),
    ],
)
def test_no_kind_of_run_has_an_empty_chart(make, opening):
    assert checked(make())[0].startswith(opening)


@pytest.mark.parametrize("sensors", [(1, 2, 3), (2,)])
def test_a_physical_robot_is_judged_by_its_real_trips(sensors):
    run = learned_without_poses(sensors, steps=1200)
    result, sections = checked(run)
    assert "simulated" not in result
    assert "Where it drove" not in sections
    (real,) = sections["What happened"].figures
    assert lines(real)["a trip"].get_ydata() == pytest.approx(trip_seconds(run))
    assert "simulated in the room lamp" in sections["Simulated trials"].text
    assert "simulated, in the room lamp" in sections["What it learned"].text


def test_each_stretch_and_change_is_drawn_named_and_marked():
    def meddler(connection):
        def meddle(step):
            if step.number == 30:
                connection.scene.swap_motor_cables()
            if 50 <= step.number < 55:
                connection.scene.move_lamp(step.number / 100, -1)

        return Recorder(meddle)

    run = learned(robot=furnished_robot(), learner=own_learner(), steps=100, watcher=meddler)
    run = learned(earlier=run, robot="sim:dim", steps=100, alpha=0.1)
    _, sections = checked(run)
    assert [row[1:] for row in sections["What changed"].table[1:]] == [
        ["30", "3.0 s"],
        ["50", "5.0 s"],
        ["100", "10 s"],
    ]
    assert re.search(
        r"room dim, with .*learning\.alpha = 0\.1", sections["What changed"].table[3][0]
    )
    assert len(sections["Weights"].figures) == 4
    for figure in (*sections["Weights"].figures, *sections["What it saw"].figures):
        marked = [lines(figure)[name] for name in ("cables swapped", "lamp moved", "new room")]
        assert [line.get_xdata()[0] for line in marked] == pytest.approx([3, 5, 10])

    rooms = {one.axes[0].get_title(): one for one in sections["Where it drove"].figures}
    first, second = rooms["furnished.toml, steps 1 to 100"], rooms["dim, steps 101 to 200"]
    assert {"window", "glass door", "furniture"} <= lines(first).keys() - lines(second)
    assert lines(first)["lamp before a move"].get_xydata().tolist() == [[0, 0]]
    with chromium() as browser:
        tab = browser.new_page()
        assert phone_faults(tab, write_run_report(run)) == []
        assert tab.locator("article :is(b, i)").count() == 0
        names = ("<i>$back$", "<b>L</b>", MARKUP)
        assert all(name in tab.locator("table").last.text_content() for name in names)


def test_trips_leave_out_driving_by_hand_leaving_the_lamp_and_pauses():
    rows = [
        *[("learn", "", 0.1)] * 5,
        *[("manual", "", 0.1)] * 20,
        ("manual", "arrived", 0.1),
        *[("back off", "", 0.1)] * 10,
        ("learn", "paused", 30),
        ("learn", "", 0.3),  # a slow link
        ("learn", "stuck", 0.1),
        ("back off", "", 0.1),
        ("learn", "arrived", 0.1),
        ("back off", "", 0.1),
        ("learn", "", 0.1),
    ]
    phase, event, seconds = map(np.array, zip(*rows, strict=True))
    log = {"step": np.arange(len(rows)) + 1.0, "time": seconds.cumsum(), "phase": phase}
    log |= {"event": event, "action": np.where(phase == "back off", np.nan, 0)}
    log["metres"] = np.zeros(len(rows))
    timer = TripTimer()
    timer.add(log, Stretch())
    assert (timer.trips, timer.unfinished) == ([(26, None), (41, 0.7)], 0.1)


def test_a_learner_of_a_log_gets_no_credit_for_the_trips_in_it():
    source = learned(robot="sim:lamp", steps=400)
    run = lightseeker.learn(learner="mlp", from_log=source)
    assert report_of(run)[1].startswith("It learned from the log of another run, 400 steps (40 s)")
    assert lightseeker.compare([run, source]).result.startswith("Only 001-learn did enough")


def test_a_users_own_task_gets_a_page_with_no_word_about_a_lamp(cli):
    Path("away.py").write_text(KEEP_AWAY)
    made = lightseeker.learn(task="away.py", steps=300)
    run = open_run(made.folder)
    result, sections = checked(run)
    assert "score" in result
    assert "score" in lines(sections["What happened"].figures[0])
    words = [report_of(run)[1], *(f"{title} {one.text}" for title, one in sections.items())]
    assert not re.search("lamp|trip|arriv", " ".join(words))
    assert cli("report", run.folder).out.startswith(result)
    assert lightseeker.compare([run]).rows[0]["result"] == result
    assert "different tasks" in lightseeker.compare([run, learned(steps=1)]).result


def test_the_terminal_and_every_page_give_the_same_verdict(cli):
    cli("template")
    asked = ("--robot", "sim:classroom", "--seed", 1, "--learner", "my_learner.py", "--steps", 300)
    verdict = cli("learn", *asked).out.splitlines()[0]
    folder = Path("runs/001-learn")
    first_report = html.unescape((folder / "report.html").read_text())
    assert f'class="result">{verdict}<' in first_report
    assert cli("report", 1).out.splitlines()[0] == verdict
    assert cli("compare", 1, 1, "--json").data["runs"][0]["result"] == verdict
    cli("replay", 1)
    with chromium() as browser:
        tab = browser.new_page()
        tab.goto((folder / "replay.html").resolve().as_uri())
        assert verdict in tab.content()


def test_a_line_run_is_judged_by_its_score_and_has_no_lamp():
    run = learned(task="line", one_sensor=True, steps=250)
    result, sections = checked(run)
    assert "mean score" in result
    assert "tape" in lines(sections["Where it drove"].figures[0])
    assert "“on line” high" in sections["What it learned"].text
    assert not re.search("lamp|trip", " ".join(one.text for one in sections.values()))
    assert "latest score" in lightseeker.compare([run]).table[0]


def test_a_network_is_not_explained_by_the_linear_rule():
    terms = dict(terms_of(Stretch(settings=Settings(learner="mlp"))))
    assert "network" in terms["The learner"]
    assert not {"Weights", "Update"} & terms.keys()


@pytest.mark.parametrize("task", ["torch", "line"])
def test_a_physical_robots_trials_have_what_its_task_needs(task):
    kind = task_class(task)
    chassis = Chassis(World(load_room("lamp", scene=kind.ROOM), 0), Wiring())
    run = lightseeker.learn(SimRobot(chassis, Wiring(), kind.SENSOR_MODE), steps=60, task=task)
    assert run.room is None
    assert Summary(run).trials.reference > 0
    assert "Simulated trials" in (run.folder / "report.html").read_text("utf-8")
    assert lightseeker.compare([run, lightseeker.learn(from_log=run)]).broken == {}


@pytest.mark.parametrize(("driven", "learned_task"), [("lamp", "torch"), ("torch", "lamp")])
def test_a_task_learned_from_another_tasks_log_is_scored_in_its_own_scene(driven, learned_task):
    log = lightseeker.learn("sim:lamp", steps=30, task=driven)
    run = lightseeker.learn(from_log=log, task=learned_task)
    fresh = lightseeker.evaluate(run, room="curtained")
    assert lightseeker.evaluate(run).data == fresh.data
    assert bool(Summary(run).trials.measure.cohort.rooms[0].hand) == (learned_task == "torch")
    resumed = lightseeker.learn(resume=run, steps=1).stretch
    assert (resumed.room_name, bool(resumed.room.hand)) == ("lamp", learned_task == "torch")


def test_a_score_that_needs_the_pose_is_explained_on_a_physical_robot():
    class Near(Task):
        def reward(self, step):
            return step.next_reading[1]

        def score(self, step):
            return -abs(step.pose[0])

    robot = SimRobot(Chassis(World(load_room("lamp"), 0), Wiring()), Wiring())
    run = lightseeker.learn(robot, steps=20, task=Near)
    assert "mean reward was" in verdict_of(run).sentence
    with pytest.raises(lightseeker.LightseekerError, match="Only a simulated robot has"):
        lightseeker.evaluate(run, robot=robot)
