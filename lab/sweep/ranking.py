"""Ranks a sweep's learners, or its rooms if there is one learner, and says who won."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from ..evaluation.measure import Measure
from ..text import counted

if TYPE_CHECKING:
    from .results import Result


class Standing(NamedTuple):
    """At the last step, over all the rooms of a learner."""

    name: str
    competent: float
    low: float
    high: float
    seeds: int
    # The mean share over all checkpoints, which is higher for whoever learns sooner.
    throughout: float
    score: float


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """The 95% confidence interval of a share, sound also near 0 and 1."""
    weight = 1.96**2 / count
    middle = (share + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))


def compared(results: Sequence["Result"]) -> str:
    """The column in which the cases compete."""
    learners, rooms = {one.learner for one in results}, {one.room for one in results}
    return "room" if len(learners) == 1 < len(rooms) else "learner"


def ranked(results: Sequence["Result"], measure: type[Measure]) -> list[Standing]:
    """The best first."""
    groups, column = defaultdict(list), compared(results)
    for result in results:
        if result.competent is not None:
            groups[getattr(result, column)].append(result)
    standings = []
    for name, own in groups.items():
        final = [result for result in own if result.steps == own[-1].steps]
        seeds = sum(result.seeds for result in final)
        share = sum(round((one.competent or 0) * one.seeds) for one in final) / seeds
        throughout = fmean(result.competent or 0 for result in own)
        score = fmean(result.score or 0 for result in final)
        standings.append(
            Standing(name, share, *wilson_interval(share, seeds), seeds, throughout, score)
        )
    return sorted(standings, key=lambda one: merits(one, measure), reverse=True)


def merits(standing: Standing, measure: type[Measure]) -> list[float]:
    """What ranks it. Higher is better."""
    signed = standing if measure.HIGHER_IS_BETTER else standing._replace(score=-standing.score)
    return [getattr(signed, name) for name in measure.RANKED_BY]


def verdict(results: Sequence["Result"], measure: type[Measure]) -> str:
    standings = ranked(results, measure)
    last = results[-1]
    final = [result for result in results if result.steps == last.steps]
    same_time = all(result.seconds == last.seconds for result in final)
    after = f"after {last.steps:,} steps" + (f" ({last.seconds:,g} s)" if same_time else "")
    diverged = sum(result.diverged for result in final)
    note = f" The weights grew without bound on {counted(diverged, 'seed')}." if diverged else ""
    if not standings:
        return f"Nothing was scored {after}.{note}"
    best, rooms = standings[0], {result.room for result in results}
    where = f"in {last.room}" if len(rooms) == 1 else f"over {len(rooms)} rooms"
    if compared(results) == "room":
        first, worst = (f"{_standing(one, measure)} in {one.name}" for one in (best, standings[-1]))
        return f"{last.learner} {first} {after}, and {worst}.{note}"
    if len(standings) == 1:
        return f"{best.name} {_standing(best, measure)} {where} {after}.{note}"
    return _winner(best, standings[1], measure, f"{where} {after}") + note


def _standing(one: Standing, measure: type[Measure]) -> str:
    if measure.RANKED_BY[0] == "score":
        return f"had a {measure.LABEL} of {one.score:.3g}"
    return f"was competent on {percent(one.competent)} of {counted(one.seeds, 'seed')}"


def _winner(best: Standing, second: Standing, measure: type[Measure], when: str) -> str:
    if not best.competent:
        return f"No learner won: no seed was competent {when}."
    first, other = _standing(best, measure), _standing(second, measure)
    if first != other:
        close = measure.RANKED_BY[0] == "competent" and best.low <= second.high
        doubt = " That gap could be chance: try more seeds." if close else ""
        return f"{best.name} won: it {first} {when}, and {second.name} {other}.{doubt}"
    tie = f"{best.name} and {second.name} tied: each {first} {when}"
    if best.throughout > second.throughout:
        return f"{tie}, but {best.name} learned sooner."
    return f"{tie}."


def percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"
