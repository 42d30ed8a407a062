"""The one verdict on a run. It follows from what happened in the run, and simulates nothing."""

from collections.abc import Mapping, Sequence
from statistics import fmean, median, pstdev, variance
from typing import NamedTuple

import numpy as np

from ...robot.record import POSE_COLUMNS
from ...sim.world import Floats
from ..evaluation.learned_map import seeks_light
from ..runs.record import Stretch
from ..runs.run import Run
from ..runs.stored import once_for_a_run
from ..text import in_seconds, times
from .history import Stay, stays_of
from .trips import TRUE_ARRIVAL, distances, timed_trips
from .words import learner_name, learns, robot_in_words

# Less driving than this, or fewer trips, prove nothing either way.
ENOUGH_SECONDS, ENOUGH_TRIPS = 20, 3
# A trip is clearly shorter than another if it takes at most this share of the time.
CLEARLY_SHORTER = 0.7
# One run is clearly ahead of another by this many standard errors, and this share of its result.
CLEAR_ERRORS, CLEAR_SHARE = 2.5, 0.15
# Neighbouring steps are alike, so scores are judged by their means over parts of a run.
PARTS, LONGEST_PART = 18, 30
# However steady a score is, a change by less than this share of it is none.
SMALLEST_CHANGE = 0.05
# Predictions this many times larger than any reward have diverged.
DIVERGED = 1e4
UNRANKED = ("too early", "stopped arriving")
NOTHING_LEARNED = ("too early", "never arrived", "not learning", "diverged")


class Verdict(NamedTuple):
    # "better", "worse", "no clear change", "too early", "never arrived", "stopped arriving",
    # "not learning", "failed", "diverged" or "did not drive".
    kind: str
    sentence: str
    # What it rests on: the seconds of the latest trips, or else the latest scores.
    latest: Sequence[float] = ()


@once_for_a_run
def verdict_of(run: Run) -> Verdict:
    stretch, stays = run.stretch, stays_of(run)
    if _has_diverged(run):
        advice = "Try a smaller step size, alpha."
        return Verdict("diverged", f"The weights diverged: they grew without bound. {advice}")
    if stretch.failure:
        cause = stretch.failure.splitlines()[0]
        return Verdict("failed", f"The run failed after {run.duration()}: {cause}")
    if not stays:
        return Verdict("did not drive", "The run ended before its first step.")
    if stretch.mode == "script":
        return Verdict("did not drive", f"The robot drove set moves for {run.duration()}.")
    if stretch.from_log:
        sentence = f"It learned from the log of another run, {run.duration()}, and drove nothing."
        return Verdict("did not drive", sentence)
    verdict = (_by_trips if stretch.task_class().GOAL else _by_score)(run, stays[-1])
    if len(stays) == 1:
        return verdict
    # Different robots or rooms cannot be compared, so only the latest count.
    since = f"That is from step {stays[-1].first_step + 1:,} on, with {robot_in_words(stretch)}."
    return verdict._replace(sentence=f"{verdict.sentence} {since}")


def best_of(verdicts: Mapping[str, Verdict], by_trips: bool) -> str:
    """Which of these named runs of one task ended best, if the lead is more than luck."""
    fit = {name: one for name, one in verdicts.items() if one.kind not in UNRANKED}
    latest = {name: one.latest for name, one in fit.items() if len(one.latest) > 1}
    ranked = sorted(latest, key=lambda name: fmean(latest[name]), reverse=not by_trips)
    if not ranked:
        return "No run won: none did enough to tell."
    means = [fmean(latest[name]) for name in ranked]
    shown = [in_seconds(mean) if by_trips else f"{mean:.3g}" for mean in means]
    figures = f"latest {'trips took' if by_trips else 'score was'} {shown[0]}"
    if len(ranked) == 1:
        return f"Only {ranked[0]} did enough to be ranked: its {figures}."
    figures += f", against {shown[1]} for {ranked[1]}."
    error = sum(variance(latest[name]) / len(latest[name]) for name in ranked[:2]) ** 0.5
    if abs(means[0] - means[1]) > max(CLEAR_ERRORS * error, CLEAR_SHARE * abs(means[1])):
        return f"{ranked[0]} ended best: its {figures}"
    return f"No run is clearly best: for {ranked[0]} the {figures}"


