"""What the live page shows, in a real browser."""

import re
from math import dist
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from lightseeker.agent import make_learner
from lightseeker.agent.spec import RobotSpec
from lightseeker.lab.live.replay import write_replay
from lightseeker.lab.report.trips import timed_trips
from lightseeker.sim.scenery import walker_at
from support.live import (
    MARKUP,
    drive_until,
    furnished_robot,
    own_learner,
    take_steps,
    trip_seconds,
    visit,
)
from support.runs import learned

ACTION_NAMES = RobotSpec().action_names
# The size of the window, and the smallest text that it may show, in pixels.
SCREENS = ((1280, 720, 16), (1920, 1080, 24), (1024, 768, 16), (390, 800, 13))
OWN_UPDATE = """
from lightseeker.agent import TextbookLearner

class Mine(TextbookLearner):
    def update(self, x, action, reward, next_x):
        self.weights[action][0] += 0.25
        self.weights[action - 1][1] -= 0.5
"""
TABLE = """
from lightseeker.agent import Learner

class Table(Learner):
    def learn(self, reading, action, next_reading):
        self.last_gain = next_reading[1] - reading[1]

    def policy(self):
        return lambda reading: 3
"""
SHADE = f"""
from lightseeker.tasks import Task

class Shade(Task):
    AIM = "hide {MARKUP}"

    def reward(self, step):
        return -max(step.next_reading) / 100
"""


def test_the_page_shows_the_step_that_the_loop_took(page, watched, numbers):
    run = watched({"learner": "textbook", "epsilon": 0.5}, speed=1000)
    visit(page, run)
    kinds = set()
    for _ in range(6):
        step = take_steps(page, run)
        update = step.update
        assert numbers(".reading") == list(step.reading)
        shown = numbers(".value") + numbers(".weight") + numbers("#inputs span")
        assert shown == pytest.approx([*step.values, *step.weights, *update.inputs], abs=0.0051)
        assert numbers("#reward, #alpha, #target, #prediction") == pytest.approx(
            [update.reward, update.alpha, update.target, update.prediction], abs=0.0051
        )
        why = "exploring" if step.explored else "its best guess"
        chosen = page.locator(".chosen p *").all_text_contents()
        assert chosen == [ACTION_NAMES[step.action], why]
        kinds.add(why)
    assert len(kinds) == 2


@pytest.mark.parametrize("learner", ["default", "textbook"])
def test_old_weight_plus_change_is_new_weight_from_the_first_step(page, watched, numbers, learner):
    run = watched({"learner": learner}, speed=1000)
    visit(page, run)
    before, moved = np.array(make_learner(learner).weights), False
    for _ in range(6):
        step = take_steps(page, run)
        if not step.update:
            continue
        after, action = np.reshape(step.weights, (5, 3)), np.argmax(step.update.credit)
        old, change, new = (numbers(f"#{name} span") for name in ("old", "changes", "new"))
        assert np.add(old, change) == pytest.approx(new, abs=1e-9)
        assert old + new == pytest.approx([*before[action], *after[action]], abs=0.00051)
        assert numbers(".weight")[3 * action : 3 * action + 3] == new
        before, moved = after, moved or any(change)
    assert moved


def test_the_page_says_which_step_is_judged(page, watched):
    run = watched(speed=1000)
    visit(page, run)
    step = drive_until(page, run, lambda step: step.update and not step.update.credit[step.action])
    judged = [one for one in run.steps if one.action is not None][-1 - step.update.age]
    assert judged.action == np.argmax(step.update.credit)
    name = ACTION_NAMES[judged.action]
    expect(page.locator("#judged")).to_have_text(
        f"Step {step.number} judges step {judged.number}, in which it took “{name}”"
    )
    assert page.locator(".judged p *").all_text_contents() == [name, "being judged"]


def test_an_old_update_is_not_shown_as_new(page, watched):
    run = watched({"learner": "mlp"}, speed=1000)
    visit(page, run)
    while not take_steps(page, run).update:
        expect(page.locator("#verdict")).to_contain_text("No update")
    expect(page.locator("#verdict")).to_contain_text("it expected")
    step = take_steps(page, run)
    expect(page.locator("#verdict")).to_have_text(f"No update in step {step.number}")
    expect(page.locator("#judged")).to_contain_text(f"Step {step.number - 1} judged")
    expect(page.get_by_text("weights to draw")).to_be_visible()
    expect(page.locator("#changes")).to_be_hidden()
    assert "NaN" not in page.inner_html("main")


