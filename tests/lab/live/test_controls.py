"""The live page's buttons and keys, in a real browser."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
import pytest
from playwright.sync_api import expect

from lightseeker.agent import make_learner
from lightseeker.lab.live import live_view
from lightseeker.lab.report.verdict import verdict_of
from lightseeker.lab.session.carrying_out import RunFailedError
from lightseeker.robot.interface import RobotError
from support.live import MARKUP, drive_until, own_learner, take_steps, visit
from support.recorder import Recorder


@pytest.fixture
def _patient_driving(monkeypatch):
    """A busy machine is no lost page."""
    monkeypatch.setattr(live_view, "DRIVER_SILENCE", 600)
    monkeypatch.setattr("lightseeker.robot.controls.DRIVE_LEASE", 600)


@pytest.mark.parametrize("focus", ["#pause", None])
def test_the_space_bar_starts_a_ready_run_and_then_stops_it(page, watched, focus):
    run = watched()
    visit(page, run)
    if focus:
        page.focus(focus)
    page.keyboard.press("Space")
    expect(page.locator("h1")).to_have_text("Learning")
    assert not run.controls.stopping
    page.keyboard.press("Space")
    saved = run.result()
    assert 0 < saved.saved.steps == len(run.steps)
    expect(page.locator("h1")).to_have_text("Stopped")
    expect(page.locator("#notice")).to_contain_text(f"The run is saved in {saved.folder}.")
    expect(page.locator("#notice")).to_contain_text(f"lightseeker learn --resume {saved.folder}")
    expect(page.locator("#notice")).to_contain_text("--watch")
    expect(page.locator("#notice")).to_contain_text(verdict_of(saved).sentence)
    expect(page.locator("#pause")).to_be_disabled()


def test_the_last_step_says_where_the_run_is_and_what_comes_next(page, watched):
    run = watched({"steps": 1})
    visit(page, run)
    page.click("#single")
    expect(page.locator("h1")).to_have_text("Finished")
    expect(page.locator("#step")).to_have_text("1")
    expect(page.locator("#notice")).to_contain_text(f"lightseeker seek {run.result().folder}")


def test_a_failure_of_the_robot_is_shown(page, watched):
    def fail(step):
        raise RobotError(f"The battery is flat {MARKUP}")

    run = watched(attachment=lambda *_: nullcontext(Recorder(fail)))
    visit(page, run)
    page.click("#pause")
    with pytest.raises(RunFailedError) as failure:
        run.result()
    expect(page.locator("h1")).to_have_text("Ended early")
    expect(page.locator("#notice")).to_contain_text(f"The battery is flat {MARKUP}")
    expect(page.locator("#notice")).to_contain_text(f"saved in {failure.value.folder}")


def test_a_question_waits_for_its_answer_but_not_for_a_page_that_is_not_there(page, watched):
    run = watched()
    run.until_standing()
    assert run.view.ask("Which way?", ["Forward", "Back"]) is None
    visit(page, run)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(run.view.ask, "Which way?", ["Forward", MARKUP])
        expect(page.locator("#notice")).to_have_text("Which way?")
        page.reload()
        page.get_by_role("button", name=MARKUP).click()
        assert answer.result() == MARKUP
    expect(page.locator("#answers button")).to_have_count(0)


def test_one_step_at_the_lamp_goes_on_to_the_next_update(page, watched):
    run = watched({"robot": "sim:lamp"}, speed=1000)
    visit(page, run)
    arrival = drive_until(page, run, lambda step: step.event == "arrived")
    step = take_steps(page, run)
    assert step.number > arrival.number + 5
    expect(page.locator("#judged")).to_contain_text(f"Step {step.number} judges")


def test_a_trip_made_with_one_step_is_timed_as_if_it_had_run(page, watched):
    run = watched({"robot": "sim:lamp", "learner": "hand-written"}, speed=1000)
    visit(page, run)
    take_steps(page, run, 10)
    steps = drive_until(page, run, lambda step: step.event == "arrived").number
    assert float(page.inner_text("#trip")[:-2]) == pytest.approx(steps / 10, abs=0.5)


def test_a_robot_that_finishes_a_set_move_is_not_paused_and_space_stops_it(page, watched):
    run = watched({"robot": "sim:lamp"}, speed=1000)
    visit(page, run)
    arrival = drive_until(page, run, lambda step: step.event == "arrived")
    page.click("#speeds [value='0.25']")
    expect(page.locator("#speeds [value='0.25']")).to_have_attribute("aria-pressed", "true")
    page.focus("#single")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("It reached the lamp")
    expect(page.locator("#verdict")).to_contain_text("No update. ")
    page.keyboard.press("Space")
    expect(page.locator("h1")).to_have_text("Stopped")
    assert all(step.action is None for step in run.steps[arrival.number :])


def test_a_paused_start_gives_the_same_run_however_long_it_waits(page, watched):
    weights = []
    for idles in (1, 25):
        run = watched({"steps": 60, "robot": "sim:classroom"}, speed=1000)
        visit(page, run)
        run.until(lambda run=run, goal=run.idles + idles: run.idles >= goal)
        page.click("#pause")
        weights.append(run.result().weights)
    assert weights[0] == weights[1]


def test_cables_that_were_left_swapped_are_shown_so(page, watched):
    run = watched()
    visit(page, run)
    page.click("#swap")
    take_steps(page, run)
    page.click("#stop")
    visit(page, watched({"mode": "seek", "earlier": run.result()}))
    expect(page.locator("#swap")).to_have_attribute("aria-pressed", "true")
    page.click("#swap")
    expect(page.locator("#notice")).to_have_text("The cables are the right way round again.")


def test_a_weight_set_by_hand_steers_the_robot_and_is_recorded(page, watched, numbers):
    run = watched({"learner": "textbook", "epsilon": 0, "alpha": 0}, speed=1000)
    visit(page, run)
    page.get_by_title("left → spin right").click()
    page.keyboard.type("5000")
    page.keyboard.press("Enter")
    page.fill("#new-weight", "")
    page.keyboard.type("2e1")
    page.keyboard.press("Enter")
    expect(page.get_by_title("left → spin right")).to_have_text("+20.00")
    expect(page.locator("#explore")).to_have_attribute("aria-pressed", "true")
    step = take_steps(page, run)
    assert (step.action, step.event, step.weights[12]) == (4, "weight set", 20)
    expect(page.locator("text.mark")).to_have_text("weight set")
    page.click("#stop")
    assert run.result().weights[4][0] == 20


def test_forgetting_takes_a_second_act_and_can_be_undone(page, watched, numbers):
    run = watched({"learner": "textbook", "epsilon": 1}, speed=1000)
    visit(page, run)
    assert drive_until(page, run, lambda step: step.number == 40).explored
    page.click("#explore")
    expect(page.locator("#explore")).to_have_attribute("aria-pressed", "false")
    page.click("#forget", click_count=3)
    page.click("text=Keep it")
    page.focus("#forget")
    for _ in range(9):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.click("#forget")
    assert not take_steps(page, run).explored
    assert not any(state["can_undo"] for state in run.states)

    known = page.locator(".weight").all_text_contents()
    page.dblclick("text=Yes, forget")
    expect(page.locator(".weight")).not_to_have_text(known)
    fresh = np.ravel(make_learner("textbook").weights)
    assert numbers(".weight") == pytest.approx(fresh, abs=0.0001)
    page.click("#forget")
    page.click("text=Yes, forget")  # a second time, with nothing learned between
    take_steps(page, run, 3)
    page.click("#undo")
    expect(page.locator(".weight")).to_have_text(known)
    expect(page.locator("#undo")).to_be_hidden()
    step = take_steps(page, run, 3)
    assert np.abs(step.weights).max() > 0.1
    expect(page.locator("text.mark")).to_have_text("forgot, restored")


@pytest.mark.usefixtures("_patient_driving")
def test_the_learner_learns_from_keys_and_a_closed_tab_ends_the_driving(page, watched):
    run = watched({"learner": own_learner()})
    visit(page, run)
    page.keyboard.press("d")
    expect(page.locator("h1")).to_have_text("You drive, it learns")
    run.until_standing()
    assert run.steps == []
    for change, key, action in (
        ("down", "ArrowLeft", 3),
        ("down", "ArrowUp", 1),
        ("up", "ArrowLeft", 0),
        ("down", "Numpad3", 2),
        ("up", "Numpad3", 0),
        ("down", "Digit6", 5),
        ("up", "ArrowUp", 5),
        ("down", "Digit5", 5),
        ("up", "Digit6", 4),
    ):
        getattr(page.keyboard, change)(key)
        run.until(lambda action=action: run.steps and run.steps[-1].action == action)
    page.close()
    run.until_standing()
    assert all(step.phase == "manual" and step.update for step in run.steps)


@pytest.mark.usefixtures("_patient_driving")
def test_a_second_tab_shows_the_true_state(page, browser, watched):
    run = watched()
    visit(page, run)
    with browser.new_page() as other:
        visit(other, run)
        other.click("#drive")
        expect(page.locator("h1")).to_have_text("Driven in another tab")
        expect(page.locator("#pause")).to_contain_text("Pause")
        expect(other.locator("#drive")).to_have_attribute("aria-pressed", "true")
        other.click("#drive")
        expect(page.locator("h1")).to_have_text("Ready")
    run.controls.send("resume")
    expect(page.locator("h1")).to_have_text("Learning")


def test_the_lamp_moves_by_pointer_and_by_keyboard(page, watched):
    run = watched()
    visit(page, run)
    page.click("#zoom")
    expect(page.locator("#zoom")).to_have_attribute("aria-pressed", "false")
    room, floor = run.scene.room, page.locator(".floor").bounding_box()
    page.hover("#lamp .bulb")
    page.mouse.down()
    page.mouse.move(floor["x"] + floor["width"] * 0.7, floor["y"] + floor["height"] * 0.6)
    page.mouse.up()
    run.until(lambda: run.scene.pose()[3] > 0.3)
    x, y = take_steps(page, run).pose[3:]
    assert (x, y) == pytest.approx((0.2 * room.width, -0.1 * room.depth), abs=0.04)
    for key in ("l", "ArrowUp", "ArrowUp", "ArrowLeft"):
        page.keyboard.press(key)
    run.until(lambda: run.scene.pose()[3:] == pytest.approx((x - 0.1, y + 0.2), abs=0.002))
    expect(page.locator("text.mark")).to_have_text("lamp")


def test_the_mouse_holds_the_torch_until_it_leaves_the_room(page, watched):
    run = watched({"task": "torch"}, speed=1000)
    visit(page, run)
    expect(page.locator("#notice")).to_contain_text("hold the torch")
    first = run.scene.pose()[3:]
    page.hover("#room", position={"x": 120, "y": 120})
    run.until(lambda: run.scene.pose()[3:] != first)
    drive_until(page, run, lambda step: step.number >= 20)
    held = run.steps[0].pose[3:]
    assert run.steps[-1].pose[3:] == held
    page.hover("h1")
    run.until(lambda: take_steps(page, run).pose[3:] != held)


def test_a_finger_holds_the_torch_until_it_lifts_whatever_else_touches(page, watched):
    page.set_viewport_size({"width": 390, "height": 800})  # so that the page could scroll
    browser = page.context.new_cdp_session(page)
    browser.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})
    run = watched({"task": "torch"}, speed=1000)
    visit(page, run)
    box = page.locator("#room").bounding_box()

    def touch(kind, *downs, finger=0):
        x, top, height = box["x"] + box["width"] / 2, box["y"], box["height"]
        points = [{"x": x, "y": top + down * height, "id": finger} for down in downs]
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        return points[0]

    def torch_is_under(point):
        page.evaluate("() => new Promise(requestAnimationFrame)")
        drawn = page.locator("#lamp").bounding_box()
        return drawn["y"] - 10 < point["y"] < drawn["y"] + drawn["height"] + 10

    first = run.scene.pose()[3:]
    assert torch_is_under(touch("touchStart", 0.7))
    run.until(lambda: run.scene.pose()[3:] != first)
    touched = run.scene.pose()[4]
    assert torch_is_under(finger := touch("touchMove", 0.3))
    run.until(lambda: run.scene.pose()[4] > touched + 0.3)
    held = run.scene.pose()[3:]
    touch("touchStart", 0.8, finger=1)
    touch("touchEnd", 0.8, finger=1)
    assert torch_is_under(finger)
    assert take_steps(page, run, 20).pose[3:] == held
    assert page.evaluate("scrollY") == 0
    touch("touchEnd", 0.3)
    run.until(lambda: take_steps(page, run).pose[3:] != held)