def _by_trips(run: Run, stay: Stay) -> Verdict:
    timer, stretch = timed_trips(run), run.stretch
    own, unfinished, task = timer.own_seconds_here(), timer.unfinished, stretch.task_class()
    arrival = task.EVENTS.get(task.GOAL[0], "arrived") if task.GOAL else ""
    false = run.arrivals - len(timer.trips)
    doubt = bool(false) * (
        f" By its own count it arrived {times(run.arrivals)}, but it was over {TRUE_ARRIVAL} m "
        f"away {times(false) if timer.trips else 'when it did'}."
    )
    if not own:
        driving = f"{in_seconds(unfinished)} of driving"
        if unfinished < ENOUGH_SECONDS:
            yet = f"the robot has not {arrival} in {driving}"
            return Verdict("too early", f"It is too early to tell: {yet}.")
        never = f"The robot never {arrival} by itself in {driving}."
        if not timer.trips and (nearest := _nearest(run, stay)) < TRUE_ARRIVAL / 2:
            never = f"The robot never arrived in {driving}: it came within {nearest:.2f} m of the "
            never += "light, but did not notice."
        own_code = f" Or the cause is in {learner_name(stretch)}." * bool(stretch.code)
        return Verdict("never arrived", f"{never}{doubt} {_likely_cause(run, stay)}{own_code}")
    # The first trip is never among the latest, and a long one under way is.
    latest = own[1:][-max(ENOUGH_TRIPS, len(own) // 3) :] + [unfinished] * timer.overdue()
    robot = f"robot {arrival} {times(len(own))}"
    pace = f"{robot}, in {in_seconds(fmean(own))}{' on average' * (len(own) > 1)}"
    if timer.overdue() and unfinished >= max(ENOUGH_SECONDS, 2 * median(own)):
        kind, words = (
            "stopped arriving",
            f"The {robot}, and never in its last {in_seconds(unfinished)}",
        )
    elif not learns(stretch):
        kind, words = "not learning", f"{_unlearning(stretch)}, the {pace}"
    elif len(own) < ENOUGH_TRIPS:
        kind, words = "too early", f"It is too early to tell whether it got better: the {pace}"
    else:
        kind = _change(own, latest)
        change = f"and got {kind}" if kind != "no clear change" else "with no clear change of pace"
        first, last = in_seconds(own[0]), in_seconds(fmean(latest))
        words = f"The {robot}, {change}. Its first trip took {first}, and its latest ones {last}"
    return Verdict(kind, f"{words}.{doubt}", latest or own)


def _change(trips: Sequence[float], latest: Sequence[float]) -> str:
    """No single trip may say the opposite, nor the trips in between."""
    first, relapsed = trips[0], median(trips) < CLEARLY_SHORTER * median(latest)
    if fmean(latest) <= CLEARLY_SHORTER * first and max(latest) < first and not relapsed:
        return "better"
    if first <= CLEARLY_SHORTER * fmean(latest) and first < min(latest):
        return "worse"
    return "no clear change"


def _nearest(run: Run, stay: Stay) -> float:
    if not (run.stretch.room and seeks_light(run.stretch)):
        return np.inf
    poses = run.read_log(POSE_COLUMNS, run.timeline["step"] > stay.first_step)
    return float(np.fmin.reduce(distances(poses), initial=np.inf))


def _likely_cause(run: Run, stay: Stay) -> str:
    events = run.timeline["event"][run.timeline["step"] > stay.first_step]
    if warnings := [text for stretch in stay.stretches for text in stretch.warnings]:
        return warnings[-1]
    if stuck := int((events == "stuck").sum()):
        return f"It got nowhere {times(stuck)}: something may block it, or another light draw it."
    return "Its goal may be too far or too faint to sense, or its choices may lead elsewhere."


def _by_score(run: Run, stay: Stay) -> Verdict:
    """With no score, the reward stands in. It cannot be ranked against another run's score."""
    if np.isfinite(run.scores[run.timeline["step"] > stay.first_step]).any():
        return _by_means(run, stay, run.scores, "score")
    return _by_means(run, stay, run.timeline["reward"], "reward")._replace(latest=())


def _by_means(run: Run, stay: Stay, scores: Floats, what: str) -> Verdict:
    stretch = run.stretch
    scores = scores[np.isfinite(scores) & (run.timeline["step"] > stay.first_step)]
    if not len(scores):
        return Verdict("too early", "No step of this run has a score.")
    mean = f"the robot's mean {what} was {scores.mean():.3g}."
    seconds = (stay.last_step - stay.first_step) * stretch.settings.drive.step_seconds
    if seconds < ENOUGH_SECONDS or len(scores) < PARTS:
        return Verdict("too early", f"It is too early to tell: {mean}")
    # The parts stay short in a long run, since most is learned in the first seconds.
    parts = np.array(_means(scores, max(PARTS, len(scores) // LONGEST_PART)))
    first, latest = parts[:2].mean(), _means(scores[-len(scores) // 3 :], PARTS // 3)
    if not learns(stretch):
        return Verdict("not learning", f"{_unlearning(stretch)}, {mean}", latest)
    went = f"mean {what} went from {first:.3g} at first to {fmean(latest):.3g} lately"
    # The second bound is for a robot that learned late, whose own progress would pass for drift.
    chance = min(_drift(parts[len(parts) // 3 :]), max(3 * pstdev(latest), scores.std()))
    if abs(fmean(latest) - first) <= max(chance, SMALLEST_CHANGE * abs(first), 1e-9):
        return Verdict("no clear change", f"The robot's {went}, which may be chance.", latest)
    kind = "better" if fmean(latest) > first else "worse"
    return Verdict(kind, f"The robot got {kind}: its {went}.", latest)


def _means(scores: Floats, count: int) -> list[float]:
    return [float(part.mean()) for part in np.array_split(scores, count)]


def _drift(samples: Floats) -> float:
    """How far such samples stray by chance. The more each is like the last, the further."""
    swings = samples - samples.mean()
    correlation = np.clip(swings[1:] @ swings[:-1] / (swings @ swings or 1), 0, 0.9)
    return float(1.5 * samples.std() * np.sqrt((1 + correlation) / (1 - correlation)))


def _unlearning(stretch: Stretch) -> str:
    return "With frozen weights" if stretch.mode == "seek" else "Without learning"


def _has_diverged(run: Run) -> bool:
    timeline = run.timeline
    latest = abs(timeline["prediction"][np.isfinite(timeline["prediction"])][-100:])
    reward = np.fmax.reduce(abs(timeline["reward"]), initial=1.0)
    return bool(latest.max(initial=0) > DIVERGED * reward)
