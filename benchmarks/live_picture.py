"""Remakes docs/images/live.png from the live page of a default run.

python benchmarks/live_picture.py    (needs Chromium on PATH)
"""

import shutil
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, nullcontext
from pathlib import Path
from queue import Queue

from playwright.sync_api import expect, sync_playwright

from lightseeker.lab.live.live_view import Options, showing
from lightseeker.lab.session.arguments import make_request
from lightseeker.lab.session.carrying_out import carry_out
from lightseeker.robot.controls import Controls
from lightseeker.robot.watcher import Watcher

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "live.png"
EARLIEST_STEP = 400


class Hold(Watcher):
    """Holds the loop at a late step on which the robot's own choice pays better than expected."""

    def __init__(self):
        self.reached = Queue()
        self.over = threading.Event()

    def on_step(self, step):
        update = step.update
        if step.number < EARLIEST_STEP or not update or step.explored:
            return
        change = update.alpha * (update.target - update.prediction) * max(update.inputs)
        if update.credit[step.action] and update.reward > 0.2 and change > 0.01:
            self.reached.put(step.number)
            self.over.wait()


def main():
    controls, addresses, hold = Controls(), Queue(), Hold()
    options = Options(addresses.put, speed=16)
    attachments = [
        lambda plan, connection: showing(plan, connection, controls, options),
        lambda *_: nullcontext(hold),
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        ThreadPoolExecutor() as pool,
        sync_playwright() as playwright,
    ):
        pool.submit(carry_out, make_request("learn", None, {}), None, controls, attachments)
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1920, "height": 1080}, color_scheme="dark")
            page.goto(addresses.get(timeout=60))
            expect(page.locator("#step")).to_have_text(str(hold.reached.get(timeout=60)))
            page.click("#speeds [value='1']")
            expect(page.locator("#speeds [value='1']")).to_have_attribute("aria-pressed", "true")
            page.mouse.move(0, 0)
            page.screenshot(path=PICTURE, animations="disabled")
        finally:
            hold.over.set()
            controls.send("stop")
    print(PICTURE)


if __name__ == "__main__":
    main()
