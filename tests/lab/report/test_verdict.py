"""The verdict, on made-up logs of ten steps a second."""

from pathlib import Path

import numpy as np
import pytest

from lightseeker.lab.report.summary import _progress_curves
from lightseeker.lab.report.trips import timed_trips
from lightseeker.lab.report.verdict import best_of, verdict_of
from lightseeker.lab.runs.record import RunRecord, SavedWeights, Stretch
from lightseeker.lab.runs.run import Run
from lightseeker.lab.settings import Settings
from lightseeker.sim.room import Room


def made_up(count, stretch, **columns):
    log = {name: np.zeros(count) for name in stretch.columns().names}
    log |= {"step": np.arange(count) + 1.0, "time": np.arange(1, count + 1) / 10}
    log |= {"phase": np.full(count, "learn"), "event": np.full(count, "", object)} | columns
    saved = SavedWeights(learner="default", steps=count, weights=[], state={})
    run = Run(Path(), RunRecord(id="0" * 32, stretches=[stretch]), saved)
    run.read_log = lambda names, keep=slice(None): {name: log[name][keep] for name in log}
    return run


def with_trips(*seconds, unfinished=0, metres_away=0.3, event="arrived", **stretch):
    ends = np.cumsum(np.multiply(seconds, 10), dtype=int)
    events = np.full(sum(seconds) * 10 + round(unfinished * 10), "", object)
    events[ends - 1] = event
    away = np.ones(len(events))
    away[ends - 1] = metres_away
    return made_up(len(events), Stretch(room=Room(), **stretch), event=events, x=away)


def with_scores(scores, **stretch):
    own = Stretch(settings=Settings(task="mine.py"), **stretch)
    return made_up(len(scores), own, score=np.asarray(scores, float))


@pytest.mark.parametrize(
    ("trips", "unfinished", "kind"),
    [
        ((), 0.5, "too early"),
        ((), 60, "never arrived"),
        ((12, 3), 1, "too early"),
        ((12, 4, 3, 4), 1, "better"),
        ((5, 4, 5, 4), 1, "no clear change"),
        ((10, 2, 2, 11), 0, "no clear change"),  # the picture ends higher than it began
        ((9, 1, 1, 1, 1, 1, 5, 6, 5), 0, "no clear change"),
        ((4, 3, 30), 0, "no clear change"),
        ((3, 8, 9, 12), 0, "worse"),
        ((12, 4, 3, 4), 15, "no clear change"),
        ((12, 4, 3, 4), 35, "stopped arriving"),
        ((40, 25, 22, 24), 26, "better"),  # a slow robot has not given up after 26 s
    ],
)
def test_trips(trips, unfinished, kind):
    assert verdict_of(with_trips(*trips, unfinished=unfinished)).kind == kind


def test_frozen_weights_never_get_better():
    verdict = verdict_of(with_trips(12, 4, 4, 4, mode="seek"))
    assert verdict.sentence == (
        "With frozen weights, the robot reached the lamp 4 times, in 6.0 s on average."
    )


def test_an_arrival_far_from_the_lamp_is_none():
    verdict = verdict_of(with_trips(12, 4, 3, 4, metres_away=0.9))
    assert verdict.kind == "never arrived"
    some = verdict_of(with_trips(12, 4, 3, 4, metres_away=[0.3, 0.3, 0.9, 0.3])).sentence
    assert "reached the lamp 3 times" in some
    assert "arrived 4 times, but it was over 0.5 m away once" in some
    assert "its latest ones 5.5 s" in some  # the time up to the false arrival is not lost


def test_a_run_that_never_arrives_says_so_first_and_then_why():
    dark = verdict_of(with_trips(unfinished=60, warnings=["It sees no lamp."])).sentence
    assert dark == "The robot never reached the lamp by itself in 60 s of driving. It sees no lamp."
    assert "nowhere twice" in verdict_of(with_trips(20, 20, event="stuck")).sentence
    pushing = verdict_of(with_trips(20, 20, event="stuck", metres_away=0.15)).sentence
    assert "came within 0.15 m of the light, but did not notice" in pushing


@pytest.mark.parametrize(("unfinished", "counts"), [(2, False), (15, True)])
def test_an_unfinished_trip_counts_only_if_the_chart_shows_it(unfinished, counts):
    run = with_trips(12, 4, 3, 4, unfinished=unfinished)
    curves = _progress_curves(run, timed_trips(run))
    assert (unfinished in verdict_of(run).latest) == ("not there yet" in curves) == counts


@pytest.mark.parametrize(
    ("scores", "kind"),
    [
        (np.arange(50), "too early"),
        (np.minimum(np.arange(600), 150) - 200, "better"),
        (-np.minimum(np.arange(600), 150), "worse"),
        (np.arange(600) > 380, "better"),
        (np.minimum(np.arange(60_000), 150) + np.resize([-200, 200], 60_000), "better"),
        (np.zeros(600), "no clear change"),
        (np.where(np.arange(600) < 100, -22.9, -22.2), "no clear change"),
        (np.sin(np.arange(600) / 25), "no clear change"),
    ],
)
def test_a_task_with_no_goal_is_judged_by_its_score(scores, kind):
    verdict = verdict_of(with_scores(scores))
    assert verdict.kind == kind
    assert "lamp" not in verdict.sentence


@pytest.mark.parametrize(
    ("other", "unfinished", "opening"),
    [
        ((2,), 1, "Only usual"),  # one lucky trip
        ((9, 2), 3, "Only usual"),
        ((9, 2, 2, 2), 40, "Only usual"),
        ((9, 2, 7, 2), 0, "No run is clearly best"),
        ((9, 9, 8, 9), 0, "usual ended best"),
        ((9, 2, 2, 2), 0, "other ended best"),
    ],
)
def test_a_winner_needs_more_than_luck(other, unfinished, opening):
    runs = {"usual": with_trips(9, 4, 5, 4), "other": with_trips(*other, unfinished=unfinished)}
    verdicts = {name: verdict_of(run) for name, run in runs.items()}
    assert best_of(verdicts, by_trips=True).startswith(opening)


def test_the_higher_score_wins():
    verdicts = {str(level): verdict_of(with_scores([level] * 300)) for level in (-5, -1)}
    assert best_of(verdicts, by_trips=False).startswith("-1 ended best")


def test_a_reward_that_stands_in_is_neither_ranked_nor_drawn_as_a_score():
    own, rising = Stretch(settings=Settings(task="mine.py")), np.linspace(0, 100, 600)
    unscored = made_up(600, own, score=np.full(600, np.nan), reward=rising)
    verdicts = {"anna": verdict_of(unscored), "ben": verdict_of(with_scores(rising / 100))}
    assert "its mean reward went" in verdicts["anna"].sentence
    assert best_of(verdicts, by_trips=False).startswith("Only ben")
    assert len(_progress_curves(unscored, timed_trips(unscored))["score"].times) == 0
