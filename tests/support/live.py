"""Robots, learners and steps that the tests of the live page and the report share."""

from dataclasses import replace
from pathlib import Path

from playwright.sync_api import expect

from lightseeker.lab.session.carrying_out import carry_out
from lightseeker.robot.config.wiring import Wiring
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.robot import SimRobot
from lightseeker.sim.room import Room
from lightseeker.sim.world import World
from support.runs import request

MARKUP = "</script><img src=x>"
SIX_BY_FOUR = f"""
from lightseeker.agent import TextbookLearner

class Mine(TextbookLearner):
    ACTIONS = (*TextbookLearner.ACTIONS, ("<i>$back$", (-1, -1)))
    INPUT_NAMES = ("<b>L</b>", {MARKUP!r}, "{{{{ 1 + 1 }}}}", "bias")

    def inputs(self, reading):
        return [*super().inputs(reading), 1.0]
"""
FURNISHED = """
like = "curtained"
width = 5
depth = 4
windows = [{wall = "north", at = 1, share = 0.1}, {wall = "west", sill = 0, share = 0.1}]
furniture = [{x = -1.5, y = 1}]
walker = {start = [1.5, -1.5], end = [1.5, 1.5], wait = 0}
"""


def own_learner(name="mine.py"):
    Path(name).write_text(SIX_BY_FOUR)
    return name


def furnished_robot():
    Path("furnished.toml").write_text(FURNISHED)
    return "sim:furnished.toml"


def without_poses(asked, sensors=(1, 2, 3)):
    """The request on a robot that, like a physical one, has no room and reports no poses."""
    wiring = Wiring(sensors=sensors)
    return replace(asked, own_robot=SimRobot(Chassis(World(Room(), 0), wiring), wiring))


def learned_without_poses(sensors=(1, 2, 3), **settings):
    return carry_out(without_poses(request(**settings), sensors))


def visit(page, run):
    page.goto(run.address)
    expect(page.locator("h1")).to_have_text("Ready")


def take_steps(page, run, count=1):
    """Press One step, and return the step that the page then shows."""
    goal = sum(step.action is not None for step in run.steps) + count
    for _ in range(count):
        page.keyboard.press("s")
    run.until(lambda: sum(step.action is not None for step in run.steps) == goal)
    expect(page.locator("#step")).to_have_text(f"{run.steps[-1].number:,}")
    return run.steps[-1]


def drive_until(page, run, condition):
    """Let a paused run go on, and pause it after the first step that meets the condition."""
    run.pause_when = condition
    run.controls.send("resume")
    run.until(lambda: run.pause_when is None)
    run.until_standing()
    expect(page.locator("#step")).to_have_text(f"{run.steps[-1].number:,}")
    return run.steps[-1]


def trip_seconds(run):
    """Each trip as a stopwatch would time it, in a run with no pauses."""
    seconds, began = [], None
    for step, action, event in zip(
        *map(run.timeline.get, ("step", "action", "event")), strict=True
    ):
        if began is None and action >= 0:
            began = step - 1
        if event == "arrived":
            seconds, began = [*seconds, (step - began) / 10], None
    return seconds
