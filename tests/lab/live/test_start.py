"""`lightseeker start`, in a real browser."""

import queue
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from lightseeker.cli.main import main
from lightseeker.lab import driving
from lightseeker.lab.live import lesson, offers, watch
from lightseeker.lab.live.start_page import IN_THE_TERMINAL, in_page_terms
from lightseeker.lab.report.verdict import verdict_of
from lightseeker.lab.runs.folder import open_run
from support.live import MARKUP
from support.runs import learned
from support.stock_links import usb_socket

LEAVES_A_MARK = """
from lightseeker.agent import DefaultLearner

open("ran", "w").close()

class Mine(DefaultLearner):
    pass
"""


@pytest.fixture
def start(page, monkeypatch):
    """Runs the command in another thread, and opens its page."""
    addresses, lessons, run = queue.Queue(), [], lesson.Lesson.run
    monkeypatch.setattr(watch, "open_browser", addresses.put)
    monkeypatch.setattr(lesson, "LOOK_SECONDS", 0.1)
    monkeypatch.setattr(lesson.Lesson, "run", lambda self: (lessons.append(self), run(self)))
    monkeypatch.setattr(offers, "usb_bricks", dict)
    # Reports are slow, and the page writes a missing one when it is asked for.
    monkeypatch.setattr(driving, "write_run_report", lambda run: None)

    def ctrl_c(timeout):
        raise KeyboardInterrupt

    def open_page(*words):
        commands.append(pool.submit(main, ["start", *map(str, words)]))
        page.goto(address := addresses.get(timeout=30))
        expect(page.locator("#start")).to_be_enabled()
        return address

    with ThreadPoolExecutor() as pool:
        commands = []
        yield open_page
        for one in lessons:
            # Signals reach only the main thread, so Ctrl-C comes in place of the next request.
            one._page.requests = SimpleNamespace(get=ctrl_c, empty=lambda: False)
            one._page.controls.send("stop")
            getattr(one._server.screen, "_controls", one._page.controls).send("stop")
        assert [command.result(30) for command in commands] == [0]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def until_learning(page):
    expect(page.locator("#step")).not_to_have_text("0")
    expect(page.locator("#stop")).to_be_enabled()


def test_a_one_kit_robot_that_arrives_late_learns_and_outlives_a_pulled_cable(
    page, start, monkeypatch
):
    socket, brick = usb_socket(monkeypatch), {"virtual:usb": "Virtual EV3"}
    monkeypatch.setattr(offers, "usb_bricks", lambda: brick if socket.plugged_in else {})
    socket.plugged_in = False
    start("--one-sensor")
    expect(page.locator("#plug-in")).to_be_visible()
    read = [page.inner_text("#plug-in")]
    socket.plugged_in = True
    expect(page.locator("#robot [aria-pressed=true]")).to_have_attribute("value", "virtual:usb")
    expect(page.locator(".reading")).to_have_count(1)
    expect(page.locator("#findings")).to_have_text("No problems found while standing still.")
    read.append(page.evaluate("() => document.body.innerText"))
    press(page, "Start")
    for question, answer in (("on the floor", "Drive"), ("Which way did it go?", "Forward")):
        expect(page.locator("#notice")).to_contain_text(question)
        read.append(page.inner_text("#notice-bar"))
        page.locator("#answers").get_by_text(answer).click()
    until_learning(page)
    assert len(" ".join(read).split()) < 150

    socket.plugged_in = False
    expect(page.locator("h1")).to_have_text("Ended early")
    expect(page.locator("#notice")).to_contain_text(re.compile("cable.*saved in", re.DOTALL))
    steps = open_run(1).saved.steps
    press(page, "Go on")
    expect(page.locator("#notice")).to_contain_text("No brick is on USB")
    expect(page.locator("#robot [aria-pressed=true]")).to_have_attribute("value", "virtual:usb")
    socket.plugged_in = True
    press(page, "Go on")  # and it is not asked again
    page.wait_for_function(f"() => window.step?.textContent > {steps}")
    page.keyboard.press("Space")
    expect(page.locator("h1")).to_have_text("Stopped")
    assert open_run(1).saved.steps > steps


def test_stop_during_the_question_leaves_the_page_usable(page, start):
    start("--robot", "virtual:usb")
    press(page, "Start")
    expect(page.locator("#answers button")).to_have_text("Drive")
    page.click("#stop")
    press(page, "Start page")
    expect(page.locator(".reading")).to_have_count(3)
    assert list(Path().glob("runs/*")) == []