def test_everything_is_legible_on_every_screen_after_many_changes(page, watched, layout_faults):
    run = watched({"robot": "sim:lamp"}, speed=1000)
    visit(page, run)
    for swaps, number in enumerate((400, 401, 403, 420, 900), 1):
        drive_until(page, run, lambda step, number=number: step.number >= number)
        page.click("#swap")
        expect(page.locator("#swap[aria-pressed=true]")).to_have_count(swaps % 2)
    drive_until(page, run, lambda step: step.update and step.number > 1100)
    expect(page.locator("text.mark")).to_have_text(["swap \N{MULTIPLICATION SIGN}4", "swap"])
    ends = [step.pose for step in run.steps if step.event == "arrived"]
    arrivals = sum(dist(pose[:2], pose[3:]) <= 0.5 for pose in ends)
    expect(page.locator("#arrivals")).to_have_text(f"{arrivals}\N{MULTIPLICATION SIGN}")
    assert page.inner_text("#trip") in page.locator("#curve .seconds").all_text_contents()
    expect(page.locator("#curve .line.surprise, #curve .line.reward")).to_have_count(2)
    inks = set()
    for (width, height, smallest), scheme in zip(SCREENS, ["light", "dark"] * 2, strict=True):
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html.dark")).to_have_count(int(scheme == "dark"))
        expect(page.locator("#stop")).to_be_in_viewport(ratio=1)
        assert layout_faults(smallest) == []
        notice, room = (page.locator(part).bounding_box() for part in ("#notice", "main"))
        assert notice["y"] + notice["height"] <= room["y"]
        inks.add(page.evaluate("getComputedStyle(document.body).color"))
    assert len(inks) == 2
    page.click("#help")
    expect(page.locator("#terms")).to_be_visible()
    expect(page.locator("#terms")).to_contain_text("The input “side”")


def test_all_of_a_real_room_is_drawn_and_in_view(page, watched):
    run = watched({"robot": furnished_robot()}, speed=1000)
    visit(page, run)
    step = drive_until(page, run, lambda step: step.number == 20)
    expect(page.locator("#captions .caption")).to_have_text(["window", "glass door"])
    shades = [part.get_attribute("fill") for part in page.locator("polygon.around").all()]
    assert len(set(shades)) > 5
    panel = page.locator("#room").bounding_box()
    page.wait_for_function("() => !document.getAnimations().length")
    floor = page.locator(".floor").bounding_box()
    assert floor["width"] < panel["width"]

    def place(selector):
        box = page.locator(selector).bounding_box()
        x = (box["x"] + box["width"] / 2 - floor["x"]) / floor["width"]
        y = (box["y"] + box["height"] / 2 - floor["y"]) / floor["height"]
        return pytest.approx((5 * x - 2.5, 2 - 4 * y), abs=0.06)

    assert place(".furniture") == (-1.5, 1)
    assert place(".window >> nth=1") == (-2.5, 0)
    assert place("#walker polygon >> nth=0") == walker_at(run.scene.room, step.time)
    page.keyboard.press("z")
    page.wait_for_function("() => room.querySelector('.floor').getBoundingClientRect().width > 500")
    # The windows are now out of view, so they stand on the edge of the picture.
    expect(page.locator("#captions .caption")).to_have_text(["window", "glass door"])


@pytest.mark.parametrize(("ports", "names"), [([2], ["middle"]), ([1, 3], ["left", "right"])])
def test_a_robot_with_fewer_sensors_shows_just_those(
    page, watched, numbers, layout_faults, ports, names
):
    run = watched({"wiring.sensors": ports}, speed=1000)
    visit(page, run)
    step = take_steps(page, run, 5)
    expect(page.locator(".side")).to_have_text(names)
    expect(page.locator(".beam")).to_have_count(len(names))
    assert numbers(".reading") == list(step.reading)
    assert numbers(".weight") == pytest.approx(step.weights, abs=0.001)
    assert layout_faults() == []


def test_a_students_sixth_action_and_fourth_input(page, watched, numbers, layout_faults):
    run = watched({"learner": own_learner("<i>mine.py")}, speed=1000)
    visit(page, run)
    step = take_steps(page, run, 3)
    names = page.locator(".name").all_text_contents()
    assert names == ["<b>L</b>", MARKUP, "{{ 1 + 1 }}", "bias"]
    expect(page.locator(".action").last).to_contain_text("<i>$back$")
    expect(page.locator("#subject")).to_have_text("<i>mine.py on sim")
    assert numbers(".weight") == pytest.approx(step.weights, abs=0.001)
    assert numbers("#inputs span") == pytest.approx(step.update.inputs, abs=0.0051)
    for width, height, _ in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert layout_faults() == []


def test_a_robot_with_no_poses_lists_its_trips(page, watched, layout_faults):
    run = watched({"learner": "hand-written"}, poses=False)
    visit(page, run)
    expect(page.locator("#room, #swap, #speeds").locator("visible=true")).to_have_count(0)
    expect(page.locator("#trips")).to_contain_text("No trip has ended yet")
    for _ in range(2):
        drive_until(page, run, lambda step: step.event == "arrived")
    times = [float(text[:-2]) for text in page.locator("#trips .seconds").all_text_contents()]
    expect(page.locator("#curve .line.light")).to_have_count(1)
    assert layout_faults(16) == []
    page.click("#stop")
    assert times == pytest.approx(trip_seconds(run.result()), abs=0.5)
    assert len(times) == 2


