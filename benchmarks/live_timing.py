"""What the live page costs the control loop, and how quickly pages are written and opened.

python benchmarks/live_timing.py    (about a minute; needs Chromium on PATH)
"""

import contextlib
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Queue

import numpy as np
from playwright.sync_api import sync_playwright

from lightseeker.lab.live.live_view import Options, showing
from lightseeker.lab.live.replay import write_replay
from lightseeker.lab.report.run import write_run_report
from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.session.arguments import make_request
from lightseeker.lab.session.carrying_out import carry_out
from lightseeker.lab.text import aligned
from lightseeker.robot.controls import Controls
from lightseeker.robot.watcher import Watcher

TIMED_STEPS = 80


class Stopwatch(Watcher):
    def __init__(self):
        self.times = []

    def on_step(self, step):
        self.times.append(time.perf_counter())


def request(steps):
    return make_request("learn", None, {"steps": steps})


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def worst_step(browser, folder, state):
    """The longest step in milliseconds, with a page that is closed, open or frozen."""
    controls, addresses, stopwatch = Controls(), Queue(), Stopwatch()
    options = Options(addresses.put, paused=True)
    attachments = [
        lambda plan, connection: showing(plan, connection, controls, options),
        lambda *_: contextlib.nullcontext(stopwatch),
    ]
    with ThreadPoolExecutor() as pool, browser.new_page() as page:
        running = pool.submit(
            carry_out, request(TIMED_STEPS), folder / state, controls, attachments
        )
        page.goto(addresses.get())
        page.get_by_text("Ready").wait_for()
        if state == "closed":
            page.close()
        elif state == "frozen":
            debugger = page.context.new_cdp_session(page)
            debugger.send("Debugger.enable")
            debugger.send("Debugger.pause")
        controls.send("resume")
        running.result()
    return 1000 * np.diff(stopwatch.times).max()


def pages_row(browser, folder, steps):
    """Each page is written from a freshly opened run. The peer is reading that run's whole log."""
    made = carry_out(request(steps), folder / str(steps)).folder
    path = made / "replay.html"
    reading = cpu_seconds(lambda: open_run(made).log)
    report = cpu_seconds(lambda: write_run_report(open_run(made)))
    replay = cpu_seconds(lambda: write_replay(open_run(made), path))
    with browser.new_page() as page:
        opening = time.perf_counter()
        page.goto(path.as_uri())
        page.locator("#curve .axis").wait_for(state="attached")
        opened = time.perf_counter() - opening
    times = (f"{seconds:.2f} s" for seconds in (reading, report, replay, opened))
    return [f"{steps:,}", *times, f"{path.stat().st_size / 1e6:.2f} MB"]


def main():
    with (
        tempfile.TemporaryDirectory() as name,
        contextlib.chdir(name),
        sync_playwright() as playwright,
    ):
        folder = Path(name)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        worst = {
            state: worst_step(browser, folder, state) for state in ("closed", "open", "frozen")
        }
        rows = [
            [state, f"{ms:.0f} ms", f"{ms / worst['closed']:.2f}"] for state, ms in worst.items()
        ]
        print(aligned([["page", "longest 100 ms step", "/ closed"], *rows]), end="\n\n")
        header = ["steps", "reading the whole log", "report", "replay", "opens in", "its size"]
        print(aligned([header, *(pages_row(browser, folder, n) for n in (600, 10_000, 100_000))]))


if __name__ == "__main__":
    main()
