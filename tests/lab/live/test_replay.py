"""replay.html in a real browser, opened from disk."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from lightseeker.lab.live import replay
from lightseeker.lab.report.trips import timed_trips
from lightseeker.lab.report.verdict import verdict_of
from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.runs.step_log import stack
from lightseeker.tasks import TASKS, Step, task_class
from support.live import furnished_robot, learned_without_poses, own_learner
from support.recorder import Recorder
from support.runs import learned

FORMAT_1 = Path(__file__).parents[1] / "runs" / "format-1"


def play(page, run):
    path = Path("replay.html").resolve()
    kept = replay.write_replay(run, path)
    page.goto(path.as_uri())
    expect(page.locator("#clock")).not_to_be_empty()
    page.keyboard.press("ArrowLeft")
    return kept


def scrub_to(page, place, number=None):
    page.fill("#scrubber", str(place))
    expect(page.locator("#step")).to_have_text(f"{number or place + 1:,}")


def test_the_scrubber_shows_what_the_log_holds_and_the_run_plays_on(page, numbers, layout_faults):
    run = learned(steps=1000, robot="sim:lamp")
    log, columns = run.log, run.columns
    play(page, run)
    expect(page.locator("#notice")).to_have_text(verdict_of(run).sentence)
    for place in np.flatnonzero(log["age"] > 0)[[-1, 0, 200]].tolist():
        scrub_to(page, place)
        logged = stack(log, (*columns.reading, *columns.values, *columns.weights, "reward"))[place]
        shown = numbers(".reading") + numbers(".value") + numbers(".weight") + numbers("#reward")
        assert shown == pytest.approx(logged, abs=0.0056, rel=0.005)
        expect(page.locator(".action").nth(int(log["action"][place]))).to_contain_class("chosen")
        expect(page.locator(".chosen.explored")).to_have_count(int(log["explored"][place]))
    judged = log["step"][: place + 1][np.isfinite(log["action"][: place + 1])]
    expect(page.locator("#judged")).to_contain_text(
        f"step {judged[-1 - int(log['age'][place])]:.0f},"
    )

    page.set_viewport_size({"width": 390, "height": 800})
    assert layout_faults(13) == []
    page.set_viewport_size({"width": 1024, "height": 768})
    page.emulate_media(media="print", color_scheme="dark")
    assert layout_faults() == []
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    page.emulate_media(media="screen")

    scrub_to(page, timed_trips(run).trips[0].step + 1)
    expect(page.locator("h1")).to_have_text("It reached the lamp")
    scrub_to(page, 995)
    page.keyboard.press("Space")
    expect(page.locator("#step")).to_have_text("1,000")
    expect(page.locator("#play")).to_contain_text("Play")


def test_each_stretch_has_its_own_robot_and_room(page):
    def swapper(connection):
        return Recorder(lambda step: step.number == 20 and connection.scene.swap_motor_cables())

    run = learned(steps=100, robot=furnished_robot(), watcher=swapper)
    simulated = learned(earlier=run, steps=300, robot="sim:dim")
    arrivals = simulated.arrivals
    run = learned_without_poses(earlier=simulated, steps=300)
    play(page, run)
    walker_places = set()
    for place in (10, 20):
        scrub_to(page, place)
        expect(page.locator("#room")).to_contain_text("furnished.toml")
        walker_places.add(page.get_attribute("#walker", "style"))
    assert len(walker_places) == 2
    scrub_to(page, 100)
    expect(page.locator("#room")).to_have_text("Simulated: dim")
    expect(page.locator("#subject")).to_have_text("default on sim:dim")
    scrub_to(page, 699)
    expect(page.locator("#room")).to_be_hidden()
    assert 0 < arrivals < run.arrivals
    expect(page.locator("#trips .seconds")).to_have_count(run.arrivals - arrivals)
    marks = ", ".join(page.locator("text.mark").all_text_contents())
    assert marks == "swap, new room, new robot"


def test_a_long_run_is_kept_as_clips_and_is_never_read_whole(page, monkeypatch):
    run = learned(steps=5000, robot="sim:lamp")
    monkeypatch.setattr(replay, "OPENING_STEPS", 500)
    monkeypatch.setattr(replay, "MOST_NUMBERS_READ", 150_000)
    monkeypatch.setattr(replay, "MOST_PACKED_BYTES", 50_000)
    kept = play(page, run)
    assert "log" not in vars(run)
    assert 800 <= kept < 2500
    scrub_to(page, 499)
    scrub_to(page, kept - 1, 5000)
    expect(page.locator("#arrivals")).to_contain_text(f"{len(timed_trips(run).trips):,}")


def test_a_students_run_plays_without_its_code(page, numbers):
    folder = learned(steps=20, learner=own_learner()).folder
    for file in (Path("mine.py"), *folder.glob("code/*")):
        file.write_text("open('ran', 'w')")
    run = open_run(folder)
    play(page, run)
    scrub_to(page, 19)
    assert numbers(".weight") == pytest.approx(np.ravel(run.weights), abs=0.001)
    assert not Path("ran").exists()


def test_a_run_of_format_1_plays(page, numbers):
    run = open_run(FORMAT_1)
    scrub_to(page, play(page, run) - 1)
    assert numbers(".weight") == pytest.approx(np.ravel(run.weights), abs=0.001)


@pytest.mark.parametrize("name", TASKS)
def test_the_page_says_what_the_robot_does_and_why_in_words_that_fit(page, layout_faults, name):
    task, run = task_class(name), learned(steps=0, task=name)
    # A phase and an event for each step, with the headline and the reason that it must show.
    moments = [("learn", "", "Learning", ""), ("fault", "", "Trouble: trying again", "is lost")]
    moments += [(phase, "", words.split(",")[0], words) for phase, words in task.DOING.items()]
    for event, words in task.EVENTS.items():
        moments += [("learn", event, f"It {words}", ""), ("script", "", f"It {words}", "No update")]
    with (run.folder / "steps.csv").open("a") as log:
        for number, (phase, event, _, _) in enumerate(moments, 1):
            step = Step(number, number / 10, phase, (0, 0))
            step.reading = step.next_reading = (1, 2, 3)
            step.action, step.event = 0 if phase == "learn" else None, event
            log.write(run.columns.row(step))
    play(page, open_run(run.folder))
    page.set_viewport_size({"width": 1024, "height": 768})
    for place, (_, _, headline, reason) in enumerate(moments):
        scrub_to(page, place)
        expect(page.locator("h1")).to_have_text(headline)
        expect(page.locator("#verdict")).to_contain_text(reason)
        assert layout_faults() == []
