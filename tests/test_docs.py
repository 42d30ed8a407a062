"""The manual's links, examples and defaults are those of the code."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from lightseeker.agent import make_learner
from lightseeker.cli.parser import build_parser
from lightseeker.lab.settings import Settings
from lightseeker.sim.room import Room

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for pattern in ("*.md", "docs/**/*.md", "firmware_notes/*.md")
    for path in sorted(ROOT.glob(pattern))
}


def blocks(page, language):
    return re.findall(rf"(?sm)^```{language}\n(.*?)^```", PAGES[page])


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", PAGES[page]):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / (name or Path(page).name)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target.read_text(encoding="utf-8")), link


def test_every_command_in_the_docs_parses():
    lines = {line for text in PAGES.values() for line in re.findall(r"(?m)^lightseeker (.*)", text)}
    commands = [shlex.split(line, comments=True) for line in lines if "--help" not in line]
    assert len(commands) > 30
    for words in commands:
        assert build_parser().parse_args(words).command == words[0]


# The other pages' examples need a virtual ev3dev brick or a cluster.
@pytest.mark.parametrize("page", ["learning", "simulator", "serial", "python", "lessons/README"])
def test_python_examples_run(page):
    Path("classroom.toml").write_text("facing = 40")
    script = "\n".join(blocks(f"docs/{page}.md", "python"))
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert script
    assert (done.returncode, "Warning" in done.stderr) == (0, False), done.stderr


def test_the_defaults_in_the_docs_are_the_real_ones():
    (*_, room), (settings,) = (
        blocks("docs/simulator.md", "toml"),
        blocks("docs/commands.md", "toml"),
    )
    assert Room(**tomllib.loads(room)) == Room()
    assert Settings(**tomllib.loads(settings) | {"learning": {}}) == Settings()
    for name in ("default", "textbook"):
        row = re.search(rf"(?m)^\| `{name}` \| (.*)", PAGES["docs/learning.md"])[1]
        listed = {key: float(value) for key, value in re.findall(r"`(\w+)` ([\d.]+)", row)}
        assert listed == make_learner(name).settings