def test_after_stop_a_lesson_goes_on_from_the_page(page, start):
    start("--steps", 8)
    press(page, "Simulated, one sensor")
    press(page, "lamp")
    expect(page.locator(".reading")).to_have_count(1)
    expect(page.locator("figcaption")).to_contain_text("Stand a lamp", use_inner_text=True)
    page.dblclick("#start")
    for button, folder, steps in (
        ("Go on", "001-learn", 8),
        ("Try it frozen", "001-learn", 16),
        ("Start again", "002-seek", 8),
        ("Start page", "003-learn", 8),
    ):
        expect(page.locator("#step")).to_have_text(str(steps))
        expect(page.locator("#notice")).to_contain_text(f"{folder}.")
        run = open_run(f"runs/{folder}")
        assert (run.settings.task, len(run.settings.wiring.sensors)) == ("lamp", 1)
        expect(page.locator("#notice")).to_contain_text(verdict_of(run).sentence)
        press(page, button)
    expect(page.locator("#runs b")).to_contain_text(["003-learn", "002-seek", "001-learn"])
    with page.expect_download() as download:
        page.get_by_text("Save hand-in").last.click()
    assert download.value.suggested_filename == "001-learn.zip"
    assert "001-learn/report.html" in zipfile.ZipFile(download.value.path()).namelist()
    with page.expect_popup() as report:
        page.get_by_role("link", name="Report").last.click()
    expect(report.value.locator(".result")).to_have_text(verdict_of(open_run(1)).sentence)


def test_a_students_file_runs_only_once_it_is_picked_and_its_error_is_shown(page, start):
    Path("mine.py").write_text(LEAVES_A_MARK)
    learned(steps=5, learner="mine.py")
    Path("ran").unlink()
    Path("mine.py").write_text(f"{LEAVES_A_MARK}\nraise ValueError({MARKUP!r})")
    Path("notes.py").write_text("open('ran', 'w')")
    start("--steps", 3)
    expect(page.locator("#learner option").last).to_have_text("mine.py")
    press(page, "Go on")
    expect(page.locator("#notice")).to_contain_text("mine.py. Pick it first.")
    page.evaluate(
        """import("socket.js").then(({ send }) =>
            send("pick", { part: "task", name: "notes.py" }) ?? send("go on", { run: "." }))"""
    )
    expect(page.locator("#notice")).to_contain_text("one of the runs that this page lists")
    assert not Path("ran").exists()

    page.select_option("#learner", "mine.py")
    press(page, "Start")
    expect(page.locator("#notice")).to_contain_text("mine.py, line 9")
    expect(page.locator("#notice")).to_contain_text(MARKUP)
    Path("mine.py").write_text(LEAVES_A_MARK)
    press(page, "Go on")
    expect(page.locator("#step")).to_have_text("8")


def test_an_error_gives_its_next_step_in_the_terms_of_the_page(page, start):
    start("--task", "line", "--learner", "mlp")
    press(page, "Start")
    expect(page.locator("#notice")).to_contain_text("use the learner default or textbook. Pick")


@pytest.mark.parametrize(
    "step", ["with --set wiring.motors=B,C", "`lightseeker check --robot usb`"]
)
def test_a_next_step_that_the_page_cannot_take_stays_whole_and_says_where_to_type_it(step):
    assert in_page_terms(step) == f"{step}\n{IN_THE_TERMINAL}"
    assert in_page_terms("sudo udevadm control --reload") == "sudo udevadm control --reload"


def test_only_listed_runs_are_served_and_a_report_cannot_act(page, start, layout_faults):
    listed = learned(steps=5).folder
    Path("private").mkdir()
    Path("private/report.html").write_text("mine")
    address = start()
    expect(page.locator("#runs b")).to_have_count(1)
    for kind in ("report", "zip"):
        assert page.request.get(f"{address}{kind}?run=private").status == 404
        assert page.request.get(f"{address[:-2]}/{kind}?run={listed}").status == 403
    answer = page.request.get(f"{address}report?run={listed}")
    assert answer.headers["content-security-policy"].startswith("sandbox;")
    for width, height in ((1024, 768), (390, 800)):
        page.set_viewport_size({"width": width, "height": height})
        assert layout_faults(15) == []


def test_a_file_is_offered_by_what_its_class_comes_from(monkeypatch):
    monkeypatch.setattr(offers, "usb_bricks", dict)
    files = {
        "shy": "from lightseeker.agent import DefaultLearner\nclass Shy(DefaultLearner): pass",
        "shyer": "import shy\nclass Shyer(shy.Shy): pass",
        "shyest": "from shyer import Shyer as Base\nclass Shyer(Base): pass",
        "keep": "from lightseeker.tasks import Task\nclass Keep(Task): pass",
        "keep_far": "from keep import Keep\nclass Far(Keep): pass",
        "train": "from shy import Shy\nclass Notes(dict): pass",
    }
    for name, text in files.items():
        Path(f"{name}.py").write_text(text)
    own = {
        part: [name for name in names if ".py" in name] for part, names in offers.offers().items()
    }
    assert own["learner"] == ["shy.py", "shyer.py", "shyest.py"]
    assert own["task"] == ["keep.py", "keep_far.py"]