def test_a_task_of_ones_own_gets_its_own_words_and_measure(page, watched, numbers, layout_faults):
    Path("shade.py").write_text(SHADE)
    run = watched({"task": "shade.py"}, poses=False)
    visit(page, run)
    drive_until(page, run, lambda step: step.number == 12)
    rewards = [-max(step.next_reading) / 100 for step in run.steps if step.action is not None]
    assert numbers("#score") == pytest.approx([np.mean(rewards)], abs=0.006)
    expect(page.locator("#terms h2")).to_have_text(f"The robot learns to hide {MARKUP}")
    assert not re.search("lamp|trip", page.inner_text("body"))
    assert layout_faults() == []


def test_a_students_update_is_shown_as_the_changes_that_it_made(page, watched, numbers):
    Path("mine.py").write_text(OWN_UPDATE)
    run = watched({"learner": "mine.py"}, speed=1000)
    visit(page, run)
    for _ in range(2):
        step = take_steps(page, run)
        expect(page.locator("#verdict")).to_have_text("Your update changed 2 weights")
        assert numbers("#changes span") == [0.25, 0, 0]
        assert numbers("#new span") == pytest.approx(step.weights[3 * step.action :][:3], abs=0.001)
        expect(page.locator(".link.taught")).to_have_count(4)
        expect(page.locator("#alpha")).to_be_hidden()


def test_a_warning_stays_until_the_robot_arrives(page, watched):
    run = watched({"robot": "sim:lamp"}, speed=1000)
    page.clock.install()
    visit(page, run)
    run.view.on_warning(f"It sees no lamp {MARKUP}")
    expect(page.locator("#notice")).to_have_text(f"It sees no lamp {MARKUP}")
    page.clock.fast_forward("01:00")
    expect(page.locator(".news #notice")).to_have_text(f"It sees no lamp {MARKUP}")
    drive_until(page, run, lambda step: step.event == "arrived")
    expect(page.locator("#notice")).to_contain_text("Drag the lamp")


def test_long_names_of_actions_are_shown_whole(page, watched, layout_faults):
    name = "turn gently to the left and look"
    Path("mine.py").write_text(f"{OWN_UPDATE}    ACTIONS = [({name!r}, (0, 1)), ('go', (1, 1))]")
    visit(page, watched({"learner": "mine.py"}))
    expect(page.locator(".action").first).to_have_text(name)
    for width, height, _ in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert layout_faults() == []


def test_seeking_is_frozen_and_resuming_keeps_the_curve(page, watched, numbers):
    earlier = learned(steps=900, robot="sim:lamp")
    run = watched({"mode": "seek", "earlier": earlier})
    visit(page, run)
    take_steps(page, run, 2)
    assert numbers(".weight") == pytest.approx(np.ravel(earlier.weights), abs=0.0051)
    expect(page.locator("#verdict")).to_contain_text("frozen")
    expect(page.locator("#forget, #explore")).to_have_count(0)

    visit(page, watched({"earlier": earlier, "robot": "sim:dim"}))
    expect(page.locator("#step")).to_have_text("900")
    expect(page.locator("#curve .arrival")).to_have_count(len(timed_trips(earlier).trips))
    expect(page.locator("text.mark")).to_have_text("new room")
    expect(page.locator("#room")).to_contain_text(re.compile("Simulated: dim"))


def test_a_false_arrival_is_counted_on_no_page(page, watched):
    # Any reading passes for the lamp, so the robot claims to arrive as soon as it has started.
    run = watched({"robot": "sim:lamp", "arrive_at": 1}, speed=1000)
    visit(page, run)
    step = drive_until(page, run, lambda step: step.event == "arrived")
    expect(page.locator("#arrivals")).to_have_text("0\N{MULTIPLICATION SIGN}")
    page.click("#stop")
    assert run.result().arrivals == 1
    write_replay(run.result(), path := Path("replay.html").resolve())
    page.goto(path.as_uri())
    page.click("#back")
    page.fill("#scrubber", str(step.number - 1))
    expect(page.locator("h1")).to_have_text("It only thinks it arrived")
    expect(page.locator("#arrivals")).to_have_text("0\N{MULTIPLICATION SIGN}")


def test_a_table_that_learns_unseen_is_not_said_to_make_no_update(page, watched):
    Path("table.py").write_text(TABLE)
    run = watched({"learner": "table.py"}, speed=1000)
    visit(page, run)
    drive_until(page, run, lambda step: step.number > 20 and step.action is not None)
    expect(page.locator("#verdict")).to_have_text("This learner does not show its updates")


def test_the_usual_inputs_of_a_task_and_a_reward_below_zero_can_be_read(page, watched, numbers):
    Path("shade.py").write_text(SHADE)
    run = watched({"task": "shade.py", "robot": "sim:daylight"}, speed=1000)
    page.set_viewport_size({"width": 1024, "height": 768})
    visit(page, run)
    drive_until(page, run, lambda step: step.number == 100)
    assert min(numbers("#curve text.end:not(:has-text('step'))")) < 0
    for name in page.locator(".name").all():
        assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
