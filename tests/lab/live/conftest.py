import queue
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lightseeker.lab.live import watch
from lightseeker.lab.session.carrying_out import carry_out
from lightseeker.robot.controls import Controls
from support.browsers import chromium
from support.live import without_poses
from support.recorder import Recorder
from support.runs import request

PATIENCE = 30  # seconds; only a failing test waits this long


class WatchedRun(Recorder):
    """A run with its live page, going on in another thread."""

    def __init__(self, pool, addresses, asked, attachment, options):
        super().__init__()
        self.idles = 0
        self.pause_when = None
        self.controls = Controls()

        @contextmanager
        def show(plan, connection):
            self.scene = connection.scene
            with watch.attachment(watch.Watch(**options), self.controls)(plan, connection) as view:
                self.view = view
                yield view

        attachments = [lambda *_: nullcontext(self), show, *([attachment] if attachment else [])]
        self._future = pool.submit(carry_out, asked, None, self.controls, attachments)
        self.address = addresses.get(timeout=PATIENCE)

    def on_step(self, step):
        super().on_step(step)
        if self.pause_when and self.pause_when(step):
            self.controls.send("pause")
            self.pause_when = None

    def on_idle(self):
        self.idles += 1

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.01)

    def until_standing(self):
        """Wait for ten turns of the loop without a step."""

        def stood():
            steps, idles = len(self.steps), self.idles
            self.until(lambda: self.idles >= idles + 10 or len(self.steps) > steps)
            return len(self.steps) == steps

        self.until(stood)

    def result(self):
        return self._future.result(PATIENCE)


@pytest.fixture
def addresses(monkeypatch):
    """Those of the pages that are served, in place of a browser that opens them."""
    found = queue.Queue()
    monkeypatch.setattr(watch, "open_browser", found.put)
    monkeypatch.setattr(watch, "UNATTENDED_WAIT", 0)
    return found


@pytest.fixture
def watched(addresses):
    """Starts a run, paused unless told otherwise, and stops it after the test."""
    runs = []

    def start(settings=None, attachment=None, poses=True, **options):
        asked = request(**{"steps": 100_000} | (settings or {}))
        asked = asked if poses else without_poses(asked)
        runs.append(WatchedRun(pool, addresses, asked, attachment, {"paused": True} | options))
        return runs[-1]

    with ThreadPoolExecutor() as pool:
        yield start
        for run in runs:
            run.controls.send("stop")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE * 1000)
    with chromium() as opened:
        yield opened


@pytest.fixture
def layout_faults(page):
    """Lists the text that is cut off, overprinted or smaller than this many pixels."""
    script = Path(__file__).with_name("layout_faults.js").read_text()
    return lambda smallest=0: page.evaluate(script, smallest)


@pytest.fixture
def page(browser):
    """A tab that fails the test on any script error, or any request that leaves the machine."""
    tab = browser.new_page(viewport={"width": 1280, "height": 720})
    faults = []
    tab.on("pageerror", faults.append)
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    local = ("http://127.0.0.1:", "file:", "data:")
    tab.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield tab
    tab.close()
    assert faults == []


@pytest.fixture
def numbers(page):
    """Reads the numbers that the page shows in the elements of a selector."""

    def read(selector):
        texts = page.locator(selector).all_text_contents()
        return [float(text.replace("\N{MINUS SIGN}", "-").replace(",", "")) for text in texts]

    return read
