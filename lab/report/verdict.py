"""The one verdict on a run. It follows from what happened in the run, and simulates nothing."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..runs.run import Run
from .history import stays_of
from .trips import TripTimer, timed_trips
from .words import in_seconds, learns, robot_in_words, times

# Two times differ clearly if one is at most this share of the other.
CLEARLY_SHORTER = 0.7
CLEAR_LEAD = 0.85
# Less driving than this, or fewer trips, prove nothing either way.
ENOUGH_SECONDS, ENOUGH_TRIPS = 20, 3
# Predictions this many times larger than any reward have diverged.
DIVERGED = 1e4


class Verdict(NamedTuple):
    # "better", "worse", "steady", "too early", "never arrived", "stopped arriving",
    # "not learning", "failed", "diverged" or "did not drive".
    kind: str
    sentence: str
    # What it rests on: the seconds of the latest trips.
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
    verdict = _by_trips(run, timed_trips(run.record, run.timeline))
    if len(stays) == 1:
        return verdict
    # Different robots or rooms cannot be compared, so only the latest count.
    since = f"That is from step {stays[-1].first_step + 1:,} on, with {robot_in_words(stretch)}."
    return verdict._replace(sentence=f"{verdict.sentence} {since}")


def best_of(verdicts: Mapping[str, Verdict]) -> str:
    """Which of these named runs ended best, if the lead is more than luck."""
    if len(verdicts) == 1:
        return next(iter(verdicts.values())).sentence
    arriving = {name: one.latest for name, one in verdicts.items() if one.latest}
    ranked = sorted(arriving, key=lambda name: fmean(arriving[name]))
    if not ranked or len(arriving[ranked[0]]) < 2:
        return "No run won: none arrived often enough to tell."
    best, *others = ranked
    pace = in_seconds(fmean(arriving[best]))
    if not others:
        return f"Only {best} arrived and did not fail, lately in {pace}."
    paces = f"latest trips took {pace}, against {in_seconds(fmean(arriving[others[0]]))}"
    if max(arriving[best]) < CLEAR_LEAD * fmean(arriving[others[0]]):
        return f"{best} ended fastest: its {paces} for {others[0]}."
    return f"No run is clearly fastest: for {best} the {paces} for {others[0]}."


def duration(run: Run) -> str:
    steps, seconds = len(run.timeline["step"]), run.timeline["time"].max(initial=0)
    return f"{steps:,} step{'s' * (steps != 1)} ({in_seconds(seconds)})"


def _by_trips(run: Run, timer: TripTimer) -> Verdict:
    own, unfinished, arrival = timer.own_seconds_here(), timer.unfinished, "reached the lamp"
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
    if not learns(run.stretch):
        how = "With frozen weights" if run.stretch.mode == "seek" else "Without learning"
        return Verdict("not learning", f"{how}, the robot {pace}", latest)
    if len(own) < ENOUGH_TRIPS:
        return Verdict("too early", f"It is too early to tell: the robot {pace}", latest)
    kind, change = "steady", "did not get clearly faster"
    if fmean(latest) <= CLEARLY_SHORTER * own[0]:
        kind, change = "better", "got better"
    elif own[0] <= CLEARLY_SHORTER * fmean(latest):
        kind, change = "worse", "got slower"
    took = f"Its first trip took {in_seconds(own[0])}, and its latest {in_seconds(fmean(latest))}."
    return Verdict(kind, f"The robot {arrived}, and {change}. {took}", latest)


def _has_diverged(run: Run) -> bool:
    timeline = run.timeline
    latest = abs(timeline["prediction"][np.isfinite(timeline["prediction"])][-100:])
    reward = np.fmax.reduce(abs(timeline["reward"]), initial=1.0)
    return bool(latest.max(initial=0) > DIVERGED * reward)
