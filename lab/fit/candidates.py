"""Tries each kind of room on a log, and ranks the fits."""

from copy import copy

from ...sim.room import RESPONSES
from .model import Model
from .search import Search, costs
from .swarm import particle_guess

# A fit that costs this little more than the best is not ruled out.
CLOSE_COST = 20.0
# A lit room has more numbers to adjust, so it gains about this much a sensor from mere noise.
REAL_HANDICAP = 12.0
# A beam can also pass for an error in the path, so it must lower the cost by this much.
BEAM_HANDICAP = 40.0
# The particle filter is random, and sometimes loses the path.
ATTEMPTS = 3
# Distance trades against the lamp's strength along a curved valley. Steps that must each gain would
# only creep along it, so the first ones may raise the squared errors by this factor.
UPHILL = 10.0


def best_fits(model: Model, known: dict[str, float]) -> list[Search]:
    """The best plausible fit, then those that come close. Empty if no room explains the log."""
    seeds = range(2 * ATTEMPTS)  # a log is refused only after a second round
    return _fits(model, known, seeds[:ATTEMPTS]) or _fits(model, known, seeds[ATTEMPTS:])


def _fits(model: Model, known: dict[str, float], seeds: range) -> list[Search]:
    guesses = [particle_guess(model, seed) for seed in seeds]
    paths = _ranked([_settled(Search(model, guess, known, "ev3")) for guess in guesses])
    simple = paths[0].as_simple_guess()
    fits = [_settled(Search(model, simple, known, response)) for response in RESPONSES]
    fits += map(_in_detail, paths[:2])
    return _ranked(list(filter(Search.plausible, fits)))


def _settled(fit: Search) -> Search:
    fit.improve(8, uphill=UPHILL)
    fit.improve(8, learn_noise=True)
    return fit


def _in_detail(fit: Search) -> Search:
    """In a lit room, the lamp may have been pushed, and may have a beam."""
    fit.mark_pushing()
    beamed = copy(fit)
    beamed.unknowns = fit.unknowns.with_beam()
    beamed.improve(10)
    fit.improve(4)
    fit = beamed if beamed.cost() < fit.cost() - BEAM_HANDICAP else fit
    fit.improve(12, learn_noise=True)
    return fit


def _ranked(fits: list[Search]) -> list[Search]:
    scores = [
        cost + REAL_HANDICAP * len(fit.model.recording.places) * fit.unknowns.real
        for cost, fit in zip(costs(fits), fits, strict=True)
    ]
    order = sorted(range(len(fits)), key=scores.__getitem__)
    return [fits[index] for index in order if scores[index] <= min(scores) + CLOSE_COST]
