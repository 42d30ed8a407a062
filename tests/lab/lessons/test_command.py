import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from lightseeker.cli.parser import build_parser
from lightseeker.lab.lessons import LESSONS

DOCS = Path(__file__).parents[3] / "docs" / "lessons"
QUICK = {
    "neuron": [],
    "cliff": ["--episodes", 1],
    "maze": ["--steps", 100, "--runs", 1],
    "gym": ["FrozenLake-v1", "--steps", 1],
    "tictactoe": ["--games", 1, "--rounds", 0, "--value-steps", 0, "--simulations", 1],
}


@pytest.mark.parametrize("name", QUICK)
def test_even_the_least_learning_gives_a_result_and_a_report(cli, name):
    result = cli("lesson", name, *QUICK[name], "--seed", 7, "--out", "mi lección", "--json")
    assert result.status == 0
    assert result.data.pop("run") == "mi lección"
    assert result.data["options"]["seed"] == 7
    assert json.loads(Path("mi lección/lesson.json").read_text("utf-8")) == result.data
    assert "<img" in Path("mi lección/report.html").read_text("utf-8")


def test_shared_flags_also_work_before_the_name(cli):
    before = cli("lesson", "--json", "--seed", 3, "--out", "a", "neuron").data
    after = cli("lesson", "neuron", "--json", "--seed", 3, "--out", "b").data
    assert before == after | {"run": "a"}


def test_without_a_name_the_lessons_are_listed(cli):
    assert [line.split()[0] for line in cli("lesson").out.splitlines()[: len(LESSONS)]] == list(
        LESSONS
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["clif"], "'cliff'"),
        (["gym"], "ENV_ID"),
        (["cliff", "--alpha", "nan"], "alpha"),
        (["cliff", "--alpha", "0,5"], "'0,5'"),
        (["cliff", "--episodes", "1000000000"], "100000"),
        (["explore", "--room", "lmap"], "'lamp'"),
        (["explore", "--seed", 2**32 - 1], "seed"),
        (["neuron", "--seed", "-1"], "seed"),
        (["neuron", "--epsilon", "0.1"], "--epsilon"),
    ],
)
def test_bad_arguments_are_named_and_leave_no_folder(cli, words, cause):
    result = cli("lesson", *words)
    assert result.status != 0
    assert cause in result.err
    assert not Path("runs").exists()


def test_a_folder_in_use_is_left_alone(cli):
    Path("mine").mkdir()
    Path("mine/report.html").write_text("homework")
    assert "not empty" in cli("lesson", "neuron", "--out", "mine").err
    assert Path("mine/report.html").read_text() == "homework"


def test_choosing_a_lesson_loads_no_other_and_nothing_heavy():
    code = (
        "import sys; from lightseeker.cli.parser import build_parser;"
        "build_parser().parse_args(['lesson', 'gym', 'X']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "lightseeker.lab.lessons.gym" in loaded
    assert not {"matplotlib", "gymnasium", "lightseeker.lab.lessons.maze"} & set(loaded)


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_is_in_the_docs_and_its_commands_parse(name):
    text = (DOCS / "README.md").read_text("utf-8")
    commands = re.findall(rf"lightseeker (lesson {name}[^`\n]*)", text)
    assert commands
    for command in commands:
        assert build_parser().parse_args(shlex.split(command, comments=True)).lesson == name
