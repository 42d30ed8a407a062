"""Every lesson's page, also with options that make the lesson fail."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from lightseeker.lab.lessons import LESSONS, cliff
from support.browsers import chromium
from support.pages import figure_faults, phone_faults

# A lesson, its options, words that must be in its result, and words that its page must hold.
CASES = [
    ("neuron", {}, "agrees with least squares", "least squares is the line"),
    ("neuron", {"alpha": 3, "slope": -1000}, "diverged", ""),
    ("cliff", {}, "steps along the edge", "make the edge dangerous"),
    ("cliff", {"episodes": 1}, "SARSA learned no path", "steps in a random direction"),
    ("maze", {"steps": 4000, "runs": 1}, "came within 5% of the best", "Shaped reward adds a hint"),
    ("maze", {"maze": "winding", "steps": 100}, "No learner ever reached", "never"),
    ("gym", {"env_id": "FrozenLake-v1", "steps": 1}, "Neither learner", "The task: Frozen lake"),
    ("explore", {"seeds": 2, "steps": 60, "room": "lamp"}, "90% of the robots", "is competent if"),
    ("delayed", {"seeds": 2, "steps": 1000}, "of 2 robots became", "counts as 200 steps"),
    (
        "delayed",
        {"seeds": 1, "steps": 200, "case_gamma": 0.5},
        "0 of 1 robot became competent",
        "does not run away",
    ),
    ("tictactoe", {"rounds": 0, "value_steps": 0, "simulations": 1}, "networks loses", "game lost"),
]


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.mark.parametrize(("name", "options", "result", "words"), CASES)
def test_a_page_opens_with_its_result_and_fits_a_phone(tab, name, options, result, words):
    lesson = import_module(f"lightseeker.lab.lessons.{name}")
    outcome = lesson.run(lesson.Options(**options))
    outcome.write_page(Path("report.html"))
    assert phone_faults(tab, Path("report.html")) == []
    assert result in tab.locator("p").first.inner_text()
    assert words in tab.inner_text("body")
    figures = [figure for section in outcome.sections() for figure in section.figures]
    assert figures
    assert [fault for figure in figures for fault in figure_faults(figure)] == []


def test_every_lesson_is_among_the_cases():
    assert {name for name, *_ in CASES} == set(LESSONS)


@pytest.mark.parametrize("epsilon", [0, 0.0001, 0.1, 1])
def test_the_cliff_is_called_dangerous_only_above_a_path_that_avoids_it(epsilon):
    outcome = cliff.run(cliff.Options(epsilon=epsilon, episodes=200))
    sarsa = outcome.data["sarsa"]
    (text,) = (section.text for section in outcome.sections() if section.title == "After SARSA")
    assert ("dangerous" in text) == (sarsa["arrives"] and len(sarsa["path"]) > 14)


def test_an_outcome_shows_itself_in_a_notebook_and_writes_no_file():
    outcome = cliff.run(cliff.Options(episodes=100))
    html = outcome._repr_html_()
    assert outcome.result in html
    assert outcome.result in repr(outcome)
    assert html.count("<img") == 4
    assert not re.search("<(html|body)", html)
    assert list(Path().iterdir()) == []
