"""The main paths through the live page, the replay and the report, in Firefox."""

import json
import time
from pathlib import Path

import numpy as np
import pytest

from lightseeker.lab.live.replay import write_replay
from lightseeker.lab.report.run import write_run_report
from support.browsers import firefox
from support.live import furnished_robot, learned_without_poses
from support.pages import PHONE_FAULTS

LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text()
UP, END = "\ue013", "\ue010"  # WebDriver's codes for these keys


class Tab:
    def __init__(self, command):
        self._command = command
        self._context = command("browsingContext.getTree")["contexts"][0]["context"]

    def _ask(self, method, **parameters):
        return self._command(method, context=self._context, **parameters)

    def open(self, address):
        self._ask("browsingContext.navigate", url=address, wait="complete")

    def resize(self, width, height):
        self._ask("browsingContext.setViewport", viewport={"width": width, "height": height})

    def value(self, script):
        expression = f"Promise.resolve({script}).then((value) => JSON.stringify(value ?? null))"
        target = {"context": self._context}
        answer = self._command(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll('{selector}')].map(e => e.textContent)")

    def numbers(self, selector):
        return [float(text.replace("\N{MINUS SIGN}", "-")) for text in self.texts(selector)]

    def shows(self, selector, text):
        deadline = time.monotonic() + 60
        while text not in "".join(self.texts(selector)):
            assert time.monotonic() < deadline, self.texts(selector)
            time.sleep(0.05)

    def press(self, *keys):
        moves = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._ask("input.performActions", actions=[{"type": "key", "id": "keys", "actions": moves}])

    def click(self, selector, across=0.5):
        box = self.value(f"document.querySelector('{selector}').getBoundingClientRect()")
        x, y = box["x"] + across * box["width"], box["y"] + box["height"] / 2
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        moves += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": moves}
        self._ask("input.performActions", actions=[mouse])

    def faults(self, check, width, height):
        self.resize(width, height)
        return self.value(f"({check})(0)")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as command:
        yield Tab(command)


def test_a_lesson_on_the_live_page(tab, watched):
    run = watched({"robot": furnished_robot(), "learner": "textbook"})
    tab.open(run.address)
    tab.shows("h1", "Ready")
    tab.press("s", "s")
    tab.shows("#step", "2")
    assert tab.numbers(".weight") == pytest.approx(run.steps[-1].weights, abs=0.001)
    old, change, new = (tab.numbers(f"#{name} span") for name in ("old", "changes", "new"))
    assert np.add(old, change) == pytest.approx(new)
    assert tab.faults(LAYOUT_FAULTS, 1024, 768) == tab.faults(LAYOUT_FAULTS, 1280, 720) == []

    tab.click(".floor", across=0.7)
    run.until(lambda: run.scene.pose()[3:] == pytest.approx((1, 0), abs=0.06))
    tab.press("l", UP, UP)
    run.until(lambda: run.scene.pose()[3:] == pytest.approx((1, 0.2), abs=0.06))

    tab.click("#forget")
    tab.click("#answers :last-child")
    run.until(lambda: run.states[-1]["can_undo"])
    tab.value("document.getElementById('pause').focus()")
    tab.press(" ")
    tab.shows("h1", "Learning")
    tab.press(" ")
    tab.shows("#notice", f"The run is saved in {run.result().folder}")


def test_the_replay_and_the_report_of_a_robot_with_no_poses(tab):
    run, path = learned_without_poses(), Path("replay.html").resolve()
    write_replay(run, path)
    tab.open(path.as_uri())
    tab.shows("#clock", "/ 1:00")
    tab.press(END)
    tab.shows("#step", "600")
    tab.shows("#trips", f"trip {run.arrivals}")
    assert tab.numbers(".weight") == pytest.approx(np.ravel(run.weights), abs=0.001)
    assert tab.faults(LAYOUT_FAULTS, 390, 800) == []
    tab.open(write_run_report(run).resolve().as_uri())
    tab.shows(".result", "The robot ")
    assert tab.faults(PHONE_FAULTS, 390, 800) == []
