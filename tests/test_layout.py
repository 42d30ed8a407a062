"""The import directions, and that the brick's files run on the brick's Python."""

import ast
import json
import subprocess
import sys
import tomllib
from importlib.util import resolve_name
from pathlib import Path

import numpy as np
import pytest

from lightseeker.robot.brick_files import brick_files
from support.runs import stretch

ROOT = Path(__file__).parents[1]
LAYERS = ["tasks", "agent", "robot", "sim", "lab", "cli"]
LAB = [
    *("files", "text", "progress", "interrupts", "learners", "settings", "rooms", "runs"),
    *("backends", "hardware", "session", "evaluation", "report", "driving", "sweep", "fit"),
    *("lessons", "live", "api"),
]
SOURCES = [path.relative_to(ROOT) for layer in LAYERS for path in (ROOT / layer).rglob("*.py")]

EPISODE = """
import json, math, sys
from lightseeker.agent import make_learner
from lightseeker.robot import controls, interface, loop, record, run_folder

class Turntable(interface.Robot, interface.Clock):
    time = heading = rate = 0.0
    def now(self): return self.time
    def sleep(self, seconds):
        self.time += seconds
        self.heading += self.rate * seconds
    def read(self):
        return [round(5 + 25 * max(0, math.cos(self.heading + a)), 0) for a in (0.8, 0, -0.8)]
    def drive(self, left, right, seconds): self.rate = (right - left) / 250
    def stop(self): self.rate = 0.0
    def devices(self): return {}

asked = json.loads(sys.argv[1])
robot = Turntable(None)
robot.clock = robot
learner = make_learner(asked["settings"]["learner"], 5)
with run_folder.RunWriter(".", record.Columns.of(asked)) as writer:
    loop.ControlLoop(robot, learner, asked, controls.Controls(), [writer]).run()
loaded = make_learner(asked["settings"]["learner"])
with open("weights.json") as file:
    run_folder.restore(loaded, json.load(file))
print(json.dumps({"weights": loaded.weights, "modules": sorted(sys.modules)}))
"""


def imports_of(path):
    package = ".".join(["lightseeker", *path.parts[:-1]])
    for node in ast.walk(ast.parse((ROOT / path).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def rank(name):
    _, layer, part, *_ = [*name.split("."), "__init__"]
    in_lab = layer == "lab" and part != "__init__"
    return LAYERS.index(layer), LAB.index(part) if in_lab else 0


def test_imports_run_one_way():
    upward = [
        (str(path), name)
        for path in SOURCES
        for name in imports_of(path)
        if name.startswith("lightseeker.")
        and rank(name) > rank(".".join(["lightseeker", *path.with_suffix("").parts]))
    ]
    assert upward == []


def test_brick_files_need_only_the_standard_library_and_ev3dev2():
    own = [Path(name).relative_to("lightseeker") for name in brick_files() if name.count("/") > 1]
    packages = {name.split(".")[0] for path in own for name in imports_of(path)}
    assert packages - sys.stdlib_module_names == {"lightseeker", "ev3dev2"}


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) - {"lightseeker"} == {
        ".".join(["lightseeker", *path.parts[:-1]]) for path in SOURCES
    }


@pytest.mark.parametrize("learner", ["default", "textbook"])
def test_python_3_5_3_learns_the_same_weights(python35, learner):
    for name, source in brick_files().items():
        Path("brick", name).parent.mkdir(parents=True, exist_ok=True)
        Path("brick", name).write_bytes(source)
    subprocess.run([python35, "-m", "compileall", "-q", "brick"], check=True)
    asked = json.dumps(stretch(learner=learner, steps=300))
    brick, laptop = (
        json.loads(subprocess.check_output([python, "-c", EPISODE, asked], cwd=folder))
        for python, folder in ((python35, "brick"), (sys.executable, "."))
    )
    assert np.abs(brick["weights"]).max() > 0.05
    np.testing.assert_allclose(brick["weights"], laptop["weights"], atol=1e-9)
    assert "typing" not in brick["modules"]


def test_help_loads_nothing_heavy():
    script = "import sys, lightseeker.cli.main as main; main.build_parser(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pydantic", "matplotlib", "aiohttp"}.intersection(modules)
