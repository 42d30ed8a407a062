"""Remakes docs/images/learning.gif from the replay of a run with the torch. Needs Chromium on PATH.

python benchmarks/live_picture.py [--smallest]    (the smallest keeps no picture)
"""

import io
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

import lightseeker
from lightseeker.lab.live.replay import write_replay

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "learning.gif"
STEPS, STEPS_A_FRAME, FRAME_MILLISECONDS = 240, 2, 100
COLOURS = 64


def frames_of(replay, steps):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        size = {"width": 880, "height": 495}
        page = browser.new_page(viewport=size, color_scheme="dark", reduced_motion="reduce")
        page.goto(replay.as_uri())
        expect(page.locator("#clock")).not_to_be_empty()
        page.keyboard.press("ArrowLeft")
        upper_panels = page.locator("#network-panel").bounding_box() | {"x": 0, "width": 880}
        for place in range(0, steps, STEPS_A_FRAME):
            page.fill("#scrubber", str(place))
            expect(page.locator("#step")).to_have_text(str(place + 1))
            yield Image.open(io.BytesIO(page.screenshot(clip=upper_panels))).convert("RGB")


def main(smallest):
    steps = 10 if smallest else STEPS
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        replay = Path(folder, "replay.html")
        write_replay(lightseeker.learn(task="torch", steps=steps), replay)
        frames = list(frames_of(replay, steps))
        # With one palette and no dithering, what stands still costs nothing.
        palette = frames[-1].quantize(COLOURS, Image.Quantize.FASTOCTREE)
        first, *rest = (one.quantize(palette=palette, dither=Image.Dither.NONE) for one in frames)
        path = Path("small.gif") if smallest else PICTURE
        first.save(path, save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)
        print(f"{path}: {path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main("--smallest" in sys.argv)
