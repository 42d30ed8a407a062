"""The one verdict on a run. It follows from what happened in the run, and simulates nothing."""

from collections.abc import Mapping, Sequence
from statistics import fmean, pstdev
from typing import NamedTuple

import numpy as np

from ...sim.world import Floats
from ..runs.record import Stretch
from ..runs.run import Run
from .history import stays_of
from .trips import TripTimer, timed_trips
from .words import in_seconds, learns, robot_in_words, times

# Two times differ clearly if one is at most this share of the other.
CLEARLY_SHORTER = 0.7
# Less driving than this, or fewer trips, prove nothing either way.
ENOUGH_SECONDS, ENOUGH_TRIPS = 20, 3
PARTS = 18
# Predictions this many times larger than any reward have diverged.
DIVERGED = 1e4


class Verdict(NamedTuple):
    # "better", "worse", "steady", "too early", "never arrived", "stopped arriving",
    # "not learning", "failed", "diverged" or "did not drive".
    kind: str
    sentence: str
    # What it rests on: the seconds of the latest trips, or else the latest scores.
    latest: Sequence[float] = ()


def verdict_of(run: Run) -> Verdict:
    stretch, stays = run.stretch, stays_of(run)
    if _has_diverged(run):
        advice = "Try a smaller step size, alpha."
        return Verdict("diverged", f"The weights diverged: they grew without bound. {advice}")
    if stretch.failure:
        cause = stretch.failure.splitlines()[0]
        return Verdict("failed", f"The run failed after {duration(run)}: {cause}")
    if not stays:
        return Verdict("did not drive", "The run ended before its first step.")
    if stretch.mode == "script":
        return Verdict("did not drive", f"The robot drove set moves for {duration(run)}.")
    if stretch.from_log:
        sentence = f"It learned from the log of another run, {duration(run)}, and drove nothing."
        return Verdict("did not drive", sentence)
    task = stretch.task_class()
    if task.GOAL:
        verdict = _by_trips(
            stretch, timed_trips(run.record, run.timeline), task.EVENTS[task.GOAL[0]]
        )
    else:
        verdict = _by_score(stretch, scores_of(run)[run.timeline["step"] > stays[-1].first_step])
    if len(stays) == 1:
        return verdict
    # Different robots or rooms cannot be compared, so only the latest count.
    since = f"That is from step {stays[-1].first_step + 1:,} on, with {robot_in_words(stretch)}."
    return verdict._replace(sentence=f"{verdict.sentence} {since}")


def best_of(verdicts: Mapping[str, Verdict], by_trips: bool) -> str:
    """Which of these named runs of one task ended best, if the lead is more than luck."""
    sign, measure = (-1, "trips took") if by_trips else (1, "score was")
    latest = {name: sign * np.array(one.latest) for name, one in verdicts.items() if one.latest}
    ranked = sorted(latest, key=lambda name: -latest[name].mean())
    if not ranked or len(latest[ranked[0]]) < 2:
        return "No run won: none did enough to tell."
    means = [sign * latest[name].mean() for name in ranked]
    shown = [in_seconds(mean) if by_trips else f"{mean:.3g}" for mean in means]
    if len(ranked) == 1:
        return f"Only {ranked[0]} has a result: its latest {measure} {shown[0]}."
    best, second = (latest[name] for name in ranked[:2])
    figures = f"latest {measure} {shown[0]}, against {shown[1]} for {ranked[1]}."
    if best.min() > second.mean() and best.mean() > second.max():
        return f"{ranked[0]} ended best: its {figures}"
    return f"No run is clearly best: for {ranked[0]} the {figures}"


def duration(run: Run) -> str:
    steps, seconds = len(run.timeline["step"]), run.timeline["time"].max(initial=0)
    return f"{steps:,} step{'s' * (steps != 1)} ({in_seconds(seconds)})"


def _by_trips(stretch: Stretch, timer: TripTimer, arrival: str) -> Verdict:
    own, unfinished = timer.own_seconds_here(), timer.unfinished
    if not own:
        never = f"never {arrival} by itself in {in_seconds(unfinished)} of driving."
        if unfinished < ENOUGH_SECONDS:
            return Verdict("too early", f"It is too early to tell: the robot {never}")
        return Verdict("never arrived", f"The robot {never}")
    latest = own[-max(2, len(own) // 3) :] if len(own) >= ENOUGH_TRIPS else own[-1:]
    if timer.overdue():
        latest.append(unfinished)
    arrived = f"{arrival} {times(len(own))}"
    if timer.overdue() and unfinished >= ENOUGH_SECONDS:
        sentence = f"The robot {arrived}, and then not again in {in_seconds(unfinished)}."
        return Verdict("stopped arriving", sentence, latest)
    pace = f"{arrived}, in {in_seconds(fmean(own))}{' on average' * (len(own) > 1)}."
    if not learns(stretch):
        return Verdict("not learning", f"{_unlearning(stretch)}, the robot {pace}", latest)
    if len(own) < ENOUGH_TRIPS:
        return Verdict("too early", f"It is too early to tell: the robot {pace}", latest)
    kind, change = "steady", "did not get clearly faster"
    if fmean(latest) <= CLEARLY_SHORTER * own[0]:
        kind, change = "better", "got better"
    elif own[0] <= CLEARLY_SHORTER * fmean(latest):
        kind, change = "worse", "got slower"
    took = f"Its first trip took {in_seconds(own[0])}, and its latest {in_seconds(fmean(latest))}."
    return Verdict(kind, f"The robot {arrived}, and {change}. {took}", latest)


def scores_of(run: Run) -> Floats:
    """The task's score for each step. Where the run has none, the learner's reward stands in."""
    scores = run.read_log(["score"])["score"]
    return scores if np.isfinite(scores).any() else run.timeline["reward"]


def _by_score(stretch: Stretch, scores: Floats) -> Verdict:
    scores = scores[np.isfinite(scores)]
    if not len(scores):
        return Verdict("too early", "No step of this run has a score.")
    mean = f"the robot's mean score was {scores.mean():.3g}."
    if len(scores) < max(PARTS, ENOUGH_SECONDS / stretch.settings.drive.step_seconds):
        return Verdict("too early", f"It is too early to tell: {mean}")
    # Neighbouring steps are alike, so only longer parts of the run count as separate samples.
    parts = [float(part.mean()) for part in np.array_split(scores, PARTS)]
    first, latest = fmean(parts[:2]), parts[-PARTS // 3 :]
    if not learns(stretch):
        return Verdict("not learning", f"{_unlearning(stretch)}, {mean}", latest)
    kind, change = "steady", "did not get clearly better"
    if abs(fmean(latest) - first) > 2 * pstdev(parts[PARTS // 2 :]) + 1e-9:
        kind = "better" if fmean(latest) > first else "worse"
        change = f"got {kind}"
    went = f"its mean score went from {first:.3g} at first to {fmean(latest):.3g} lately"
    return Verdict(kind, f"The robot {change}: {went}.", latest)


def _unlearning(stretch: Stretch) -> str:
    return "With frozen weights" if stretch.mode == "seek" else "Without learning"


def _has_diverged(run: Run) -> bool:
    timeline = run.timeline
    latest = abs(timeline["prediction"][np.isfinite(timeline["prediction"])][-100:])
    reward = np.fmax.reduce(abs(timeline["reward"]), initial=1.0)
    return bool(latest.max(initial=0) > DIVERGED * reward)
